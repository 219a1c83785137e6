"""The posterior over rules, given answers that may be wrong.

Between two neighbouring answers, every threshold of a quantity labels all answers alike. So all
one-condition rules can be summed exactly, with one sort and one running sum a quantity. Longer
rules are summed by importance sampling: draw promising shorter rules, and add to each every
possible last condition. The result depends on the answers and the seed alone.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from tutee.concepts.quantities import ANGLE, SCALARS, VECTORS, Measures
from tutee.concepts.rules import Condition, Rule, against
from tutee.geometry.arrays import Floats, Ints, Mask, unit

# Priors: how often a teacher slips, and how many conditions a rule has (plain, negated).
_SLIP_RATES, _SLIP_ODDS = (
    np.array([0.002, 0.02, 0.06, 0.12, 0.2]),
    np.array([45, 20, 15, 17, 3]) / 100,
)
_LENGTH_ODDS = {False: (0.6, 0.28, 0.05), True: (0.0, 0.06, 0.01)}
_BAND_ODDS = 0.2  # that the next condition is on the same quantity as the last
_MENDABLE = 0.3  # the cost of a "no" that a shorter rule lets in: its next condition may mend it
_LOG_HEADROOM = 300.0  # keeps the likelihood of a thousand answers within floating point
_KNOTS = np.linspace(0, 1, 17)
_GRID = 260


@dataclass(frozen=True, eq=False)
class RulePosterior:
    samples: list[Rule]  # equally likely
    log_evidence: float


class RulePrior:
    """Which quantities and thresholds are likely, before any answer."""

    def __init__(self, typical: Measures, doubted: Sequence[str] = ()) -> None:
        """Quantities that use something `doubted` are made unlikely, not impossible."""
        weights = {
            key: quantity.salience * 0.02 ** len(quantity.uses & set(doubted))
            for key, quantity in {**SCALARS, **VECTORS}.items()
        }
        self.odds = {key: weight / sum(weights.values()) for key, weight in weights.items()}
        self.quantiles = {key: _threshold_quantiles(key, typical) for key in weights}


def _threshold_quantiles(key: str, typical: Measures) -> Floats:
    """Halfway between uniform over the quantity's range and distributed like its values."""
    if key in VECTORS:
        limits = (0.15, np.pi / 2 + 0.1) if VECTORS[key].unit is ANGLE else (-0.25, 0.25)
        return np.linspace(*limits, len(_KNOTS))
    usual = np.quantile(typical[key], np.linspace(0.01, 0.99, len(_KNOTS)))
    if SCALARS[key].unit is ANGLE:
        return np.linspace(0.1, usual[-1] - 0.05, len(_KNOTS))
    quantiles: Floats = (usual + np.linspace(usual[0], usual[-1] + 1e-6, len(_KNOTS))) / 2
    return quantiles


class _Columns:
    """Candidate quantities, each with the answers sorted along it."""

    def __init__(
        self,
        measures: Measures,
        prior: RulePrior,
        directions: Mapping[str, tuple[Floats, Floats]] | None = None,
    ) -> None:
        """All scalars; and each vector in `directions`, against directions with given shares."""
        self._prior = prior
        self.names: list[tuple[str, Floats | None]] = [(key, None) for key in SCALARS]
        values = [
            np.interp(measures[key], prior.quantiles[key], _KNOTS)[:, None] for key in SCALARS
        ]
        odds = [np.array([prior.odds[key] for key in SCALARS])]
        for key, (towards, shares) in (directions or {}).items():
            self.names += [(key, toward) for toward in towards]
            low, high = prior.quantiles[key][[0, -1]]
            values.append(
                np.clip((against(key, measures[key], towards.T) - low) / (high - low), 0, 1)
            )
            odds.append(prior.odds[key] * shares)
        self.odds = np.concatenate(odds)
        # Values are in terms of the prior's distribution function, so a gap is a probability.
        table = np.hstack(values)
        self.order = np.argsort(table, axis=0)
        self._edges = np.pad(
            np.take_along_axis(table, self.order, 0), ((1, 1), (0, 0)), constant_values=(0, 1)
        )
        self.gaps = np.diff(self._edges, axis=0)

    def condition(self, column: int, above: bool, gap: int, place: float) -> Condition:
        key, toward = self.names[column]
        quantile = self._edges[gap, column] + place * self.gaps[gap, column]
        threshold = float(np.interp(quantile, _KNOTS, self._prior.quantiles[key]))
        return Condition(key, above, threshold, None if toward is None else tuple(toward.tolist()))


