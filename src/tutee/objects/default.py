"""The default learner: it keeps every view's description, and judges by the nearest."""

from collections.abc import Collection

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.description import COLOR, describe
from tutee.objects.judgement import Judgement, judge, metric_weights
from tutee.objects.learner import NOTHING_TAUGHT, Answer, Learner, shares
from tutee.objects.view import Descriptor, View

_NEIGHBOURS = 80  # so that an answer takes as long with 20,000 views as with 200


class DefaultLearner(Learner):
    def __init__(self, descriptor: Descriptor = describe) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._count = 0
        self._rows = np.empty((0, 0), np.float32)  # these three have room to spare
        self._row_labels = np.empty(0, int)
        self._keys = np.empty(0, int)

    @property
    def keys(self) -> Ints:
        return self._keys[: self._count]

    def learn(self, label: int, view: View) -> None:
        self.add(self._count, label, view.by(self._descriptor))

    def add(self, key: int, label: int, description: Floats) -> None:
        """A later lesson has a greater key."""
        if self._count == len(self._keys):
            room = 2 * self._count + 64
            self._rows = np.resize(self._rows, (room, len(description)))
            self._row_labels = np.resize(self._row_labels, room)
            self._keys = np.resize(self._keys, room)
        self._rows[self._count] = description
        self._row_labels[self._count], self._keys[self._count] = label, key
        self._count += 1

    def remove(self, keys: Collection[int]) -> None:
        for row in np.flatnonzero(np.isin(self.keys, list(keys)))[::-1]:
            self._count -= 1
            for column in (self._rows, self._row_labels, self._keys):
                column[row] = column[self._count]

    def same_views(self, view: View) -> dict[int, int]:
        """The key and label of each lesson that was given with this very view."""
        if not self._count:
            return {}
        query = view.by(self._descriptor)
        rows = self._nearest(query)
        rows = rows[np.abs(self._rows[rows] - query).max(axis=1) < 1e-3]
        return dict(zip(self._keys[rows].tolist(), self._row_labels[rows].tolist(), strict=True))

    def scores(self, view: View) -> Floats:
        labels, judgement = self._judge(view)
        scores = np.full(len(self.labels), -np.inf)
        scores[labels] = judgement.scores
        return scores

    def ask(self, view: View) -> Answer:
        if not self._count:
            return NOTHING_TAUGHT
        labels, judgement = self._judge(view)
        best = list(self.labels)[labels[judgement.scores.argmax()]]
        confidence = judgement.familiarity * float(shares(judgement.scores).max())
        return Answer(best if judgement.familiarity >= 0.5 else None, best, confidence)

    def _judge(self, view: View) -> tuple[Ints, Judgement]:
        query = view.by(self._descriptor)
        rows = self._nearest(query)
        labels, places = np.unique(self._row_labels[rows], return_inverse=True)
        return labels, judge(query, self._rows[rows], places)

    def _nearest(self, query: Floats) -> Ints:
        """Rows, oldest first."""
        weights = metric_weights(len(query)).mean(axis=0)
        weights[COLOR] *= query[COLOR].any()
        rows = self._rows[: self._count]
        distances = np.einsum("ij,ij,j->i", rows, rows, weights) - rows @ (2 * weights * query)
        nearest = np.argpartition(distances, min(_NEIGHBOURS, self._count) - 1)[:_NEIGHBOURS]
        return nearest[np.argsort(self._keys[nearest])]
