"""A joint trajectory controller and a gripper as a `Driver`."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from threading import Event

import numpy as np
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from std_srvs.srv import Trigger

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.robot.arm import ArmState, Trajectory
from tutee.ros.calls import PATIENCE, ActionCaller, Caller, Canceller, published_twice, stopped
from tutee.ros.convert import trajectory_message
from tutee.ros.devices.gripper import CommandGripper, Gripper
from tutee.ros.devices.joints import JointStates
from tutee.ros.devices.lockstep import Lockstep
from tutee.ros.devices.wrench import Wrench
from tutee.ros.runtime import NodeRuntime

# Takes a trajectory to the controller, given the measured joints, the stop and a watchdog.
Sender = Callable[[Trajectory, Floats, Event | None, Callable[[], None]], None]
_WATCH_EVERY = 0.01  # robot seconds, at most
_STILL = 0.01  # rad/s, as the controller has it
_LONGEST_SWING = 1.5  # seconds


def aborted(cause: str) -> CannotDo:
    return CannotDo(
        "reflex",
        f"The robot aborted the motion ({cause}). Clear the arm's way, then `tutee recover`.",
        cause=cause,
    )


class _Halt(Event):
    """Set by itself, or by a stop."""

    def __init__(self, stop: Event | None) -> None:
        super().__init__()
        self._stop = stop or Event()

    def is_set(self) -> bool:
        return super().is_set() or self._stop.is_set()


class RosArm:
    def __init__(self, runtime: NodeRuntime, send: Sender | None = None) -> None:
        self._runtime, self._send = runtime, send or self._send_directly
        self._joints, action = JointStates(runtime), runtime.parameters["arm.action"]
        self._controller = ActionCaller(runtime, FollowJointTrajectory, action, "driver")
        self._lockstep, self._wrench = Lockstep(runtime), Wrench(runtime)
        self._connect()
        self._peers = [self._controller.peer, *self._gripper.peers]
        self._error = ""  # kept from an aborted motion until a person asks for recovery
        self.cancel_all = Canceller(runtime, action)

    def require_driver(self) -> None:
        """So that a missing gripper is named before the arm has moved."""
        for peer in self._peers:
            peer.reach()
        # A simulator beside a real driver has its names, and both would take each motion.
        name, runtime = self._controller.peer.name, self._runtime
        if published_twice(runtime, f"{name}/_action/status", runtime.closing):
            raise CannotDo(
                "two_drivers",
                f"Two servers offer {name}, such as the simulator and a real driver. End one, "
                "or give the simulation a namespace or another ROS_DOMAIN_ID.",
            )

    def require_controller(self) -> None:
        """That it would take a motion, where the driver can say so."""

    def problem(self) -> str:
        absent = [peer.absence() for peer in self._peers if not peer.ready()]
        error = self._error and f"The robot stopped ({self._error}). Run `tutee recover`."
        return " ".join(absent) or error or self._joints.problem()

    def state(self) -> ArmState:
        state = self._joints.state()
        return replace(state, error=self._error, force=self._wrench.force(state.stamp))

    def follow(
        self,
        trajectory: Trajectory,
        stop: Event | None = None,
        watch: Callable[[], bool] | None = None,
    ) -> None:
        if watch is None:
            return self._move(trajectory, stop)
        halt = _Halt(stop)
        # The goal has a thread of its own, so that a stop need not wait for a slow `watch`.
        with ThreadPoolExecutor(1) as thread:
            self._lockstep.seen(stamp := self._joints.state().stamp)
            motion = thread.submit(self._move, trajectory, halt)
            try:
                while (stamp := self._next_reading(stamp, motion)) and not watch():
                    self._lockstep.seen(stamp)
            finally:
                halted = not motion.done()
                halt.set()
                failure = motion.exception()
                self._lockstep.release()
                cancelled = isinstance(failure, CannotDo) and failure.reason == "stopped"
                if halted and cancelled and not (stop and stop.is_set()):
                    self._come_to_rest(stop)
                elif failure:  # which comes before whatever `watch` made of it
                    raise failure

    def _next_reading(self, last: float, motion: Future[None]) -> float:
        """Its stamp, or 0 once the motion is over. A clock that stands still is not waited for."""
        for _ in range(25):
            if wait([motion], 0.002).done:
                return 0.0
            if (stamp := self._joints.state().stamp) > last + 0.99 * _WATCH_EVERY:
                break
        return max(stamp, 1e-9)

    def _come_to_rest(self, stop: Event | None) -> None:
        """A cancel is answered at once, while the arm still swings."""
        self._watch()
        earlier = self._joints.state()
        until = earlier.stamp + _LONGEST_SWING
        while earlier.stamp < until:
            if (stop and stop.is_set()) or self._runtime.closing.is_set():
                raise stopped()
            self.wait(0.05)
            now = self._joints.state()
            if np.abs(now.joints - earlier.joints).max() < _STILL * (now.stamp - earlier.stamp):
                return
            earlier = now

    def _move(self, trajectory: Trajectory, stop: Event | None) -> None:
        runtime = self._runtime
        due = next_look = 0.0

        def watch() -> None:
            nonlocal due, next_look
            # Counted from the first look, since MoveIt may have to start before that.
            due = due or runtime.now() + 1.5 * trajectory.duration + 2 * PATIENCE
            if time.monotonic() > next_look:
                self._watch()
                next_look = time.monotonic() + 0.1
                if runtime.now() > due:
                    raise CannotDo("not_arrived", "The controller never finished. See its log.")

        try:
            with self._command():
                self._send(trajectory, self._joints.state().joints, stop, watch)
        except CannotDo as failure:
            if failure.reason == "reflex":
                self._error = failure.details["cause"]
            raise

    def move_fingers(self, width: float) -> None:
        with self._command():
            self._gripper.move(width)

    def grasp(self, force: float) -> None:
        with self._command():
            self._gripper.grasp(force)

    def wait(self, seconds: float) -> None:
        until = self._runtime.now() + seconds
        while self._runtime.now() < until and not self._runtime.closing.wait(0.02):
            self._joints.state()  # which fails if a simulation, and so its clock, has died

    def recover(self) -> None:
        reply = self._recovery.send()(timeout=6 * PATIENCE)
        if not reply.success:
            raise CannotDo("not_recovered", f"The robot did not recover: {reply.message}")
        self._error = ""

    def _connect(self) -> None:
        """To what differs between drivers."""
        self._gripper: Gripper = CommandGripper(self._runtime)
        name = self._runtime.parameters["arm.recovery"]
        self._recovery = Caller(self._runtime, Trigger, name, "driver")

    def _watch(self) -> None:
        self._joints.state()

    def _send_directly(
        self, trajectory: Trajectory, _: Floats, stop: Event | None, watch: Callable[[], None]
    ) -> None:
        message = trajectory_message(trajectory, self._runtime.parameters["arm.joints"])
        goal = FollowJointTrajectory.Goal(trajectory=message)
        outcome = self._controller.run(goal, stop, watch=watch)
        if outcome is None:
            raise CannotDo(
                "controller_refused",
                "The controller refused the motion. Check that it is active; after a reflex, run "
                "`tutee recover`.",
            )
        if outcome.status == GoalStatus.STATUS_CANCELED:
            raise stopped()
        if outcome.status != GoalStatus.STATUS_SUCCEEDED or outcome.result.error_code:
            raise aborted(outcome.result.error_string or f"error code {outcome.result.error_code}")

    @contextmanager
    def _command(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._joints.expire()
