"""One camera's frames in the levelled world, with the robot's own pixels left out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera, Frame, glimpse
from tutee.geometry.poses import is_rigid
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.upkeep import Upkeep
from tutee.perception.segmentation import readable_frame
from tutee.perception.unposed_arm import without_unposed_arm
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.mask import MARGIN, robot_mask
from tutee.robot.settings import Settings
from tutee.world.world import WristCamera

_AT_REST = 0.002  # radians that a joint may move during a frame that refines the calibration
_ON_THE_MOVE = 0.01  # radians, which shift the view of a wrist camera by about 5 mm
_FARTHEST_FROM_HAND = 0.5  # of a camera on the wrist


class Viewpoint:
    """Without joints, as from a recording, the robot is known by where it stands."""

    def __init__(
        self, camera: Camera, arm_state: Callable[[], ArmState] | None, settings: Settings
    ) -> None:
        self._camera, self._arm_state, self._settings = camera, arm_state, settings
        self._upkeep = Upkeep(settings)
        self._as_set_up = Kinematics(replace(settings, mount=None))
        self._heard = False
        self._wrist: WristCamera | None = None

    @property
    def wrist(self) -> WristCamera | None:
        """None for a fixed camera. Only a frame says which it is."""
        if not self._heard:
            self._note(self._camera.capture())
        return self._wrist

    def expect(self, wrist: WristCamera) -> None:
        """Its body is left out of the frames too."""
        self._settings = self._settings.carrying(wrist.hand_from_camera)

    def require_true(self) -> None:
        self._upkeep.require_true()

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
            self._heard = True
            return without_unposed_arm(
                readable_frame(capture()), self._settings.world_from_base
            ), None
        before, frame, after = self._arm_state(), capture(), self._arm_state()
        frame = readable_frame(frame)
        self._note(frame)
        if frame.world_from_camera is None and frame.hand_from_camera is not None:
            frame = self._located(frame, before, after)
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

    def _note(self, frame: Frame) -> None:
        if (pose := frame.hand_from_camera) is not None:
            pose = np.asarray(pose, float)
            if not is_rigid(pose) or np.abs(pose[:3, 3]).max() > _FARTHEST_FROM_HAND:
                raise BadInput(
                    "bad_frame", "A frame's hand_from_camera must be a 4x4 pose, in metres."
                )
            if self._wrist is None or frame.intrinsics.width >= self._wrist.intrinsics.width:
                self._wrist = WristCamera(pose, frame.intrinsics)
        self._heard = True

    def _located(self, frame: Frame, before: ArmState, after: ArmState) -> Frame:
        """By the joints at its stamp. Taken on the move at an unknown time, it shows nothing."""
        share, span = 0.0, after.stamp - before.stamp
        if span > 0 and before.stamp <= frame.stamp <= after.stamp:
            share = (frame.stamp - before.stamp) / span
        elif np.abs(after.joints - before.joints).max() > _ON_THE_MOVE:
            frame = frame.without(np.ones(frame.depth.shape, bool))
        tcp = self._as_set_up.tcp(before.joints + share * (after.joints - before.joints))
        return replace(frame, world_from_camera=tcp @ frame.hand_from_camera)