class _Tally:
    """Counts the "yes" and "no" answers that a rule covers in one integer, for table look-ups."""

    def __init__(self, labels: Mask, weights: Ints) -> None:
        yes, no = int(weights[labels].sum()), int(weights[~labels].sum())
        self.steps = np.where(labels, weights * (no + 1), weights)
        missed, let_in = np.arange(yes, -1, -1)[:, None], np.arange(no + 1)
        errors = np.arange(yes + no + 1)
        by_rate = np.outer(errors, np.log(_SLIP_RATES)) + np.outer(
            errors[::-1], np.log1p(-_SLIP_RATES)
        )
        log_likelihood = logsumexp(by_rate, axis=1, b=_SLIP_ODDS) + _LOG_HEADROOM
        self.likelihood = np.exp(log_likelihood.clip(-600))[(missed + let_in).ravel()]
        hopeful = np.interp((missed + _MENDABLE * let_in).ravel(), errors, log_likelihood)
        self.promise = np.exp(hopeful.clip(-600))


@dataclass(frozen=True, eq=False)
class _Parents:
    rules: list[tuple[Condition, ...]]
    covered: Mask  # answers by rules
    weights: Floats  # the prior mass that each stands for


class _Extensions:
    """Every way to add one condition to each parent. Axes: side, gap, column, parent."""

    def __init__(self, parents: _Parents, columns: _Columns, tally: _Tally) -> None:
        self._parents, self._columns = parents, columns
        steps = (parents.covered * tally.steps[:, None])[columns.order]
        self._counts = np.zeros((2, len(steps) + 1, *steps.shape[1:]), np.intp)
        np.cumsum(steps, axis=0, out=self._counts[0, 1:])
        np.subtract(self._counts[0, -1], self._counts[0], out=self._counts[1])
        self._odds = np.outer(columns.odds / columns.odds.sum(), parents.weights / 2)
        for index, rule in enumerate(parents.rules):
            if rule and rule[-1].direction is None:
                self._odds[:, index] *= 1 - _BAND_ODDS
                self._odds[list(SCALARS).index(rule[-1].key), index] += (
                    _BAND_ODDS * parents.weights[index] / 2
                )

    def masses(self, table: Floats) -> Floats:
        """Prior times the table's value, by side, column and parent."""
        masses: Floats = (
            np.einsum("sgcp,gc->scp", table.take(self._counts), self._columns.gaps) * self._odds
        )
        return masses

    def draw(
        self, table: Floats, masses: Floats, count: int, rng: np.random.Generator
    ) -> tuple[list[tuple[Condition, ...]], Floats]:
        """Rules in proportion to `masses`, and the table's value for each."""
        totals = np.cumsum(masses)
        cells = np.searchsorted(totals, (rng.random() + np.arange(count)) / count * totals[-1])
        side, column, parent = np.unravel_index(cells, masses.shape)
        values = table[self._counts[side, :, column, parent]]
        running = np.cumsum(values * self._columns.gaps[:, column].T, axis=1)
        gap = (running < rng.random((count, 1)) * running[:, -1:]).sum(axis=1)
        rules = [
            (*self._parents.rules[p], self._columns.condition(c, bool(s), g, place))
            for s, g, c, p, place in zip(side, gap, column, parent, rng.random(count), strict=True)
        ]
        return rules, values[np.arange(count), gap]


