"""What a teacher may be matching objects by: a feature set, its shifts, and how strictly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.mapping.analogues import TEMPERATURE, find_analogies
from tutee.mapping.item import Item
from tutee.mapping.regret import assign
from tutee.mapping.similarity import (
    FEATURE_SETS,
    FEATURES,
    WIDTH,
    Comparison,
    FeatureSet,
    closeness,
)

# How closely a teacher keeps to the best score, from exactly to not at all: the regret that makes
# a pair e times rarer, the number of outright exceptions in a mapping, the prior, and the prior if
# the tables are analogues. That leaves room for no rule, so that a lucky hint proves little.
TEMPERATURES, EXCEPTIONS, _STRICTNESS_PRIOR, _STRICTNESS_OF_ANALOGUES = np.array(
    [
        (3e-4, 0.03, 0.3, 0.05),
        (0.015, 0.08, 0.2, 0.03),
        (0.08, 0.2, 0.24, 0.03),
        (0.35, 0.5, 0.18, 0.02),
        (1e6, 0, 0.08, 0.27),
        (TEMPERATURE, 0.01, 0, 0.6),
    ],
    np.float32,
).T
BY_ANALOGY = -1  # the last strictness, which goes with analogies alone
# The prior's share for sets of one, two, and more features.
_SHARES = (0.3, 0.62, 0.08)
# A sense of similarity: whether it goes by `distance` and not by the published `gap`, and the
# Gaussian's width. The last one falls in a straight line.
_Sense = tuple[bool, float | None]
_ONE_SENSE: list[_Sense] = [(False, WIDTH)]
_FEW_SENSES = [*_ONE_SENSE, (False, 0.1), (False, 0.3), (False, 0.7), (True, 0.25), (True, None)]
_SENSES = [*_FEW_SENSES, (False, 0.22), (False, 0.45), (True, 0.7)]
_HUE_SHIFTS = tuple(np.arange(0.0, 360, 15))
_SIZE_SHIFTS = tuple(2 ** np.linspace(-1, 1, 13) - 1)
# Gaps this small show that the scenes were laid out alike in a feature.
_CLOSE = {"hue": 0.035, "size": 0.15, "spatial": 0.1, "affordances": 0.2, "properties": 0.2}
_MOST_FAVOUR = 60.0  # for a hypothesis under which every pair matches exactly

_Variant = tuple[float, float, _Sense]  # with the shifts of hue and size


@dataclass(frozen=True, eq=False)
class Hypotheses:
    features: list[FeatureSet]
    prior: Floats  # strictness by hypothesis
    scores: Floats  # HxSxT; but for an analogy's, each has a standard deviation of 1
    regrets: Floats  # see `assign`

    @staticmethod
    def of(sources: Sequence[Item], targets: Sequence[Item]) -> Hypotheses:
        comparison = Comparison(sources, targets)

        @cache
        def gap(feature: str, shift: float) -> Floats:
            return comparison.gap(feature, shift, shift).astype(np.float32)

        @cache
        def distance(feature: str, shift: float) -> Floats:
            return comparison.distance(feature, shift, shift).astype(np.float32)

        @cache
        def similarity(feature: str, shift: float, symmetric: bool, width: float | None) -> Floats:
            apart = (distance if symmetric else gap)(feature, shift)
            return closeness(apart, width) if width else -apart

        # A feature that tells nothing apart would only repeat the sets without it.
        telling = {feature for feature in FEATURES if np.ptp(gap(feature, 0.0)) > 0} or {"spatial"}
        sets = [chosen for chosen in FEATURE_SETS if telling.issuperset(chosen)]
        tiers = [_tier(chosen) for chosen in sets]
        likeliest = _likeliest_shifts(comparison)
        features, prior, scores, terms = [], [], [], []
        for chosen, tier in zip(sets, tiers, strict=True):
            variants = list(_variants(chosen, *likeliest))
            for hue_shift, size_shift, sense in variants:
                shifts = {"hue_shift": hue_shift, "size_shift": size_shift}
                terms.append([(feature, shifts.get(feature, 0.0)) for feature in chosen])
                features.append(chosen)
                prior.append(_SHARES[tier] / tiers.count(tier) / len(variants))
                scores.append(sum(similarity(*term, *sense) for term in terms[-1]))
        stacked = np.array(scores)
        stacked -= stacked.mean(axis=(1, 2), keepdims=True)
        stacked /= stacked.std(axis=(1, 2), keepdims=True) + 1e-12
        best, regrets = assign(stacked)

        @cache
        def surprises(feature: str, shift: float) -> Floats:
            """Each pair's gap in units of a close one; nothing for a source left without a pair."""
            scaled = gap(feature, shift) / _CLOSE[feature.removesuffix("_shift")]
            return np.pad(scaled**2, ((0, 0), (0, regrets.shape[2] - scaled.shape[1])))

        rows = np.arange(best.shape[1])
        misfit = np.array(
            [
                max(surprises(*term)[rows, columns].sum() for term in own) / min(stacked.shape[1:])
                for own, columns in zip(terms, best, strict=True)
            ]
        )
        analogies = find_analogies(sources, targets, comparison)
        shares = np.array([weight for _, weight in analogies])
        plain = max(1 - shares.sum(), 0)  # the chance that the tables are no analogues
        favour = plain * _MOST_FAVOUR * np.exp(-(misfit**2)) / (1 + 8 * misfit)
        weights = np.array(prior) * (1 + favour)
        strictness = plain * _STRICTNESS_PRIOR + (1 - plain) * _STRICTNESS_OF_ANALOGUES
        joint = np.outer(strictness, weights / weights.sum())
        if analogies:
            own = np.outer(np.eye(len(strictness))[BY_ANALOGY], shares / shares.sum())
            joint[BY_ANALOGY] = 0
            joint = np.hstack([joint, strictness[BY_ANALOGY] * own])
            theirs = np.array([TEMPERATURE * each.scores for each, _ in analogies], np.float32)
            features += [analogy.features for analogy, _ in analogies]
            stacked = np.concatenate([stacked, theirs])
            regrets = np.concatenate([regrets, assign(theirs)[1]])
        return Hypotheses(features, joint + 1e-30, stacked, regrets)


def _likeliest_shifts(comparison: Comparison) -> tuple[float, float]:
    """The shifts under which most objects have a close counterpart."""
    turns = np.arange(0.0, 360, 5)
    fits = [
        closeness(comparison.gap("hue_shift", turn), _CLOSE["hue"]).max(axis=1).sum()
        for turn in turns
    ]
    return float(turns[np.argmax(fits)]), float(np.exp(np.log1p(comparison.size_change).mean()) - 1)


def _tier(features: FeatureSet) -> int:
    """An index into the shares. A feature beside its own shift is as unusual as a large set."""
    redundant = any(f"{feature}_shift" in features for feature in features)
    return 2 if redundant else min(len(features), 3) - 1


def _variants(features: FeatureSet, hue_shift: float, size_shift: float) -> Iterator[_Variant]:
    shifted = {"hue_shift", "size_shift"}.intersection(features)
    if _tier(features) == 2:
        return product([hue_shift], [size_shift], _ONE_SENSE if shifted else _FEW_SENSES)
    hues = (hue_shift, *_HUE_SHIFTS) if "hue_shift" in features else (0.0,)
    sizes = (size_shift, *_SIZE_SHIFTS) if "size_shift" in features else (0.0,)
    return product(hues, sizes, (_SENSES, _FEW_SENSES, _ONE_SENSE)[len(shifted)])
