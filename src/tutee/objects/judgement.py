"""Naming a view from the taught views that are most like it.

Whether colour, fine detail or the sort of shape tells categories apart depends on the teacher:
a cola differs from a lemonade as a box does not from another box. So a kernel classifier is fitted
under each of a few metrics, and those count most that best predict the teacher's own lessons.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.objects.description import COLOR, DETAIL, FAMILY, IDENTITY
from tutee.objects.learner import shares

# Each row is a metric: the weights of DETAIL, IDENTITY, FAMILY and COLOR.
_METRICS = np.array(
    [
        [1.0, 0.15, 0.1, 1.2],
        [1.0, 0.15, 0.1, 0.2],
        [0.3, 0.0, 0.7, 0.7],
        [0.2, 0.0, 0.7, 0.0],
    ]
)
_KERNEL_WIDTH = 4.0
_LABEL_NOISE = 0.01
_EVIDENCE = 2.0  # how fast a metric loses weight with its squared error
_TOLERANCE = 2.0  # how much a way in which a category's views differ is discounted
_SHARPNESS = 10.0  # from votes to log-likelihoods
_DECISIVENESS = 2.7  # from a log distance to the log odds of being known

# Squared distances: between copies of one view, and from a view to another category.
_REPEAT = 0.05
_RIVAL_RANGE = (0.6, 10.0)
# By the number of a category's views. One or two may well miss a side, such as a mug's handle.
_LENIENCE = (0, 2, 3, 6, 12), (0.25, 0.1, -0.55, -0.7, -0.85)


@dataclass(frozen=True, eq=False)
class Judgement:
    scores: Floats  # for each label, a log-likelihood
    familiarity: float  # 0..1, that the view is of a taught category at all


def metric_weights(width: int) -> Floats:
    """Metrics x numbers of a description. Any numbers after the colours count in full."""
    weights = np.ones((len(_METRICS), width), np.float32)
    for column, part in zip(_METRICS.T, (DETAIL, IDENTITY, FAMILY, COLOR), strict=True):
        weights[:, part] = column[:, None]
    return weights


def judge(query: Floats, views: Floats, labels: Ints) -> Judgement:
    """The `labels` of the taught `views` count from 0."""
    offsets = _with_comparable_colors(np.vstack([views, query]).astype(float))
    offsets = offsets[:-1] - offsets[-1]  # so the query is the origin of each Gram matrix
    members = np.eye(labels.max() + 1)[labels]
    siblings = (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)

    grams = np.array([(offsets * weights) @ offsets.T for weights in metric_weights(len(query))])
    residuals = np.array([_kernel_ridge(gram, members)[1] for gram in grams])
    trust = shares(-_EVIDENCE * (residuals[:, siblings.any(axis=1)] ** 2).sum(axis=(1, 2)))
    tolerant = np.array([_tolerant(gram, siblings) for gram in grams])
    scores = _SHARPNESS * trust @ [_kernel_ridge(gram, members)[0] for gram in tolerant]

    best = labels == scores.argmax()
    gap = (trust @ np.diagonal(tolerant, axis1=1, axis2=2))[best].min()
    limit = _log_limit(_squared_distances(np.tensordot(trust, grams, 1)), siblings, best)
    return Judgement(scores, float(expit(_DECISIVENESS * (limit - np.log(max(gap, 1e-9))))))


def _with_comparable_colors(descriptions: Floats) -> Floats:
    """The query is last. A view that lacks colour takes the mean of the others'."""
    colors = descriptions[:, COLOR]
    colored = np.count_nonzero(colors, axis=1) > 0
    if colored[-1]:
        colors[~colored] = colors[colored].mean(axis=0)
    else:
        colors[:] = 0
    return descriptions


def _squared_distances(gram: Floats) -> Floats:
    squares: Floats = np.maximum(np.diag(gram)[:, None] + np.diag(gram) - 2 * gram, 0)
    return squares


def _kernel_ridge(gram: Floats, members: Floats) -> tuple[Floats, Floats]:
    """The votes at the origin, and the leave-one-out residuals."""
    kernel = 1 / (1 + _squared_distances(gram) / _KERNEL_WIDTH)
    inverse = np.linalg.inv(kernel + _LABEL_NOISE * np.eye(len(gram)))
    coefficients = inverse @ members
    votes = 1 / (1 + np.diag(gram) / _KERNEL_WIDTH) @ coefficients
    return votes, coefficients / np.diag(inverse)[:, None]


def _tolerant(gram: Floats, siblings: Mask) -> Floats:
    """Shrink the directions that lead from a view to the nearest of its own category."""
    paired = np.flatnonzero(siblings.any(axis=1))
    nearest = np.where(siblings, _squared_distances(gram), np.inf).argmin(axis=1)[paired]
    steps = gram[paired] - gram[nearest]
    overlaps = steps[:, paired] - steps[:, nearest] + np.eye(len(paired)) / _TOLERANCE
    shrunk: Floats = gram - steps.T @ np.linalg.solve(overlaps, steps)
    return shrunk


def _log_limit(between: Floats, siblings: Mask, best: Mask) -> float:
    """How far a view may be from its category: farther if the category is varied, less far if it
    has been seen from many sides or the teacher draws fine distinctions."""
    # Copies of one view say nothing about variety.
    own = np.where(siblings & (between > _REPEAT), between, np.inf).min(axis=1)
    varied = np.isfinite(own)
    seen = int((varied & best).sum())
    usual = np.log(own[varied]).sum() / (varied.sum() + 3)  # drawn toward a distance of 1
    variety = (np.log(own[varied & best]).sum() + 2 * usual) / (seen + 2)
    others = ~siblings & ~np.eye(len(best), dtype=bool)
    rival = np.clip(np.median(np.where(others, between, np.inf).min(axis=1)), *_RIVAL_RANGE)
    limit = 0.45 * variety + 0.68 * np.log(rival) + np.interp(seen, *_LENIENCE)
    # Many lessons from one side must not shut out the others.
    return float(max(limit, np.log(rival / 4.5)))
