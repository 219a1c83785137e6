"""Sparse rules: a few thresholds on quantities, all of which must hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np

from tutee.concepts.quantities import QUANTITIES, Measures
from tutee.concepts.quantities.quantity import ANGLE, Quantity
from tutee.geometry.arrays import Floats, Mask

_WIDTHS_TO_BE_SURE = 2.5  # how far past a wavering boundary a search aims, in its widths
_OVER_THE_TABLE = ("off_table", "bottom", "position.z")
_HEIGHTS = re.compile(
    r"(?<!beside:world)\.z|^(offset|reach)@|^(carried|over|cover|clearance|top_excess|off_table|bottom)"
)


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

    @cached_property
    def sides(self) -> frozenset[tuple[int, str]]:
        """The objects' own axes that it reads, each with its role."""
        return _sides(self.key)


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
        inside: Floats = np.ones((), np.float32)
        for condition in self.conditions:
            halved = (condition.margin(measures) / (2 * condition.wavering)).astype(np.float32)
            inside = inside * (0.5 + 0.5 * np.tanh(halved))  # the logistic, at its quickest
        return 1 - inside if self.negated else inside

    def softly(self, measures: Measures) -> Floats:
        """Between 0 and 1, and never flat, so that a search can climb it from far away."""
        inside: Floats = np.ones(())
        for condition in self.conditions:
            inside = inside * soft_step(
                condition.margin(measures) / np.hypot(1, _WIDTHS_TO_BE_SURE * condition.wavering)
            )
        return 1 - inside if self.negated else inside

    @cached_property
    def needs(self) -> frozenset[tuple[int, str]]:
        """What an object in a role must have, as `Prop` names it, for the rule to make sense."""
        traits = {"x": "has_front", "y": "has_front", "z": "has_top"}
        sides = {(role, traits[axis]) for each in self.conditions for role, axis in each.sides}
        within = any(each.key == "held" and each.above for each in self.conditions)
        return frozenset(sides | ({(1, "hollow")} if within else set()))

    @property
    def lifts(self) -> bool:
        """Whether height or tilt matters to it, other than by its having to be on the table."""
        return any(
            _HEIGHTS.search(each.key) and (each.above or each.key not in _OVER_THE_TABLE)
            for each in self.conditions
        )

    def plain(self) -> Rule:
        """With no needless negation."""
        if self.negated and len(self.conditions) == 1:
            return Rule((replace(self.conditions[0], above=not self.conditions[0].above),))
        return self

    @staticmethod
    def from_json(data: dict[str, Any]) -> Rule:
        """The inverse of `dataclasses.asdict`."""
        conditions = (
            Condition(**each | {"direction": each["direction"] and tuple(each["direction"])})
            for each in data["conditions"]
        )
        return Rule(tuple(conditions), data["negated"])


@cache
def _sides(key: str) -> frozenset[tuple[int, str]]:
    found = re.findall(r"(moving|anchor)\.([xyz])", key)
    found += [(frame, "x") for frame in re.findall(r"@(moving|anchor)", key)]
    found += [("moving", "x"), ("anchor", "x")] * (key == "turn")
    return frozenset((int(body == "anchor"), axis) for body, axis in found)


def against(key: str, vectors: Floats, directions: Floats) -> Floats:
    """A vector quantity's value against one direction, or against each column of 3xD."""
    along: Floats = vectors @ directions
    return np.arccos(np.clip(along, -1, 1)) if QUANTITIES[key].unit is ANGLE else along


def soft_step(margins: Floats) -> Floats:
    step: Floats = 0.5 + 0.5 * margins / np.sqrt(1 + margins * margins)
    return step
