"""The force on the hand, from a driver that publishes it as a WrenchStamped."""

from __future__ import annotations

from geometry_msgs.msg import WrenchStamped

from tutee.geometry.arrays import Floats
from tutee.ros.convert import seconds_from, xyz
from tutee.ros.inbox import Inbox, best_effort
from tutee.ros.runtime import NodeRuntime


class Wrench:
    def __init__(self, runtime: NodeRuntime) -> None:
        topic, self._max_age = runtime.parameters["arm.wrench"], runtime.parameters["arm.max_age"]
        self._base = runtime.parameters["base_frame"]
        self._inbox = Inbox(runtime, WrenchStamped, topic, best_effort(1)) if topic else None
        self._latest = WrenchStamped()

    def force(self, stamp: float) -> Floats | None:
        """None unless it is of about this time, and in the base's axes."""
        latest = self._latest = [self._latest, *(self._inbox.take() if self._inbox else ())][-1]
        fresh = abs(seconds_from(latest.header.stamp) - stamp) < self._max_age
        return xyz(latest.wrench.force) if fresh and latest.header.frame_id == self._base else None
