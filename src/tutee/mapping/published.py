"""Mapping by Demonstration (Fitzgerald, Bullard, Thomaz and Goel), as published."""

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
