"""What a quantity is: how it is measured, worded and weighed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tutee.concepts.quantities.geometry import Geometry
from tutee.geometry.arrays import Floats


@dataclass(frozen=True)
class Unit:
    factor: float  # from SI to what a person reads
    pattern: str
    softness: float  # a difference that a person hardly notices, in SI

    def say(self, value: float) -> str:
        return self.pattern.format(round(value * self.factor))


# Each ends with the difference that a person is taken to hardly notice.
ANGLE = Unit(180 / np.pi, "{}°", 0.1)
LENGTH = Unit(100, "{} cm", 0.012)
SHARE = Unit(100, "{}%", 0.08)
SIDES = Unit(5, "{} cm", 0.25)  # of a handy object, which is 5 cm across
FIT = Unit(100, "{} cm", 0.002)  # a margin whose sign says whether one thing is in or on another


@dataclass(frozen=True)
class Quantity:
    """A number for each state or, for those in VECTORS, a vector."""

    measure: Callable[[Geometry], Floats]
    unit: Unit
    noun: str
    salience: float  # how readily people build a concept on it; a prior weight
    uses: frozenset[str]  # of: anchor, second, world, size


Entries = Iterator[tuple[str, Quantity]]
WHOSE = {"moving": "its", "anchor": "the anchor's"}


def uses_of(*names: str) -> frozenset[str]:
    """What frames, axes such as `anchor.x`, `offset` and `size` bring in, beside the object."""
    parts = {"anchor" if name == "offset" else name.split(".")[0] for name in names}
    return frozenset(parts - {"moving"})
