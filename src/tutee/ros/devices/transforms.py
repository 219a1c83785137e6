"""Where things are relative to the robot's base, from tf."""

from __future__ import annotations

import time

from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from tutee.errors import CannotDo
from tutee.formats.messages import pose_of, stamp_of
from tutee.geometry.arrays import Floats
from tutee.geometry.history import TransformHistory
from tutee.ros.calls import PATIENCE
from tutee.ros.inbox import Inbox, best_effort
from tutee.ros.runtime import NodeRuntime


class Transforms:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._runtime, self.base = runtime, runtime.parameters["base_frame"]
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._fixed = Inbox(runtime, TFMessage, "/tf_static", latched)
        self._moving = Inbox(runtime, TFMessage, "/tf", best_effort(100))
        self._history = TransformHistory()
        self.ancestry = self._history.ancestry

    def base_from(
        self, frame: str, stamp: float, patience: float = PATIENCE, base: str = ""
    ) -> Floats:
        """/tf is read only if /tf_static does not link the two."""
        deadline, inboxes = time.monotonic() + patience, [self._fixed]
        while True:
            for inbox in inboxes:
                for link in (link for message in inbox.take() for link in message.transforms):
                    when = None if inbox is self._fixed else stamp_of(link)
                    pose = pose_of(link.transform)
                    self._history.add(link.header.frame_id, link.child_frame_id, pose, when)
            try:
                return self._history.lookup(base or self.base, frame, stamp)
            except CannotDo:
                if time.monotonic() > deadline or self._runtime.closing.wait(0.005):
                    raise
                inboxes = [self._fixed, self._moving]
