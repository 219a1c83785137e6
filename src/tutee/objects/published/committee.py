"""Meta-learning (Seabra Lopes and Chauhan, 2008): several classifiers vote, and the teacher's
feedback sets their weights."""

from collections.abc import Sequence

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.objects.learner import Learner, shares
from tutee.objects.view import View

_MEMORY = 50  # answers; older ones fade, so that the weights follow a change of context
_SHARPNESS = 4  # power of a member's success that weighs its vote


class Committee(Learner):
    def __init__(self, members: Sequence[Learner]) -> None:
        super().__init__()
        self._members = members
        self._judged = 1
        self.success = np.full(len(members), 0.5)  # each member's recent share of right answers

    def teach(self, category: str, view: View) -> None:
        if category in self.labels:
            self.confirm(category, view)
        super().teach(category, view)

    def confirm(self, category: str, view: View) -> None:
        right = self._votes(view).argmax(axis=1) == self.labels[category]
        self._judged = min(self._judged + 1, _MEMORY)
        self.success += (right - self.success) / self._judged

    def learn(self, label: int, view: View) -> None:
        for member in self._members:
            member.learn(label, view)

    def scores(self, view: View) -> Floats:
        scores: Floats = np.log(self.success**_SHARPNESS @ self._votes(view) + 1e-300)
        return scores

    def _votes(self, view: View) -> Floats:
        return np.array([shares(member.scores(view)) for member in self._members])
