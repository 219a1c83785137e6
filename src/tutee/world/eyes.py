"""Looking at the table, with the robot's own pixels left out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera, Frame
from tutee.perception.segmentation import segment
from tutee.robot.arm import ArmState
from tutee.robot.settings import Settings
from tutee.world.tracking import Tracker
from tutee.world.viewpoint import Viewpoint
from tutee.world.world import World


class Eyes(Protocol):
    """The segmentation stage. `held` are points around a held object, in the TCP frame."""

    def glance(self, held: Floats | None = None) -> Frame:
        """A new frame, with no depth where it shows the robot. The world stays put.

        If the arm is at rest and in view, the frame's `world_from_base` is measured anew.
        Raises `bad_calibration` or `camera_moved` if the arm must not move by this camera.
        """
        ...

    def glimpse(self, held: Floats | None = None) -> Frame:
        """As `glance`, for watching during motion: quick, coarse, and measuring nothing."""
        ...

    def look(self, held: Floats | None = None) -> World:
        """The world with a new view folded in. Its frame may shift a little."""
        ...

    def moved(self, object_id: int, motion: Floats) -> None:
        """Hear that the arm moved an object, so that the next look finds it there."""
        ...


class CameraEyes:
    def __init__(
        self,
        camera: Camera,
        arm_state: Callable[[], ArmState] | None,
        settings: Settings,
        tracker: Tracker | None = None,
    ) -> None:
        self._viewpoint, self._viewer = Viewpoint(camera, arm_state, settings), settings.viewer
        self._tracker = tracker or Tracker()

    def glance(self, held: Floats | None = None) -> Frame:
        return self._viewpoint.glance(held)

    def glimpse(self, held: Floats | None = None) -> Frame:
        return self._viewpoint.glimpse(held)

    def look(self, held: Floats | None = None) -> World:
        frame, new_from_old = self._viewpoint.look(held)
        world = self._tracker.update(segment(frame), new_from_old, holding=held is not None)
        return replace(world, viewer=self._viewer)

    def moved(self, object_id: int, motion: Floats) -> None:
        self._tracker.moved(object_id, motion)
