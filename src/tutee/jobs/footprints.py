"""Objects and the hand as upright prisms, so that thousands of places are compared at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.world.world import World

TURNS = 64  # in a full circle; an object is turned by whole ones
ANGLES = 2 * np.pi * np.arange(TURNS) / TURNS
BEARINGS = np.stack([np.cos(ANGLES), np.sin(ANGLES)]).astype(np.float32)
GAP = 0.015  # the least that `motion.resting` leaves between two objects, on its grid
_OVER = 0.005  # a thing this far above another passes over it


@dataclass(frozen=True, eq=False)
class Footprint:
    """One or many: leading axes broadcast."""

    reach: Floats  # (..., TURNS): how far its convex outline extends along each bearing
    base: Floats
    top: Floats

    @staticmethod
    def of(points: Floats) -> Footprint:
        """From (..., N, 3) points."""
        heights = points[..., 2]
        reach = (points[..., :2].astype(np.float32) @ BEARINGS).max(axis=-2)
        return Footprint(reach, heights.min(axis=-1), heights.max(axis=-1))

    @staticmethod
    def stacked(parts: Sequence[Footprint]) -> Footprint:
        return Footprint(
            np.array([part.reach for part in parts], np.float32).reshape(-1, TURNS),
            np.array([part.base for part in parts]),
            np.array([part.top for part in parts]),
        )

    def __getitem__(self, index: Any) -> Footprint:
        return Footprint(self.reach[index], self.base[index], self.top[index])

    @property
    def widths(self) -> Floats:
        """Along each bearing."""
        return self.reach + np.roll(self.reach, TURNS // 2, axis=-1)

    def placed(self, turns: Ints, positions: Floats) -> Footprint:
        """N copies along a new first axis: turned about the origin, then shifted by Nx3."""
        reach = self.reach[..., (np.arange(TURNS) - turns[:, None]) % TURNS]
        shifts = positions.reshape(len(positions), *[1] * self.base.ndim, 3).astype(np.float32)
        reach = np.moveaxis(reach, -2, 0) + shifts[..., :2] @ BEARINGS
        return Footprint(reach, self.base + shifts[..., 2], self.top + shifts[..., 2])

    def gaps(self, others: Footprint) -> Floats:
        """To each of M others, along a new last axis. Infinite to one that it passes over."""
        opposite = np.roll(others.reach, TURNS // 2, axis=-1)
        apart = -(self.reach[..., None, :] + opposite).min(axis=-1)
        return np.where(self.base[..., None] > others.top + _OVER, np.inf, apart)


def footprint_of(world: World, number: int) -> Footprint:
    return Footprint.of(world.entity(number).shape.corners)
