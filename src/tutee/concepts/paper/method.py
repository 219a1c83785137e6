"""The paper's method, from a lesson's answers to a concept that works on clouds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from tutee.concepts.answers import Answer, LessonSettings, Query, TableExample
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bank import Bank, LabelledViews
from tutee.concepts.concept import Concept, Shapes, Summary
from tutee.concepts.evidence import Evidence
from tutee.concepts.paper.inputs import sampled_points, scene_points
from tutee.concepts.paper.learner import BATCH, Mlp, PaperLearner
from tutee.concepts.paper.networks import PointNet, fit, make_mlp, predict
from tutee.concepts.paper.search import QUATERNION_WEIGHT, search_motion
from tutee.concepts.scenes import Stage
from tutee.geometry.arrays import Floats
from tutee.geometry.hollow import Skin
from tutee.geometry.poses import transform
from tutee.memory.records import Payload

TRAINING_STATES = 8000
TRAINING_STEPS = 1250


@dataclass(frozen=True, eq=False)
class PaperConcept(Concept):
    mlp: Mlp
    pointnet: PointNet

    def score_arrangements(self, states: Arrangements) -> Floats:
        return self.mlp.probability(states)

    def scores(self, shapes: Shapes, motions: Floats, role: int = 0) -> Floats:
        points = [sampled_points(shape) for shape in shapes]
        still = np.broadcast_to(np.eye(4), motions.shape)
        moving, anchor = (transform(motions if at == role else still, points[at]) for at in (0, 1))
        return predict(self.pointnet, scene_points(moving, anchor if self.needs_anchor else moving))

    def softly(self, shapes: Shapes, motions: Floats, role: int = 0) -> Floats:
        return self.scores(shapes, motions, role).clip(1e-12, 1 - 1e-12)

    def find_goal(
        self,
        shapes: Shapes,
        rng: np.random.Generator,
        others: Sequence[Skin] = (),
        outline: Floats | None = None,
    ) -> Floats:
        """As published: in free space, with no regard for anything else."""
        pivot, around = (sampled_points(shape).mean(axis=0) for shape in shapes[:2])
        return search_motion(
            lambda motions: self.scores(shapes, motions),
            1.0,
            pivot,
            around,
            rng,
            QUATERNION_WEIGHT,
        )

    def payload(self) -> Payload:
        both = torch.nn.ModuleList([self.mlp.network, self.pointnet])
        return Payload({}, {key: value.numpy() for key, value in both.state_dict().items()})


class PaperMethod:
    """Confrand and augment queries, the MLP, then a PointNet on the MLP's labels."""

    def __init__(self, stage: Stage, settings: LessonSettings) -> None:
        self.stage, self._settings = stage, settings
        self._learner = PaperLearner(stage, settings.features, settings.seed)
        self._trained: dict[bytes, Mlp] = {}

    def next_query(self, answers: Sequence[Answer], examples: Sequence[TableExample] = ()) -> Query:
        labelled = [answer for answer in answers if answer.label is not None]
        model = (
            self._mlp(labelled[: len(labelled) // BATCH * BATCH])
            if len(labelled) >= BATCH
            else None
        )
        positives = [answer.query.state for answer in labelled if answer.label]
        rng = np.random.default_rng([self._settings.seed, len(answers)])
        scene = self._learner.label_query(
            model, Arrangements.of(positives) if positives else None, rng
        )
        return self.stage.query(scene, 0)

    def build(
        self,
        name: str,
        answers: Sequence[Answer],
        examples: Sequence[TableExample],
        progress: Callable[[str], None],
    ) -> PaperConcept:
        mlp = self._mlp([answer for answer in answers if answer.label is not None])
        progress("Labelling simulated views with the MLP, and training the PointNet on them.")
        rng = np.random.default_rng(self._settings.seed)
        views = Bank(self.stage).label(
            lambda states: mlp.probability(states) > 0.5, TRAINING_STATES, rng
        )
        return paper_concept(name, self._settings, mlp, views, TRAINING_STEPS)

    @staticmethod
    def restore(
        name: str, settings: LessonSettings, summary: Summary, stored: Payload
    ) -> PaperConcept:
        network, pointnet = make_mlp(stored.arrays["0.0.weight"].shape[1], 0), PointNet(0)
        weights = {key: torch.tensor(value) for key, value in stored.arrays.items()}
        torch.nn.ModuleList([network, pointnet]).load_state_dict(weights)
        return PaperConcept(name, settings, summary, Mlp(network, settings.features), pointnet)

    def _mlp(self, labelled: Sequence[Answer]) -> Mlp:
        evidence = Evidence.of(
            [each.query.state for each in labelled], [each.label for each in labelled]
        )
        key = evidence.labels.tobytes() + evidence.states.moving.pose[-1].tobytes()
        if key not in self._trained:
            earlier = labelled[: (len(labelled) - 1) // BATCH * BATCH]
            self._trained[key] = self._learner.train(
                evidence.states, evidence.labels, self._mlp(earlier) if earlier else None
            )
        return self._trained[key]


def paper_concept(
    name: str, settings: LessonSettings, mlp: Mlp, views: LabelledViews, steps: int
) -> PaperConcept:
    """Train the PointNet on labelled views."""
    needs_anchor = not settings.features.single_object
    moving, anchor = (
        transform(poses, np.stack([sampled_points(shape) for shape in shapes]))
        for poses, shapes in (
            (views.states.moving.pose, views.moving),
            (views.states.anchor.pose, views.anchor),
        )
    )
    points, pointnet = (
        scene_points(moving, anchor if needs_anchor else moving),
        PointNet(settings.seed),
    )
    fit(
        pointnet,
        points.__getitem__,
        views.labels,
        np.random.default_rng(settings.seed),
        steps=steps,
        batch=64,
        rate=2e-3,
    )
    return PaperConcept(
        name, settings, Summary("a network, which has no wording", int(needs_anchor)), mlp, pointnet
    )
