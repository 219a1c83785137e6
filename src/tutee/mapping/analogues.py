"""Whether the targets are the sources over again in a feature or two, up to noise.

The two tables alone can show that, and how large the noise is. A teacher then most likely goes by
those features, and only objects that the noise could have swapped need a hint.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import lgamma

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit, logsumexp

from tutee.geometry.arrays import Floats
from tutee.mapping.item import Item
from tutee.mapping.regret import assign
from tutee.mapping.similarity import FEATURES, Comparison, FeatureSet

TEMPERATURE = 0.05  # the score of one unit of log-likelihood; `assign` wants scores near 1
_IMPOSSIBLE = -40.0  # log-likelihood of a pair that an analogy rules out
# Noise is a share of a feature's range. The best assignment's residuals flatter it.
_NOISE_OVER_RESIDUAL = (1.0, 1.4, 2.0)
_LEAST_NOISE, _MOST_NOISE = 3e-4, 0.06  # an analogy that needs more noise than the most is dropped
_LOG_PRIOR_OF_NOISE = np.log(1 / 15)  # the price of fitting the noise too
_LOG_ODDS_NEEDED = 5.0  # over chance, for a feature set to get half of its full weight
_MOST_SHIFTS, _MOST_PAIRED = 12, 3


@dataclass(frozen=True, eq=False)
class Analogy:
    features: FeatureSet
    scores: Floats  # SxT: how much likelier the target is as this source's analogue than by chance
    log_prior: float  # of its noise and its shift


def find_analogies(
    sources: Sequence[Item], targets: Sequence[Item], comparison: Comparison
) -> list[tuple[Analogy, float]]:
    """Each with a weight. Those of a feature set that is beyond doubt add up to 1."""
    found = _with_log_odds(list(_of_one_feature(sources, targets, comparison)))
    best: dict[FeatureSet, list[Analogy]] = {}
    for analogy, _ in found:
        best.setdefault(analogy.features, []).append(analogy)
    found += _with_log_odds(
        [
            Analogy(
                tuple(sorted(one + other, key=FEATURES.index)),
                a.scores + b.scores,
                a.log_prior + b.log_prior,
            )
            for one, other in combinations(best, 2)
            if not _bases(one) & _bases(other)
            for a, b in product(best[one][:_MOST_PAIRED], best[other][:_MOST_PAIRED])
        ]
    )
    weighted = []
    for analogy, log_odds in found:
        # Sets that share a feature explain the same likeness. Others are each a rule of their own.
        own = _bases(analogy.features)
        rivals = logsumexp([odds for other, odds in found if own & _bases(other.features)])
        weight = float(np.exp(log_odds - rivals) * expit(rivals - _LOG_ODDS_NEEDED))
        if weight > 1e-4:
            weighted.append((analogy, weight))
    return weighted


def _bases(features: FeatureSet) -> set[str]:
    return {feature.removesuffix("_shift") for feature in features}


def _with_log_odds(analogies: list[Analogy]) -> list[tuple[Analogy, float]]:
    """Those that explain the tables better than chance does, best first."""
    if not analogies:
        return []
    scores = np.array([analogy.scores for analogy in analogies])
    few, many = sorted(scores.shape[1:])
    best, regrets = assign(TEMPERATURE * scores)
    padded = np.pad(scores, ((0, 0), (0, 0), (0, many - scores.shape[2])))
    fit = np.take_along_axis(padded, best[..., None], axis=2).sum(axis=(1, 2))
    # The mappings that are nearly as good count too. A swap shows at both of its sources.
    chances = np.exp(-regrets / TEMPERATURE)[..., : scores.shape[2]].sum(axis=2)
    others = np.log(np.maximum(chances, 1)).sum(axis=1) / 2
    log_odds = fit + others - lgamma(many + 1) + lgamma(many - few + 1)
    log_odds += [analogy.log_prior for analogy in analogies]
    return [
        (analogies[at], float(log_odds[at])) for at in np.argsort(-log_odds) if log_odds[at] > 0
    ]


def _of_one_feature(
    sources: Sequence[Item], targets: Sequence[Item], comparison: Comparison
) -> Iterator[Analogy]:
    for feature in ("affordances", "properties"):
        ours, theirs = ([getattr(item, feature) for item in side] for side in (sources, targets))
        counts = Counter(ours + theirs)
        rarity = np.log([(counts.total() - 1) / max(counts[words] - 1, 1) for words in theirs])
        same = np.array([[one == other for other in theirs] for one in ours])
        yield Analogy((feature,), np.where(same, rarity, _IMPOSSIBLE), 0.0)

    turns = comparison.hue_change / 360
    # Of two colourless objects, hue says nothing. One of them cannot stand for a coloured one.
    fixed = np.where(comparison.gap("hue") > 0, _IMPOSSIBLE, 0.0)
    hues = np.sort([item.hue / 360 for item in targets if item.hue is not None])
    if len(hues) > 1 and not np.isnan(turns).all():
        span = 1 - np.diff(hues, append=hues[0] + 1).max()
        yield from _along_a_scale("hue", turns, _widened(span, len(hues)), fixed, is_circle=True)
    growth = np.log1p(comparison.size_change)
    yield from _along_a_scale("size", growth, _widened(np.ptp(growth[0]), len(targets)), fixed * 0)

    here, there = (np.array([item.position for item in side]) for side in (sources, targets))
    side = 12**0.5 * (there - there.mean(axis=0)).std()
    if side > 1e-6:
        in_place = np.linalg.norm(here[:, None] - there, axis=2) / side
        for apart in (in_place, comparison.distance("spatial")):
            yield from _with_noise("spatial", apart, fixed * 0, dimensions=2)


def _widened(span: float, count: int) -> float:
    """The range that values with this span were drawn from."""
    return span * (count + 1) / max(count - 1, 1)


def _along_a_scale(
    feature: str, changes: Floats, span: float, fixed: Floats, *, is_circle: bool = False
) -> Iterator[Analogy]:
    """`changes` is NaN for the pairs whose score is `fixed`."""
    if span < 1e-6:
        return
    span = min(span, 1) if is_circle else span

    def offsets(shift: float | Floats) -> Floats:
        moved = changes - shift
        return np.asarray(((moved + 0.5) % 1 - 0.5 if is_circle else moved) / span)

    yield from _with_noise(feature, offsets(0.0), fixed)
    low, high = (0.0, 1.0) if is_circle else np.quantile(changes, (0.1, 0.9))
    shifts = np.linspace(low, high, 240, endpoint=False)
    squares = np.nan_to_num(offsets(shifts[:, None, None]) ** 2, nan=1)
    misfit = squares.min(axis=2 if changes.shape[0] <= changes.shape[1] else 1).sum(axis=1)
    dips = np.flatnonzero((misfit <= np.roll(misfit, 1)) & (misfit < np.roll(misfit, -1)))
    tried = set()
    for shift in shifts[dips[np.argsort(misfit[dips])][:_MOST_SHIFTS]]:
        residuals = _residuals(offsets(shift), fixed)
        refined = shift + span * residuals.mean() if len(residuals) else shift
        if (key := round(refined % 1 if is_circle else refined, 6)) not in tried:
            tried.add(key)
            yield from _with_noise(f"{feature}_shift", offsets(refined), fixed)


def _residuals(offsets: Floats, fixed: Floats) -> Floats:
    """Of the pairs of the closest mapping."""
    chosen = offsets[linear_sum_assignment(np.where(np.isnan(offsets), -fixed, offsets**2))]
    return np.asarray(chosen[~np.isnan(chosen)])


def _with_noise(
    feature: str, offsets: Floats, fixed: Floats, dimensions: int = 1
) -> Iterator[Analogy]:
    residuals, is_shifted = _residuals(offsets, fixed), feature.endswith("_shift")
    freedom = dimensions * len(residuals) - is_shifted
    if freedom < 2:
        return
    residual = max(np.sqrt((residuals**2).sum() / freedom), _LEAST_NOISE)
    for noise in residual * np.array(_NOISE_OVER_RESIDUAL):
        if noise < _MOST_NOISE:
            width = np.log(np.sqrt(2 * np.pi) * noise)
            scores = np.maximum(-0.5 * (offsets / noise) ** 2 - dimensions * width, _IMPOSSIBLE)
            # A shift that had to be just so was that unlikely.
            log_prior = _LOG_PRIOR_OF_NOISE + is_shifted * (width - np.log(len(residuals)) / 2)
            yield Analogy((feature,), np.where(np.isnan(offsets), fixed, scores), float(log_prior))
