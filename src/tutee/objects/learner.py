"""What every category learner offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.objects.view import View


@dataclass(frozen=True)
class Answer:
    category: str | None  # None if the object is unknown
    best: str | None  # the likeliest taught category; None only while nothing is taught
    confidence: float  # 0..1, that the object is of the category `best`


NOTHING_TAUGHT = Answer(None, None, 0.0)


class Learner(ABC):
    """Learns categories one view at a time. It keeps nothing on disk: see `Catalogue`."""

    def __init__(self) -> None:
        self.labels: dict[str, int] = {}  # each category's place in `scores`

    @abstractmethod
    def learn(self, label: int, view: View) -> None:
        """Add a view to a category. A new category takes the next label."""

    @abstractmethod
    def scores(self, view: View) -> Floats:
        """One for each label: the log of its likelihood, up to a constant."""

    def teach(self, category: str, view: View) -> None:
        """A lesson or a correction."""
        self.learn(self.labels.setdefault(category, len(self.labels)), view)

    def confirm(self, category: str, view: View) -> None:  # noqa: B027
        """The teacher let an answer stand. Most learners have no use for that."""

    def ask(self, view: View) -> Answer:
        if not self.labels:
            return NOTHING_TAUGHT
        scores = self.scores(view)
        best = list(self.labels)[int(np.argmax(scores))]
        return Answer(best, best, float(shares(scores).max()))


def shares(scores: Floats) -> Floats:
    """Log-likelihoods as probabilities."""
    weights = np.exp(scores - scores.max())
    probabilities: Floats = weights / weights.sum()
    return probabilities
