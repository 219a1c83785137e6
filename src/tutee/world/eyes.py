"""Looking at the table, with the robot's own pixels left out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera, Frame
from tutee.perception.segmentation import segment
from tutee.perception.tracking import Tracker
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.mask import robot_mask
from tutee.robot.settings import Settings
from tutee.world.world import World


class Eyes(Protocol):
    """The segmentation stage. `held` are points around a held object, in the TCP frame."""

    def glance(self, held: Floats | None = None) -> Frame:
        """A new frame, with no depth where it shows the robot."""
        ...

    def look(self, held: Floats | None = None) -> World:
        """A new frame, segmented. Objects keep their numbers."""
        ...

    def moved(self, object_id: int, motion: Floats) -> None:
        """Hear that the arm moved an object, so that it keeps its number among its twins."""
        ...


class CameraEyes:
    def __init__(
        self,
        camera: Camera,
        arm_state: Callable[[], ArmState] | None,
        settings: Settings,
        tracker: Tracker | None = None,
    ) -> None:
        self._camera, self._viewer = camera, settings.viewer
        self._robot = None if arm_state is None else (Kinematics(settings), arm_state)
        self._tracker = tracker or Tracker()

    def glance(self, held: Floats | None = None) -> Frame:
        frame = self._camera.capture()
        if self._robot is None:
            return frame
        kinematics, arm_state = self._robot
        mask = robot_mask(frame, kinematics, arm_state(), held)
        return replace(frame, depth=np.where(mask, 0, frame.depth))

    def look(self, held: Floats | None = None) -> World:
        scene = self._tracker.update(segment(self.glance(held)))
        return replace(World.of(scene), viewer=self._viewer)

    def moved(self, object_id: int, motion: Floats) -> None:
        self._tracker.moved(object_id, motion)
