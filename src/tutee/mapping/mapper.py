"""The default mapper: a posterior over what the teacher matches objects by."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Ints
from tutee.mapping.hints import Hints
from tutee.mapping.hypotheses import BY_ANALOGY, EXCEPTIONS, TEMPERATURES, Hypotheses
from tutee.mapping.item import Item
from tutee.mapping.regret import assign
from tutee.mapping.similarity import Comparison, FeatureSet

SURE = 0.95  # confidence from which a mapping counts as known
MOST_ITEMS = 100

_CLOSE_CALL = 4e-6  # least temperature, over the square of the number of objects
_TIE = 1e-5  # regret under which two targets are equally good
_MOST_CANDIDATES = 24
_TWIN_HUE, _TWIN_SIZE = 3 / 360, 0.03  # gaps within which two objects look the same


@dataclass(frozen=True)
class _Belief:
    mapping: dict[int, int]
    confidence: float
    question: int | None


class Mapper:
    """Sources and targets are indices into the two lists, which may differ in length.

    Objects that differ only in position are interchangeable, and so are sources with equal `roles`.
    """

    def __init__(
        self,
        source_items: Sequence[Item],
        target_items: Sequence[Item],
        roles: Sequence[Hashable] | None = None,
    ) -> None:
        sources, targets = list(source_items), list(target_items)
        if not (0 < len(sources) <= MOST_ITEMS and 0 < len(targets) <= MOST_ITEMS):
            raise BadInput("bad_items", f"Each side of a mapping needs 1 to {MOST_ITEMS} items.")
        if not all(isinstance(item, Item) for item in sources + targets):
            raise BadInput("bad_items", "A mapper takes two lists of `tutee.Item`.")
        if roles is not None and len(roles) != len(sources):
            raise BadInput("bad_items", "Give one role for each source item.")
        self._hints = Hints(len(sources), len(targets))
        self._hypotheses = Hypotheses.of(sources, targets)
        self._source_kinds = (
            _twins(sources) if roles is None else np.array([*map(roles.index, roles)])
        )
        self._has_roles = roles is not None
        self._target_kinds = _twins(targets)
        self._evidence: list[Floats] = []  # of each hint, for each strictness and hypothesis
        self._belief: _Belief | None = None

    @property
    def hints(self) -> dict[int, int | None]:
        return dict(self._hints.given)

    def hint(self, source: int, target: int | None) -> None:
        """The source stands for this target or, with None, for none of them."""
        self._hints.add(source, target)
        self._belief = None

    def retract(self, source: int | None = None) -> None:
        """Take back the hint about this source, or the latest."""
        order = list(self._hints.given)
        del self._evidence[order.index(self._hints.remove(source)) :]
        self._belief = None

    def predict(self) -> dict[int, int]:
        """The likeliest mapping. A source without a counterpart is left out."""
        return dict(self._believe().mapping)

    @property
    def confidence(self) -> float:
        """The probability that all of `predict()` is right."""
        return self._believe().confidence

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    def next_question(self) -> int | None:
        """The source whose hint would tell most; None once every source has one."""
        return self._believe().question

    def feature_sets(self) -> dict[FeatureSet, float]:
        """The posterior over feature sets, likeliest first."""
        totals: dict[FeatureSet, float] = {}
        for features, weight in zip(
            self._hypotheses.features, self._posterior().sum(0), strict=True
        ):
            totals[features] = totals.get(features, 0.0) + float(weight)
        return dict(sorted(totals.items(), key=lambda pair: -pair[1]))

    def _posterior(self) -> Floats:
        """Strictness by hypothesis."""
        given = list(self._hints.given.items())
        regrets, targets = self._hypotheses.regrets, len(self._target_kinds)
        for count in range(len(self._evidence), len(given)):
            source, target = given[count]
            taken = [earlier for _, earlier in given[:count]]
            columns = np.array([at for at in range(regrets.shape[2]) if at not in taken])
            meant = columns >= targets if target is None else columns == target
            chances = _chances(regrets[:, source, columns], len(self._source_kinds))
            self._evidence.append(np.log(chances[..., meant].sum(-1) + (not meant.any())))
        logs = np.log(self._hypotheses.prior) + sum(self._evidence)
        weights = np.exp(logs - logs.max())
        return np.asarray(weights / weights.sum())

    def _believe(self) -> _Belief:
        if self._belief is None:
            sources, targets = self._hints.open()
            self._belief = (
                self._infer(sources, targets)
                if sources and targets
                else _Belief(
                    dict(sorted(self._hints.pairs.items())), 1.0, next(iter(sources), None)
                )
            )
        return self._belief

    def _infer(self, sources: list[int], targets: list[int]) -> _Belief:
        side = max(len(sources), len(targets))
        drawn, weights = _resample(self._posterior(), int(np.clip(2000 / side, 20, 120)))
        best, regrets = assign(self._hypotheses.scores[drawn][:, sources][:, :, targets])
        chances = _chances(
            regrets, len(self._source_kinds)
        )  # strictness, hypothesis, source, target
        marginals = np.einsum("lh,lhst->st", weights, chances)

        # A pair is as good as any that swaps interchangeable objects.
        kinds = np.append(self._target_kinds[targets], [-1] * (side - len(targets)))
        same_target = (kinds[:, None] == kinds).astype(np.float32)
        roles = self._source_kinds[sources]
        same_source = (roles[:, None] == roles).astype(np.float32)
        chances = chances @ same_target
        spread = np.einsum("lh,lhst->st", weights, chances)

        blend = linear_sum_assignment(np.log(marginals + 1e-12), maximize=True)[1]
        support = Counter[tuple[int, ...]]()
        for columns, weight in zip(best.tolist(), weights.sum(axis=0), strict=True):
            support[tuple(columns)] += weight
        candidates = np.array([blend, *dict(support.most_common(_MOST_CANDIDATES))])
        rows = np.arange(len(sources))
        # How many of a source's equals take that kind of target, over how many should.
        if same_source.sum() > len(sources):
            chances = same_source @ chances
        demand = (same_target[candidates[:, :, None], candidates[:, None, :]] * same_source).sum(2)
        met = np.minimum(chances[:, :, rows, candidates] / demand, 1)
        if not self._has_roles:
            # Objects that are the same in all that the teacher goes by may stand for one another.
            tied = (regrets < _TIE) @ np.ones(side, np.float32)
            shared = np.where(regrets[:, rows, candidates] < _TIE, tied[:, None], 1)
            met[BY_ANALOGY] = np.minimum(met[BY_ANALOGY] * shared, 1)
        # One wrong pair brings another with it, so each slip is counted from both ends, unless
        # spare targets let a source slip alone.
        power = 0.5 if len(sources) >= len(targets) else 1.0
        confidences = np.einsum("lh,lhc->c", weights, met.prod(axis=-1) ** power)
        # A teacher who keeps exactly to the best score may accept any of the mappings that tie.
        ties = weights[0] @ (regrets[:, rows, candidates].max(axis=-1) < TEMPERATURES[0])
        choice = np.argmax(confidences + ties + 1e-4 * marginals[rows, candidates].mean(axis=1))

        pairs = self._hints.pairs
        for source, column in zip(sources, candidates[choice], strict=True):
            if column < len(targets):
                pairs[source] = targets[column]
        entropy = -(marginals * np.log(spread + 1e-12)).sum(axis=1)
        if same_source.sum() > len(sources) or weights[BY_ANALOGY].sum() > 0.5:
            # Ask where the leading mapping is likeliest to be refuted.
            entropy *= 1e-3 + 1 - np.einsum("lh,lhs->s", weights, met[:, :, choice])
        return _Belief(
            dict(sorted(pairs.items())),
            float(min(confidences[choice], 1)),
            sources[int(np.argmax(entropy))],
        )


def _chances(regrets: Floats, sources: int) -> Floats:
    """For each strictness, the chance of each target; targets are the last axis."""
    shape = (-1,) + (1,) * regrets.ndim
    excess = regrets - regrets.min(axis=-1, keepdims=True)
    # Among many objects, a hypothesis that is only nearly the teacher's gets close calls wrong.
    temperatures = np.maximum(TEMPERATURES, np.float32(_CLOSE_CALL * sources**2))
    odds = np.exp(-np.minimum(excess / temperatures.reshape(shape), 30))
    slip = (EXCEPTIONS / sources).reshape(shape)
    odds *= (1 - slip) / odds.sum(axis=-1, keepdims=True)
    return np.asarray(odds + slip / regrets.shape[-1])


def _resample(posterior: Floats, count: int) -> tuple[Ints, Floats]:
    """At most `count` hypotheses that stand for all, drawn at even steps of the posterior."""
    mass = posterior.sum(axis=0)
    places = np.searchsorted(np.cumsum(mass), (np.arange(count) + 0.5) / count)
    drawn, times = np.unique(places, return_counts=True)
    return drawn, (posterior[:, drawn] * (times / count / mass[drawn])).astype(np.float32)


def _twins(items: Sequence[Item]) -> Ints:
    """A label for each item, shared by those that differ only in position."""
    comparison = Comparison(items, items)
    traits = [(item.affordances, item.properties) for item in items]
    alike = (
        (comparison.gap("hue") <= _TWIN_HUE)
        & (comparison.gap("size") <= _TWIN_SIZE)
        & np.array([[ours == theirs for theirs in traits] for ours in traits])
    )
    return np.asarray(connected_components(alike, directed=False)[1])
