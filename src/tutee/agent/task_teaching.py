"""Teaching a task on the robot, one step at a time."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.jobs import Jobs
from tutee.agent.placing import Placing
from tutee.agent.reading import Reading
from tutee.agent.regions import Regions
from tutee.agent.task_goals import TaskGoals
from tutee.agent.things import Things, Traits, matching, read_traits, the_one
from tutee.concepts.records import concept_names
from tutee.errors import BadInput
from tutee.goals.facts import AT
from tutee.memory.records import Payload
from tutee.memory.store import Change
from tutee.names import canonical_name
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.store import DEMONSTRATION, KIND, WATCHED, check_part, read_task
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.motion.executor import Placement


@dataclass
class TaskLesson:
    """The steps so far. Whoever takes steps one by one keeps it between them."""

    things: list[Thing] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    traits: Traits = field(default_factory=dict)
    first_look: World | None = None
    drafts: Sequence[int] = ()  # the records that keep it, which the finished task replaces


@dataclass(frozen=True)
class TaughtTask:
    name: str
    goal: str  # in words
    every: tuple[str, ...]  # the categories of which every object is meant
    particular: tuple[str, ...]  # the other categories that it moves
    steps: tuple[str, ...]


class TaskTeaching(Part):
    def __init__(
        self,
        context: Context,
        regions: Regions,
        reading: Reading,
        placing: Placing,
        jobs: Jobs,
        things: Things,
        task_goals: TaskGoals,
    ) -> None:
        super().__init__(context)
        self._reading = reading
        self._placing = placing
        self._regions, self._jobs = regions, jobs
        self._things, self._task_goals = things, task_goals

    def teach_task(
        self,
        cell: Cell,
        name: str,
        steps: Sequence[str],
        arguments: Sequence[str] = (),
        *,
        traits: str | os.PathLike[str] | None = None,
    ) -> TaughtTask:
        """Do each step, such as `place cup near tray`, and learn the task from them."""
        for step in steps:
            self._reading.read_step(step)
        with cell.request():
            lesson = self.start_task(cell, name, arguments, traits=traits)
            for number, step in enumerate(steps, 1):
                self.progress(f"Step {number} of {len(steps)}: {step}")
                self.achieve(cell, lesson, step)
            return self.finish_task(cell, lesson, name, arguments)

    def start_task(
        self,
        cell: Cell,
        name: str | None = None,
        arguments: Sequence[str] = (),
        *,
        traits: str | os.PathLike[str] | None = None,
    ) -> TaskLesson:
        """A name and arguments, if known yet, are checked now so that no lesson is in vain."""
        if name is not None:
            check_part(self.memory, canonical_name(name), DEMONSTRATION)
        if cell.arm is None:
            raise BadInput("no_arm", "A recording has no arm to do the steps. Use --sim.")
        lesson = TaskLesson(traits=read_traits(traits))
        lesson.first_look = self._look_at_lesson(cell, lesson)
        self._numbers_of(lesson, arguments)
        return lesson

    def achieve(self, cell: Cell, lesson: TaskLesson, step: str) -> Move:
        """Do the step and add it to the lesson. One that fails is not added."""
        moving, relation, anchor = self._reading.read_step(step)
        with cell.request():
            world = self._look_at_lesson(cell, lesson)
            if relation != AT and anchor and self._as_first_seen(world, lesson, anchor):
                found = self._as_first_seen(world, lesson, anchor)
                anchor = the_one(found, anchor, lesson.things, "in view").id
            # Of several cups, "cup" means one that is not there yet.
            cups = [thing.id for thing in self._as_first_seen(world, lesson, moving)]
            cups = [cup for cup in cups if cup != anchor] or [moving]
            chosen = min(
                (self._placing.step(world, cup, relation, anchor) for cup in cups),
                key=lambda each: (
                    Move.of(each.facts[0]) in lesson.moves,
                    len(cups) > 1 and self._jobs.score(world, each.facts[0]) > 0.5,
                ),
            )
            self._placing.take_step(cell, world, chosen)
        lesson.moves.append(Move.of(chosen.facts[0]))
        return lesson.moves[-1]

    def record_step(self, lesson: TaskLesson, placement: Placement) -> None:
        """Add a placement that has succeeded."""
        lesson.moves += map(Move.of, placement.plan.step.facts)
        known = {thing.id for thing in lesson.things}
        lesson.things += self._things.things_in(placement.plan.world, lesson.traits, known)

    def finish_task(
        self, cell: Cell, lesson: TaskLesson, name: str, arguments: Sequence[str] = ()
    ) -> TaughtTask:
        """Look at the result, and infer the goal. An earlier task of that name is replaced."""
        if not lesson.moves:
            raise BadInput("no_steps", "No step was done. Give one, such as `place cup near tray`.")
        name, numbers = canonical_name(name), self._numbers_of(lesson, arguments)
        world, first = self._look_at_lesson(cell, lesson), lesson.first_look
        moves = []
        for index, move in enumerate(lesson.moves):
            disturbed = {move.moving, *move.anchors} & {m.moving for m in lesson.moves[index + 1 :]}
            lasts = not disturbed or self._holds(world, move)
            held = self._holds(first, move) if first else move.held_at_first
            moves.append(replace(move, lasts=lasts, held_at_first=held))
        shown = Demonstration(tuple(lesson.things), tuple(moves), numbers)
        others = {
            replace(move, moving=thing.id)
            for move in moves
            for thing in lesson.things
            if thing.id not in shown.participants and thing.category
            if thing.category == shown.participants[move.moving].category
        }
        shown = shown.with_inferred_goal(move for move in others if self._holds(world, move))
        with self.memory.change(f"teaching the task {name}") as change:
            check_part(self.memory, name, DEMONSTRATION)
            change.remove([*lesson.drafts, *(old.id for old in self.memory.records(KIND, name))])
            return self._keep(change, name, shown)

    def correct_task_goal(self, name: str, category: str, *, every: bool) -> TaughtTask:
        """Say whether the latest lesson meant every object of the category, or those shown."""
        name = canonical_name(name)
        if WATCHED in read_task(self.memory, name, DEMONSTRATION)[-1].data:
            said = self._task_goals.with_every(name, kind := canonical_name(category), every)
            return TaughtTask(name, said.goal, (kind,) * every, (kind,) * (not every), said.facts)
        with self.memory.change(f"correcting the goal of {name}") as change:
            latest = read_task(self.memory, name, DEMONSTRATION)[-1]
            shown = Demonstration.from_json(latest.data).with_goal(canonical_name(category), every)
            change.remove([latest.id])
            return self._keep(change, name, shown)

    def _holds(self, world: World, move: Move) -> bool:
        numbers = {name: int(name) for name in (move.moving, *move.anchors) if name.isdecimal()}
        return self._jobs.score(world, move.fact(numbers, self._regions.region)) > 0.5

    def _look_at_lesson(self, cell: Cell, lesson: TaskLesson) -> World:
        scene = cell.survey(home=True)
        lesson.things += self._things.things_in(
            scene, lesson.traits, {each.id for each in lesson.things}
        )
        return scene

    def _as_first_seen(self, world: World, lesson: TaskLesson, reference: str) -> list[Thing]:
        """Those of a category, since a moved or covered object may look different."""
        found = [] if reference.startswith("@") else matching(lesson.things, reference)
        return [thing for thing in found if int(thing.id) in world.entities]

    def _keep(self, change: Change, name: str, shown: Demonstration) -> TaughtTask:
        from tutee.concepts.relation import chain_names
        from tutee.language.chains import parse_chain

        taught, regions = {*concept_names(self.memory)}, self.memory.counts("region")
        needs = {
            ("category", thing.category) for thing in shown.participants.values() if thing.category
        }
        for move in shown.moves:
            if not move.spot:
                concepts = taught.intersection(chain_names(parse_chain(move.relation)))
                needs.update(("concept", concept) for concept in concepts)
                needs.update(("region", anchor) for anchor in move.anchors if anchor in regions)
        change.add(KIND, name, DEMONSTRATION, Payload({**shown.to_json(), "needs": sorted(needs)}))
        moved = {shown.participants[move.moving].category or "" for move in shown.moves}
        return TaughtTask(
            name,
            shown.goal_in_words(),
            shown.every,
            tuple(sorted(moved - {"", *shown.every})),
            tuple(map(shown.move_in_words, shown.moves)),
        )

    def _numbers_of(self, lesson: TaskLesson, arguments: Sequence[str]) -> tuple[str, ...]:
        """They are described as the table was at the start."""
        things, world = lesson.things, lesson.first_look
        found = (self._things.described(things, each, world) if world else [] for each in arguments)
        numbers = tuple(
            the_one(each, words, things, "of the lesson").id
            for each, words in zip(found, arguments, strict=True)
        )
        if len(set(numbers)) < len(numbers):
            raise BadInput("same_object", "Two of the task's objects are the same. Name each once.")
        return numbers
