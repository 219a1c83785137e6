"""The running stack as a `Cell`. The `execution` node does all the moving for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import numpy as np
from std_msgs.msg import Empty
from tutee_ros import action, srv

from tutee.agent.cell import Cell
from tutee.errors import CannotDo
from tutee.motion.executor import Placement
from tutee.motion.intent import intent
from tutee.motion.plans import NoGrasp, Plan
from tutee.motion.step import Step
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.settings import Settings
from tutee.ros.calls import ActionCaller, Caller, checked, stopped
from tutee.ros.convert_plans import plan_from, step_message
from tutee.ros.convert_world import world_from, world_message
from tutee.ros.eyes import RosEyes
from tutee.ros.failures import keeping_the_frame
from tutee.ros.hand import held_from
from tutee.ros.hotline import on_the_line
from tutee.ros.proposals import question
from tutee.ros.rest import rest_from
from tutee.ros.runtime import NodeRuntime
from tutee.world.world import World

Ask = Callable[[CannotDo], None]  # hears `needs_confirmation`, and returns to go ahead


def decline(asked: CannotDo) -> None:
    raise asked


class WatchedArm:
    """It can be read, and not moved."""

    def __init__(self, runtime: NodeRuntime) -> None:
        self.get = Caller(runtime, srv.GetArm, "execution/get_arm")

    def state(self) -> ArmState:
        reply = self.get()
        force = np.array(reply.force) if len(reply.force) else None
        return ArmState(np.array(reply.joints), reply.width, reply.error, force, reply.stamp)

    def follow(
        self,
        trajectory: Trajectory,
        stop: Event | None = None,
        watch: Callable[[], bool] | None = None,
    ) -> None:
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
    def __init__(self, runtime: NodeRuntime, eyes: RosEyes, settings: Settings) -> None:
        self._runtime, self._watched = runtime, WatchedArm(runtime)
        super().__init__(self._watched, eyes, settings)
        self.ask: Ask = decline  # where the stack demands confirmation
        self.approved = ""  # a plan_id that was confirmed beforehand, for the next motion
        self._home = Caller(runtime, srv.Home, "execution/home")
        self._release = Caller(runtime, srv.Command, "execution/release")
        self._halt = Caller(runtime, srv.Command, "execution/stop")
        # So that a stop between two steps of a task ends the task too.
        runtime.node.create_subscription(Empty, "execution/stopped", lambda _: self.stop(), 1)

    @property
    def stopping(self) -> Event:
        return self._stop

    def confirms(self) -> bool:
        return bool(self._watched.get().confirms)

    def state(self) -> ArmState:
        self.learn_hand()
        return super().state()

    def look(self) -> World:
        if self._watched.get.peer.ready():
            self.learn_hand()
        return super().look()

    def home(self) -> None:
        with self.request():
            self.state()
            if not self.at_home():
                self.go_home()

    def go_home(self, *, plan_only: bool = False) -> str:
        def send(plan_id: str) -> str:
            with self.calling() as caller:
                reply = self._home.send(plan_id=plan_id, plan_only=plan_only, caller=caller)
                try:
                    return str(checked(reply(stop=self._stop)).message)
                except (KeyboardInterrupt, CannotDo) as error:
                    if self._stop.is_set() or isinstance(error, KeyboardInterrupt):
                        self._halt()  # a service cannot be cancelled
                    raise

        with self.request():
            try:
                return send(self.take_approval())
            except CannotDo as asked:
                if asked.reason != "needs_confirmation":
                    raise
                self.ask(asked)
                return send(asked.details["plan_id"])

    def release(self) -> None:
        self._release()

    def take_approval(self) -> str:
        plan_id, self.approved = self.approved, ""
        return plan_id

    @contextmanager
    def calling(self) -> Iterator[str]:
        """Around a request that moves the arm. Gives its `caller`."""
        if self._stop.is_set():
            raise stopped()
        node = self._runtime.node
        with on_the_line(node.get_namespace(), caller := node.get_fully_qualified_name()):
            yield caller

    def learn_hand(self) -> None:
        hand = self._watched.get(whole=True).hand
        self.held, self._opening = held_from(hand), next(iter(hand.opening), None)


class RemoteExecutor:
    """`execution` keeps each plan, and carries out only its own, by their ids."""

    def __init__(self, runtime: NodeRuntime, rig: RemoteArm) -> None:
        self._rig = rig
        self.progress: Callable[[str], None] = lambda _: None
        self._plan = Caller(runtime, srv.PlanStep, "execution/plan")
        self._get_plan = Caller(runtime, srv.GetPlan, "execution/get_plan")
        self._place = ActionCaller(runtime, action.Place, "execution/place")
        self._ids: WeakKeyDictionary[Plan, str] = WeakKeyDictionary()
        self._agreed: Plan | None = None

    def plan(self, world: World, step: Step) -> Plan:
        if plan_id := self._rig.approved:
            plan = plan_from(self._get_plan(plan_id=plan_id).plan)
            if _aim(plan.step) == _aim(step):
                self._ids[plan], self._agreed = plan_id, plan
                return plan
        if not step.lifts:
            self.progress("Choosing a goal, a grasp and a path.")
        asked = self._plan.send(scene=world_message(world, ""), step=step_message(step))
        reply = asked(stop=self._rig.stopping)
        try:
            plan = plan_from(checked(reply).plan[0], world)
        except CannotDo as failure:
            if not reply.plan:
                raise
            no_grasp = NoGrasp(plan_from(reply.plan[0], world))
            no_grasp.message, no_grasp.details = failure.message, failure.details | no_grasp.details
            raise no_grasp from failure
        self._ids[plan] = reply.plan_id
        return plan

    def confirm(self, plan: Plan) -> None:
        if plan is not self._agreed:
            self._rig.ask(
                question(
                    self._ids[plan],
                    " ".join([*plan.step.caveats, intent(plan)]),
                    object=int(plan.step.moving),
                )
            )

    def carry_out(self, plan: Plan, *, retry: bool = True) -> Placement:
        if plan not in self._ids:
            raise CannotDo("plan_mismatch", "That plan was made on another cell. Plan it again.")
        with self._rig.request(), self._rig.calling() as caller:
            self._rig.take_approval()
            goal = action.Place.Goal(plan_id=self._ids[plan], exact=not retry, caller=caller)
            outcome = self._place.run(
                goal, self._rig.stopping, feedback=lambda heard: self.progress(heard.progress)
            )
            done = self._get_plan(plan_id=checked(outcome.result).plan_id)
            self._rig.learn_hand()
        after = next(map(world_from, done.after), None)
        return Placement(plan_from(done.plan), world=after, **rest_from(done.rest))


class RemoteCell(Cell):
    """Without a `confirm` of its own it uses `rig.ask`, if the stack demands confirmation."""

    rig: RemoteArm
    executor: RemoteExecutor
    eyes: RosEyes

    def __init__(self, runtime: NodeRuntime, settings: Settings, failed: Path | None) -> None:
        """A failed request's frame is kept in `failed`."""
        rig = RemoteArm(runtime, eyes := RosEyes(runtime), settings)
        super().__init__(eyes, settings, rig, executor=RemoteExecutor(runtime, rig))
        self._failed, self._within = failed, False

    @contextmanager
    def request(self) -> Iterator[None]:
        with self.rig.request(), ExitStack() as outermost:
            if not self._within:
                outermost.callback(vars(self).update, _within=False, confirm=self.confirm)
                self._within = True
                if self.confirm is None and self.rig.confirms():
                    self.confirm = self.executor.confirm
                if self._failed:
                    outermost.enter_context(keeping_the_frame(self.eyes, self._failed))
            yield


def _aim(step: Step) -> tuple[Any, ...]:
    return step.moving, step.facts, step.hold


def _only_execution() -> NoReturn:
    raise CannotDo("not_allowed", "Only the execution node moves the arm. Use the agent's verbs.")
