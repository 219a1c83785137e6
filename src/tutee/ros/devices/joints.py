"""The arm's joints and the gripper's width, as the driver publishes them."""

from __future__ import annotations

import math
import threading
import time
from dataclasses import dataclass

import numpy as np
from sensor_msgs.msg import JointState

from tutee.errors import CannotDo, TuteeError
from tutee.robot.arm import ArmState
from tutee.ros.calls import PATIENCE
from tutee.ros.convert import seconds_from
from tutee.ros.devices.clock import check_clock
from tutee.ros.inbox import Inbox, best_effort
from tutee.ros.runtime import NodeRuntime


@dataclass(frozen=True)
class _Reading:
    position: float = 0.0
    stamp: float = -math.inf
    arrived_after: float = -math.inf  # on the wall's clock, which runs on when a simulation dies


class JointStates:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._runtime, parameters = runtime, runtime.parameters
        self._max_age = parameters["arm.max_age"]
        self._readings = dict.fromkeys(
            [*parameters["arm.joints"], parameters["gripper.joint"]], _Reading()
        )
        self._inboxes = [
            Inbox(runtime, JointState, topic, best_effort(5))
            for topic in parameters["arm.joint_states"]
        ]
        self._topics = ", ".join(inbox.topic for inbox in self._inboxes)
        self._emptied = self._not_before = -math.inf
        self._lock = threading.Lock()

    def expire(self) -> None:
        """A command has ended, so what was measured until now no longer counts."""
        with self._lock:
            self._read()
            self._not_before = self._emptied

    def state(self, patience: float = PATIENCE, *, only_hand: bool = False) -> ArmState:
        """Waits for fresh readings, if need be. With `only_hand`, the joints may be old."""
        deadline = time.monotonic() + patience
        while True:
            with self._lock:
                self._read()
                arrival = max(self._not_before, time.monotonic() - self._max_age)
                stamp = self._runtime.now() - self._max_age
                latest = dict(self._readings)
            readings = dict([*latest.items()][-1:]) if only_hand else latest
            silent = [name for name, one in readings.items() if one.arrived_after < arrival]
            for name in readings.keys() - silent:
                check_clock(self._runtime, self._topics, readings[name].stamp)
            late = [name for name, one in readings.items() if one.stamp < stamp]
            if not (silent or late):
                *joints, finger = (one.position for one in latest.values())
                measured = next(iter(readings.values())).stamp
                return ArmState(np.array(joints), max(2 * finger, 0.0), stamp=measured)
            if time.monotonic() > deadline or self._runtime.closing.is_set():
                raise self._failure((silent or late)[0], stamp + self._max_age)
            time.sleep(0.002)

    def problem(self) -> str:
        try:
            self.state(patience=0.5)
        except TuteeError as error:
            return error.message
        return ""

    def _read(self) -> None:
        since, self._emptied = self._emptied, time.monotonic()
        for message, age in (one for inbox in self._inboxes for one in inbox.take_with_ages()):
            stamp = seconds_from(message.header.stamp)
            arrived = max(since, self._emptied - age) if age >= 0 else since
            for name, position in zip(message.name, message.position, strict=False):
                if name in self._readings and math.isfinite(position):
                    self._readings[name] = _Reading(position, stamp, arrived)

    def _failure(self, joint: str, now: float) -> CannotDo:
        age = now - self._readings[joint].stamp
        if age == math.inf:
            return CannotDo(
                "no_joint_states",
                f"{self._topics} has no {joint}. Start the robot's driver, or correct the "
                "parameters arm.joint_states, arm.joints and gripper.joint.",
            )
        return CannotDo(
            "stale_joints",
            f"{self._topics} has no recent position of {joint}. Check that the driver runs, and "
            "that its clock agrees with this machine's.",
        )
