"""The posterior over rules, given answers that may be wrong.

Between two neighbouring answers, every threshold of a quantity labels all answers alike. So all
one-condition rules can be summed exactly, with one sort and one running sum a quantity. Longer
rules are summed by importance sampling: draw promising shorter rules, and add to each every
possible last condition. The result depends on the answers and the seed alone.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from tutee.concepts.quantities import SCALARS, VECTORS, Measures
from tutee.concepts.rule_prior import Columns, RulePrior
from tutee.concepts.rules import Condition, Rule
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
_SCALAR_COLUMNS = {key: column for column, key in enumerate(SCALARS)}
_GRID = 260
_DIRECTIONS = (300, 100)  # tried as a first condition, and as a second
_PARENTS_ASKED = 3  # where the second condition's directions should point


@dataclass(frozen=True, eq=False)
class RulePosterior:
    samples: list[Rule]  # equally likely
    log_evidence: float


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
        # Flatter than both, since a grid direction is only near the right one.
        self.guide = self.promise**0.35 * self.likelihood**0.35


@dataclass(frozen=True, eq=False)
class _Parents:
    rules: list[tuple[Condition, ...]]
    covered: Mask  # answers by rules
    weights: Floats  # the prior mass that each stands for


class _Extensions:
    """Every way to add one condition to each parent. Axes: side, gap, column, parent."""

    def __init__(self, parents: _Parents, columns: Columns, tally: _Tally) -> None:
        self.parents, self.columns = parents, columns
        steps = (parents.covered * tally.steps[:, None])[columns.order]
        self._counts = np.zeros((2, len(steps) + 1, *steps.shape[1:]), np.intp)
        np.cumsum(steps, axis=0, out=self._counts[0, 1:])
        np.subtract(self._counts[0, -1], self._counts[0], out=self._counts[1])
        self.odds = np.outer(columns.odds / columns.odds.sum(), parents.weights / 2)

    def masses(self, table: Floats) -> Floats:
        """Prior times the table's value, by side, column and parent."""
        masses: Floats = (
            np.einsum("sgcp,gc->scp", table.take(self._counts), self.columns.gaps) * self.odds
        )
        return masses

    def draw(
        self, table: Floats, masses: Floats, count: int, prior: RulePrior, rng: np.random.Generator
    ) -> tuple[list[tuple[Condition, ...]], Floats]:
        """Rules in proportion to `masses`, and the table's value for each."""
        totals = np.cumsum(masses)
        cells = np.searchsorted(totals, (rng.random() + np.arange(count)) / count * totals[-1])
        side, column, parent = np.unravel_index(cells, masses.shape)
        values = table[self._counts[side, :, column, parent]]
        running = np.cumsum(values * self.columns.gaps[:, column].T, axis=1)
        gap = (running < rng.random((count, 1)) * running[:, -1:]).sum(axis=1)
        rules = [
            (*self.parents.rules[p], prior.condition(self.columns, c, bool(s), g, place))
            for s, g, c, p, place in zip(side, gap, column, parent, rng.random(count), strict=True)
        ]
        return rules, values[np.arange(count), gap]


