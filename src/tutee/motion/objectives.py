"""What a goal search aims for. A taught relation is one such objective too."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform

SPOT_TOLERANCE = 0.02


class Objective(Protocol):
    """Over Nx4x4 motions of the object."""

    def scores(self, motions: Floats) -> Floats: ...

    def merit(self, motions: Floats) -> Floats:
        """A smooth log-probability, which keeps rising towards 0 inside."""
        ...


@dataclass(frozen=True, eq=False)
class AtSpot:
    centre: Floats  # of the object
    spot: tuple[float, float]

    def scores(self, motions: Floats) -> Floats:
        return (self._misses(motions) < SPOT_TOLERANCE).astype(float)

    def merit(self, motions: Floats) -> Floats:
        return -np.log1p(self._misses(motions) / SPOT_TOLERANCE)

    def _misses(self, motions: Floats) -> Floats:
        return length(transform(motions, self.centre[None])[:, 0, :2] - self.spot)


class Anywhere:
    def scores(self, motions: Floats) -> Floats:
        return np.ones(len(motions))

    def merit(self, motions: Floats) -> Floats:
        return np.zeros(len(motions))
