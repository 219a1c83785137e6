"""The agent's verbs for a caller outside `execution`, which does all the moving for it."""

from __future__ import annotations

from collections.abc import Callable
from threading import Event
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import numpy as np
from std_msgs.msg import Empty
from tutee_ros import action, srv

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.agent.concepts import Reference
from tutee.agent.grasps import Lift
from tutee.agent.placing import Anchor
from tutee.errors import CannotDo
from tutee.motion.executor import Placement
from tutee.motion.plans import Plan
from tutee.motion.supervised_arm import SupervisedArm
from tutee.perception.scene import Scene
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.settings import Settings
from tutee.ros import convert
from tutee.ros.calls import ActionCaller, Caller, checked, stopped
from tutee.ros.convert_plans import plan_from
from tutee.ros.eyes import RosEyes
from tutee.ros.hand import held_from
from tutee.ros.runtime import NodeRuntime

Confirm = Callable[[CannotDo], None]  # hears `needs_confirmation`, and returns to go ahead
OnPlan = Callable[[Plan], None]
_MOST_REGRASPS = 2


def decline(question: CannotDo) -> None:
    raise question


class WatchedArm:
    """It can be read, and not moved."""

    def __init__(self, runtime: NodeRuntime) -> None:
        self.get = Caller(runtime, srv.GetArm, "execution/get_arm")

    def state(self) -> ArmState:
        reply = self.get()
        return ArmState(np.array(reply.joints), reply.width, reply.error)

    def follow(self, trajectory: Trajectory, stop: Event | None = None) -> None:
        _only_execution()

    def move_fingers(self, width: float) -> None:
        _only_execution()

    def grasp(self, force: float) -> None:
        _only_execution()

    def wait(self, seconds: float) -> None:
        _only_execution()

    def recover(self) -> None:
        _only_execution()


class RemoteArm(SupervisedArm):
    def __init__(self, runtime: NodeRuntime, settings: Settings) -> None:
        self._watched = WatchedArm(runtime)
        super().__init__(self._watched, RosEyes(runtime), settings)
        self.confirm: Confirm = decline
        self.approved = ""  # a plan_id that was confirmed beforehand, for the next motion
        self._actions = {
            name: ActionCaller(runtime, action.Place, f"execution/{name}")
            for name in ("place", "lift")
        }
        self._home = Caller(runtime, srv.Home, "execution/home")
        self._release = Caller(runtime, srv.Command, "execution/release")
        self._get_plan = Caller(runtime, srv.GetPlan, "execution/get_plan")
        self._halt = Caller(runtime, srv.Command, "execution/stop")
        self._ids: WeakKeyDictionary[Plan, str] = WeakKeyDictionary()
        # So that a stop between two steps of a task ends the task too.
        runtime.node.create_subscription(Empty, "execution/stopped", lambda _: self.stop(), 1)

    def state(self) -> ArmState:
        self._learn_hand()
        return super().state()

    def look(self) -> Scene:
        if self._watched.get.peer.ready():
            self._learn_hand()
        return super().look()

    def home(self) -> None:
        with self.request():
            self.state()
            if not self.at_home():
                self.go_home()

    def go_home(self, *, plan_only: bool = False) -> str:
        def send(plan_id: str) -> Any:
            reply = self._home.send(plan_id=plan_id, plan_only=plan_only)
            try:
                return checked(reply(stop=self._stop))
            except (KeyboardInterrupt, CannotDo) as error:
                if self._stop.is_set() or isinstance(error, KeyboardInterrupt):
                    self._halt()  # a service cannot be cancelled
                raise

        with self.request():
            return str(self._confirmed(send, lambda _: None).message)

    def release(self) -> None:
        self._release()

    def perform(
        self, name: str, progress: Callable[[str], None], on_plan: OnPlan, **fields: Any
    ) -> Placement:
        """A goal of one of execution's actions."""
        shown: list[Plan] = []

        def send(plan_id: str) -> Any:
            goal = action.Place.Goal(**{**fields, "plan_id": fields.get("plan_id") or plan_id})
            outcome = self._actions[name].run(
                goal, self._stop, feedback=lambda heard: progress(heard.progress)
            )
            return checked(outcome.result)

        def show(plan_id: str) -> None:
            shown.append(self._fetch(plan_id)[0])
            on_plan(shown[-1])

        with self.request():
            for regrasps_left in range(0 if fields.get("plan_id") else _MOST_REGRASPS, -1, -1):
                try:
                    result = self._confirmed(send, show)
                    break
                except CannotDo as error:
                    if error.reason != "regrasp_pending" or not regrasps_left:
                        raise
            plan, after = self._fetch(result.plan_id)
        if not shown:
            on_plan(plan)
        return Placement(plan, result.score, result.picks, after)

    def id_of(self, plan: Plan) -> str:
        return self._ids[plan]

    def _confirmed(self, send: Callable[[str], Any], show: Callable[[str], None]) -> Any:
        plan_id, self.approved = self.approved, ""
        try:
            return send(plan_id)
        except CannotDo as question:
            if question.reason != "needs_confirmation":
                raise
            plan_id = question.details["plan_id"]
            show(plan_id)
            self.confirm(question)
        if self._stop.is_set():
            raise stopped()
        return send(plan_id)

    def _fetch(self, plan_id: str) -> tuple[Plan, Scene | None]:
        reply = self._get_plan(plan_id=plan_id)
        plan = plan_from(reply.plan)
        self._ids[plan] = plan_id
        return plan, next(map(convert.scene_from, reply.after), None)

    def _learn_hand(self) -> None:
        self.held = held_from(self._watched.get(whole=True).hand)


