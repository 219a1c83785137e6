"""What a new depth frame says about an earlier belief."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform

_STRIDE = 3
_LEAST_CHANGE = 2e-4  # square metres, as the camera faces them
_SURFACE = 0.008


def changed(before: Frame, after: Frame, matters: Callable[[Floats], Mask]) -> bool:
    """Whether something came or went, among the world points that `matters` picks."""
    return (
        _area_seen_through(before, after, matters) + _area_seen_through(after, before, matters)
        > _LEAST_CHANGE
    )


def shows(frame: Frame, surface: Floats) -> bool:
    """Whether an object's surface is where the frame has it: partly seen, and not seen through."""
    ahead, lenient = _lead(frame, surface, 1), _lead(frame, surface, 5)
    seen, seen_through = np.mean(np.abs(ahead) < _SURFACE), np.mean(lenient > _SURFACE)
    return bool(seen > 0.08 and seen_through < 0.25 * seen)


def agreement(frame: Frame, surfaces: Floats) -> Floats:
    """For each of N guesses at a surface: the share seen, less twice the share seen through."""
    seen = np.abs(_lead(frame, surfaces, 1)) < _SURFACE / 2
    shares: Floats = (seen - 2.0 * (_lead(frame, surfaces, 5) > _SURFACE / 2)).mean(axis=-1)
    return shares


def contradicts(frame: Frame, surface: Floats) -> bool:
    """Whether the camera sees through where this surface should be. Being hidden is no proof."""
    return bool(np.mean(_lead(frame, surface, 5) > _SURFACE) > 0.08)


def _area_seen_through(source: Frame, other: Frame, matters: Callable[[Floats], Mask]) -> float:
    assert source.world_from_camera is not None
    depth = source.depth[::_STRIDE, ::_STRIDE]
    rays = source.intrinsics.rays()[::_STRIDE, ::_STRIDE]
    points = transform(source.world_from_camera, rays * depth[..., None])
    gone = (depth > 0) & (_lead(other, points, 5) > 0.006 + 0.006 * depth**2)
    gone[gone] = matters(points[gone])
    solid = cv2.morphologyEx(gone.view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)) > 0
    return float(np.sum((_STRIDE * depth[solid] / source.intrinsics.fx) ** 2))


def _lead(frame: Frame, points: Floats, window: int) -> Floats:
    """How far each point is in front of the nearest reading around its pixel; NaN without one."""
    assert frame.world_from_camera is not None
    depth = np.asarray(frame.depth, np.float32)
    nearest = cv2.erode(np.where(depth > 0, depth, np.inf), np.ones((window, window), np.uint8))
    local = transform(invert(frame.world_from_camera), points)
    pixels = np.rint(frame.intrinsics.project(local))
    inside = np.asarray(((pixels >= 0) & (pixels < depth.shape[::-1])).all(axis=-1))
    columns, rows = np.moveaxis(np.where(inside[..., None], pixels, 0).astype(int), -1, 0)
    return np.where(
        inside & (depth[rows, columns] > 0), nearest[rows, columns] - local[..., 2], np.nan
    )