def infer_rules(
    measures: Measures,
    labels: Mask,
    weights: Ints,
    prior: RulePrior,
    rng: np.random.Generator,
    samples: int,
    breadth: int,
) -> RulePosterior:
    """An answer of weight w counts as w answers. `breadth` shorter rules are extended."""
    root = _Parents([()], np.ones((len(labels), 1), bool), np.ones(1))
    scalars = _Columns(measures, prior)
    tallies = {negated: _Tally(labels != negated, weights) for negated in (False, True)}
    everything = _Columns(measures, prior, _directions(measures, prior, root, tallies[False], rng))

    groups = []
    for negated, tally in tallies.items():
        extensions = _Extensions(root, everything, tally)
        for length, odds in enumerate(_LENGTH_ODDS[negated], 1):
            if odds:
                groups.append((negated, extensions, odds * extensions.masses(tally.likelihood)))
            if length < len(_LENGTH_ODDS[negated]):
                count = max(breadth // (length + negated), 4)
                parents = _promising(extensions, tally, measures, count, rng)
                extensions = _Extensions(parents, scalars, tally)

    evidence = np.array([masses.sum() for *_, masses in groups])
    drawn = [
        Rule(conditions, negated)
        for (negated, extensions, masses), count in zip(
            groups, rng.multinomial(samples, evidence / evidence.sum()), strict=True
        )
        if count
        for conditions in extensions.draw(tallies[negated].likelihood, masses, count, rng)[0]
    ]
    shuffled = [drawn[index] for index in rng.permutation(samples)]
    return RulePosterior(shuffled, float(np.log(evidence.sum()) - _LOG_HEADROOM))


def _promising(
    extensions: _Extensions, tally: _Tally, measures: Measures, count: int, rng: np.random.Generator
) -> _Parents:
    masses = extensions.masses(tally.promise)
    rules, promise = extensions.draw(tally.promise, masses, count, rng)
    covered = np.stack([Rule(rule).holds(measures) for rule in rules], axis=1)
    return _Parents(rules, covered, masses.sum() / (count * promise))


def _directions(
    measures: Measures, prior: RulePrior, root: _Parents, tally: _Tally, rng: np.random.Generator
) -> dict[str, tuple[Floats, Floats]]:
    """Few directions for each vector, drawn from a grid where the answers point, with shares."""
    grids = {key: _grid(key, rng) for key in VECTORS}
    coarse = _Columns(
        measures,
        prior,
        {key: (grid, np.full(len(grid), 1 / len(grid))) for key, grid in grids.items()},
    )
    masses = _Extensions(root, coarse, tally).masses(
        np.sqrt(tally.promise * tally.likelihood) ** 0.7
    )
    masses = masses.sum(axis=(0, 2))[len(SCALARS) :]
    cells = np.split(masses, np.cumsum([len(grid) for grid in grids.values()])[:-1])
    chosen = {}
    for (key, grid), own in zip(grids.items(), cells, strict=True):
        count = 12 + int(300 * own.sum() / masses.sum())
        odds = own / own.sum()
        picked = rng.choice(len(grid), count, p=odds)
        # Each moves within its cell, so that directions between the grid's are tried too.
        wobble = rng.normal(0, 0.06, (count, 3)) * (1, 1, not key.startswith("flat"))
        chosen[key] = unit(grid[picked] + wobble), 1 / (count * len(grid) * odds[picked])
    return chosen


def _grid(key: str, rng: np.random.Generator) -> Floats:
    """Evenly spread directions: a Fibonacci spiral, or a circle for a flattened vector."""
    flat = key.startswith("flat")
    count = _GRID // (6 if flat else 1 if VECTORS[key].salience > 1 else 3)
    z = np.zeros(count) if flat else np.linspace(-1, 1, 2 * count + 1)[1::2]
    turns = np.pi * (3 - np.sqrt(5)) * np.arange(count) + rng.uniform(0, 2 * np.pi)
    return np.stack([np.sqrt(1 - z * z) * np.cos(turns), np.sqrt(1 - z * z) * np.sin(turns), z], 1)
