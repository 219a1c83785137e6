"""One view of an object, as the learners are given it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud
from tutee.geometry.strays import without_strays
from tutee.geometry.threads import one_blas_thread

_MOST_POINTS = 20_000
_NOISE = 0.006  # metres


class View:
    """Each descriptor is computed once, however many learners want it."""

    def __init__(self, raw: Cloud) -> None:
        if len(raw) > _MOST_POINTS:
            chosen = np.random.default_rng(0).choice(len(raw), _MOST_POINTS, replace=False)
            raw = raw.select(np.sort(chosen))
        self.raw = raw
        self._descriptions: dict[Descriptor, Floats] = {}

    @cached_property
    def cloud(self) -> Cloud:
        return without_strays(self.raw)

    def by(self, descriptor: Descriptor) -> Floats:
        if descriptor not in self._descriptions:
            with one_blas_thread():
                self._descriptions[descriptor] = descriptor(self)
        return self._descriptions[descriptor]

    def coincides_with(self, other: View) -> bool:
        """Whether both show one surface in one place, up to a depth camera's noise."""
        return _lies_on(self.cloud.points, other.cloud.points) and _lies_on(
            other.cloud.points, self.cloud.points
        )


def _lies_on(points: Floats, surface: Floats) -> bool:
    tree = cKDTree(surface, balanced_tree=False, compact_nodes=False)
    gaps = tree.query(points[:: len(points) // 300 + 1], distance_upper_bound=_NOISE)[0]
    return bool(np.isfinite(gaps).mean() > 0.95)


Descriptor = Callable[[View], Floats]
