"""Matching a task's objects to those on the table, with the teacher's hints."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.jobs import Jobs
from tutee.agent.things import Things, Traits, listed, matching, read_traits, the_one
from tutee.errors import BadInput, CannotDo
from tutee.goals.facts import Fact
from tutee.memory.records import Record
from tutee.names import canonical_name
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.store import DEMONSTRATION, WATCHED, read_task
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.jobs.job import Job
    from tutee.tasks.matching import ObjectMatch
    from tutee.tasks.watching.binding import Binding
    from tutee.tasks.watching.task import WatchedTask

_MOVED = 0.03  # metres; an object that shifted less was not moved by the teacher


@dataclass
class Transfer:
    """A task and this table. Whoever gives hints one by one keeps it between them."""

    name: str
    shown: Demonstration
    things: list[Thing]  # here, as first seen
    traits: Traits
    scene: World  # the latest look
    match: ObjectMatch = field(init=False)
    hints: dict[str, str | None] = field(default_factory=dict)
    job: Job | None = None  # while it is under way
    watched: WatchedTask | None = None  # of which `shown` is the latest showing

    def __post_init__(self) -> None:
        self.rematch()

    def rematch(self) -> None:
        from tutee.tasks.matching import match_objects

        before = vars(self).get("match")
        self.match = (
            self.binding.match
            if self.watched
            else match_objects(self.shown, self.things, self.hints)
        )
        if self.match != before:
            self.job = None

    @property
    def binding(self) -> Binding:
        from tutee.tasks.watching.binding import bind
        from tutee.tasks.watching.terms import Table

        assert self.watched
        return bind(self.watched, Table.before(self.scene.viewer, self.things), self.hints)

    @property
    def step_to_show(self) -> Move | None:
        """The first step whose objects the teacher has not all named."""
        unnamed = self.shown.participants.keys() - self.hints.keys()
        return next((m for m in self.shown.moves if unnamed & {m.moving, *m.anchors}), None)

    @property
    def absent(self) -> list[Thing]:
        """The task's objects that have no counterpart here. Their steps are left out."""
        if self.watched:
            return self.binding.absent
        return [
            thing
            for name, thing in self.shown.participants.items()
            if name not in self.match.mapping and thing.category not in self.shown.every
        ]

    @property
    def words(self) -> str:
        match, here = self.match, {thing.id: thing for thing in self.things}
        pairs = [f"every {new} for every {old}" for old, new in match.kinds.items() if old != new]
        pairs += [f"every {kind}" for kind, new in match.kinds.items() if kind == new]
        pairs += [
            f"{here.get(match.mapping.get(name, ''), 'nothing')} for the task's {thing}"
            for name, thing in self.shown.participants.items()
            if thing.category not in match.kinds
        ]
        if self.watched and match.question is None:
            return f"The goal here: {self.binding.words or 'nothing'}."
        if match.question is None:
            return f"I take {', '.join(pairs)}."
        return (
            f"I would take {', '.join(pairs)}, and am {match.confidence:.0%} sure. "
            f"Which object stands for {listed([self.shown.participants[match.question]])}? "
            f"In view: {listed(self.things)}."
        )

    @property
    def fields(self) -> dict[str, object]:
        match = self.match
        return {
            "mapping": {source: int(target) for source, target in match.mapping.items()},
            "every": match.kinds,
            "absent": [int(thing.id) for thing in self.absent],
            "confidence": match.confidence,
            "question": None if match.question is None else int(match.question),
        }


