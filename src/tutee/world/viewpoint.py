"""One camera's frames in the levelled world, with the robot's own pixels left out."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera, Frame, glimpse
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.upkeep import Upkeep
from tutee.perception.segmentation import readable_frame
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.mask import MARGIN, robot_mask
from tutee.robot.settings import Settings

_AT_REST = 0.002  # radians between the joints before and after a frame


class Viewpoint:
    """Without an arm to compare them with, as from a recording, frames pass unchanged."""

    def __init__(
        self, camera: Camera, arm_state: Callable[[], ArmState] | None, settings: Settings
    ) -> None:
        self._camera, self._arm_state, self._settings = camera, arm_state, settings
        self._upkeep = Upkeep(settings)

    def glance(self, held: Floats | None = None) -> Frame:
        frame, _ = self._take(self._camera.capture, held, learn=True)
        self._upkeep.require_true()
        return frame

    def glimpse(self, held: Floats | None = None) -> Frame:
        self._upkeep.require_true()
        return self._take(lambda: glimpse(self._camera), held)[0]

    def look(self, held: Floats | None = None) -> tuple[Frame, Floats | None]:
        """The world is laid under the base anew. If that moves it, `new_from_old` says how."""
        return self._take(self._camera.capture, held, learn=True, anchor=True)

    def _take(
        self,
        capture: Callable[[], Frame],
        held: Floats | None,
        learn: bool = False,
        anchor: bool = False,
    ) -> tuple[Frame, Floats | None]:
        if self._arm_state is None:
            return capture(), None
        before, frame, after = self._arm_state(), capture(), self._arm_state()
        frame = readable_frame(frame)
        if frame.world_from_camera is None:
            return frame, None
        new_from_old = None
        if learn and np.abs(after.joints - before.joints).max() < _AT_REST:
            self._upkeep.learn(Sighting(frame, after))
            if anchor:
                new_from_old = self._upkeep.anchor(frame.world_from_camera)
        margin = MARGIN + 1.5 * self._upkeep.doubt(frame.world_from_camera, after.joints)
        frame = self._upkeep.corrected(frame)
        kinematics = Kinematics(self._settings.mounted(frame.world_from_base))
        mask = robot_mask(frame, kinematics, before, held, until=after, margin=margin)
        return frame.without(mask), new_from_old
