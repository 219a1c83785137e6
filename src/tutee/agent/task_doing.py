"""Doing a task again, as a job like any other."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.jobs import Jobs
from tutee.agent.reading import Reading
from tutee.agent.regions import Regions
from tutee.agent.task_mapping import TaskMapping, Transfer
from tutee.agent.things import Things
from tutee.errors import CannotDo
from tutee.goals.facts import Goal, Spot
from tutee.jobs.outcome import JobOutcome
from tutee.language.meaning import Doubt, Meaning
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.jobs.job import Job


class TaskDoing(Part):
    def __init__(
        self,
        context: Context,
        regions: Regions,
        reading: Reading,
        jobs: Jobs,
        things: Things,
        task_mapping: TaskMapping,
    ) -> None:
        super().__init__(context)
        self._regions, self._reading, self._jobs = regions, reading, jobs
        self._things, self._task_mapping = things, task_mapping

    def do_task(
        self,
        cell: Cell,
        name: str,
        arguments: Sequence[str] = (),
        hints: Mapping[str, str | None] | Iterable[tuple[str, str | None]] = (),
        *,
        traits: str | os.PathLike[str] | None = None,
        plan_only: bool = False,
    ) -> JobOutcome:
        """Fails with `needs_hint`, having moved nothing, while it is unsure of the objects."""
        with cell.request():
            transfer = self._task_mapping.propose_mapping(cell, name, arguments, traits=traits)
            for source, target in hints.items() if isinstance(hints, Mapping) else hints:
                self._task_mapping.hint(transfer, source, target)
            return self.carry_out_task(cell, transfer, plan_only=plan_only)

    def carry_out_task(
        self,
        cell: Cell,
        transfer: Transfer,
        *,
        plan_only: bool = False,
    ) -> JobOutcome:
        """Returns only once the whole goal was seen to hold. A recording is only planned on."""
        if not transfer.match.sure:
            raise CannotDo(
                "needs_hint",
                f"{transfer.words} Nothing was moved. Answer with `--hint "
                f"{transfer.match.question}=NUMBER`, beside any earlier hints.",
                **transfer.fields,
            )
        moves = cell.rig is not None and not plan_only
        with cell.request():
            world = cell.survey(home=moves)
            job = transfer.job or self._begin(cell, world, transfer)
            transfer.job = job if moves else transfer.job
            try:
                outcome = self._jobs.carry_out_job(cell, job, plan_only=plan_only, world=world)
            except CannotDo as error:
                # After a stop, or while a confirmation is awaited, it goes on where it was.
                begun = job.done or error.reason == "needs_confirmation"
                if error.reason == "task_incomplete" or not begun:
                    transfer.job = None
                raise
            transfer.job = None if moves else transfer.job
            return outcome

    def _begin(self, cell: Cell, world: World, transfer: Transfer) -> Job:
        from tutee.concepts.relation import SURE
        from tutee.tasks.replay import Replay

        if transfer.watched:
            return self._begin_watched(cell, world, transfer)
        fixed = {anchor for move in transfer.shown.moves for anchor in move.anchors}
        if not world.calibrated and fixed & self.memory.counts("region").keys():
            raise CannotDo(
                "no_calibration",
                "The task's regions lie relative to the robot, and this frame has no calibration.",
            )
        for number in transfer.match.mapping.values():
            world.entity(int(number))
        centres = {number: one.shape.centre.round(3) for number, one in world.entities.items()}
        starts = {number: Spot(float(x), float(y)) for number, (x, y, _) in centres.items()}
        replay = Replay(transfer.shown, transfer.match, starts, self._regions.region)
        things = [thing for thing in transfer.things if int(thing.id) in world.entities]

        def meaning(world: World) -> Meaning:
            things.extend(self._things.things_in(world, transfer.traits, {t.id for t in things}))
            goals = replay.goals(things, lambda fact: self._jobs.score(world, fact) > SURE)
            unsure = [
                Doubt(
                    int(thing.id),
                    False,
                    f"I left {thing} alone, as I do not know what it is. If the task means it, "
                    "name it with `tutee object teach`.",
                )
                for thing in replay.unknown(things)
            ]
            stages = tuple(partial(_the_same, goal) for goal in goals)
            names = {int(thing.id): str(thing) for thing in things}
            return Meaning(transfer.words, stages, names, tuple(unsure))

        return self._jobs.job_for(cell, world, meaning(world), meaning)

    def _begin_watched(self, cell: Cell, world: World, transfer: Transfer) -> Job:
        from tutee.tasks.watching.stages import stages_of
        from tutee.tasks.watching.terms import Table

        things = [thing for thing in transfer.things if int(thing.id) in world.entities]
        for number in filter(None, transfer.hints.values()):
            world.entity(int(number))
        asked: set[str] = set()

        def meaning(world: World) -> Meaning:
            """Asked again, it is about the objects that have come into view."""
            things.extend(self._things.things_in(world, transfer.traits, {t.id for t in things}))
            here = replace(transfer, things=[t for t in things if int(t.id) in world.entities])
            casts = here.binding.casts if here.match.sure else []
            if not casts and not asked:
                raise CannotDo("no_such_object", "Nothing here stands for what the task moves.")
            casts = [(clause, own) for clause, own in casts if any(n not in asked for n, _ in own)]
            asked.update(name for _, own in casts for name, _ in own)
            table, survey = Table.before(world.viewer, here.things), self._reading.survey(world)
            names = {number: survey.name(number) for number in world.entities}
            return Meaning(transfer.words, stages_of(casts, table, survey), names)

        return self._jobs.job_for(cell, world, meaning(world), meaning)


def _the_same(goal: Goal, _: World) -> Goal:
    return goal