class TaskMapping(Part):
    def __init__(self, context: Context, things: Things, jobs: Jobs) -> None:
        super().__init__(context)
        self._things = things
        self._jobs = jobs

    def propose_mapping(
        self,
        cell: Cell,
        name: str,
        arguments: Sequence[str] = (),
        *,
        traits: str | os.PathLike[str] | None = None,
    ) -> Transfer:
        """Look, and match the task's objects. Nothing moves."""
        from tutee.tasks.learning.scope import Scope

        name, said = canonical_name(name), read_traits(traits)
        records = read_task(self.memory, name, DEMONSTRATION)
        scene = cell.survey(home=False)
        things = self._things.things_in(scene, said)
        if not things:
            raise CannotDo("no_such_object", "The table is empty. Put the task's objects on it.")
        # A number or a place in the file means an object here; a category holds for both tables.
        general = {key: each for key, each in said.items() if key[:1].isalpha()}
        transfers = []
        for record in reversed(records):
            shown = Demonstration.from_json(record.data)
            shown = replace(shown, things=tuple(self._things.with_traits(shown.things, general)))
            if len(arguments) in (0, len(shown.arguments)):
                transfers.append(
                    Transfer(name, shown, things, said, scene, watched=_watched(record))
                )
                for source, target in zip(shown.arguments, arguments, strict=False):
                    self.hint(transfers[-1], source, target)
        if not transfers:
            taken = listed(shown.participants[each] for each in shown.arguments)
            wanted = f"an OBJECT for each of {taken}" if taken else "no OBJECTs"
            raise BadInput(
                "bad_arguments",
                f"The task {name!r} takes {wanted}"
                ". To use other objects, give hints such as `--hint can=mug`.",
            )

        def misfit(transfer: Transfer) -> tuple[float, int]:
            scope = Scope.of_kinds(
                thing.category or "" for thing in transfer.shown.participants.values()
            )
            misfits = scope.misfits(Scope.of_kinds(thing.category or "" for thing in things))
            return -transfer.match.confidence, len(misfits)

        return min(transfers, key=misfit)

    def hint(self, transfer: Transfer, source: str | int, target: str | int | None) -> Transfer:
        """The task's object `source` is `target` here. None or `none`: it has no counterpart."""
        participants, hints = transfer.shown.participants, transfer.hints
        sources = matching(participants.values(), source)
        if len({transfer.shown.role(thing.id) for thing in sources}) == 1:
            sources = sorted(sources, key=lambda thing: thing.id in hints)[:1]
        thing = the_one(sources, source, participants.values(), "of the task")
        number = None
        if target is not None and str(target).strip().casefold() != "none":
            targets = self._things.described(transfer.things, target, transfer.scene)
            if thing.category in transfer.shown.every and not _is_pointing(target):
                targets = sorted(targets, key=lambda each: each.id in hints.values())[:1]
            number = the_one(targets, target, transfer.things, "in view").id
        return self._add_hints(transfer, {thing.id: number})

    def hint_by_pointing(self, cell: Cell, transfer: Transfer, source: str | int) -> Transfer:
        """Look again: the task's object `source` is the one that the teacher points at now."""
        transfer.scene = cell.look()
        return self.hint(transfer, source, "this")

    def retract_hint(self, transfer: Transfer, source: str | int | None = None) -> Transfer:
        """Take back the hint about this object of the task, or the latest."""
        hinted = [transfer.shown.participants[name] for name in transfer.hints]
        meant = hinted if source is None else matching(hinted, source)
        if not meant:
            raise BadInput("no_such_hint", "There is no such hint to take back.")
        del transfer.hints[meant[-1].id]
        transfer.rematch()
        return transfer

    def watch_step(self, cell: Cell, transfer: Transfer) -> Transfer:
        """The teacher has done `transfer.step_to_show` by hand: take hints from what moved."""
        from tutee.concepts.relation import SURE

        step = transfer.step_to_show
        if step is None:
            raise CannotDo("nothing_to_show", "Every object of the task has its hint.")
        before = {str(each.id): each.centre for each in transfer.scene.objects}
        scene = cell.look()
        known = {thing.id for thing in transfer.things}
        moved = [
            str(each.id)
            for each in scene.objects
            if str(each.id) in known.intersection(before)
            and math.dist(each.centre, before[str(each.id)]) > _MOVED
        ]
        if len(moved) != 1:
            transfer.scene = scene
            raise CannotDo(
                "unclear_step",
                f"I saw {len(moved)} objects move. Give a hint, or move just the one for this "
                f"step: {transfer.shown.move_in_words(step)}.",
            )
        hints: dict[str, str | None] = {step.moving: moved[0]}
        if step.anchor in transfer.shown.participants and not step.second:
            scores = {
                other: self._jobs.score(scene, Fact(step.relation, int(moved[0]), (int(other),)))
                for other in known
            }
            likely = [other for other, score in scores.items() if score > 1 - SURE]
            if len(likely) == 1 and scores[likely[0]] > 0.5:
                hints[step.anchor] = likely[0]
        transfer.scene = scene
        return self._add_hints(transfer, hints)

    def _add_hints(self, transfer: Transfer, new: dict[str, str | None]) -> Transfer:
        for source, target in new.items():
            for other, its in transfer.hints.items():
                if (other == source) != (its == target) and (other == source or its is not None):
                    shown = transfer.shown.participants
                    raise BadInput(
                        "contradictory_hint",
                        f"That the task's {shown[source]} is {target or 'absent'} contradicts the "
                        f"hint that its {shown[other]} is {its or 'absent'}. Take that back first.",
                    )
        transfer.hints.update(new)
        transfer.rematch()
        return transfer


def _is_pointing(target: str | int) -> bool:
    return str(target).strip().casefold() in ("this", "that")


def _watched(record: Record) -> WatchedTask | None:
    if WATCHED not in record.data:
        return None
    from tutee.tasks.watching.task import WatchedTask

    return WatchedTask.from_json(record.data)
