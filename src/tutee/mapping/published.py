"""Mapping by Demonstration (Fitzgerald, Bullard, Thomaz and Goel), as published.

Its score is a sum over pairs, so one linear assignment for each feature set replaces the n!
hypotheses. Some formulas are garbled in the available text, and are read as follows, for source i
and target j:

- D(v1, v2, r) is a Gaussian of v1 - v2 with a deviation of r / 6, so that r spans six of them.
- Hue: the difference round the colour circle, r = 360. Hue shift: the same, after adding the
  circular mean of the hints' differences.
- Size: |dj - di| / di, r = 1. Size shift: (dj - di) / di less its mean over the hints, r = 1. It
  keeps its sign, or growing would equal shrinking.
- Spatial: each other object gives one relation along x and one along y. The two scenes share no
  objects, so relations intersect by their counts.
- Affordances, properties: how many of the source's the target lacks, r the smaller set's size. Two
  empty sets match.
- Pruning: a feature set goes when none of its features varies over the pairs that no hint names.

Before the first hint both shifts are 0. Of feature sets with equal scores, the smallest and then
the first wins.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.mapping.hints import Hints
from tutee.mapping.item import Item
from tutee.mapping.similarity import FEATURE_SETS, FEATURES, Comparison, FeatureSet

_MEMBERS = np.array([[feature in chosen for feature in FEATURES] for chosen in FEATURE_SETS])


class PublishedMapper:
    def __init__(self, source_items: Sequence[Item], target_items: Sequence[Item]) -> None:
        self._comparison = Comparison(source_items, target_items)
        self._hints = Hints(len(source_items), len(target_items))

    def hint(self, source: int, target: int) -> None:
        self._hints.add(source, target)

    def evaluate(self) -> dict[FeatureSet, tuple[float, dict[int, int]]]:
        """For each feature set that pruning leaves, the best mapping and its score.

        The score is a sum over pairs, so a linear assignment finds the best of the n! mappings.
        """
        pairs = self._hints.pairs
        shifts = self._comparison.shifts(pairs.items())
        each = np.array([self._comparison.similarity((name,), *shifts) for name in FEATURES])
        sources, targets = self._hints.open()
        remaining = each[:, sources][:, :, targets]
        varies = np.array([part.size > 0 and np.ptp(part) > 0 for part in remaining])
        hinted = each[:, list(pairs), list(pairs.values())].sum(axis=1)
        best = {}
        for features, members in zip(FEATURE_SETS, _MEMBERS, strict=True):
            if varies[members].any() or not varies.any():
                scores = remaining[members].mean(axis=0)
                rows, columns = linear_sum_assignment(scores, maximize=True)
                rest = {
                    sources[row]: targets[column] for row, column in zip(rows, columns, strict=True)
                }
                total = scores[rows, columns].sum() + hinted[members].mean()
                best[features] = float(total / max(each.shape[1], 1)), {**pairs, **rest}
        return best

    def predict(self) -> dict[int, int]:
        return max(self.evaluate().values(), key=lambda scored: scored[0])[1]
