"""What speaks for and against each category, from the taught views that are most like a query.

Whether colour, fine detail or the sort of shape tells categories apart depends on the teacher:
a cola differs from a lemonade as a box does not from another box. So the evidence is gathered under
several metrics, with how well each predicts the teacher's own lessons. A small network weighs it.

Arrays have the axes metric, query, view and category, in that order.
"""

import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.objects.description import COLOR, DETAIL, DOUBT, FAMILY, IDENTITY, WHOLE

NEIGHBOURS = 80  # taught views; so an answer takes as long with 20,000 as with 200
CANDIDATES = 6

# The weight of each part of a description in each of five mixes. These and the kernel were chosen
# on the even-numbered half of the benchmark's meshes and views.
_METRICS = (
    (DETAIL, (1.0, 0.5, 0.15, 0.1, 0.15)),
    (IDENTITY, (0.15, 0.5, 0.0, 0.0, 0.1)),
    (FAMILY, (0.1, 0.1, 0.5, 0.7, 0.0)),
    (WHOLE, (0.0, 0.3, 0.3, 0.1, 0.15)),
    (DOUBT, (0.0, 0.0, 0.0, 0.0, 0.0)),
    (COLOR, (1.2, 0.0, 0.8, 0.0, 2.5)),
)
_LABEL_NOISE = 0.01  # the ridge of the kernel regression
_TOLERANCE = 2.0  # how much a way in which a category's views differ is discounted

# Squared distances.
_KERNEL_WIDTH = 4.0  # at which the kernel falls to a half
_SAME_VIEW = 0.08  # views that are nearer count as one
_NO_RIVAL = 30.0  # stands for the way to another category, where there is none


def metric_weights(width: int) -> Floats:
    """Metrics x numbers of a description. Any numbers after the colours count in full."""
    weights = np.ones((width, len(_METRICS[0][1])), np.float32)
    for part, in_each_metric in _METRICS:
        weights[part] = in_each_metric
    return weights.T


def gather_evidence(queries: Floats, views: Floats, labels: Ints) -> tuple[Ints, Floats]:
    """For each query, the labels that get the most votes, and a row of numbers about each.

    The `labels` of the taught `views` count from 0. All of the queries have colour, or none.
    """
    count, colored = len(views), queries[:, COLOR].any()
    points = np.vstack([views, queries]).astype(float)
    _fill_colors(points[:, COLOR], colored)
    points -= points.mean(axis=0)
    grams = (points * metric_weights(points.shape[1])[:, None]) @ points.T
    plain = _squared_distances(grams)
    lessons = _Lessons(plain[:, :count, :count], labels)
    apart = plain[:, count:, :count]
    tolerant = _squared_distances(lessons.tolerant(grams))

    coefficients = _kernel_inverse(tolerant[:, :count, :count]) @ lessons.members
    votes = _kernel(tolerant[:, count:, :count]) @ coefficients
    gap = _log(lessons.least(tolerant[:, count:, :count]))
    nearest = np.where(lessons.members > 0, apart.mean(axis=0)[..., None], np.inf).argmin(axis=1)
    by_metric = [
        votes,
        np.maximum(votes - votes.max(axis=2, keepdims=True), -1),
        _log(lessons.least(apart)),
        gap,
        gap - gap.min(axis=2, keepdims=True),
        _log(apart @ lessons.averaging),
        lessons.to_rival[:, nearest],
        lessons.to_sibling[:, nearest],
        *(figures[:, None] for figures in lessons.of_categories()),
    ]
    doubts = views[:, DOUBT.start]
    whatever_the_metric: list[Floats] = [
        *lessons.sizes(),
        np.array(colored),
        queries[:, DOUBT],
        doubts[nearest],
        doubts @ lessons.averaging,
    ]
    columns = [
        *(column for figures in by_metric for column in np.broadcast_to(figures, votes.shape)),
        *(np.broadcast_to(figures, votes.shape[1:]) for figures in whatever_the_metric),
    ]
    candidates = np.argsort(-votes.mean(axis=0), kind="stable")[:, :CANDIDATES]
    rows = np.stack(columns, axis=-1, dtype=np.float32)
    return candidates, np.take_along_axis(rows, candidates[..., None], axis=1)


