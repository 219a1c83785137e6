"""Sparse rules: a few thresholds on quantities, all of which must hold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from tutee.concepts.quantities import ANGLE, SCALARS, VECTORS, Measures, Quantity
from tutee.geometry.arrays import Floats, Mask


@dataclass(frozen=True)
class Condition:
    key: str
    above: bool
    threshold: float
    direction: tuple[float, ...] | None = None  # for a vector: its angle to this, or its part along

    @property
    def quantity(self) -> Quantity:
        return (SCALARS if self.direction is None else VECTORS)[self.key]

    def margin(self, measures: Measures) -> Floats:
        """Positive where it holds, in units of a barely noticed difference."""
        values = measures[self.key]
        if self.direction is not None:
            values = against(self.key, values, np.array(self.direction))
        margins: Floats = (values - self.threshold) * (
            (1 if self.above else -1) / self.quantity.unit.softness
        )
        return margins

    def words(self, *, opposite: bool = False) -> str:
        quantity, above = self.quantity, self.above != opposite
        limit = quantity.unit.say(self.threshold)
        if self.direction is not None:
            direction = "({:.2f}, {:.2f}, {:.2f})".format(*self.direction)
            if quantity.unit is ANGLE:
                return f"{quantity.noun} is {'not ' * above}within {limit} of {direction}"
            return f"{quantity.noun} along {direction} is {'over' if above else 'under'} {limit}"
        wording = quantity.above if above else quantity.below
        return wording.format(limit) or f"{quantity.noun} is {'over' if above else 'under'} {limit}"


@dataclass(frozen=True)
class Rule:
    """True where all conditions hold or, if negated, where any fails."""

    conditions: tuple[Condition, ...]
    negated: bool = False

    @property
    def form(self) -> tuple[bool, frozenset[tuple[str, bool]]]:
        """What is left when the numbers are taken out."""
        return self.negated, frozenset((each.key, each.above) for each in self.conditions)

    @property
    def uses(self) -> frozenset[str]:
        return frozenset().union(*(each.quantity.uses for each in self.conditions))

    def holds(self, measures: Measures) -> Mask:
        inside = self.conditions[0].margin(measures) > 0
        for condition in self.conditions[1:]:
            inside = inside & (condition.margin(measures) > 0)
        return ~inside if self.negated else inside

    def softly(self, measures: Measures) -> Floats:
        """Between 0 and 1, and never flat, so that a search can climb it from far away."""
        inside: Floats = np.ones(())
        for condition in self.conditions:
            inside = inside * soft_step(condition.margin(measures))
        return 1 - inside if self.negated else inside

    def words(self) -> str:
        first = self.conditions[0]
        if (
            len(self.conditions) == 2
            and first.direction is None
            and self.form[1] == {(first.key, True), (first.key, False)}
        ):
            low, high = sorted(each.threshold for each in self.conditions)
            say = first.quantity.unit.say
            between = "not between" if self.negated else "between"
            return f"{first.quantity.noun} is {between} {say(low)} and {say(high)}"
        joint = ", or " if self.negated else ", and "
        return joint.join(each.words(opposite=self.negated) for each in self.conditions)

    @staticmethod
    def from_json(data: dict[str, Any]) -> Rule:
        """The inverse of `dataclasses.asdict`."""
        return Rule(tuple(Condition(**each) for each in data["conditions"]), data["negated"])


def against(key: str, vectors: Floats, directions: Floats) -> Floats:
    """A vector quantity's value against one direction, or against each column of 3xD."""
    along: Floats = vectors @ directions
    return np.arccos(np.clip(along, -1, 1)) if VECTORS[key].unit is ANGLE else along


def soft_step(margins: Floats) -> Floats:
    step: Floats = 0.5 + 0.5 * margins / np.sqrt(1 + margins * margins)
    return step
