"""The segmentation node as `Eyes`."""

from __future__ import annotations

from tutee_ros import srv

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.ros import convert
from tutee.ros.calls import Caller
from tutee.ros.convert_world import frame_from, world_from
from tutee.ros.runtime import NodeRuntime
from tutee.world.world import World


class RosEyes:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._observe = Caller(runtime, srv.Observe, "segmentation/observe")
        self._moved = Caller(runtime, srv.Moved, "segmentation/moved")
        self.last_frame: Frame | None = None  # of the latest look

    def glance(self, held: Floats | None = None) -> Frame:
        return frame_from(self._observe(held=convert.packed(held, "d")).scene)

    def glimpse(self, held: Floats | None = None) -> Frame:
        return frame_from(self._observe(coarse=True, held=convert.packed(held, "d")).scene)

    def look(self, held: Floats | None = None) -> World:
        world = world_from(self._observe(segment=True, held=convert.packed(held, "d")).scene)
        self.last_frame = world.frame
        return world

    def moved(self, object_id: int, motion: Floats) -> None:
        self._moved(id=int(object_id), motion=convert.pose_message(motion))
