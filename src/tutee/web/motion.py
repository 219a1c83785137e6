"""Asking the arm to move. Each plan is shown, and waits for the person."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.task_teaching import TaskLesson
from tutee.errors import CannotDo
from tutee.geometry.poses import transform
from tutee.motion.plans import Plan
from tutee.robot.kinematics import Kinematics
from tutee.web.actions import Manner, Notice, action
from tutee.web.arm import hand_items
from tutee.web.gate import Gate
from tutee.web.shapes import GREEN, PURPLE, View, item
from tutee.web.table import SeenTable, top_of

_POINTS_A_LEG = 24


class Motion:
    def __init__(
        self, agent: Agent, table: SeenTable, gate: Gate, publish: Callable[[], None]
    ) -> None:
        self._table, self._gate, self._publish = table, gate, publish
        self._agent = agent
        if table.source:
            table.cell.confirm = self._propose
        self.recording: TaskLesson | None = None
        self.recover_arm: Callable[[], object] = lambda: table.cell.require_rig().arm.recover()
        simulation = table.cell.simulation if table.source else None
        self._first_poses = simulation.world.true_poses() if simulation else {}

    @action(Manner.REQUEST)
    def place(
        self,
        number: int,
        relation: str,
        anchor: str | tuple[float, float] | None = None,
        step: bool = False,
    ) -> Notice:
        done = self._agent.place(self._table.cell, number, relation, anchor)
        if step and self.recording:
            self._agent.record_step(self.recording, done)
        subject = self._table.name_of(number).capitalize()
        if not (done.plan.moves or done.picks):
            return Notice(f"{subject} is {self._aim_words(done.plan)} already. Nothing moved.")
        return Notice(f"Done. {subject} is now {self._aim_words(done.plan)}, as the camera saw.")

    @action(Manner.REQUEST)
    def lift(self, number: int) -> Notice:
        self._agent.try_grasp(self._table.cell, number)
        return Notice("The grasp holds.")

    @action(Manner.REQUEST)
    def home(self) -> None:
        self._table.cell.require_rig().home()

    @action(Manner.REQUEST)
    def release(self) -> None:
        rig = self._table.cell.require_rig()
        self._gate.ask("Open the hand?", ["What it holds will drop. Take hold of it first."])
        rig.release()

    @action(Manner.REQUEST)
    def put_back(self) -> Notice:
        """What a person would do by hand at a real table, to try a lesson again."""
        cell = self._table.cell
        rig = cell.require_rig()
        if cell.simulation is None or rig.held or not rig.at_home():
            raise CannotDo("cannot_put_back", "That needs a simulated arm, empty and at rest.")
        for name, pose in self._first_poses.items():
            cell.simulation.world.put(name, pose)
        return Notice("The objects are back where they began.")

    @action()
    def recover(self) -> None:
        self.recover_arm()

    def _propose(self, plan: Plan) -> None:
        table, step = self._table, plan.step
        table.show(plan.world)
        self._publish()
        runnable = table.cell.arm is not None
        words = list(step.caveats)
        if plan.halfway:
            words.append("It must first put the object down, to take hold of it another way.")
        if plan.detour:
            words.append("It will first take another look with the camera on its wrist.")
        if plan.withdraw:
            words.append("It will first back off, to see the table.")
        if plan.rests_on:
            support = plan.rests_on.split()[-1]
            where = (
                f"{plan.rests_on[:2]} {table.name_of(int(support))}" if support.isdecimal() else ""
            )
            words.append(f"It will rest {where or plan.rests_on}.")
        if plan.pick and plan.grasp and plan.grasp.taught:
            words.append("It uses a grasp that you taught.")
        if runnable:
            seconds = sum(leg.duration for leg in plan.trajectories)
            words.append(f"The arm will move for about {seconds:.0f} seconds. Keep clear of it.")
            words += filter(None, [plan.leeway])
        else:
            words.append("This is a recording, so nothing can move.")
        if not plan.reach_checked:
            words.append("Whether an arm could reach it is unchecked.")
        subject = table.name_of(step.moving)
        heading = f"Lift {subject}" if step.lifts else f"Put {subject} {self._aim_words(plan)}"
        drawing = _drawing(plan, Kinematics(table.cell.settings))
        self._gate.ask(heading, words, runnable=runnable, **drawing)

    def _aim_words(self, plan: Plan) -> str:
        step = plan.step
        if step.spot:
            return "at the spot"
        name = self._table.name_of
        return " and ".join(
            f"{fact.relation} {' and '.join(anchors)}".strip()
            for fact in step.facts
            for anchors in [[name(a) if isinstance(a, int) else str(a) for a in fact.anchors]]
        )


def _drawing(plan: Plan, kinematics: Kinematics) -> View:
    step, items, marks = plan.step, [], []
    if plan.grasp and (plan.pick or not plan.put):
        hand, width = plan.grasp.world_from_tcp, plan.grasp.opening
        items += hand_items(kinematics, hand, width, PURPLE, glass=0.16)
        marks.append({"text": "grasp", "at": transform(hand, np.array([0, 0, -0.13]))})
    if plan.goal is not None:
        thing = plan.world.entity(step.moving)
        items.append(item(thing.cloud, GREEN, plan.goal, tint=0.7))
        marks.append({"text": "goal", "at": top_of(transform(plan.goal, thing.centre), thing.size)})
    legs = [leg.at(np.linspace(0, leg.duration, _POINTS_A_LEG)) for leg in plan.trajectories]
    return {
        "items": items,
        "marks": marks,
        "path": kinematics.tcp(np.vstack(legs))[:, :3, 3] if legs else [],
        "roles": {step.moving: "moving"} | ({step.anchor: "anchor"} if step.anchor else {}),
    }
