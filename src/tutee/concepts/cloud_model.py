"""The cloud model: the shared encoder's pose samples, read by a small head that is trained on
simulated views with the low-dimensional concept's labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, logit

from tutee.concepts.bank import LabelledViews
from tutee.concepts.concept import TwoViews
from tutee.concepts.pairs import Pairs
from tutee.concepts.pose_model import PoseModel
from tutee.geometry.arrays import Floats, Ints
from tutee.perception.shape.estimate import SAMPLES, ShapeEstimate

_RAREST = 0.04
_FEWEST_OF_A_LABEL = 30
_VIEWS_A_PASS = 200
_TRUST = 0.3  # the weight of a simulated view against the prior: many show the same objects


@dataclass(frozen=True)
class CloudHead:
    """Logistic regression from `votes` to the chance that the concept truly holds."""

    weights: tuple[float, ...] = (1.0, 0.0)
    bias: float = 0.0
    base_rate: float = 0.5

    def score(self, votes: Floats) -> Floats:
        """0.5 where the view makes the concept no likelier than it is among all states.

        That threshold recognises true and false states equally well. The curve is bowed on
        both sides, so that neither even odds on a rare concept, nor odds a little under its rate,
        pass for confidence.
        """
        chance, rate = expit(votes @ self.weights + self.bias), self.base_rate
        lift = np.where(
            chance < rate, np.sqrt(chance / rate) - 1, np.abs((chance - rate) / (1 - rate)) ** 1.5
        )
        scores: Floats = 0.5 + 0.5 * lift
        return scores


def sampled_pairs(
    views: Sequence[TwoViews], motions: Floats | None = None, count: int = SAMPLES
) -> Pairs:
    """Views, or motions of one view's moving object, by samples.

    The anchor's samples are shuffled, so that the two are independent.
    """
    parts = []
    for shapes, order in zip(zip(*views, strict=True), _orders(count), strict=True):
        parts.append(np.stack([shape.poses.take(order, 0, mode="wrap") for shape in shapes]))
        parts.append(np.stack([shape.sizes.take(order, 0, mode="wrap") for shape in shapes]))
    if motions is not None:
        parts[0] = motions[:, None] @ parts[0]
    return Pairs(*parts)


def votes_on_views(model: PoseModel, views: Sequence[TwoViews]) -> Floats:
    passes = (views[at : at + _VIEWS_A_PASS] for at in range(0, len(views), _VIEWS_A_PASS))
    return np.concatenate([count_votes(model, sampled_pairs(some)) for some in passes])


def count_votes(model: PoseModel, samples: Pairs) -> Floats:
    """Nx2 log-odds: the share of samples in which the concept holds, and how deeply it does."""
    shares = [(model.probability(samples) > 0.5).mean(axis=-1), model.softly(samples).mean(axis=-1)]
    votes: Floats = logit(0.002 + 0.996 * np.stack(shares, axis=-1))
    return votes


def train_head(model: PoseModel, views: LabelledViews) -> CloudHead:
    from sklearn.linear_model import LogisticRegression

    labels, rate = views.labels, float(np.clip(views.base_rate, _RAREST, 1 - _RAREST))
    if min(labels.sum(), (~labels).sum()) < _FEWEST_OF_A_LABEL:
        # Too rare among floating states to learn from: the votes stand as they are.
        return CloudHead()
    moving, anchor = (
        [ShapeEstimate(pose @ shape.poses, shape.sizes) for pose, shape in zip(*role, strict=True)]
        for role in (
            (views.pairs.moving_pose, views.moving),
            (views.pairs.anchor_pose, views.anchor),
        )
    )
    votes = votes_on_views(model, [*zip(moving, anchor, strict=True)])
    natural = np.where(labels, rate / labels.mean(), (1 - rate) / (~labels).mean())
    fitted = LogisticRegression().fit(votes, labels, sample_weight=_TRUST * natural)
    return CloudHead(tuple(fitted.coef_[0].tolist()), float(fitted.intercept_[0]), rate)


@cache
def _orders(count: int) -> tuple[Ints, Ints]:
    return np.arange(count), np.random.default_rng(count).permutation(count)
