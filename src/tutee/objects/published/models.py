"""Model-based learners: each category has a model of its own."""

import numpy as np
from sklearn.svm import OneClassSVM

from tutee.geometry.arrays import Floats, dot
from tutee.objects.learner import Learner
from tutee.objects.published.descriptors import word_counts
from tutee.objects.published.good import coarse_good
from tutee.objects.published.instances import distance_scores
from tutee.objects.view import Descriptor, View

_GAMMA = 4.0  # of the Gaussian kernel


class NaiveBayes(Learner):
    """Word counts with add-one smoothing. scikit-learn's needs every category in advance."""

    def __init__(self) -> None:
        super().__init__()
        self._words: dict[int, Floats] = {}
        self._views: dict[int, int] = {}

    def learn(self, label: int, view: View) -> None:
        self._words[label] = self._words.get(label, 1) + view.by(word_counts)
        self._views[label] = self._views.get(label, 0) + 1

    def scores(self, view: View) -> Floats:
        words = np.array(list(self._words.values()))
        likelihood = np.log(words / words.sum(axis=1, keepdims=True)) @ view.by(word_counts)
        scores: Floats = likelihood + np.log(list(self._views.values()))
        return scores


class OneClass(Learner):
    """SVDD: the smallest ball around each category's views, in a Gaussian kernel's space.

    With that kernel it is the one-class SVM. The ball whose centre is nearest, in radii, wins.
    """

    def __init__(self, descriptor: Descriptor = coarse_good) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._views: dict[int, list[Floats]] = {}
        self._balls: dict[int, _Ball] = {}

    def learn(self, label: int, view: View) -> None:
        self._views.setdefault(label, []).append(view.by(self._descriptor))
        self._balls[label] = _Ball(np.array(self._views[label]))

    def scores(self, view: View) -> Floats:
        point = view.by(self._descriptor)
        return distance_scores(np.array([ball.radii(point) for ball in self._balls.values()]))


class _Ball:
    _SMALLEST_RADIUS = 0.15  # or a category of one view could never win

    def __init__(self, views: Floats) -> None:
        machine = OneClassSVM(gamma=_GAMMA, nu=0.1).fit(views)
        self._support = machine.support_vectors_
        self._weights = machine.dual_coef_[0] / machine.dual_coef_.sum()
        overlaps = np.array([self._overlap(vector) for vector in self._support])
        self._norm = self._weights @ overlaps
        self._radius = max(self._distance(overlaps.min()), self._SMALLEST_RADIUS)

    def radii(self, point: Floats) -> float:
        return self._distance(self._overlap(point)) / self._radius

    def _overlap(self, point: Floats) -> float:
        offsets = self._support - point
        return float(self._weights @ np.exp(-_GAMMA * dot(offsets, offsets)))

    def _distance(self, overlap: float) -> float:
        return float(np.sqrt(abs(1 - 2 * overlap + self._norm)))
