"""Loop detection: adjacent repeats of a plan's steps fold into one body."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

LONGEST_BODY = 60


@dataclass(frozen=True)
class Fold:
    """One step of the schema and the places in the plan that it stands for; or a loop's body."""

    key: Hashable
    places: tuple[int, ...] = ()
    body: tuple[Fold, ...] = ()


def find_loops(keys: Sequence[Hashable]) -> list[Fold]:
    """Steps with equal keys are alike. Short bodies fold first, so loops may nest."""
    folds = [Fold(key, (place,)) for place, key in enumerate(keys)]
    period = 1
    while period <= min(LONGEST_BODY, len(folds) // 2):
        folded = _fold_repeats(folds, period)
        period = 1 if len(folded) < len(folds) else period + 1
        folds = folded
    return folds


def _fold_repeats(folds: list[Fold], period: int) -> list[Fold]:
    keys = [fold.key for fold in folds]
    folded, start = [], 0
    while start < len(folds):
        end = start + period
        while keys[end : end + period] == keys[start : start + period]:
            end += period
        if end == start + period:
            folded.append(folds[start])
            start += 1
            continue
        body = tuple(_merge(folds[at:end:period]) for at in range(start, start + period))
        # A loop of one step equals that step, as one pick-up equals two in the next round.
        key = keys[start] if period == 1 else tuple(keys[start : start + period])
        folded.append(body[0] if period == 1 and body[0].body else Fold(key, body=body))
        start = end
    return folded


def _merge(alike: Sequence[Fold]) -> Fold:
    if not any(fold.body for fold in alike):
        return Fold(alike[0].key, tuple(place for fold in alike for place in fold.places))
    rounds = [fold.body or (fold,) for fold in alike]
    return Fold(alike[0].key, body=tuple(map(_merge, zip(*rounds, strict=True))))
