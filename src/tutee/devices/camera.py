"""A user's camera, with each frame checked before anything relies on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tutee.devices.calling import call, require_methods
from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Camera, Frame, Intrinsics
from tutee.perception.segmentation import readable_frame

_FARTHEST = 5.0  # metres from the base; a pose in millimetres is far beyond
_LONGEST_REPEAT = 1.0  # seconds for which a camera may give the same stamp; 30 frames, as a rule
_POSES = ("world_from_camera", "hand_from_camera")


class OwnCamera:
    """`clock` gives the arm's seconds."""

    def __init__(self, camera: Camera, clock: Callable[[], float]) -> None:
        require_methods(camera, Camera, optional=("glimpse",))
        self._camera, self._clock = camera, clock
        self._stamp, self._stamped_at = 0.0, 0.0

    def capture(self) -> Frame:
        return self._checked(call(self._camera, "capture"))

    def glimpse(self) -> Frame:
        method = "glimpse" if hasattr(self._camera, "glimpse") else "capture"
        return self._checked(call(self._camera, method)).coarse()

    def _checked(self, frame: Any) -> Frame:
        if not isinstance(frame, Frame):
            raise _bad(f"gave a {type(frame).__name__}. Return a tutee.Frame")
        if not isinstance(frame.intrinsics, Intrinsics):
            raise _bad("must give tutee.Intrinsics(width, height, fx, fy, cx, cy)")
        poses: dict[str, Any] = {name: _pose(frame, name) for name in _POSES}
        if all(pose is None for pose in poses.values()):
            raise _bad(f"gave no pose. Set the frame's {' or, on the wrist, '.join(_POSES)}")
        # A driver may write its next image over this one.
        color = None if frame.color is None else np.array(frame.color, order="C")
        self._require_new(frame.stamp)
        return readable_frame(replace(frame, depth=np.asarray(frame.depth), color=color, **poses))

    def _require_new(self, stamp: float) -> None:
        if stamp != self._stamp:
            self._stamp, self._stamped_at = stamp, self._clock()
        elif stamp and self._clock() > self._stamped_at + _LONGEST_REPEAT:
            raise CannotDo(
                "stale_frame", "The camera keeps giving the same frame. Check that it still runs."
            )


def _pose(frame: Frame, name: str) -> Floats | None:
    if (given := getattr(frame, name)) is None:
        return None
    pose = np.array(given, float)
    if pose.shape != (4, 4) or not np.isfinite(pose).all():
        raise _bad(f"gave a {name} that is no 4x4 matrix of numbers")
    if not np.allclose(pose[3], (0, 0, 0, 1), atol=1e-6):
        raise _bad(f"gave a {name} whose last row is not 0, 0, 0, 1. It may be transposed")
    turn = pose[:3, :3]
    if not np.allclose(turn @ turn.T, np.eye(3), atol=0.01) or np.linalg.det(turn) < 0:
        raise _bad(f"gave a {name} that scales or mirrors. Its upper left must be a rotation")
    if length(pose[:3, 3]) > _FARTHEST:
        raise _bad(f"gave a {name} that is {length(pose[:3, 3]):.0f} m long. Give metres")
    left, _, right = np.linalg.svd(turn)  # typed numbers are rounded
    pose[:3, :3] = left @ right
    return pose


def _bad(fault: str) -> BadInput:
    return BadInput("bad_camera", f"The camera {fault}.")
