"""Teaching a task on the robot, one step at a time."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.placing import Placing, parse_numbers
from tutee.agent.reading import Reading
from tutee.agent.things import Things, Traits, matching, read_traits, the_one
from tutee.errors import BadInput
from tutee.memory.records import Payload
from tutee.memory.store import Change
from tutee.names import canonical_name
from tutee.perception.scene import Scene
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.store import DEMONSTRATION, KIND, check_part, read_task
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.motion.executor import Placement


@dataclass
class TaskLesson:
    """The steps so far. Whoever takes steps one by one keeps it between them."""

    things: list[Thing] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    traits: Traits = field(default_factory=dict)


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
        reading: Reading,
        placing: Placing,
        things: Things,
    ) -> None:
        super().__init__(context)
        self._reading = reading
        self._placing = placing
        self._things = things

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
        self._look_at_lesson(cell, lesson)
        _numbers_of(lesson, arguments)
        return lesson

    def achieve(self, cell: Cell, lesson: TaskLesson, step: str) -> Move:
        """Do the step and add it to the lesson. One that fails is not added."""
        moving, relation, anchor = self._reading.read_step(step)
        with cell.request():
            scene = self._look_at_lesson(cell, lesson)
            if relation == "at":
                anchor = "{:g},{:g}".format(*parse_numbers(anchor, "X,Y", "at 0.5,-0.1"))
            elif anchor is not None:
                regions = self.memory.counts("region")
                named = [name for name in regions if name == anchor.casefold()]
                anchor = named[0] if named else self._candidates(scene, lesson, anchor, True)[0]
            # Of several cups, "cup" means one that is not there yet.
            moves = [
                Move(number, relation, anchor)
                for number in self._candidates(scene, lesson, moving, False)
            ]
            move = min(
                moves,
                key=lambda each: (
                    each.moving == anchor,
                    each in lesson.moves,
                    len(moves) > 1 and self.judge_move(cell, scene, each) > 0.5,
                ),
            )
            self._placing.place(cell, move.moving, relation, anchor)
        lesson.moves.append(move)
        return move

    def record_step(self, lesson: TaskLesson, placement: Placement) -> None:
        """Add a placement that has succeeded."""
        (fact,) = placement.plan.step.facts
        anchor = next(map(str, fact.anchors), None)
        lesson.moves.append(Move(str(fact.subject), fact.relation, anchor))
        known = {thing.id for thing in lesson.things}
        lesson.things += self._things.things_in(placement.plan.world, lesson.traits, known)

    def finish_task(
        self, cell: Cell, lesson: TaskLesson, name: str, arguments: Sequence[str] = ()
    ) -> TaughtTask:
        """Look at the result, infer the goal, and add the schema to the task."""
        if not lesson.moves:
            raise BadInput("no_steps", "No step was done. Give one, such as `place cup near tray`.")
        name, numbers = canonical_name(name), _numbers_of(lesson, arguments)
        scene = self._look_at_lesson(cell, lesson)
        moves = [
            replace(move, lasts=self.judge_move(cell, scene, move) > 0.5)
            if any(later.moving == move.moving for later in lesson.moves[index + 1 :])
            else move
            for index, move in enumerate(lesson.moves)
        ]
        shown = Demonstration(tuple(lesson.things), tuple(moves), numbers)
        others = {
            replace(move, moving=thing.id)
            for move in moves
            for thing in lesson.things
            if thing.id not in shown.cast and thing.category
            if thing.category == shown.cast[move.moving].category
        }
        shown = shown.with_inferred_goal(
            move for move in others if self.judge_move(cell, scene, move) > 0.5
        )
        with self.memory.change(f"teaching the task {name}") as change:
            check_part(self.memory, name, DEMONSTRATION)
            return self._keep(change, name, shown)

    def correct_task_goal(self, name: str, category: str, *, every: bool) -> TaughtTask:
        """Say whether the latest lesson meant every object of the category, or those shown."""
        name = canonical_name(name)
        with self.memory.change(f"correcting the goal of {name}") as change:
            latest = read_task(self.memory, name, DEMONSTRATION)[-1]
            shown = Demonstration.from_json(latest.data).with_goal(canonical_name(category), every)
            change.remove([latest.id])
            return self._keep(change, name, shown)

    def judge_move(self, cell: Cell, scene: Scene, move: Move) -> float:
        """How likely its relation holds; 0 if one of its objects is not in view."""
        seen = {str(thing.id) for thing in scene.objects}
        involved = [name for name in (move.moving, move.anchor) if name and name.isdecimal()]
        if move.moving == move.anchor or not seen.issuperset(involved):
            return 0.0
        step = self._placing.step(scene, move.moving, move.relation, move.anchor)
        return self._placing.stages(cell).judge(World.of(scene), step.facts)[0]

    def _look_at_lesson(self, cell: Cell, lesson: TaskLesson) -> Scene:
        scene = cell.survey(home=True)
        lesson.things += self._things.things_in(
            scene, lesson.traits, {each.id for each in lesson.things}
        )
        return scene

    def _candidates(self, scene: Scene, lesson: TaskLesson, reference: str, one: bool) -> list[str]:
        """A category is as first seen, since a moved or covered object may look different."""
        seen = {str(thing.id) for thing in scene.objects}
        found = [] if reference.startswith("@") else matching(lesson.things, reference)
        found = [thing for thing in found if thing.id in seen]
        if not found:
            return [str(self._reading.find_object(scene, reference).id)]
        if one:
            the_one(found, reference, lesson.things, "in view")
        return [thing.id for thing in found]

    def _keep(self, change: Change, name: str, shown: Demonstration) -> TaughtTask:
        from tutee.concepts.relation import chain_names, parse_chain

        needs = {("category", thing.category) for thing in shown.cast.values() if thing.category}
        for move in shown.moves:
            if move.relation != "at":
                needs.update(("concept", each) for each in chain_names(parse_chain(move.relation)))
                if move.anchor and move.anchor not in shown.cast:
                    needs.add(("region", move.anchor))
        change.add(KIND, name, DEMONSTRATION, Payload({**shown.to_json(), "needs": sorted(needs)}))
        moved = {shown.cast[move.moving].category or "" for move in shown.moves}
        return TaughtTask(
            name,
            shown.goal_in_words(),
            shown.every,
            tuple(sorted(moved - {"", *shown.every})),
            tuple(map(shown.move_in_words, shown.moves)),
        )


def _numbers_of(lesson: TaskLesson, arguments: Sequence[str]) -> tuple[str, ...]:
    numbers = tuple(
        the_one(matching(lesson.things, each), each, lesson.things, "of the lesson").id
        for each in arguments
    )
    if len(set(numbers)) < len(numbers):
        raise BadInput("same_object", "Two of the task's objects are the same. Name each once.")
    return numbers
