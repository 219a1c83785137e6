"""Whole jobs: look, plan, do one step, and look again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.cell import Cell
from tutee.agent.concepts import Concepts
from tutee.agent.placing import OnPlan, Placing
from tutee.agent.reading import Reading
from tutee.errors import CannotDo, TuteeError
from tutee.goals.facts import Fact
from tutee.jobs.outcome import JobOutcome
from tutee.language.meaning import Meaning, Which
from tutee.motion.step import Step
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.jobs.job import Job
    from tutee.jobs.planner import PlannedStep


class Jobs(Part):
    def __init__(
        self, context: Context, reading: Reading, concepts: Concepts, placing: Placing
    ) -> None:
        super().__init__(context)
        self._reading, self._concepts, self._placing = reading, concepts, placing

    def do(
        self,
        cell: Cell,
        sentence: str,
        plan_only: bool = False,
        *,
        which: Which | None = None,
        on_understood: Callable[[Meaning], None] = lambda _: None,
        on_plan: OnPlan = lambda _: None,
    ) -> JobOutcome:
        """Reach the goal that a plain English command names. A recording is only planned on.

        `which` is asked where a phrase fits several objects. `on_plan` sees each step's motions.
        """
        with cell.request():
            job = self.begin_job(cell, sentence, which=which, home=not plan_only)
            on_understood(job.meaning)
            # While a person was asked, the table may have changed.
            world = None if which else job.world
            return self.carry_out_job(cell, job, plan_only=plan_only, on_plan=on_plan, world=world)

    def begin_job(
        self, cell: Cell, sentence: str, *, which: Which | None = None, home: bool = False
    ) -> Job:
        """Look, and understand the sentence. With `home`, the arm first gets out of the view."""
        command = self._reading.read(sentence)
        with cell.request():
            world = cell.survey(home=home)
            meaning = self._reading.understand(world, command, which, _held(cell))
            return self.job_for(cell, world, meaning)

    def job_for(
        self,
        cell: Cell,
        world: World,
        meaning: Meaning,
        for_newcomers: Callable[[World], Meaning] | None = None,
    ) -> Job:
        from tutee.goals.judging import FactJudge
        from tutee.jobs.job import Job

        judge = FactJudge(self._concepts.relation)
        return Job(meaning, world, judge, cell.settings, for_newcomers)

    def carry_out_job(
        self,
        cell: Cell,
        job: Job,
        *,
        plan_only: bool = False,
        on_plan: OnPlan = lambda _: None,
        world: World | None = None,
    ) -> JobOutcome:
        """Returns only once the whole goal was seen to hold. A recording is only planned on.

        `world` is a look that was taken just now, from home.
        """
        moves = cell.rig is not None and not plan_only
        follows = False
        with cell.request():
            try:
                while not job.finished:
                    world = world or cell.survey(home=moves and not follows)
                    world = cell.once_hands_left(world) if moves else world
                    steps = self._plan(cell, job, world)
                    if follows and not steps and cell.confirm is None:
                        cell.home()  # it waits nearer, if a step was foreseen that is not needed
                    if not moves or not steps:
                        return job.outcome(steps)
                    self.progress(f"{len(steps)} to go: {steps[0].words}.")
                    step = replace(steps[0].step, has_next=len(steps) > 1, follows=follows)
                    try:
                        placed = self._placing.take_step(cell, world, step, on_plan=on_plan)
                    except CannotDo as error:
                        follows = False
                        self.progress(f"{job.failed(steps[0], error)} Planning again.")
                    else:
                        follows = True
                        job.succeeded(steps[0], placed)
                    world = None
            except TuteeError as error:
                error.details = {**job.outcome().fields, **error.details}
                raise
            return job.outcome()

    def score(self, world: World, fact: Fact) -> float:
        return self.scores(world, [fact])[0]

    def scores(self, world: World, facts: Sequence[Fact]) -> list[float]:
        """How likely each holds; 0 if one of its objects is not there."""
        from tutee.goals.judging import FactJudge

        there = [
            fact for fact in facts if len(world.entities.keys() & fact.objects) == len(fact.objects)
        ]
        judged = FactJudge(self._concepts.relation).scores(world, there)
        found = dict(zip(there, judged, strict=True))
        return [found.get(fact, 0.0) for fact in facts]

    def _plan(self, cell: Cell, job: Job, world: World) -> list[PlannedStep]:
        held = _held(cell)

        def check_pick(number: int) -> None:
            if held is None:
                self._placing.executor(cell).plan(world, Step(number, hold=True))

        return job.plan(world, held, check_pick)


def _held(cell: Cell) -> int | None:
    return cell.rig.held.thing.id if cell.rig and cell.rig.held else None
