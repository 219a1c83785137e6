"""Which of many candidate states to ask about."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import VECTORS, Measures
from tutee.concepts.scenes import on_table
from tutee.geometry.arrays import Floats, Mask

_TABLE_BONUS = 1.15
_CHECKS_OF_YES = 0.4
_SIZE_WEIGHT = 5.0
_SHORTLIST = 24  # the most novel of all would be the most outlandish
_CLOSE = 0.3  # metres; most concepts have their detail within it


class Ballot:
    """What the posterior's samples say about each candidate."""

    def __init__(
        self,
        model: PoseModel,
        candidates: Arrangements,
        asked: Arrangements,
        labels: Mask,
        rng: np.random.Generator,
    ) -> None:
        self._candidates, self._asked, self._labels, self._rng = candidates, asked, labels, rng
        self._fresh = ~np.isin(candidates.moving.pose[:, 0, 3], asked.moving.pose[:, 0, 3])
        measures = Measures(candidates)
        self._votes = None
        if model.field is not None and rng.random() < model.field_share:
            self.chances = expit(model.field.log_odds(measures))
        else:
            self._votes = np.array([rule.holds(measures) for rule in model.rules], np.float32)
            self.chances = self._votes.mean(axis=0)

    def most_telling(self) -> int:
        if self._votes is None:
            worth = self.chances * (1 - self.chances) * self._rng.random(len(self.chances))
        else:
            worth = _information(self._votes)
        worth = worth * self._fresh * np.where(on_table(self._candidates), _TABLE_BONUS, 1.0)
        return int(np.argmax(worth)) if worth.max() > 1e-4 else self.check()

    def check(self) -> int:
        """A state believed true may expose a missing `and`; one believed false, a missing `or`."""
        label = self._rng.random() < _CHECKS_OF_YES
        alike = np.flatnonzero(self._labels == label)
        asked = self._asked[alike] if len(alike) else self._asked
        expected = ((self.chances > 0.5) == label) & self._fresh
        return something_new(self._candidates, asked, self._rng, expected)


def something_new(
    candidates: Arrangements,
    asked: Arrangements,
    rng: np.random.Generator,
    preferred: Mask | bool = True,
) -> int:
    """The least familiar of a few random candidates: usually, of those close to their anchor."""
    close = (Measures(candidates).distance < _CLOSE) | (rng.random() < 0.2)
    rank = close + 2 * np.asarray(preferred)
    shortlist = rng.permutation(np.flatnonzero(rank == rank.max()))[:_SHORTLIST]
    return int(shortlist[np.argmax(_novelty(candidates[shortlist], asked))])


def second_opinion(
    model: PoseModel, candidates: Arrangements, surprise: Arrangements, label: bool
) -> int:
    """The candidate most like a state whose label the model did not expect, and would not again."""
    unexpected = (model.probability(candidates) > 0.5) != label
    return int(np.lexsort((_novelty(candidates, surprise), ~unexpected))[0])


def _novelty(candidates: Arrangements, asked: Arrangements) -> Floats:
    """The way to the nearest asked state in each respect, summed by how much each matters."""
    sizes = (
        np.log(np.hstack([each.moving.size, each.anchor.size])) for each in (candidates, asked)
    )
    novelty: Floats = _SIZE_WEIGHT * cdist(*sizes).min(axis=1)
    new, old = Measures(candidates), Measures(asked)
    for key, quantity in VECTORS.items():
        novelty += (
            quantity.salience / quantity.unit.softness * cdist(new[key], old[key]).min(axis=1)
        )
    return novelty


def _information(votes: Floats) -> Floats:
    """How much of the samples' disagreement, over all states, each state's answer would explain.

    A rule's region is weighed by its inverse size, so that a narrow concept matters as much as
    a broad one.
    """
    regions = np.hstack(
        [side / np.sqrt(side.sum(axis=1, keepdims=True) + 5) for side in (votes, 1 - votes)]
    )
    regions -= regions.mean(axis=0)
    centred = votes - votes.mean(axis=0)
    explained = ((regions @ regions.T @ centred) * centred).sum(axis=0) / len(votes) ** 2
    worth: Floats = explained / (votes.var(axis=0) + 0.05)
    return worth
