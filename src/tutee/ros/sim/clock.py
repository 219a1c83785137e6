"""The simulated clock waits for whoever watches the arm."""

from __future__ import annotations

import threading
import time
from typing import Any

from rosgraph_msgs.msg import Clock

from tutee.ros.convert import seconds_from
from tutee.ros.devices.lockstep import WATCHED_UNTIL
from tutee.ros.runtime import NodeRuntime
from tutee.sim.physics import TICK, Physics

_PATIENCE = 5.0  # seconds on the wall's clock, after which the watcher is taken for dead


class Watcher:
    def __init__(self, runtime: NodeRuntime, world: Physics) -> None:
        self._world, self._changed = world, threading.Condition()
        self._until = self._heard = 0.0
        runtime.node.create_subscription(Clock, WATCHED_UNTIL, self._hear, 1)

    @property
    def present(self) -> bool:
        return bool(self._until) and time.monotonic() < self._heard + _PATIENCE

    def behind(self) -> bool:
        return self.present and self._until < self._world.time + TICK / 2

    def catches_up(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self.behind(), seconds)

    def _hear(self, message: Any) -> None:
        with self._changed:
            self._until, self._heard = seconds_from(message.clock), time.monotonic()
            self._changed.notify_all()
