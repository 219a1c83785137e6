"""What people are likely to mean, before any answer."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from math import radians
from typing import NamedTuple

import numpy as np

from tutee.concepts.quantities import QUANTITIES, VECTORS, Measures
from tutee.concepts.quantities.quantity import ANGLE, FIT, LENGTH
from tutee.geometry.arrays import Floats, Ints

LEVELS = np.linspace(0, 1, 33)
_LOTS = 20_000
_DOUBTED = 0.02  # factor on a quantity's prior, for each doubted thing that it uses
_IGNORING_THE_SECOND = 0.05  # whoever shows three objects means all three
_HABITUAL = 0.7  # the share of thresholds that lie in their usual range
_GROWTH = 0.07  # people are vaguer about a long distance than a short one, by this share of it
# How the boundary's width is spread, in barely noticed differences: programs, then people.
_WIDTHS = np.exp(
    np.interp(
        LEVELS,
        (0, 0.3, 0.34, 0.42, 0.66, 0.92, 1),
        np.log((0.004, 0.04, 0.35, 0.65, 1.1, 1.7, 2.6)),
    )
)
# Quantiles of the share of a teacher's answers that are slips.
_SLIPS = np.interp(LEVELS, (0, 0.3, 0.7, 0.85, 0.97, 1), (0.001, 0.004, 0.03, 0.06, 0.12, 0.2))
# Of rules with 1 to 4 conditions, joined by `and` and by `or`.
_LENGTHS = np.array([(0.5, 0.28, 0.13, 0.02), (0.01, 0.05, 0.01, 1e-4)])


class Habit(NamedTuple):
    salience: float  # in place of the quantity's own
    below: float  # how often it must be under the threshold, not over
    low: float  # the threshold's usual range
    high: float
    shown: float = 0.0  # its salience where there are only examples to go by


# With a lower threshold a gap would stand in for "inside", and be met by touching the outside.
_LEAST_GAPS = {"gap": 0.01, "clear": 0.012, "clear_in_sides": 0.25}
_CONE = radians(40), radians(80)  # usual half angle of a side, such as "left of"
_NARROW = radians(12), radians(50)  # usual limit of an angle, such as that of "upright"
# How readily people mean each quantity, and where their thresholds usually lie.
_HABITS = {
    **{
        f"side:{side}": Habit(7, 0.93, radians(35), radians(85), 8)
        for side in ("left", "right", "front", "back")
    },
    "distance": Habit(12, 0.8, 0.12, 0.4, 4),
    "beside:world.z": Habit(5, 0.8, 0.1, 0.4, 8),
    "clear": Habit(7, 0.85, 0.02, 0.25, 4),
    "clear_in_sides": Habit(1.5, 0.85, 1, 5),
    "bulk:spacing": Habit(1.5, 0.85, 2, 6),
    "bulk:ratio": Habit(2, 0.5, 0.7, 1.4),
    "tallness:ratio": Habit(2.5, 0.45, 0.7, 1.4),
    "bearing:offset|anchor.x": Habit(1.2, 0.75, radians(25), radians(90)),
    "held": Habit(6, 0.05, -0.003, 0.003, 8),
    "carried": Habit(5, 0.1, -0.003, 0.003, 6),
    "off_table": Habit(4, 0.75, 0.003, 0.02),
    "along:world.x": Habit(2.5, 0.5, -0.12, 0.12),
    "along:world.y": Habit(3, 0.5, -0.12, 0.12),
    "along:world.z": Habit(3, 0.4, -0.05, 0.1),
    "apart:world.x": Habit(1.5, 0.85, 0.03, 0.15, 0.1),
    "apart:world.y": Habit(1.5, 0.85, 0.03, 0.15, 0.1),
    "overlap": Habit(2.5, 0.2, 0.1, 0.9),
    "angle:offset|world.z": Habit(4, 0.8, radians(15), radians(70)),
    "angle:offset|anchor.x": Habit(4, 0.7, radians(15), radians(100), 0.5),
    "angle:offset|anchor.z": Habit(2, 0.8, *_NARROW),
    "angle:moving.z|world.z": Habit(6, 0.75, *_NARROW, 0.5),
    "line_angle:moving.x|anchor.x": Habit(2.5, 0.75, *_NARROW),
    "line_angle:moving.z|anchor.z": Habit(2, 0.75, *_NARROW),
    "flat@world": Habit(4, 0.93, radians(25), radians(60), 2),
    "position.x": Habit(0.5, 0.5, 0.3, 0.7, 0.02),
    "position.y": Habit(0.5, 0.5, -0.25, 0.25, 0.02),
    "bend": Habit(16, 0.9, radians(30), radians(90), 30),
    "off_segment": Habit(12, 0.9, 0.03, 0.13, 10),
    "off_line": Habit(16, 0.9, 0.02, 0.12, 10),
    "farther": Habit(20, 0.5, -0.04, 0.04, 10),
    "off_middle": Habit(6, 0.85, 0.6, 1.1),
    "crooked": Habit(6, 0.9, radians(10), radians(40)),
}


class PriorTables(NamedTuple):
    """For the sampler. A row of the four after `lots` belongs to each quantity."""

    lots: Ints  # quantities, each as often as it is likely
    below: Floats
    thresholds: Floats  # at evenly spaced quantiles, as are `widths` and `slips`
    vagueness: Floats  # a barely noticed difference, and how it grows with the threshold
    kinds: Ints  # 0 a number; a vector against a direction: 1 along, 2 an angle, 3 a level angle
    widths: Floats
    slips: Floats
    lengths: Floats


@dataclass(frozen=True, eq=False)
class RulePrior:
    keys: list[str]
    tables: PriorTables


def rule_prior(
    typical: Measures,
    barred: Collection[str] = (),
    doubted: Collection[str] = (),
    *,
    from_examples: bool = False,
) -> RulePrior:
    """Without quantities that use something `barred`, and with those `doubted` made unlikely.

    A few examples share many things by chance, so from them only the commonest kinds of rule
    are guessed.
    """
    weights = {}
    for key, quantity in QUANTITIES.items():
        habit = _HABITS.get(key, Habit(0.35 * quantity.salience, 0.5, 0, 0))
        weight = habit.shown if from_examples else habit.salience
        if from_examples and "second" not in {*barred, *quantity.uses}:
            weight *= _IGNORING_THE_SECOND
        if weight and not quantity.uses & set(barred):
            weights[key] = weight * _DOUBTED ** len(quantity.uses & set(doubted))
    shares = np.array([*weights.values()])
    units = [QUANTITIES[key].unit for key in weights]
    tables = PriorTables(
        np.repeat(np.arange(len(weights)), np.ceil(_LOTS * shares / shares.sum()).astype(int)),
        np.array([_HABITS[key].below if key in _HABITS else 0.5 for key in weights]),
        np.array([_thresholds(key, typical, from_examples) for key in weights]),
        np.array([(unit.softness, _GROWTH * (unit is LENGTH)) for unit in units]),
        np.array([*map(_kind, weights)]),
        np.linspace(0.7, 1.3, len(LEVELS)) if from_examples else _WIDTHS,
        np.full(len(LEVELS), 1e-5) if from_examples else _SLIPS,
        _LENGTHS * ((1, 1, 0.2, 1e-3), (1e-6,) * 4) if from_examples else _LENGTHS,
    )
    return RulePrior(list(weights), tables._replace(lengths=tables.lengths / tables.lengths.sum()))


def _kind(key: str) -> int:
    if key not in VECTORS:
        return 0
    return 1 if QUANTITIES[key].unit is not ANGLE else 3 if key.startswith("flat") else 2


def _thresholds(key: str, typical: Measures, only_usual: bool) -> Floats:
    """Quantiles of a blend: the usual range, and any threshold that parts some scenes."""
    unit, habit = QUANTITIES[key].unit, _HABITS.get(key)
    if habit and (only_usual or unit is FIT):
        return np.linspace(*(_CONE if key.startswith("side") else habit[2:4]), len(LEVELS))
    if key in VECTORS:
        broad = np.linspace(*((0.15, np.pi / 2 + 0.1) if unit is ANGLE else (-0.25, 0.25)), 300)
    else:
        values = np.quantile(typical[key], np.linspace(0.01, 0.99, 300))
        broad = (values + np.linspace(values[0], values[-1] + 1e-6, 300)) / 2
        broad = np.linspace(0.1, max(values[-1] - 0.05, 0.2), 300) if unit is ANGLE else broad
    broad = np.maximum(broad, _LEAST_GAPS.get(key, -np.inf))
    if habit:
        count = int(len(broad) * _HABITUAL / (1 - _HABITUAL))
        broad = np.concatenate([broad, np.linspace(habit.low, habit.high, count)])
    quantiles: Floats = np.quantile(broad, LEVELS)
    return quantiles
