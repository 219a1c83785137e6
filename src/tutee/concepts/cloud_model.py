"""The cloud model: the shared encoder's pose samples, read by a small head that is trained on
simulated views with the low-dimensional concept's labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, logit

from tutee.concepts.arrangements import Arrangements, Bodies
from tutee.concepts.bank import LabelledViews
from tutee.concepts.concept import Shapes
from tutee.concepts.pose_model import PoseModel
from tutee.geometry.arrays import Floats, Ints
from tutee.perception.shape.estimate import SAMPLES, ShapeEstimate

_RAREST = 0.04  # least share of yes, or of no, that is assumed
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


def sampled_arrangements(
    views: Sequence[Shapes], motions: Floats | None = None, role: int = 0, count: int = SAMPLES
) -> Arrangements:
    """Views, or motions of one role of one view, by samples.

    The anchors' samples are shuffled, so that the objects are independent.
    """
    roles = []
    for index, shapes in enumerate(zip(*views, strict=True)):
        order = _order(count, index)
        poses = np.stack([shape.poses.take(order, 0, mode="wrap") for shape in shapes])
        sizes = np.stack([shape.sizes.take(order, 0, mode="wrap") for shape in shapes])
        skins = np.stack([shape.skin.points for shape in shapes])[:, None]
        if motions is None or index != role:
            roles.append(Bodies(poses, sizes, skins, np.eye(4)[None, None]))
        else:
            roles.append(Bodies(motions[:, None] @ poses, sizes, skins, motions[:, None]))
    return Arrangements(*roles)


def votes_on_views(model: PoseModel, views: Sequence[Shapes]) -> Floats:
    passes = (views[at : at + _VIEWS_A_PASS] for at in range(0, len(views), _VIEWS_A_PASS))
    return np.concatenate([count_votes(model, sampled_arrangements(some)) for some in passes])


def count_votes(model: PoseModel, samples: Arrangements) -> Floats:
    """Nx2 log-odds: the share of samples in which the concept holds, and how deeply it does."""
    shares = [model.probability(samples).mean(axis=-1), model.softly(samples).mean(axis=-1)]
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
            (views.states.moving.pose, views.moving),
            (views.states.anchor.pose, views.anchor),
        )
    )
    votes = votes_on_views(model, [*zip(moving, anchor, strict=True)])
    natural = np.where(labels, rate / labels.mean(), (1 - rate) / (~labels).mean())
    fitted = LogisticRegression().fit(votes, labels, sample_weight=_TRUST * natural)
    return CloudHead(tuple(fitted.coef_[0].tolist()), float(fitted.intercept_[0]), rate)


@cache
def _order(count: int, role: int) -> Ints:
    return np.random.default_rng([count, role]).permutation(count) if role else np.arange(count)
