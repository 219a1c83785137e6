"""Simulated mapping problems, each with the mapping that its teacher has in mind."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.geometry.arrays import Floats
from tutee.mapping.item import Item
from tutee.mapping.similarity import FEATURE_SETS, WIDTH, Comparison, FeatureSet

# The paper's 26: one or two features, but never a feature with its own shift.
TRUTHS = tuple(
    features
    for features in FEATURE_SETS
    if len(features) == 1 or (len(features) == 2 and features[1] != f"{features[0]}_shift")
)
_AFFORDANCES = ("fill", "pour", "stack", "scoop", "cut", "roll")
_PROPERTIES = ("empty", "full", "open", "closed", "upright", "clean")


@dataclass(frozen=True, eq=False)
class Trial:
    sources: list[Item]
    targets: list[Item]
    truth: dict[int, int]
    scores: Floats  # by the teacher's features

    def accepts(self, mapping: Mapping[int, int]) -> bool:
        """Mappings that the teacher's features cannot tell from the truth are right too."""
        ours, theirs = (
            self.scores[list(each), list(each.values())].sum() for each in (mapping, self.truth)
        )
        return bool(abs(ours - theirs) < 1e-9)


def paper_trials(count: int, rng: np.random.Generator, width: float = WIDTH) -> Iterator[Trial]:
    """One random pair of scenes, and its best mapping under each of the 26 feature sets."""
    sources = [_random_item(rng) for _ in range(count)]
    targets = [
        _blend(source, _random_item(rng), ("hue", "size", "affordances") * (rng.random() < 0.5))
        for source in sources
    ]
    targets = [targets[at] for at in rng.permutation(count)]
    comparison = Comparison(sources, targets)
    for features in TRUTHS:
        yield _best_by(sources, targets, comparison, features, rng, width)


def other_width_trials(count: int, rng: np.random.Generator) -> Iterator[Trial]:
    """The paper's, with a teacher whose sense of similarity the mapper does not share."""
    return paper_trials(count, rng, float(np.exp(rng.uniform(np.log(0.08), 0))))


def analogue_trials(
    count: int,
    rng: np.random.Generator,
    truths: Sequence[FeatureSet] = TRUTHS,
    distractors: float = 0.25,
) -> Iterator[Trial]:
    """Each target is made to resemble its source in the chosen features, with sensor noise.

    `distractors` are further targets, as a share of the count.
    """
    for features in truths:
        sources = [_random_item(rng) for _ in range(count)]
        turn, growth = _random_shifts(rng)
        targets = []
        for source in sources:
            seen = replace(
                source,
                hue=(source.hue or 0) + turn * ("hue_shift" in features) + rng.normal(0, 2),
                size=source.size * (1 + growth * ("size_shift" in features)) * rng.normal(1, 0.01),
                position=rng.normal(source.position, 0.003).tolist(),
            )
            targets.append(_blend(seen, _random_item(rng), features))
        targets += [_random_item(rng) for _ in range(int(count * distractors))]
        order = rng.permutation(len(targets))
        targets = [targets[at] for at in order]
        truth = dict(enumerate(np.argsort(order)[:count].tolist()))
        scores = np.zeros((count, len(targets)))
        if {"affordances", "properties"}.issuperset(features):
            for row, column in np.ndindex(scores.shape):
                scores[row, column] = (
                    _blend(targets[column], sources[row], features) == sources[row]
                )
        scores[list(truth), list(truth.values())] = 1
        yield Trial(sources, targets, truth, scores)


def one_feature_trials(count: int, rng: np.random.Generator) -> Iterator[Trial]:
    """Analogues in one feature alone, without distractors."""
    singles = [features for features in TRUTHS if len(features) == 1]
    return analogue_trials(count, rng, singles * 4, distractors=0)


def misleading_trials(count: int, rng: np.random.Generator) -> Iterator[Trial]:
    """The tables are analogues in one feature, but the teacher goes by the paper's rules."""
    for trial in one_feature_trials(count, rng):
        features = TRUTHS[rng.integers(len(TRUTHS))]
        comparison = Comparison(trial.sources, trial.targets)
        yield _best_by(trial.sources, trial.targets, comparison, features, rng)


def _best_by(
    sources: list[Item],
    targets: list[Item],
    comparison: Comparison,
    features: FeatureSet,
    rng: np.random.Generator,
    width: float = WIDTH,
) -> Trial:
    scores = comparison.similarity(features, *_random_shifts(rng), width)
    columns = linear_sum_assignment(scores, maximize=True)[1]
    return Trial(sources, targets, dict(enumerate(columns.tolist())), scores)


def _random_shifts(rng: np.random.Generator) -> tuple[float, float]:
    return rng.uniform(0, 360), 2 ** rng.uniform(-1, 1) - 1


def _random_item(rng: np.random.Generator) -> Item:
    affordances, properties = (
        rng.choice(words, rng.integers(1, 4), replace=False).tolist()
        for words in (_AFFORDANCES, _PROPERTIES)
    )
    position = rng.uniform(0, 1, 2).tolist()
    return Item(rng.uniform(0, 360), rng.uniform(0.001, 0.02), position, affordances, properties)


def _blend(giver: Item, taker: Item, features: FeatureSet) -> Item:
    fields = [{"spatial": "position"}.get(name, name.removesuffix("_shift")) for name in features]
    return replace(taker, **{field: getattr(giver, field) for field in fields})
