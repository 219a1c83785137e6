"""What every category learner offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.objects.view import View

SHAPE = "shape"  # and colours
_LISTED = 8


@dataclass(frozen=True)
class Answer:
    category: str | None  # None if the object is unknown
    best: str | None  # the likeliest taught category; None if no lesson can be compared with it
    confidence: float  # 0..1, that the object is of the category `best`
    seen_by: str = SHAPE  # or the image model's name
    # The image model's log odds of the likeliest categories, against the object's being unknown.
    odds: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    def from_odds(odds: Mapping[str, float], seen_by: str) -> Answer:
        if not odds:
            return Answer(None, None, 0.0, seen_by)
        best = max(odds, key=odds.__getitem__)
        *chances, unknown = shares(np.array([*odds.values(), 0]))
        if seen_by == SHAPE:
            return Answer(best if unknown < 0.5 else None, best, float(max(chances)))
        likeliest = {name: odds[name] for name in sorted(odds, key=odds.__getitem__)[-_LISTED:]}
        named = best if odds[best] > 0 else None
        return Answer(named, best, float(max(chances)), seen_by, likeliest)

    def in_reply(self) -> dict[str, str | float | None]:
        return {key: value for key, value in vars(self).items() if key != "odds"}


NOTHING_TAUGHT = Answer(None, None, 0.0)


class Learner(ABC):
    """Learns categories one view at a time. It keeps nothing on disk: see `Catalogue`."""

    takes_photos = False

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
