"""The prior over conditions, and the answers sorted along each quantity in its terms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tutee.concepts.quantities import QUANTITIES, SCALARS, Measures
from tutee.concepts.quantities.quantity import ANGLE
from tutee.concepts.rules import Condition, against
from tutee.geometry.arrays import Floats, Ints

_KNOTS = np.linspace(0, 1, 17)
_DOUBTED_ODDS = 0.02


class RulePrior:
    """Which quantities and thresholds are likely, before any answer."""

    def __init__(self, typical: Measures, doubted: Sequence[str] = ()) -> None:
        """Quantities that use something `doubted` are made unlikely, not impossible."""
        weights = {
            key: quantity.salience * _DOUBTED_ODDS ** len(quantity.uses & set(doubted))
            for key, quantity in QUANTITIES.items()
            if "second" not in quantity.uses
        }
        self._odds = {key: weight / sum(weights.values()) for key, weight in weights.items()}
        self._quantiles = {key: _threshold_quantiles(key, typical) for key in weights}

    def scalar_columns(self, measures: Measures) -> Columns:
        table = [np.interp(measures[key], self._quantiles[key], _KNOTS) for key in SCALARS]
        odds = np.array([self._odds[key] for key in SCALARS])
        return Columns.sorted([(key, None) for key in SCALARS], odds, np.transpose(table))

    def vector_columns(
        self, measures: Measures, directions: Iterable[tuple[str, Floats, Floats]]
    ) -> Columns:
        """Each vector against some directions, which have the given shares of its odds."""
        names: list[tuple[str, Floats | None]] = []
        odds, tables = [], []
        for key, towards, shares in directions:
            low, high = self._quantiles[key][[0, -1]]
            names += [(key, toward) for toward in towards]
            odds.append(self._odds[key] * shares)
            tables.append((against(key, measures[key], towards.T) - low) / (high - low))
        return Columns.sorted(names, np.concatenate(odds), np.hstack(tables).clip(0, 1))

    def condition(
        self, columns: Columns, column: int, above: bool, gap: int, place: float
    ) -> Condition:
        """With its threshold `place` of the way through a gap between two answers."""
        key, toward = columns.names[column]
        quantile = columns.edges[gap, column] + place * columns.gaps[gap, column]
        threshold = float(np.interp(quantile, _KNOTS, self._quantiles[key]))
        return Condition(key, above, threshold, None if toward is None else tuple(toward.tolist()))


@dataclass(frozen=True, eq=False)
class Columns:
    """Candidate quantities, one a column, each with the answers sorted along it.

    Values are in terms of the prior's distribution function, so a gap is a probability.
    """

    names: list[tuple[str, Floats | None]]  # a key and, for a vector, a direction
    odds: Floats
    order: Ints
    edges: Floats
    gaps: Floats

    @staticmethod
    def sorted(names: list[tuple[str, Floats | None]], odds: Floats, table: Floats) -> Columns:
        order = np.argsort(table, axis=0)
        edges = np.take_along_axis(table, order, 0)
        edges = np.pad(edges, ((1, 1), (0, 0)), constant_values=(0, 1))
        return Columns(names, odds, order, edges, np.diff(edges, axis=0))

    @staticmethod
    def join(*several: Columns) -> Columns:
        names, *arrays = zip(*(vars(each).values() for each in several), strict=True)
        return Columns([*chain(*names)], *map(np.hstack, arrays))


def _threshold_quantiles(key: str, typical: Measures) -> Floats:
    """Halfway between uniform over the quantity's range and distributed like its values."""
    is_angle = QUANTITIES[key].unit is ANGLE
    if key not in SCALARS:
        return np.linspace(*((0.15, np.pi / 2 + 0.1) if is_angle else (-0.25, 0.25)), len(_KNOTS))
    usual = np.quantile(typical[key], np.linspace(0.01, 0.99, len(_KNOTS)))
    if is_angle:
        return np.linspace(0.1, usual[-1] - 0.05, len(_KNOTS))
    quantiles: Floats = (usual + np.linspace(usual[0], usual[-1] + 1e-6, len(_KNOTS))) / 2
    return quantiles
