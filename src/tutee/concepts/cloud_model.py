"""The cloud model: the shared encoder's pose samples, read by a small head that is trained on
simulated views with the low-dimensional concept's labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from tutee.concepts.bank import LabelledViews
from tutee.concepts.pairs import Pairs
from tutee.concepts.pose_model import PoseModel
from tutee.geometry.arrays import Floats
from tutee.perception.shape.estimate import SAMPLES, ShapeEstimate

_RAREST = 0.04
_FEWEST_OF_A_LABEL = 30
_STATES_A_PASS = 200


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
    moving: ShapeEstimate, anchor: ShapeEstimate, motions: Floats, count: int = SAMPLES
) -> Pairs:
    """Motions by samples. The anchor's samples are shuffled, so that the two are independent."""
    own = np.arange(count) % len(moving.poses)
    other = _shuffled(count) % len(anchor.poses)
    return Pairs(
        motions[:, None] @ moving.poses[own],
        moving.sizes[own],
        anchor.poses[other],
        anchor.sizes[other],
    )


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
    order = _shuffled(SAMPLES)
    samples = Pairs(
        views.pairs.moving_pose[:, None] @ np.stack([view.poses for view in views.moving]),
        np.stack([view.sizes for view in views.moving]),
        views.pairs.anchor_pose[:, None] @ np.stack([view.poses[order] for view in views.anchor]),
        np.stack([view.sizes[order] for view in views.anchor]),
    )
    step = _STATES_A_PASS
    votes = np.concatenate(
        [count_votes(model, samples[at : at + step]) for at in range(0, len(labels), step)]
    )
    natural = np.where(labels, rate / labels.mean(), (1 - rate) / (~labels).mean())
    fitted = LogisticRegression(C=0.3).fit(votes, labels, sample_weight=natural)
    return CloudHead(tuple(fitted.coef_[0].tolist()), float(fitted.intercept_[0]), rate)


def _shuffled(count: int) -> Floats:
    return np.random.default_rng(count).permutation(count)
