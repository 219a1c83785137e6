"""Whether a relation holds as a person would judge it, by the true shapes and contacts.

It shares nothing with the robot's own meanings of these words.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, Ints, length
from tutee.geometry.hulls import surface_points
from tutee.geometry.poses import transform
from tutee.sim.physics import Physics

MOVING, ANCHOR = "0", "1"
NEAR = 0.10  # between the two surfaces
AT = 0.02  # from the spot to the centre of the object's box
CELL = 0.004  # metres, of the true height map
_UPRIGHT = np.cos(np.radians(15))  # cosine of the most that an upright object tilts
_SAME_UPSIDE_DOWN = ("can",)
_SUNK = 0.4  # the share of a hollow's depth, or of its own height, by which a thing is in it


@dataclass(frozen=True, eq=False)
class Relief:
    """An object from above: its heights, and the level to which water would fill it."""

    corner: Floats
    heights: Floats
    water: Floats

    @staticmethod
    def of(points: Floats) -> Relief:
        corner = points[:, :2].min(axis=0) - 2 * CELL
        cells = ((points[:, :2] - corner) / CELL).astype(int)
        heights = np.zeros(cells.max(axis=0) + 3)
        np.maximum.at(heights, tuple(cells.T), points[:, 2])
        water = np.pad(np.full(np.subtract(heights.shape, 2), np.inf), 1)
        cross = ndimage.generate_binary_structure(2, 1)
        while True:
            drained = np.maximum(ndimage.minimum_filter(water, footprint=cross), heights)
            if (drained == water).all():
                return Relief(corner, heights, water)
            water = drained

    def cells(self, points: Floats) -> tuple[Ints, Ints]:
        """A point beside it gets a cell of the bare border."""
        cells = np.clip((points[..., :2] - self.corner) / CELL, 0, np.subtract(self.water.shape, 1))
        return cells[..., 0].astype(int), cells[..., 1].astype(int)


def surface(world: Physics, name: str, spacing: float = CELL / 2) -> Floats:
    mesh = next(prop.mesh for prop in world.props if prop.name == name)
    return transform(world.true_poses()[name], surface_points(mesh, spacing))


def gap(world: Physics) -> float:
    """Between the moving object and the anchor."""
    moving, anchor = (surface(world, name, 0.005) for name in (MOVING, ANCHOR))
    return float(cKDTree(anchor).query(moving)[0].min())


def holds(world: Physics, relation: str, spot: tuple[float, float] | None = None) -> bool:
    body, resting_on = world.true_bodies()[MOVING], world.footing(MOVING)[1]
    if relation in ("on", "in"):
        if resting_on != {ANCHOR}:
            return False
        own, relief = surface(world, MOVING), Relief.of(surface(world, ANCHOR))
        under = relief.cells(own.mean(axis=0))
        floor, rim = relief.heights[under], relief.water[under]
        if relation == "on":
            return bool(floor > 0)
        least = _SUNK * min((relief.water - relief.heights).max(), np.ptp(own[:, 2]))
        return bool(rim > floor and rim - own[:, 2].min() > least)
    if resting_on != {None}:
        return False
    if relation == "at":
        return bool(length(body.pose[:2, 3] - np.array(spot)) <= AT)
    if relation == "near":
        return gap(world) <= NEAR
    up = body.pose[2, 2]
    return bool((abs(up) if body.category in _SAME_UPSIDE_DOWN else up) > _UPRIGHT)
