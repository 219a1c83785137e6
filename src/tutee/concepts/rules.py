"""Sparse rules: a few thresholds on quantities, all of which must hold."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy.special import expit

from tutee.concepts.quantities import QUANTITIES, Measures
from tutee.concepts.quantities.quantity import ANGLE, Quantity
from tutee.geometry.arrays import Floats, Mask

_WIDTHS_TO_BE_SURE = 2.5


@dataclass(frozen=True)
class Condition:
    key: str
    above: bool
    threshold: float
    direction: tuple[float, ...] | None = None  # for a vector: its angle to this, or its part along
    width: float = 0.0  # over which the odds of a yes change by e; 0 for a sharp boundary

    @property
    def quantity(self) -> Quantity:
        return QUANTITIES[self.key]

    def margin(self, measures: Measures) -> Floats:
        """Positive where it holds, in units of a barely noticed difference."""
        values = measures[self.key]
        if self.direction is not None:
            values = against(self.key, values, np.array(self.direction))
        margins: Floats = (values - self.threshold) * (
            (1 if self.above else -1) / self.quantity.unit.softness
        )
        return margins

    @property
    def wavering(self) -> float:
        """The width, in the units of `margin`."""
        return max(self.width / self.quantity.unit.softness, 1e-3)

    def words(self, *, opposite: bool = False) -> str:
        quantity, above = self.quantity, self.above != opposite
        limit = quantity.unit.say(self.threshold)
        if self.direction is not None and quantity.unit is ANGLE:
            return f"{quantity.noun} is {'not ' * above}within {limit} of {self._direction_words}"
        wording = quantity.above if above else quantity.below
        return wording.format(limit) or f"{self._noun} is {'over' if above else 'under'} {limit}"

    def band_words(self, upper: Condition, *, opposite: bool = False) -> str:
        low, high = (self.quantity.unit.say(each.threshold) for each in (self, upper))
        return f"{self._noun} is {'not ' * opposite}between {low} and {high}"

    @property
    def _noun(self) -> str:
        if self.direction is None:
            return self.quantity.noun
        link = ", as an angle to" if self.quantity.unit is ANGLE else " along"
        return f"{self.quantity.noun}{link} {self._direction_words}"

    @property
    def _direction_words(self) -> str:
        return "({})".format(
            ", ".join(f"{round(part, 2) + 0:.2f}" for part in self.direction or ())
        )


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

    def margin(self, measures: Measures) -> Floats:
        """Positive where it holds, as for a condition."""
        least: Floats = reduce(np.minimum, (each.margin(measures) for each in self.conditions))
        return -least if self.negated else least

    def holds(self, measures: Measures) -> Mask:
        return self.margin(measures) > 0

    def chance(self, measures: Measures) -> Floats:
        """That the teacher says yes."""
        inside: Floats = np.ones(())
        for condition in self.conditions:
            inside = inside * expit(condition.margin(measures) / condition.wavering)
        return 1 - inside if self.negated else inside

    def softly(self, measures: Measures) -> Floats:
        """Between 0 and 1, and never flat, so that a search can climb it from far away."""
        inside: Floats = np.ones(())
        for condition in self.conditions:
            inside = inside * soft_step(
                condition.margin(measures) / np.hypot(1, _WIDTHS_TO_BE_SURE * condition.wavering)
            )
        return 1 - inside if self.negated else inside

    def words(self) -> str:
        by_quantity: dict[object, list[Condition]] = {}
        for each in sorted(self.conditions, key=lambda each: -each.quantity.salience):
            by_quantity.setdefault((each.key, each.direction), []).append(each)
        parts = []
        for alike in by_quantity.values():
            alike.sort(key=lambda each: each.threshold)
            if [each.above for each in alike] == [True, False]:
                parts.append(alike[0].band_words(alike[1], opposite=self.negated))
            else:
                parts += [each.words(opposite=self.negated) for each in alike]
        return (", or " if self.negated else ", and ").join(parts)

    @staticmethod
    def from_json(data: dict[str, Any]) -> Rule:
        """The inverse of `dataclasses.asdict`."""
        conditions = (
            Condition(**each | {"direction": each["direction"] and tuple(each["direction"])})
            for each in data["conditions"]
        )
        return Rule(tuple(conditions), data["negated"])


def against(key: str, vectors: Floats, directions: Floats) -> Floats:
    """A vector quantity's value against one direction, or against each column of 3xD."""
    along: Floats = vectors @ directions
    return np.arccos(np.clip(along, -1, 1)) if QUANTITIES[key].unit is ANGLE else along


def soft_step(margins: Floats) -> Floats:
    step: Floats = 0.5 + 0.5 * margins / np.sqrt(1 + margins * margins)
    return step
