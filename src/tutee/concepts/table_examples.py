"""Learning from demonstrations and corrections on the real table, where only clouds are known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutee.concepts.answers import TableExample
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.cloud_model import sampled_arrangements
from tutee.concepts.concept import Shapes
from tutee.concepts.evidence import Evidence
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import Measures
from tutee.concepts.rules import Rule
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import Body, State
from tutee.geometry.poses import invert
from tutee.perception.shape.estimate import estimate_shape

WEIGHT = 2  # a real scene is judged with more care than a picture
_FARTHEST_SHIFT = 9.0  # of a threshold, in barely noticed differences
_FEWEST_LEFT = 2


@dataclass(frozen=True, eq=False)
class SeenExample:
    shapes: Shapes
    label: bool

    @staticmethod
    def of(example: TableExample, roles: int = 2) -> SeenExample:
        """An anchor that was not named is stood in for by the object before it."""
        shapes = [estimate_shape(cloud, on_table=True) for cloud in example.clouds]
        return SeenExample(tuple((shapes + shapes[-1:] * 2)[:roles]), example.label)

    def state(self, samples: Sequence[int] = (0, 0, 0)) -> State:
        """On one reading of each view; by default the likeliest."""
        bodies = []
        for shape, sample in zip(self.shapes, samples, strict=False):
            pose = shape.poses[sample]
            bodies.append(
                Body(pose, shape.sizes[sample], "", shape.skin.moved(invert(pose)).points)
            )
        return State(*bodies)


def with_corrections(
    evidence: Evidence, model: PoseModel, examples: Sequence[SeenExample]
) -> Evidence:
    """Add table examples to the evidence from which `model` was learned.

    An example just across the boundary means that the boundary has moved: the answers that it
    passes are relabelled, or dozens of them would outvote it. An example that the model gets
    right on another reading of the view, such as with the front reversed, is taken that way.
    """
    rule = model.typical_rule
    for example in examples:
        states = Arrangements.of([example.state()])
        moved = None if model.field else shifted(rule, Measures(states), example.label)
        if moved is not None:
            measures = Measures(evidence.states)
            after = moved.holds(measures)
            labels = np.where(after != rule.holds(measures), after, evidence.labels)
            given = labels[evidence.answered]
            if min(given.sum(), (~given).sum()) >= _FEWEST_LEFT:
                rule, evidence = moved, replace(evidence, labels=labels & evidence.answered)
        else:
            states = Arrangements.of([_agreeing_reading(example, model)])
        evidence = evidence.plus(states, example.label, WEIGHT)
    return evidence


def signature(shapes: Shapes) -> Floats:
    """Within about 1 of each other for two views of the same arrangement."""
    parts = [(shapes[0].best.pose - other.best.pose)[:3, 3] / 0.015 for other in shapes[1:]]
    for shape in shapes:
        rotations = shape.poses[:, :3, :3]
        extents = rotations * shape.sizes[:, None] @ np.swapaxes(rotations, 1, 2)
        parts += [extents.mean(axis=0).ravel() / 0.04, rotations.mean(axis=0)[:, ::2].ravel() / 0.7]
    return np.concatenate(parts)


def shifted(
    rule: Rule, measures: Measures, label: bool, farthest: float = _FARTHEST_SHIFT
) -> Rule | None:
    """The rule with thresholds moved just past a state, if a small move gives it its label."""
    margins = np.array([condition.margin(measures)[0] for condition in rule.conditions])
    widths = np.array([max(condition.wavering, 0.1) for condition in rule.conditions])
    past = np.maximum(1, 1.5 * widths)
    if rule.holds(measures)[0] == label:
        return rule
    if label != rule.negated:
        shifts = np.where(margins <= 0, margins - past, 0)
    else:
        shifts = np.where(np.arange(len(margins)) == np.argmin(margins / widths), margins + past, 0)
    if np.abs(shifts).max() > farthest:
        return None
    moved = (
        replace(
            each,
            threshold=each.threshold
            + float(shift) * each.quantity.unit.softness * (1 if each.above else -1),
        )
        for each, shift in zip(rule.conditions, shifts, strict=True)
    )
    return replace(rule, conditions=tuple(moved))


def _agreeing_reading(example: SeenExample, model: PoseModel) -> State:
    samples = sampled_arrangements([example.shapes])
    first = np.argmax((model.probability(samples)[0] > 0.5) == example.label)
    return example.state(
        [
            int(np.argmin(np.abs(shape.poses - role.pose[0, first]).sum(axis=(1, 2))))
            for shape, role in zip(example.shapes, samples.roles, strict=True)
        ]
    )
