"""The pinhole camera and its frames. The optical frame has x right, y down and z forward."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask

GLIMPSE_WIDTH = 160  # pixels, roughly


@dataclass(frozen=True)
class Intrinsics:
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @staticmethod
    def from_fov(width: int = 640, height: int = 480, horizontal_deg: float = 60.0) -> Intrinsics:
        focal = width / 2 / math.tan(math.radians(horizontal_deg) / 2)
        return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def glimpse_step(self) -> int:
        return max(round(self.width / GLIMPSE_WIDTH), 1)

    def decimated(self, step: int) -> Intrinsics:
        """Of `image[::step, ::step]`."""
        lens = (value / step for value in (self.fx, self.fy, self.cx, self.cy))
        return Intrinsics(-(-self.width // step), -(-self.height // step), *lens)

    def rays(self) -> Floats:
        """HxWx3 with z = 1, so that a ray times its depth is a point."""
        rays = np.ones((self.height, self.width, 3), np.float32)
        rays[..., 0] = (np.arange(self.width) - self.cx) / self.fx
        rays[..., 1] = ((np.arange(self.height) - self.cy) / self.fy)[:, None]
        return rays

    def project(self, points_camera: Floats) -> Floats:
        """(..., 3) points to (..., 2) pixel coordinates: column, row."""
        depth = np.maximum(points_camera[..., 2:], 1e-9)
        pixels: Floats = points_camera[..., :2] / depth * (self.fx, self.fy) + (self.cx, self.cy)
        return pixels


@dataclass(frozen=True, eq=False)
class Frame:
    depth: Floats  # HxW float32 metres along z; 0 where there is no reading
    intrinsics: Intrinsics
    color: Ints | None = None  # HxWx3 uint8 RGB, registered to the depth
    world_from_camera: Floats | None = None  # at `stamp`; None without a calibration
    stamp: float = 0.0
    world_from_base: Floats | None = None  # the arm's base as last measured; None if as set up
    masked: Mask | None = None  # HxW: readings that were left out, such as the robot's own
    hand_from_camera: Floats | None = None  # of a camera on the wrist, in the TCP frame

    def points(self) -> Floats:
        """HxWx3 in the optical frame; zero where there is no reading."""
        points: Floats = self.intrinsics.rays() * self.depth[..., None]
        return points

    def without(self, pixels: Mask) -> Frame:
        """With no reading at these pixels, which are then not taken for holes in the depth."""
        masked = pixels if self.masked is None else pixels | self.masked
        return replace(self, depth=np.where(pixels, 0, self.depth), masked=masked)

    def coarse(self) -> Frame:
        """As a glimpse: every few pixels of the depth, and no colour."""
        step = self.intrinsics.glimpse_step
        depth = np.ascontiguousarray(self.depth[::step, ::step])
        masked = None if self.masked is None else self.masked[::step, ::step]
        lens = self.intrinsics.decimated(step)
        return replace(self, depth=depth, intrinsics=lens, color=None, masked=masked)


class Camera(Protocol):
    """A camera of your own needs only `capture`."""

    def capture(self) -> Frame:
        """A frame taken no earlier than this call."""
        ...

    def glimpse(self) -> Frame:
        """A new frame for watching during motion: quick, about 160 by 120, and depth alone."""
        return self.capture().coarse()


def glimpse(camera: Camera) -> Frame:
    """Also of a camera that does not inherit from `Camera`, and so may lack the method."""
    return camera.glimpse() if hasattr(camera, "glimpse") else camera.capture().coarse()
