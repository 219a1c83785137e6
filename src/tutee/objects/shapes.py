"""Clouds by their shape and colours: every view's description is kept, and the nearest judge."""

from collections.abc import Collection

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.threads import one_blas_thread
from tutee.objects.description import COLOR
from tutee.objects.evidence import NEIGHBOURS, gather_evidence, metric_weights
from tutee.objects.view import Descriptor, View
from tutee.objects.weights import run_network, shipped_weights


class Shapes:
    def __init__(self, descriptor: Descriptor) -> None:
        self._descriptor = descriptor
        self._count = 0
        self._rows = np.empty((0, 0), np.float32)  # these three have room to spare
        self._row_labels = np.empty(0, int)
        self._keys = np.empty(0, int)

    @property
    def keys(self) -> Ints:
        return self._keys[: self._count]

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
    def neighbours(self, view: View, without: Collection[int] = ()) -> tuple[Ints, Ints, Floats]:
        """The keys, labels and descriptions of the nearest lessons, oldest first."""
        query = view.by(self._descriptor)
        if not self._count:
            return self.keys, self.keys, np.empty((0, len(query)), np.float32)
        rows = self._nearest(query, without)
        return self._keys[rows], self._row_labels[rows], self._rows[rows]

    @one_blas_thread()
    def log_odds(self, view: View, row_labels: Ints, rows: Floats) -> dict[int, float]:
        """Of the likeliest labels among its neighbours, against the object's being unknown."""
        if not len(rows):
            return {}
        # In order of teaching, so that a tie falls the same way in every process.
        labels = np.array([*dict.fromkeys(row_labels)])
        places = (row_labels[:, None] == labels).argmax(axis=1)
        (candidates,), (evidence,) = gather_evidence(view.by(self._descriptor)[None], rows, places)
        odds = run_network(shipped_weights(), "judge", evidence)[:, 0]
        return dict(zip(labels[candidates].tolist(), odds.tolist(), strict=True))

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
