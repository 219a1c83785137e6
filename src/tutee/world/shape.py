"""An object's whole shape, as far as moving it or avoiding it needs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.hollow import Skin
from tutee.geometry.hulls import convex_hull, one_per_cell, surface_points
from tutee.geometry.poses import transform, yaw_rotation
from tutee.world.grid import skin
from tutee.world.solid import Solid

FOOT = 0.008  # the lowest band of what is seen is taken to reach down to the support
_SHALLOWEST_HOLLOW = 0.005  # metres from rim to floor
_LID = 0.25  # of its height; a shallower well is a can's lid or an apple's dimple
_FLOOR = 0.005  # metres of thickness assumed for a container's hidden floor
_SPACING = 0.003  # metres between the surface's points
_WAYS = yaw_rotation(np.radians(np.arange(0, 360, 3)))[:, :2, 0]
_SYMMETRY_WORTH = 4.0  # weight of a box's symmetry against the log of its area


@dataclass(frozen=True, eq=False)
class Shape:
    """In the world frame, where the object was seen."""

    surface: Floats  # Nx3: what was seen, what symmetry adds, and a hidden top or floor
    corners: Floats  # of the convex hull of that, down to what it stands on
    centre_of_mass: Floats

    @cached_property
    def centre(self) -> Floats:
        """Of its box. With a handle, that lies along the handle, though another is smaller."""
        reach = (self.outline @ _WAYS.T).max(axis=0)
        half, quarter = len(reach) // 2, len(reach) // 4
        axes, turns = np.arange(half)[:, None], np.arange(1, half)
        sides = reach + np.roll(reach, -half)
        middles = (reach - np.roll(reach, -half)) / 2
        along, across = middles[:half], np.roll(middles, -quarter)[:half]
        left, right = reach[(axes + turns) % len(reach)], reach[axes - turns]
        lopsided = np.abs(left - right - 2 * across[:, None] * _WAYS[turns, 1]).mean(axis=1)
        areas = (sides * np.roll(sides, -quarter))[:half]
        best = np.argmin(np.log(areas + 1e-9) + _SYMMETRY_WORTH * lopsided / sides.mean())
        x, y = along[best] * _WAYS[best] + across[best] * _WAYS[best + quarter]
        return np.array([x, y, (self.base + self.top) / 2])

    @property
    def width(self) -> float:
        """Of its outline on the table, where that is narrowest."""
        return float(min(cv2.minAreaRect(self.outline)[1]))

    @cached_property
    def outline(self) -> Floats:
        """Kx2 and convex, seen from above."""
        outline: Floats = cv2.convexHull(self.corners[:, :2].astype(np.float32))[:, 0]
        return outline

    @property
    def base(self) -> float:
        return float(self.corners[:, 2].min())

    @property
    def top(self) -> float:
        return float(self.corners[:, 2].max())

    @cached_property
    def skin(self) -> Floats:
        """Points all over the hull."""
        spacing = max(0.007, float(np.ptp(self.corners, axis=0).max()) / 25)
        return surface_points(convex_hull(self.corners), spacing)

    @property
    def whole(self) -> Floats:
        return np.vstack([self.surface, self.corners])

    @cached_property
    def contour(self) -> Skin:
        """For measuring what it holds, carries and touches."""
        return Skin.of(self.whole)

    @property
    def hollow(self) -> Skin | None:
        """Its contour, with `rim`, `rim_height` and `floor_height`, if it is open at the top."""
        least = max(_SHALLOWEST_HOLLOW, _LID * (self.top - self.base))
        return self.contour if self.contour.depth > least else None

    def on_or_over_table(self) -> Shape:
        """A pose is known only to a few millimetres, but nothing reaches into the table."""
        return replace(self, corners=np.maximum(self.corners, (-np.inf, -np.inf, 0.0)))

    def moved(self, motion: Floats) -> Shape:
        parts = (self.surface, self.corners, self.centre_of_mass)
        return Shape(*(transform(motion, part) for part in parts))


def shape_of(solid: Solid, base: float) -> Shape:
    """`base` is the height of what it stands on."""
    surface = solid.surface[one_per_cell(solid.surface, _SPACING)]
    foot = surface[surface[:, 2] < np.quantile(surface[:, 2], 0.01) + FOOT] * (1, 1, 0)
    points = np.vstack([surface, foot, solid.grid.centres_of(skin(solid.density > 0.5))])
    points[:, 2] = np.maximum(points[:, 2], base)
    corners = convex_hull(points).vertices
    hollow = Shape(surface, corners, solid.centre_of_mass).hollow
    hidden = _hidden_inside(surface, hollow, base) if hollow else _hidden_top(solid)
    return Shape(np.vstack([surface, hidden]), corners, solid.centre_of_mass)


def _hidden_top(solid: Solid) -> Floats:
    """Over the columns that are guessed to be filled, though nothing of them was seen."""
    grid, filled = solid.grid, solid.density > 0.5
    seen = cv2.dilate(grid.heights(solid.surface), np.ones((3, 3), np.uint8)) > 0
    x, y = np.nonzero(filled.any(axis=2) & ~seen)
    z = grid.shape[2] - 1 - filled[x, y, ::-1].argmax(axis=1)
    tops: Floats = grid.origin + grid.step * np.column_stack([x, y, z])
    return tops


def _hidden_inside(surface: Floats, hollow: Skin, base: float) -> Floats:
    """What the near wall or the contents hide is as high as the rest is, that far from the rim."""
    step = 0.005
    low, high = hollow.rim[:, :2].min(axis=0), hollow.rim[:, :2].max(axis=0)
    counts = np.ceil((high - low) / step).astype(int) + 1
    cells = np.rint((surface[:, :2] - low) / step).astype(int)
    within = ((cells >= 0) & (cells < counts)).all(axis=1)
    heights = np.zeros(counts)
    np.maximum.at(heights, tuple(cells[within].T), surface[within, 2])
    places = np.pad(low + step * np.indices(counts).reshape(2, -1).T, ((0, 0), (0, 1)))
    rings, known = np.floor(hollow.within_rim(places) / step), heights.ravel() > 0
    level = float(hollow.rim_height)
    for ring in range(int(rings.max()) + 1):
        its = rings == ring
        if known[its].mean() > 0.25:
            level = min(level, float(np.median(heights.ravel()[its & known])))
        elif ring:
            level = min(level, base + _FLOOR)
        places[its, 2] = level
    inside: Floats = places[(rings >= 0) & ~known]
    return inside
