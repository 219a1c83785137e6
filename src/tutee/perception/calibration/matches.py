"""Readings set against a model's surface, and the small rigid motion that lays them on it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats, Mask, dot
from tutee.geometry.poses import make_pose, rotation_from_vector
from tutee.shapes.render import Rendering


@dataclass(frozen=True, eq=False)
class Matches:
    """Readings, with the model's normal at each and their distance along it."""

    points: Floats
    normals: Floats
    distances: Floats

    def equations(self, scale: float) -> Floats:
        """6x7: the normal equations of a twist, and their right-hand side."""
        rows = np.column_stack([np.cross(self.points, self.normals), self.normals, -self.distances])
        weights = np.maximum(1 - (self.distances / scale) ** 2, 0) ** 2  # Tukey's
        system: Floats = (rows[:, :6].T * weights) @ rows
        return system

    def only(self, kept: Mask) -> Matches:
        return Matches(self.points[kept], self.normals[kept], self.distances[kept])


def motion_of(twist: Floats) -> Floats:
    """A twist is a rotation vector, then a shift."""
    return make_pose(rotation_from_vector(twist[:3]), twist[3:6])


def readable(view: Rendering, rays: Floats) -> Mask:
    """The model's pixels away from edges and steep slopes, where cameras err."""
    smooth = ndimage.maximum_filter(view.depth, 3) - ndimage.minimum_filter(view.depth, 3) < 0.03
    kept: Mask = (view.ids >= 0) & smooth & (np.abs(dot(view.normals, rays)) > 0.3)
    return kept
