"""Asking the arm to move. Each plan is shown, and waits for the person."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tutee.agent.agent import Agent
from tutee.jobs.words import capitalised
from tutee.motion.plans import Plan
from tutee.web.actions import Manner, Notice, action
from tutee.web.drawing import later_goals, plan_drawing
from tutee.web.gate import Gate
from tutee.web.recording import Recording
from tutee.web.shapes import View
from tutee.web.table import SeenTable
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.jobs.job import Job
    from tutee.jobs.planner import PlannedStep

_ONLY_A_RECORDING = "This is a recording, so nothing can move."


class Motion:
    def __init__(
        self,
        agent: Agent,
        table: SeenTable,
        gate: Gate,
        recording: Recording,
        publish: Callable[[], None],
    ) -> None:
        self._agent, self._table, self._gate = agent, table, gate
        self._recording, self._publish = recording, publish
        if table.source:
            table.cell.confirm = self._propose
        self.recover_arm: Callable[[], object] = lambda: table.cell.require_rig().arm.recover()
        self._job: Callable[[], Job | None] = lambda: None

    @action(Manner.REQUEST)
    def place(
        self, number: int, relation: str, anchor: str | tuple[float, float] | None = None
    ) -> Notice:
        done = self._agent.place(self._table.cell, number, relation, anchor)
        self._recording.add([done])
        recorded, subject = self._recording.remark(added=True), self._table.name_of(number)
        where = self._where(done.plan)
        if not (done.plan.moves or done.picks):
            return Notice(f"Nothing had to move: {subject} was {where} already.{recorded}")
        return Notice(f"Done. The camera saw {subject} {where}.{recorded}")

    @action(Manner.REQUEST)
    def lift(self, number: int) -> Notice:
        self._agent.try_grasp(self._table.cell, number)
        return Notice("The grasp holds.")

    @action(Manner.REQUEST)
    def put_down(self) -> Notice:
        done = self._agent.put_down(self._table.cell)
        return Notice(f"Done. The arm put {self._table.name_of(done.plan.step.moving)} down.")

    @action(Manner.REQUEST)
    def home(self) -> None:
        self._table.cell.require_rig().home()

    @action(Manner.REQUEST)
    def release(self) -> None:
        rig = self._table.cell.require_rig()
        self._gate.ask("Open the hand?", warnings=["What it holds will drop. Take hold of it."])
        rig.release()

    @action()
    def recover(self) -> None:
        self.recover_arm()

    @contextmanager
    def following(self, job: Callable[[], Job | None]) -> Iterator[None]:
        """Within it, plans are shown as steps of this job, and an open recording gets them."""
        begun = job()
        recorded = len(begun.done) if begun else 0

        def latest() -> Job | None:
            nonlocal begun
            begun = job() or begun  # a task forgets its job as that ends
            return begun

        self._job = latest
        try:
            yield
        finally:
            self._job = lambda: None
            self._recording.add(begun.placements[recorded:] if begun else [])

    def checklist(self, done: Sequence[PlannedStep], planned: Sequence[PlannedStep]) -> list[View]:
        say = self._table.words.say
        return [
            {"words": capitalised(say(step.words)), "done": step in done}
            for step in dict.fromkeys([*done, *planned])
        ]

    def steps(self) -> list[View]:
        """Of the job that is under way. Any thread may ask."""
        job = self._job()
        return self.checklist(job.done, job.planned) if job else []

    def preview(self, job: Job) -> None:
        """For a recording, where no step can be confirmed."""
        self._show(job.world)
        goals = later_goals(self._table, job.planned, 1)
        self._gate.ask("What the arm would do", [_ONLY_A_RECORDING], runnable=False, goals=goals)

    def _show(self, world: World) -> None:
        self._table.show(world)
        self._publish()

    def _propose(self, plan: Plan) -> None:
        table, step, job = self._table, plan.step, self._job()
        self._show(plan.world)
        number = len(job.done) + 1 if job and len(self.steps()) > 1 else None
        drawing = plan_drawing(table, plan, number)
        if job and number:
            drawing["goals"] += later_goals(table, job.planned[1:], number + 1)
        subject = table.name_of(step.moving)
        heading = f"Lift {subject}" if step.lifts else f"Put {subject} {self._where(plan)}"
        if job and number:
            heading = f"Step {number} of {len(self.steps())}"
        self._gate.ask(
            heading if plan.grasp else "Move, to see the table better",
            [table.words.say(sentence) for sentence in self._particulars(plan)],
            warnings=[table.words.say(caveat) for caveat in step.caveats],
            runnable=table.cell.arm is not None,
            **drawing,
        )

    def _particulars(self, plan: Plan) -> Iterator[str]:
        if plan.halfway:
            yield "It must first put the object down, to take hold of it another way."
        if plan.detour:
            yield "It will first take another look with the camera on its wrist."
        if plan.withdraw and plan.grasp:
            yield "It will first back off, to see the table."
        if plan.rests_on:
            yield f"It will rest {plan.rests_on}."
        if plan.pick and plan.grasp and plan.grasp.taught:
            yield "It uses a grasp that you taught."
        if self._table.cell.arm is None:
            yield _ONLY_A_RECORDING
        else:
            seconds = max(round(sum(leg.duration for leg in plan.trajectories)), 2)
            yield f"The arm will move for about {seconds} seconds. Keep clear of it."
            yield from filter(None, [plan.leeway])
        if not plan.reach_checked:
            yield "Whether an arm could reach it is unchecked."

    def _where(self, plan: Plan) -> str:
        return " and ".join(map(self._table.where, plan.step.facts)) or "down"
