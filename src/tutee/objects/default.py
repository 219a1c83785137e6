"""The default learner."""

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.objects.learner import Answer, Learner
from tutee.objects.strays import cell_means, grid_cells
from tutee.objects.view import View


class DefaultLearner(Learner):
    def __init__(self) -> None:
        super().__init__()
        self._views: list[Floats] = []
        self._labels: list[int] = []

    def describe(self, seen: View) -> Floats:
        points = seen.cloud.points
        points = cell_means(points, grid_cells(points, 0.004)[0])
        spread = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(points.T))))
        radii = np.quantile(length(points - points.mean(axis=0)), [0.1, 0.5, 0.9, 0.99])
        view: Floats = np.log(np.concatenate([spread, radii]) + 0.005)
        return view

    def learn(self, label: int, view: View) -> None:
        self._views.append(self.describe(view))
        self._labels.append(label)

    def scores(self, view: View) -> Floats:
        scores = np.full(len(self.labels), -np.inf)
        np.maximum.at(scores, self._labels, -10 * length(np.array(self._views) - self.describe(view)))
        return scores

    def ask(self, view: View) -> Answer:
        answer = super().ask(view)
        if self.labels and self.scores(view).max() < -3:
            return Answer(None, answer.best, answer.confidence / 3)
        return answer
