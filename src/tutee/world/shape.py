"""An object's whole shape, as far as moving it or avoiding it needs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull, one_per_cell, surface_points
from tutee.geometry.poses import transform
from tutee.perception.scene import Scene, SceneObject
from tutee.world.grid import skin
from tutee.world.sight import Sight
from tutee.world.solid import guess_solid

_LARGEST_CAP = 0.035
_FOOT = 0.008  # the lowest band of what is seen is taken to reach down to the support
_RAISED = 0.015  # an object seen lower than this stands on the table


@dataclass(frozen=True, eq=False)
class Shape:
    """In the world frame, where the object was seen."""

    surface: Floats  # Nx3: what was seen, and what symmetry adds
    corners: Floats  # of the convex hull of that, down to what it stands on
    centre_of_mass: Floats

    @property
    def centre(self) -> Floats:
        """Of its box, whose first side is along its length."""
        (x, y), _, _ = cv2.minAreaRect(self.corners[:, :2].astype(np.float32))
        return np.array([x, y, (self.corners[:, 2].min() + self.corners[:, 2].max()) / 2])

    @property
    def width(self) -> float:
        """Of its outline on the table, where that is narrowest."""
        return float(min(cv2.minAreaRect(self.corners[:, :2].astype(np.float32))[1]))

    @property
    def base(self) -> float:
        return float(self.corners[:, 2].min())

    @cached_property
    def skin(self) -> Floats:
        """Points all over the hull."""
        spacing = max(0.007, float(np.ptp(self.corners, axis=0).max()) / 25)
        return surface_points(convex_hull(self.corners), spacing)

    def moved(self, motion: Floats) -> Shape:
        parts = (self.surface, self.corners, self.centre_of_mass)
        return Shape(*(transform(motion, part) for part in parts))


_known: WeakKeyDictionary[SceneObject, Shape] = WeakKeyDictionary()


def shape_of(scene: Scene, thing: SceneObject) -> Shape:
    if thing not in _known:
        seen = thing.cloud.points[one_per_cell(thing.cloud.points, 0.0025)]
        solid = guess_solid(_without_strays(seen), Sight(scene, thing.id))
        surface = solid.surface[one_per_cell(solid.surface, 0.003)]
        lowest = np.quantile(surface[:, 2], 0.01)
        foot = surface[surface[:, 2] < lowest + _FOOT] * (1, 1, 0)
        base = _support_height(scene, thing, lowest)
        points = np.vstack([surface, foot, solid.grid.centres_of(skin(solid.density > 0.5))])
        points[:, 2] = np.maximum(points[:, 2], base)
        _known[thing] = Shape(surface, convex_hull(points).vertices, solid.centre_of_mass)
    return _known[thing]


def support_of(scene: Scene, thing: SceneObject) -> SceneObject | None:
    """The object that it stands on or lies in."""
    lowest = thing.cloud.points[:, 2].min()
    if lowest < _RAISED:
        return None
    beneath = []
    for other in scene.objects:
        points = other.cloud.points
        if other is not thing and points[:, 2].min() < lowest - 0.005 < points[:, 2].max() + 0.03:
            outline = cv2.convexHull(points[:, :2].astype(np.float32))
            if cv2.pointPolygonTest(outline, thing.centre[:2].tolist(), True) > -0.005:
                beneath.append(other)
    return max(beneath, key=lambda other: other.centre[2], default=None)


def standing_on(scene: Scene, thing: SceneObject) -> list[SceneObject]:
    """Those that would fall off it. A piece as small as a cap is taken to be part of it."""
    top = np.quantile(thing.cloud.points[:, 2], 0.9)
    return [
        other
        for other in scene.objects
        if other.size[1] > _LARGEST_CAP
        and other.centre[2] - other.size[2] / 2 > top - _RAISED
        and support_of(scene, other) is thing
    ]


def _without_strays(points: Floats) -> Floats:
    """One flying pixel would give the hull a spike to stand on."""
    if len(points) < 50:
        return points
    loneliness = cKDTree(points).query(points, [7])[0][:, 0]
    kept: Floats = points[loneliness < 1.9 * np.median(loneliness)]
    return kept


def _support_height(scene: Scene, thing: SceneObject, lowest: float) -> float:
    support = support_of(scene, thing)
    if support is None:
        return 0.0
    points = support.cloud.points[support.cloud.points[:, 2] < lowest + _FOOT]
    distances = np.linalg.norm(points[:, :2] - thing.centre[:2], axis=1)
    nearest = points[np.argsort(distances)[: max(len(points) // 4, 1)]]
    return float(min(np.median(nearest[:, 2]), lowest))