class _Growth:
    """Grows rules for one set of answers, a condition at a time."""

    def __init__(self, measures: Measures, prior: RulePrior, rng: np.random.Generator) -> None:
        self._measures, self._prior, self._rng = measures, prior, rng
        self._scalars = prior.scalar_columns(measures)
        self._grids = {key: _grid(key, rng) for key in VECTORS}
        self._coarse = prior.vector_columns(
            measures,
            [(key, grid, np.full(len(grid), 1 / len(grid))) for key, grid in self._grids.items()],
        )

    def extend(self, parents: _Parents, tally: _Tally) -> _Extensions:
        length, parts = len(parents.rules[0]), [self._scalars]
        if length < len(_DIRECTIONS):
            parts.append(self._directions(parents, tally, _DIRECTIONS[length]))
        # A band repeats its parent's last quantity, for which an oblique one needs a new column.
        bands, shared = [], sum(len(part.names) for part in parts)
        oblique: list[tuple[str, Floats, Floats]] = []
        for *_, last in filter(None, parents.rules):
            if last.direction is None:
                bands.append(_SCALAR_COLUMNS[last.key])
            else:
                bands.append(shared + len(oblique))
                oblique.append((last.key, np.array([last.direction]), np.zeros(1)))
        if oblique:
            parts.append(self._prior.vector_columns(self._measures, oblique))
        extensions = _Extensions(parents, Columns.join(*parts), tally)
        if bands:
            extensions.odds *= 1 - _BAND_ODDS
            extensions.odds[bands, range(len(bands))] += _BAND_ODDS * parents.weights / 2
        return extensions

    def promising(self, extensions: _Extensions, tally: _Tally, count: int) -> _Parents:
        masses = extensions.masses(tally.promise)
        rules, promise = extensions.draw(tally.promise, masses, count, self._prior, self._rng)
        covered = np.stack([Rule(rule).holds(self._measures) for rule in rules], axis=1)
        return _Parents(rules, covered, masses.sum() / (count * promise))

    def _directions(self, parents: _Parents, tally: _Tally, budget: int) -> Columns:
        """A few directions for each vector, drawn from a grid where the answers point."""
        asked = self._rng.permutation(len(parents.rules))[:_PARENTS_ASKED]
        few = _Parents([], parents.covered[:, asked], np.ones(len(asked)))
        masses = _Extensions(few, self._coarse, tally).masses(tally.guide).sum(axis=(0, 2))
        cells = np.split(masses, np.cumsum([*map(len, self._grids.values())])[:-1])
        chosen = []
        for (key, grid), own in zip(self._grids.items(), cells, strict=True):
            count = int(budget * (0.03 + own.sum() / masses.sum()))
            odds = own / own.sum()
            picked = self._rng.choice(len(grid), count, p=odds)
            # Each moves within its cell, so that directions between the grid's are tried too.
            wobble = self._rng.normal(0, 0.06, (count, 3)) * (1, 1, not key.startswith("flat"))
            chosen.append(
                (key, unit(grid[picked] + wobble), 1 / (count * len(grid) * odds[picked]))
            )
        return self._prior.vector_columns(self._measures, chosen)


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
    growth, groups = _Growth(measures, prior, rng), []
    for negated, odds_by_length in _LENGTH_ODDS.items():
        tally = _Tally(labels != negated, weights)
        parents = _Parents([()], np.ones((len(labels), 1), bool), np.ones(1))
        for length, odds in enumerate(odds_by_length, 1):
            extensions = growth.extend(parents, tally)
            groups.append((negated, tally, extensions, odds * extensions.masses(tally.likelihood)))
            if length < len(odds_by_length):
                parents = growth.promising(extensions, tally, max(breadth // (length + negated), 4))

    evidence = np.array([masses.sum() for *_, masses in groups])
    drawn = [
        Rule(conditions, negated)
        for (negated, tally, extensions, masses), count in zip(
            groups, rng.multinomial(samples, evidence / evidence.sum()), strict=True
        )
        if count
        for conditions in extensions.draw(tally.likelihood, masses, count, prior, rng)[0]
    ]
    shuffled = [drawn[index] for index in rng.permutation(samples)]
    return RulePosterior(shuffled, float(np.log(evidence.sum()) - _LOG_HEADROOM))


def _grid(key: str, rng: np.random.Generator) -> Floats:
    """Evenly spread directions: a Fibonacci spiral, or a circle for a flattened vector."""
    flat = key.startswith("flat")
    count = _GRID // (6 if flat else 1 if VECTORS[key].salience > 1 else 3)
    z = np.zeros(count) if flat else np.linspace(-1, 1, 2 * count + 1)[1::2]
    turns = np.pi * (3 - np.sqrt(5)) * np.arange(count) + rng.uniform(0, 2 * np.pi)
    return np.stack([np.sqrt(1 - z * z) * np.cos(turns), np.sqrt(1 - z * z) * np.sin(turns), z], 1)
