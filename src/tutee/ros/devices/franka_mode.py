"""Whether a Franka may move, and what pushes on it, by the state that its driver broadcasts."""

from __future__ import annotations

import math
import threading
import time
from typing import Any

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.ros.calls import PATIENCE
from tutee.ros.convert import xyz
from tutee.ros.devices.franka_types import STATE_TYPES, driver_type
from tutee.ros.inbox import Inbox, best_effort
from tutee.ros.runtime import NodeRuntime

OTHER, IDLE, MOVE, GUIDING, REFLEX, USER_STOPPED = range(6)
_OBSTACLES = {
    IDLE: "its driver does not control it",  # while one does, the mode is MOVE, also at rest
    MOVE: "",
    GUIDING: "it is being guided by hand",
    REFLEX: "reflex",
    USER_STOPPED: "its stop button is pressed",
    6: "it is recovering",
}
_WHEN_SILENT = {
    "multipanda_ros2": "`tutee recover --robot PROFILE` starts its state broadcaster.",
    "franka_ros2": "The driver falls silent after a reflex: then run `tutee recover`.",
}


class RobotMode:
    def __init__(self, runtime: NodeRuntime, *, imitated: bool) -> None:
        self._runtime, parameters = runtime, runtime.parameters
        self._driver, self._max_age = parameters["arm.driver"], parameters["arm.max_age"]
        kind = driver_type(STATE_TYPES[self._driver], imitated=imitated)
        self._inbox = Inbox(runtime, kind, parameters["arm.state"], best_effort(1))
        self.mode, self._lock = OTHER, threading.Lock()
        self.force: Floats | None = None  # like `mode`, as of the latest `error`
        self._arrived_after = self._emptied = -math.inf

    def expire(self) -> None:
        with self._lock:
            self._inbox.take()
            self._arrived_after, self._emptied = -math.inf, time.monotonic()

    def error(self, patience: float = PATIENCE) -> str:
        """Why it may not move now, or nothing. Silence is a failure."""
        deadline = time.monotonic() + patience
        while True:
            with self._lock:
                since, self._emptied = self._emptied, time.monotonic()
                for message in self._inbox.take():
                    self.mode, self._arrived_after = message.robot_mode, since
                    self.force = _force_on_hand(message.o_f_ext_hat_k)
                if self._arrived_after > time.monotonic() - self._max_age:
                    return _OBSTACLES.get(self.mode, "its joints are locked, or it is not ready")
            if time.monotonic() > deadline or self._runtime.closing.wait(0.002):
                raise CannotDo(
                    "no_robot_state",
                    f"Nothing comes on {self._inbox.topic}, so the robot may be in error. Check "
                    f"that its driver runs. {_WHEN_SILENT[self._driver]}",
                )


def _force_on_hand(estimate: Any) -> Floats | None:
    """libfranka gives the force that the robot exerts, and all zeros near a singularity."""
    exerted = xyz(estimate.wrench.force) if hasattr(estimate, "wrench") else np.array(estimate[:3])
    return -exerted if exerted.any() and np.isfinite(exerted).all() else None
