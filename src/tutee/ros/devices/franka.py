"""A Franka under each of its two drivers, which differ most in how a reflex shows and ends."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from dataclasses import replace
from threading import Event
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory

from tutee.errors import CannotDo
from tutee.robot.arm import ArmState, Trajectory
from tutee.ros.calls import PATIENCE, ActionCaller, Caller
from tutee.ros.convert import trajectory_message
from tutee.ros.devices.arm import RosArm, Sender, aborted
from tutee.ros.devices.controller_manager import ControllerManager
from tutee.ros.devices.franka_gripper import FrankaGripper
from tutee.ros.devices.franka_mode import GUIDING, IDLE, MOVE, OTHER, USER_STOPPED, RobotMode
from tutee.ros.devices.franka_types import driver_type
from tutee.ros.runtime import NodeRuntime

_RECOVERY_TIME = 6 * PATIENCE
_MODE_DELAY = 0.1  # seconds; multipanda_ros2 reports the mode at 30 Hz
_ACTIVE = 3  # of lifecycle_msgs/State


class FrankaArm(RosArm, ABC):
    def _connect(self) -> None:
        self._imitated = self._runtime.parameters["arm.imitated"]
        self._gripper = FrankaGripper(self._runtime)
        self._mode = RobotMode(self._runtime, imitated=self._imitated)
        self._manager = ControllerManager(self._runtime, imitated=self._imitated)
        self._controllers: list[str] = []  # that recovery activates, besides the arm's

    def require_controller(self) -> None:
        if not self._error:
            self._mode.error()
            if self._mode.mode in (IDLE, MOVE):  # else the mode says more
                self._manager.require_active()

    def problem(self) -> str:
        try:
            if problem := super().problem():
                return problem
            error = self._mode.error(patience=0.5)
            self.require_controller()
        except CannotDo as fault:
            return fault.message
        return error and f"The robot cannot move: {error}."

    def state(self) -> ArmState:
        error = self._mode.error()
        return replace(self._joints.state(), error=self._error or error, force=self._mode.force)

    def _move(self, trajectory: Trajectory, stop: Event | None) -> None:
        try:
            super()._move(trajectory, stop)
        except CannotDo as failure:
            if failure.reason in ("reflex", "controller_refused"):
                self._name_another_cause(failure)
            raise
        self._mode.expire()  # the next `state` must tell of a reflex in its last moments

    def _name_another_cause(self, failure: CannotDo) -> None:
        """MoveIt has one code for a reflex, an inactive controller and a start that it refuses."""
        self._runtime.closing.wait(_MODE_DELAY)
        self._mode.expire()
        try:
            error = self._mode.error(patience=1.0)
        except CannotDo:
            return
        if self._mode.mode in (IDLE, MOVE):
            self._error = self._error if error else ""
            self._manager.require_active()
        if not error and failure.reason == "reflex":
            raise CannotDo(
                "controller_refused",
                f"The motion was not carried out ({failure.details['cause']}), though the robot "
                "reports no error. See the driver's log, and ask again.",
            ) from failure

    def recover(self) -> None:
        self._reset()
        if not self._manager.activate(self._controllers):
            raise _not_recovered("its controllers did not become active")
        self._mode.expire()
        deadline = time.monotonic() + PATIENCE
        while error := self._mode.error():
            if time.monotonic() > deadline or self._runtime.closing.wait(0.05):
                raise _not_recovered(error)
        self._error = ""

    @abstractmethod
    def _reset(self) -> None:
        """Ask the driver to clear its error."""

    def _watch(self) -> None:
        try:
            error = self._mode.error()
        except CannotDo:
            error = "its driver fell silent"
        if error:
            raise aborted(error)
        super()._watch()

    def _type(self, name: str) -> Any:
        return driver_type(name, imitated=self._imitated)


class MultipandaArm(FrankaArm):
    """Its controller never hears of a reflex: it runs on, and reports success."""

    def _connect(self) -> None:
        super()._connect()
        kind, name = (
            self._type("franka_msgs/srv/ErrorRecovery"),
            self._runtime.parameters["arm.recovery"],
        )
        self._recovery = Caller(self._runtime, kind, name, "driver")

    def _reset(self) -> None:
        self._mode.expire()
        error = self._mode.error()
        if self._mode.mode in (OTHER, GUIDING, USER_STOPPED):
            raise _not_recovered(error)  # the robot would refuse, and that ends this driver
        # The driver resumes at once, and would fling the arm to wherever the controller got to.
        here = Trajectory(np.array([0.1]), self._joints.state().joints[None], np.zeros((1, 7)))
        hold = trajectory_message(here, self._runtime.parameters["arm.joints"])
        outcome = self._controller.run(FollowJointTrajectory.Goal(trajectory=hold))
        if outcome is not None and outcome.status != GoalStatus.STATUS_SUCCEEDED:
            raise _not_recovered("its controller would not hold the arm where it is")
        reply = self._recovery.send()(timeout=_RECOVERY_TIME)
        if not reply.success and reply.error != "No errors":
            raise _not_recovered(reply.error)


class FrankaRos2Arm(FrankaArm):
    """A reflex deactivates its hardware and every controller, the broadcasters too."""

    def _connect(self) -> None:
        super()._connect()
        runtime = self._runtime
        self._clearing = self._type("franka_msgs/action/ErrorRecovery")
        self._setting = self._type("controller_manager_msgs/srv/SetHardwareComponentState")
        self._clear = ActionCaller(
            runtime, self._clearing, runtime.parameters["arm.recovery"], "driver"
        )
        name = "controller_manager/set_hardware_component_state"
        self._set = Caller(runtime, self._setting, name, "driver")
        self._hardware = runtime.parameters["arm.hardware"]
        self._controllers = runtime.parameters["arm.controllers"]

    def state(self) -> ArmState:
        if self._error:  # only the hand still reports, and it can still be opened
            return replace(self._joints.state(only_hand=True), error=self._error)
        return super().state()

    def _reset(self) -> None:
        self._mode.expire()
        try:
            running = not self._mode.error(patience=1.0)
        except CannotDo:  # a reflex silences it, but so does a broadcaster that is merely off
            running = self._manager.in_control()
        if running:
            return  # a recovery would end libfranka's control loop
        deadline = time.monotonic() + _RECOVERY_TIME

        def watch() -> None:
            if time.monotonic() > deadline:
                raise _not_recovered("its driver did not answer")

        outcome = self._clear.run(self._clearing.Goal(), watch=watch)
        if outcome is None or outcome.status != GoalStatus.STATUS_SUCCEEDED:
            raise _not_recovered("its driver could not clear the error")
        state = self._setting.Request().target_state
        state.id, state.label = _ACTIVE, "active"
        if not self._set.send(name=self._hardware, target_state=state)(_RECOVERY_TIME).ok:
            raise _not_recovered(f"{self._hardware} did not become active")


def open_arm(runtime: NodeRuntime, send: Sender | None = None) -> RosArm:
    kinds = {"generic": RosArm, "multipanda_ros2": MultipandaArm, "franka_ros2": FrankaRos2Arm}
    return kinds[runtime.parameters["arm.driver"]](runtime, send)


def _not_recovered(cause: str) -> CannotDo:
    return CannotDo(
        "not_recovered",
        f"The robot did not recover: {cause}. Release its stop button, and see Desk and the "
        "driver's log.",
    )
