"""Laying a known shape onto what is seen, from a good first guess: iterated closest points."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, dot, length, unit
from tutee.geometry.poses import invert, motion_about, rotation_from_vector, transform

FAR = 0.05  # no distance is measured beyond this
# Which of x, y, z and the turns about them may change.
SLIDING, LEVEL, FREE = np.array([[1, 1, 0, 0, 0, 1], [1, 1, 1, 0, 0, 1], [1, 1, 1, 1, 1, 1]])
_NEIGHBOURS = 12
_PAST_EDGE = 0.004  # a point this far along the surface from its match lies off the shape
_FEWEST = 12
_SETTLED = 0.0002  # metres; a smaller step ends the last round


class Model:
    """Points on a shape, about 3 mm apart."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self._tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
        self._normals = np.zeros_like(points)

    @cached_property
    def radius(self) -> float:
        return float(length(self.points - self.points.mean(axis=0)).max())

    def distances(self, points: Floats, most: float = FAR) -> Floats:
        return self.nearest(points, most)[0]

    def nearest(self, points: Floats, most: float = FAR) -> tuple[Floats, Floats]:
        """Distances and indices. Beyond `most` the distance is infinite."""
        distances, indices = self._tree.query(points, distance_upper_bound=most)
        return distances, np.minimum(indices, len(self.points) - 1)

    def register(
        self, pose: Floats, seen: Floats, gates: Sequence[float], freedom: Floats
    ) -> Floats:
        """A better `world_from_model`. In each round, points farther than its gate are others'.

        What the view leaves open, such as the yaw of a can, stays as it was.
        """
        for gate in gates:
            local = transform(invert(pose), seen)
            distances, matches = self.nearest(local, gate)
            near = np.isfinite(distances)
            if near.sum() < _FEWEST:
                break
            offsets, normals = local[near] - self.points[matches[near]], self._normal(matches[near])
            along = offsets - normals * dot(offsets, normals)[:, None]
            ways = np.where(length(along)[:, None] > _PAST_EDGE, unit(offsets), normals)
            errors, ways = dot(offsets, ways), ways @ pose[:3, :3].T
            middle = seen[near].mean(axis=0)
            levers = np.cross(seen[near] - middle, ways) / self.radius
            slopes = np.hstack([ways, levers]) * freedom
            weights = 1 / (1 + (2 * distances[near] / gate) ** 2) ** 2
            stiffness = slopes.T @ (slopes * weights[:, None]) + 0.01 * weights.sum() * np.eye(6)
            step = np.linalg.solve(stiffness, slopes.T @ (weights * errors))
            turn = rotation_from_vector(step[3:] / self.radius)
            pose = motion_about(middle, turn, middle + step[:3]) @ pose
            if np.abs(step).max() < _SETTLED and gate == gates[-1]:
                break
        return pose

    def _normal(self, indices: Floats) -> Floats:
        wanted = np.unique(indices[~self._normals[indices].any(axis=1)])
        if len(wanted):
            count = min(_NEIGHBOURS, len(self.points))
            patches = self.points[self._tree.query(self.points[wanted], range(1, count + 1))[1]]
            patches = patches - patches.mean(axis=1, keepdims=True)
            self._normals[wanted] = np.linalg.eigh(patches.swapaxes(1, 2) @ patches)[1][..., 0]
        normals: Floats = self._normals[indices]
        return normals


def tilt_of(pose: Floats) -> float:
    return float(np.arccos(np.clip(pose[2, 2], -1, 1)))


def levelled(pose: Floats, pivot: Floats) -> Floats:
    """With its z axis upright again, and `pivot` of the model left where it is."""
    hinge = unit(np.cross(pose[:3, 2], (0.0, 0.0, 1.0)))
    there = transform(pose, pivot)
    back = motion_about(there, rotation_from_vector(hinge * tilt_of(pose)), there)
    level: Floats = back @ pose
    return level
