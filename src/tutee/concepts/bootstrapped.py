"""The default method, from a lesson's answers to a concept that works on clouds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from tutee.concepts.answers import Answer, LessonSettings, Query, TableExample
from tutee.concepts.bank import Bank
from tutee.concepts.cloud_model import (
    CloudHead,
    count_votes,
    sampled_pairs,
    train_head,
    votes_on_views,
)
from tutee.concepts.concept import Concept, Summary, TwoViews
from tutee.concepts.field import Field
from tutee.concepts.learner import SURPRISE, Belief, Evidence, Learner
from tutee.concepts.pairs import Pairs
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.rules import Rule
from tutee.concepts.scenes import Stage
from tutee.concepts.table_examples import SeenExample, signature, with_examples
from tutee.geometry.arrays import Floats, length
from tutee.memory.records import Payload
from tutee.perception.shape.estimate import ShapeEstimate
from tutee.shapes.views import FEWEST_POINTS

_TRAINING_STATES = 3000
_SAMPLES_FOR_SEARCH = 40


@dataclass(frozen=True, eq=False)
class BootstrappedConcept(Concept):
    pose_model: PoseModel
    head: CloudHead
    examples: Floats  # a row for each table example: its label, then its signature

    def score_pairs(self, pairs: Pairs) -> Floats:
        return self.pose_model.probability(pairs)

    def scores(self, moving: ShapeEstimate, anchor: ShapeEstimate, motions: Floats) -> Floats:
        votes = count_votes(self.pose_model, sampled_pairs([(moving, anchor)], motions))
        return 0.5 + (self.head.score(votes) - 0.5) * self._visibility(moving, anchor)

    def softly(self, moving: ShapeEstimate, anchor: ShapeEstimate, motions: Floats) -> Floats:
        samples = sampled_pairs([(moving, anchor)], motions, _SAMPLES_FOR_SEARCH)
        soft: Floats = self.pose_model.softly(samples).mean(axis=-1).clip(1e-12, 1 - 1e-12)
        return soft

    def judge_all(self, views: Sequence[TwoViews]) -> Floats:
        """Where the teacher has judged this very arrangement, the teacher's word stands."""
        if not views:
            return np.zeros(0)
        visibility = np.array([self._visibility(*both) for both in views])
        scores: Floats = (
            0.5 + (self.head.score(votes_on_views(self.pose_model, views)) - 0.5) * visibility
        )
        if len(self.examples):
            signatures = np.array(
                [signature(one, other if self.needs_anchor else one) for one, other in views]
            )
            for example in self.examples:
                scores += np.exp(-((length(example[1:] - signatures) / 2) ** 4)) * (
                    example[0] - scores
                )
        return scores

    def _visibility(self, moving: ShapeEstimate, anchor: ShapeEstimate) -> float:
        """Under 1 for fewer points than the encoder has seen, where its own doubt means nothing."""
        shapes = (moving, anchor) if self.needs_anchor else (moving,)
        counts = (len(shape.cloud) for shape in shapes if shape.cloud is not None)
        return math.prod(min(count / FEWEST_POINTS, 1.0) ** 2 for count in counts)

    def payload(self) -> Payload:
        model, arrays = self.pose_model, {"examples": self.examples}
        if model.field is not None:
            arrays |= {"centres": model.field.centres, "pulls": model.field.pulls}
        data = {
            "rules": [asdict(rule) for rule in model.rules],
            "aspect": model.field and model.field.aspect,
            "field_share": model.field_share,
            "odds_factor": model.odds_factor,
            "head": asdict(self.head),
        }
        return Payload(data, arrays)


class Bootstrapper:
    """One lesson's way to choose queries and to build its concept."""

    def __init__(self, stage: Stage, settings: LessonSettings) -> None:
        self.stage, self._settings = stage, settings
        self._learner = Learner(stage, settings.seed, settings.features)

    def next_query(self, answers: Sequence[Answer], examples: Sequence[TableExample] = ()) -> Query:
        return self._learner.next_query([*_as_answers([*map(SeenExample.of, examples)]), *answers])

    def belief(
        self,
        answers: Sequence[Answer],
        examples: Sequence[TableExample] = (),
        *,
        thorough: bool = False,
    ) -> Belief:
        seen = [SeenExample.of(example) for example in examples]
        if not seen or len({answer.label for answer in answers} - {None}) < 2:
            return self._learner.believe(
                Evidence.of([*answers, *_as_answers(seen)]), thorough=thorough
            )
        evidence = Evidence.of(answers)
        model = self._learner.believe(evidence, thorough=thorough).model
        return self._learner.believe(with_examples(evidence, model, seen), thorough=thorough)

    def build(
        self,
        name: str,
        answers: Sequence[Answer],
        examples: Sequence[TableExample],
        progress: Callable[[str], None],
        *,
        bank: Bank | None = None,
        vet: Callable[[Belief], None] = lambda _: None,
    ) -> BootstrappedConcept:
        """`vet` sees what the answers come to, and may refuse it before the slow part begins."""
        belief = self.belief(answers, examples, thorough=True)
        vet(belief)
        model = belief.model
        progress(f"From poses: {model.words()}.")
        progress("Labelling simulated views with that, and training the cloud model on them.")
        rng = np.random.default_rng(self._settings.seed)
        views = (bank or Bank(self.stage)).label(
            lambda pairs: model.probability(pairs) > 0.5, _TRAINING_STATES, rng
        )
        rows = [
            [
                seen.label,
                *signature(seen.moving, seen.anchor if model.needs_anchor else seen.moving),
            ]
            for seen in map(SeenExample.of, examples)
        ]
        summary = Summary(
            model.words(), model.needs_anchor, belief.enough, _contradictions(model, answers)
        )
        return BootstrappedConcept(
            name, self._settings, summary, model, train_head(model, views), np.array(rows, float)
        )

    @staticmethod
    def restore(
        name: str, settings: LessonSettings, summary: Summary, stored: Payload
    ) -> BootstrappedConcept:
        data, arrays = stored.data, stored.arrays
        field = (
            Field(data["aspect"], arrays["centres"], arrays["pulls"]) if data["aspect"] else None
        )
        model = PoseModel(
            [*map(Rule.from_json, data["rules"])], field, data["field_share"], data["odds_factor"]
        )
        return BootstrappedConcept(
            name, settings, summary, model, CloudHead(**data["head"]), arrays["examples"]
        )


def _as_answers(examples: Sequence[SeenExample]) -> list[Answer]:
    return [Answer(Query(example.state, (0, 0)), example.label) for example in examples]


def _contradictions(model: PoseModel, answers: Sequence[Answer]) -> list[int]:
    if not answers:
        return []
    chances = model.probability(Pairs.of([answer.query.state for answer in answers]))
    return [
        number
        for number, (answer, chance) in enumerate(zip(answers, chances, strict=True), 1)
        if answer.label is not None and abs(chance - answer.label) > SURPRISE
    ]
