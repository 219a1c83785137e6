"""The default learner: it keeps every view's description, and judges by the nearest."""

from collections.abc import Collection

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.threads import one_blas_thread
from tutee.objects.description import COLOR, describe
from tutee.objects.evidence import NEIGHBOURS, gather_evidence, metric_weights
from tutee.objects.learner import NOTHING_TAUGHT, Answer, Learner, shares
from tutee.objects.view import Descriptor, View
from tutee.objects.weights import run_network, shipped_weights


class DefaultLearner(Learner):
    def __init__(self, descriptor: Descriptor = describe) -> None:
        super().__init__()
        self._descriptor = descriptor
        self.overruled: Collection[int] = ()  # the keys of lessons that count for nothing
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

    @one_blas_thread()
    def neighbours(self, view: View) -> tuple[Ints, list[str], Floats]:
        """The keys, categories and descriptions of the nearest lessons, overruled ones too."""
        query, names = view.by(self._descriptor), list(self.labels)
        if not self._count:
            return self.keys, [], np.empty((0, len(query)), np.float32)
        rows = self._nearest(query, without=())
        return self._keys[rows], [names[at] for at in self._row_labels[rows]], self._rows[rows]

    def scores(self, view: View) -> Floats:
        labels, odds = self._log_odds(view)
        scores = np.full(len(self.labels), -np.inf)
        scores[labels] = odds
        return scores

    def ask(self, view: View) -> Answer:
        if not self._count:
            return NOTHING_TAUGHT
        labels, odds = self._log_odds(view)
        best = list(self.labels)[labels[odds.argmax()]]
        *chances, unknown = shares(np.append(odds, 0))
        return Answer(best if unknown < 0.5 else None, best, float(max(chances)))

    @one_blas_thread()
    def _log_odds(self, view: View) -> tuple[Ints, Floats]:
        """The likeliest labels, and the log odds of each against the object's being unknown."""
        query = view.by(self._descriptor)
        # Only an export that another program wrote could have every lesson overruled.
        rows = self._nearest(query, self.overruled if len(self.overruled) < self._count else ())
        # In order of teaching, so that a tie falls the same way in every process.
        labels = np.array([*dict.fromkeys(self._row_labels[rows])])
        places = (self._row_labels[rows, None] == labels).argmax(axis=1)
        (candidates,), (evidence,) = gather_evidence(query[None], self._rows[rows], places)
        return labels[candidates], run_network(shipped_weights(), "judge", evidence)[:, 0]

    def _nearest(self, query: Floats, without: Collection[int]) -> Ints:
        """Rows, oldest first."""
        weights = metric_weights(len(query)).mean(axis=0)
        weights[COLOR] *= query[COLOR].any()
        rows = self._rows[: self._count]
        distances = np.einsum("ij,ij,j->i", rows, rows, weights) - rows @ (2 * weights * query)
        distances[np.isin(self.keys, list(without))] = np.inf
        nearest = np.argpartition(distances, min(NEIGHBOURS, self._count) - 1)[:NEIGHBOURS]
        nearest = nearest[distances[nearest] != np.inf]
        oldest_first: Ints = nearest[np.argsort(self._keys[nearest])]
        return oldest_first
