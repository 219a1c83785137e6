"""Instance-based learners: a category is the set of its views."""

import numpy as np
from scipy.spatial.distance import cdist

from tutee.geometry.arrays import Floats, dot
from tutee.objects.learner import Learner
from tutee.objects.spin import view_spin_images
from tutee.objects.view import Descriptor, View

_SHARPNESS = 8.0  # a category that is 10% farther is about half as likely


def distance_scores(distances: Floats) -> Floats:
    scores: Floats = -_SHARPNESS * np.log(distances + 1e-9)
    return scores


def least_by_label(distances: Floats, labels: list[int]) -> Floats:
    least = np.full(max(labels) + 1, np.inf)
    np.minimum.at(least, labels, distances)
    return least


class NearestView(Learner):
    """The nearest stored view, by Manhattan distance, names the category."""

    def __init__(self, descriptor: Descriptor) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._views: list[Floats] = []
        self._view_labels: list[int] = []

    def learn(self, label: int, view: View) -> None:
        self._views.append(view.by(self._descriptor))
        self._view_labels.append(label)

    def scores(self, view: View) -> Floats:
        distances = cdist([view.by(self._descriptor)], self._views, "cityblock")[0]
        return distance_scores(least_by_label(distances, self._view_labels))


class SpinImageSets(Learner):
    """RACE (Kasaei et al., 2015). A view is a set of spin images, and its distance to a category
    is divided by how far that category's views are from one another."""

    def __init__(self) -> None:
        super().__init__()
        self._views: list[list[Floats]] = []
        self._inner_sums: list[float] = []

    def learn(self, label: int, view: View) -> None:
        if label == len(self._views):
            self._views.append([])
            self._inner_sums.append(0.0)
        images = view.by(view_spin_images)
        for other in self._views[label]:
            both_ways = _set_distances(images, [other]) + _set_distances(other, [images])
            self._inner_sums[label] += both_ways[0]
        self._views[label].append(images)

    def scores(self, view: View) -> Floats:
        images = view.by(view_spin_images)
        nearest = np.array([_set_distances(images, views).min() for views in self._views])
        pairs = np.array([len(views) * (len(views) - 1) for views in self._views])
        inner = np.array(self._inner_sums) / np.maximum(pairs, 1)
        usual = inner[pairs > 0].mean() if inner.any() else 1.0
        return distance_scores(2 * nearest / (np.where(pairs > 0, inner, usual) + usual))


def _set_distances(images: Floats, views: list[Floats]) -> Floats:
    """To each view: the mean distance from an image to its nearest there."""
    stored = np.concatenate(views)
    starts = np.cumsum([0, *map(len, views[:-1])])
    squares = np.minimum.reduceat(dot(stored, stored) - 2 * images @ stored.T, starts, axis=1)
    distances: Floats = np.sqrt(np.abs(squares + dot(images, images)[:, None])).mean(axis=0)
    return distances
