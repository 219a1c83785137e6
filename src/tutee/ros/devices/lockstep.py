"""Keeps a simulation's clock from running away from a program that watches the arm.

A real arm goes at the pace of the world. A simulated one may go many times faster, and on a busy
machine would be through the table before anyone had felt it.
"""

from __future__ import annotations

from rosgraph_msgs.msg import Clock

from tutee.ros.convert import time_message
from tutee.ros.runtime import NodeRuntime

WATCHED_UNTIL = "simulator/watched_until"  # zero when nobody watches
_REACTION = 0.05  # robot seconds from a reading to a halt, about as over DDS on a real arm


class Lockstep:
    def __init__(self, runtime: NodeRuntime) -> None:
        simulated = runtime.node.get_parameter("use_sim_time").value
        self._publisher = simulated and runtime.node.create_publisher(Clock, WATCHED_UNTIL, 1)

    def seen(self, stamp: float) -> None:
        self._publish(stamp + _REACTION)

    def release(self) -> None:
        self._publish(0.0)

    def _publish(self, until: float) -> None:
        if self._publisher:
            self._publisher.publish(Clock(clock=time_message(until)))
