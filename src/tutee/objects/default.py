"""The default learner."""

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.cloud import Cloud
from tutee.objects.learner import Answer, Learner
from tutee.objects.strays import cell_means, grid_cells, without_strays


class DefaultLearner(Learner):
    def __init__(self) -> None:
        super().__init__()
        self._views: list[Floats] = []
        self._labels: list[int] = []

    def describe(self, cloud: Cloud) -> Floats:
        points = without_strays(cloud).points
        points = cell_means(points, grid_cells(points, 0.004)[0])
        spread = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(points.T))))
        radii = np.quantile(length(points - points.mean(axis=0)), [0.1, 0.5, 0.9, 0.99])
        view: Floats = np.log(np.concatenate([spread, radii]) + 0.005)
        return view

    def learn(self, label: int, view: Floats) -> None:
        self._views.append(view)
        self._labels.append(label)

    def scores(self, view: Floats) -> Floats:
        scores = np.full(len(self.categories), -np.inf)
        np.maximum.at(scores, self._labels, -10 * length(np.array(self._views) - view))
        return scores

    def ask(self, view: Floats) -> Answer:
        answer = super().ask(view)
        if self.categories and self.scores(view).max() < -3:
            return Answer(None, answer.best, answer.confidence / 3)
        return answer
