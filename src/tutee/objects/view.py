"""One view of an object, as the learners are given it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud
from tutee.objects.strays import without_strays

_MOST_POINTS = 20_000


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
            self._descriptions[descriptor] = descriptor(self)
        return self._descriptions[descriptor]


Descriptor = Callable[[View], Floats]