class _Lessons:
    """How the taught views lie to one another. Copies of one view count as one."""

    def __init__(self, between: Floats, labels: Ints) -> None:
        self._between = between
        self._labels = labels
        alike, overall = labels[:, None] == labels, between.mean(axis=0)
        self._siblings: Mask = alike & ~np.eye(len(labels), dtype=bool)
        self.members = np.eye(labels.max() + 1)[labels]

        weights = 1 / (alike * np.exp(-overall / _SAME_VIEW)).sum(axis=1)
        self._counts = weights @ self.members
        self.averaging = self.members * weights[:, None] / self._counts

        other_sides = self._siblings & (overall > _SAME_VIEW)
        paired = other_sides.any(axis=1)
        self._paired = paired * weights
        self.to_sibling = _log(between.min(axis=2, where=other_sides, initial=1e9)) * paired
        self.to_rival = _log(between.min(axis=2, where=~alike, initial=_NO_RIVAL))

    def least(self, distances: Floats) -> Floats:
        """To each category, from those to each view."""
        order = np.argsort(self._labels)
        starts = np.searchsorted(self._labels[order], np.arange(len(self._counts)))
        return np.minimum.reduceat(distances[..., order], starts, axis=-1)

    def tolerant(self, grams: Floats) -> Floats:
        """Shrink the directions that lead from a view to the nearest of its own category."""
        paired = np.flatnonzero(self._siblings.any(axis=1))
        nearest = np.where(self._siblings, self._between, np.inf).argmin(axis=2)[:, paired]
        steps = grams[:, paired] - np.take_along_axis(grams, nearest[..., None], axis=1)
        overlaps = steps[..., paired] - np.take_along_axis(steps, nearest[:, None], axis=2)
        overlaps += np.eye(len(paired)) / _TOLERANCE
        shrunk: Floats = grams - steps.swapaxes(1, 2) @ np.linalg.solve(overlaps, steps)
        return shrunk

    def of_categories(self) -> list[Floats]:
        """How varied, how near to others and how predictable each is, and then all together."""
        inverse = _kernel_inverse(self._between)
        left_out = inverse @ self.members / np.diagonal(inverse, axis1=1, axis2=2)[..., None]
        errors = np.minimum((left_out**2).sum(axis=2), 2)
        over_own = self.members * self._paired[:, None] / (self._paired @ self.members + 0.3)
        over_all = self._paired[:, None] / (self._paired.sum() + 1)
        return [
            self.to_sibling @ over_own,
            _log((self._between @ self.averaging * self.averaging).sum(axis=1)),
            self.to_rival @ self.averaging,
            errors @ over_own,
            self.to_sibling @ over_all,
            errors @ over_all,
            np.median(self.to_rival, axis=1, keepdims=True),
        ]

    def sizes(self) -> list[Floats]:
        counts = self._counts
        return [np.log(counts), 1 / counts, np.log(len(counts)), np.log(self._paired.sum() + 1)]


def _fill_colors(colors: Floats, query_has_color: bool | np.bool_) -> None:
    """A view that lacks colour takes the mean of the others'."""
    if query_has_color:
        colored = np.count_nonzero(colors, axis=1) > 0
        colors[~colored] = colors[colored].mean(axis=0)
    else:
        colors[:] = 0


def _squared_distances(grams: Floats) -> Floats:
    norms = np.diagonal(grams, axis1=1, axis2=2)
    squares: Floats = np.maximum(norms[..., None] + norms[:, None] - 2 * grams, 0)
    return squares


def _kernel(squares: Floats) -> Floats:
    return 1 / (1 + squares / _KERNEL_WIDTH)


def _kernel_inverse(squares: Floats) -> Floats:
    """For kernel ridge regression."""
    return np.linalg.inv(_kernel(squares) + _LABEL_NOISE * np.eye(squares.shape[-1]))


def _log(squares: Floats) -> Floats:
    logs: Floats = np.log(squares + 0.03)
    return logs