def open_stack(runtime: NodeRuntime, settings: Settings) -> Cell:
    rig = RemoteArm(runtime, settings)
    return Cell(rig.eyes, settings, rig)


def remote_rig(cell: Cell) -> RemoteArm:
    assert isinstance(cell.rig, RemoteArm)
    return cell.rig


class StackAgent(Agent):
    """For a cell from `open_stack`. Whether a failed attempt is retried is execution's choice."""

    def place(
        self,
        cell: Cell,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
        plan_only: bool = False,
        on_plan: OnPlan = lambda _: None,
    ) -> Placement:
        if not isinstance(anchor, str | int | None):
            anchor = ",".join(map(str, anchor))
        words = {"moving": str(moving), "relation": relation, "anchor": str(anchor or "")}
        return remote_rig(cell).perform(
            "place", self.progress, on_plan, hold=hold, plan_only=plan_only, **words
        )

    def plan_place(
        self,
        cell: Cell,
        moving: Reference,
        relation: str,
        anchor: Anchor = None,
        *,
        hold: bool = False,
    ) -> Plan:
        return self.place(cell, moving, relation, anchor, hold=hold, plan_only=True).plan

    def carry_out(self, cell: Cell, plan: Plan, *, retry: bool = True) -> Placement:
        rig = remote_rig(cell)
        return rig.perform("place", self.progress, lambda _: None, plan_id=rig.id_of(plan))

    def try_grasp(
        self,
        cell: Cell,
        reference: str | int,
        *,
        plan_only: bool = False,
        on_plan: OnPlan = lambda _: None,
    ) -> Lift:
        fields = {"moving": str(reference), "plan_only": plan_only}
        done = remote_rig(cell).perform("lift", self.progress, on_plan, **fields)
        return Lift(done.plan, done.picks)

    def plan_grasp(self, cell: Cell, reference: str | int) -> Plan:
        return self.try_grasp(cell, reference, plan_only=True).plan

    def carry_out_grasp(self, cell: Cell, plan: Plan, *, retry: bool = True) -> Lift:
        rig = remote_rig(cell)
        done = rig.perform("lift", self.progress, lambda _: None, plan_id=rig.id_of(plan))
        return Lift(done.plan, done.picks)


def _only_execution() -> NoReturn:
    raise CannotDo("not_allowed", "Only the execution node moves the arm. Use the agent's verbs.")
