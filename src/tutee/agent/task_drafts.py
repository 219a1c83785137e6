"""A task that is still being recorded. It is kept in the memory, so that it outlasts a restart
and each change to it can be undone.
"""

from __future__ import annotations

import math
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.jobs import Jobs
from tutee.agent.task_teaching import TaskLesson, TaskTeaching, TaughtTask
from tutee.agent.things import Things
from tutee.errors import CannotDo
from tutee.memory.records import Payload, Record
from tutee.names import canonical_name
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.motion.executor import Placement

_KIND, _NAME = "draft", "@open"  # no name that a user could give
# Two views of one object differ by about this much: metres of size, and degrees of hue.
_SIZE_SLACK, _HUE_SLACK = 0.02, 20.0
_UNLIKE = 3.0  # in those units
_GONE = 1000  # added to the number of an object that is not found again


@dataclass(frozen=True)
class Draft:
    name: str
    shown: Demonstration


class TaskDrafts(Part):
    def __init__(
        self, context: Context, task_teaching: TaskTeaching, things: Things, jobs: Jobs
    ) -> None:
        super().__init__(context)
        self._teaching, self._things, self._jobs = task_teaching, things, jobs
        self._session = secrets.token_hex(8)  # objects keep their numbers only within one
        self._first_look: World | None = None
        self._renumbered: dict[int, Demonstration] = {}  # by record

    def begin(self, cell: Cell, name: str) -> None:
        if self._record():
            raise CannotDo("busy", "A task is being recorded. Finish or discard it first.")
        lesson = self._teaching.start_task(cell, name)
        self._first_look = lesson.first_look
        draft = Draft(canonical_name(name), Demonstration(tuple(lesson.things), ()))
        self._write(f"beginning to record {draft.name}", draft, lesson.first_look)

    def read(self, world: World | None) -> Draft | None:
        """With the numbers that its objects have in this world."""
        if (record := self._record()) is None:
            return None
        shown = Demonstration.from_json(record.data["shown"])
        if world and record.data["session"] != self._session:
            if record.id not in self._renumbered:
                here = self._things.things_in(world, {})
                self._renumbered[record.id] = _renumbered(shown, record.data["places"], here)
            shown = self._renumbered[record.id]
        return Draft(record.data["name"], shown)

    def add(self, placement: Placement) -> None:
        """A step that has succeeded."""
        draft, first = self._require(placement.plan.world), self._first_look
        lesson = TaskLesson(list(draft.shown.things))
        self._teaching.record_step(lesson, placement)
        moves = [
            replace(move, held_at_first=first is not None and self._jobs.score(first, fact) > 0.5)
            for move, fact in zip(lesson.moves, placement.plan.step.facts, strict=True)
        ]
        if moves:
            shown = Demonstration(tuple(lesson.things), (*draft.shown.moves, *moves))
            summary = f"recording step {len(shown.moves)} of {draft.name}"
            self._write(summary, Draft(draft.name, shown), placement.world)

    def remove(self, world: World, index: int) -> Move:
        draft = self._require(world)
        moves = list(draft.shown.moves)
        if not 0 <= index < len(moves):
            raise CannotDo("no_steps", f"The recording has no step {index + 1}.")
        removed = moves.pop(index)
        shorter = Draft(draft.name, replace(draft.shown, moves=tuple(moves)))
        self._write(f"removing step {index + 1} of {draft.name}", shorter, world)
        return removed

    def discard(self) -> None:
        self._write(f"discarding the recording of {self._require(None).name}", None, None)

    def finish(self, cell: Cell) -> TaughtTask:
        """In one change, so that undoing it brings the recording back."""
        draft = self._require(cell.look())
        shown, records = draft.shown, [*self.memory.ids(_KIND)]
        lesson = TaskLesson(list(shown.things), list(shown.moves), drafts=records)
        return self._teaching.finish_task(cell, lesson, draft.name)

    def _record(self) -> Record | None:
        return next(iter(self.memory.records(_KIND, _NAME)), None)

    def _require(self, world: World | None) -> Draft:
        if (draft := self.read(world)) is None:
            raise CannotDo("not_recording", "No task is being recorded.")
        return draft

    def _write(self, summary: str, draft: Draft | None, world: World | None) -> None:
        entities = world.entities.values() if world else ()
        places = {str(one.id): one.centre[:2].tolist() for one in entities}
        with self.memory.change(summary) as change:
            change.remove(self.memory.ids(_KIND))
            if draft:
                data = {"name": draft.name, "shown": draft.shown.to_json(), "places": places}
                change.add(_KIND, _NAME, "steps", Payload({**data, "session": self._session}))


def _renumbered(
    shown: Demonstration, places: Mapping[str, Sequence[float]], here: Sequence[Thing]
) -> Demonstration:
    """Each object is the one that looks like it, and stands nearest to its first or last place."""
    from scipy.optimize import linear_sum_assignment

    def unlikeness(old: Thing, new: Thing) -> float:
        turn = 0.0 if old.hue is None or new.hue is None else (old.hue - new.hue + 180) % 360 - 180
        looks = math.dist(sorted(old.size), sorted(new.size)) / _SIZE_SLACK + abs(turn) / _HUE_SLACK
        return min(looks + ((old.hue is None) != (new.hue is None)), _UNLIKE)

    def cost(old: Thing, new: Thing) -> float:
        spots = old.position, places.get(old.id, old.position)
        return unlikeness(old, new) + 5 * min(math.dist(spot, new.position) for spot in spots)

    costs = [[cost(old, new) for new in here] for old in shown.things]
    pairs = linear_sum_assignment(np.reshape(costs, (len(shown.things), len(here))))
    numbers = {old.id: str(_GONE + int(old.id)) for old in shown.things} | {
        shown.things[old].id: here[new].id
        for old, new in zip(*pairs, strict=True)
        if unlikeness(shown.things[old], here[new]) < _UNLIKE
    }

    def renumber(move: Move) -> Move:
        roles = {role: vars(move)[role] for role in ("moving", "anchor", "second")}
        return replace(move, **{role: numbers.get(name, name) for role, name in roles.items()})

    things = tuple(replace(thing, id=numbers[thing.id]) for thing in shown.things)
    return replace(shown, things=things, moves=tuple(map(renumber, shown.moves)))
