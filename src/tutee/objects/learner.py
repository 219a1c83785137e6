"""What every category learner offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud


@dataclass(frozen=True)
class Answer:
    category: str | None  # None if the object is unknown
    best: str | None  # the likeliest taught category; None only while nothing is taught
    confidence: float  # 0..1, that the object is of the category `best`


NOTHING_TAUGHT = Answer(None, None, 0.0)


class Learner(ABC):
    """Learns categories one view at a time. It keeps nothing on disk: see `Catalogue`."""

    def __init__(self) -> None:
        self.categories: dict[str, int] = {}  # each name's place in `scores`

    @abstractmethod
    def describe(self, cloud: Cloud) -> Floats:
        """The view as this learner sees it. It does not depend on what was taught."""

    @abstractmethod
    def scores(self, view: Floats) -> Floats:
        """One for each of `categories`: the log of its likelihood, up to a constant."""

    @abstractmethod
    def learn(self, label: int, view: Floats) -> None:
        """Add a view to the category at this place."""

    def teach(self, category: str, view: Floats) -> None:
        """A lesson or a correction."""
        self.learn(self.categories.setdefault(category, len(self.categories)), view)

    def confirm(self, category: str, view: Floats) -> None:  # noqa: B027
        """The teacher let an answer stand. Most learners have no use for that."""

    def ask(self, view: Floats) -> Answer:
        if not self.categories:
            return NOTHING_TAUGHT
        scores = self.scores(view)
        best = list(self.categories)[int(np.argmax(scores))]
        return Answer(best, best, float(shares(scores).max()))


def shares(scores: Floats) -> Floats:
    """Log-likelihoods as probabilities."""
    weights = np.exp(scores - scores.max())
    probabilities: Floats = weights / weights.sum()
    return probabilities
