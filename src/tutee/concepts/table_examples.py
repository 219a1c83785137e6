"""Learning from demonstrations and corrections on the real table, where only clouds are known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutee.concepts.answers import TableExample
from tutee.concepts.arrangements import Arrangements, Bodies
from tutee.concepts.cloud_model import sampled_arrangements
from tutee.concepts.learner import Evidence
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import Measures
from tutee.concepts.rules import Rule
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import State
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape

_WEIGHT = 2  # a real scene is judged with more care than a picture
_FARTHEST_SHIFT = 9.0  # of a threshold, in barely noticed differences
_FEWEST_LEFT = 2


@dataclass(frozen=True, eq=False)
class SeenExample:
    moving: ShapeEstimate
    anchor: ShapeEstimate
    label: bool

    @staticmethod
    def of(example: TableExample) -> SeenExample:
        moving = estimate_shape(example.moving)
        anchor = moving if example.anchor is None else estimate_shape(example.anchor)
        return SeenExample(moving, anchor, example.label)

    @property
    def state(self) -> State:
        return State(self.moving.best, self.anchor.best)


def with_examples(
    evidence: Evidence, model: PoseModel, examples: Sequence[SeenExample]
) -> Evidence:
    """Add table examples to the evidence from which `model` was learned.

    An example just across the boundary means that the boundary has moved: the answers that it
    passes are relabelled, or dozens of them would outvote it. An example that the model gets
    right on another reading of the view, such as with the front reversed, is taken that way.
    """
    rule = model.typical_rule
    for example in examples:
        states = Arrangements.of([example.state])
        shifted = (
            _shifted(rule, Measures(states), example.label) if model.field_share < 0.5 else None
        )
        if shifted is not None:
            measures = Measures(evidence.states)
            after = shifted.holds(measures)
            labels = np.where(after != rule.holds(measures), after, evidence.labels)
            if min(labels.sum(), (~labels).sum()) >= _FEWEST_LEFT:
                rule, evidence = shifted, replace(evidence, labels=labels)
        else:
            states = _agreeing_reading(example, model) or states
        evidence = Evidence(
            Arrangements.join(evidence.states, states),
            np.append(evidence.labels, example.label),
            np.append(evidence.weights, _WEIGHT),
        )
    return evidence


def signature(moving: ShapeEstimate, anchor: ShapeEstimate) -> Floats:
    """Within about 1 of each other for two views of the same arrangement."""
    parts = [(moving.best.pose - anchor.best.pose)[:3, 3] / 0.015]
    for shape in (moving, anchor):
        rotations = shape.poses[:, :3, :3]
        extents = rotations * shape.sizes[:, None] @ np.swapaxes(rotations, 1, 2)
        parts += [extents.mean(axis=0).ravel() / 0.04, rotations.mean(axis=0)[:, ::2].ravel() / 0.7]
    return np.concatenate(parts)


def _shifted(rule: Rule, measures: Measures, label: bool) -> Rule | None:
    """The rule with thresholds moved just past a state, if a small move gives it its label."""
    margins = np.array([condition.margin(measures)[0] for condition in rule.conditions])
    if rule.holds(measures)[0] == label:
        return rule
    if label != rule.negated:
        shifts = np.where(margins <= 0, margins - 1, 0)
    else:
        shifts = np.where(margins == margins.min(), margins + 1, 0)
    if np.abs(shifts).max() > _FARTHEST_SHIFT:
        return None
    moved = (
        replace(
            each,
            threshold=each.threshold
            + shift * each.quantity.unit.softness * (1 if each.above else -1),
        )
        for each, shift in zip(rule.conditions, shifts, strict=True)
    )
    return replace(rule, conditions=tuple(moved))


def _agreeing_reading(example: SeenExample, model: PoseModel) -> Arrangements | None:
    samples = sampled_arrangements([(example.moving, example.anchor)])[0]
    samples = Arrangements(*(Bodies(role.pose, role.size) for role in samples.roles))
    agreeing = np.flatnonzero((model.probability(samples) > 0.5) == example.label)
    return samples[agreeing[:1]] if len(agreeing) else None
