"""What a new depth frame says about an earlier belief."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.poses import transform
from tutee.perception.view import View

_COARSE_WIDTH = 160  # pixels
_SURFACE = 0.008  # metres of depth within which a reading lies on a surface


def appeared(before: Frame, after: Frame) -> Floats:
    """Nx3 readings of the later frame, where the earlier one saw further or saw nothing."""
    assert after.world_from_camera is not None
    stride = max(after.intrinsics.width // _COARSE_WIDTH, 1)
    depth = after.depth[::stride, ::stride]
    rays = after.intrinsics.rays()[::stride, ::stride]
    points = transform(after.world_from_camera, rays * depth[..., None])
    new = (depth > 0) & ~(lead(before, points, 5) < 0.006 + 0.006 * depth**2)
    solid = cv2.morphologyEx(new.view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)) > 0
    found: Floats = points[solid & new]
    return found


def shows(frame: Frame, surface: Floats) -> bool:
    """Whether an object's surface is where the frame has it: partly seen, and not seen through."""
    ahead, lenient = lead(frame, surface, 1), lead(frame, surface, 5)
    seen, seen_through = np.mean(np.abs(ahead) < _SURFACE), np.mean(lenient > _SURFACE)
    return bool(seen > 0.08 and seen_through < 0.25 * seen)


def contradicts(frame: Frame, surface: Floats) -> bool:
    """Whether the camera sees through where this surface should be. Being hidden is no proof."""
    return bool(np.mean(lead(frame, surface, 5) > _SURFACE) > 0.08)


def lead(frame: Frame, points: Floats, window: int) -> Floats:
    """How far each point is in front of the nearest reading around its pixel; NaN without one."""
    return -View(frame).look_up(points, slack=window // 2)[0]
