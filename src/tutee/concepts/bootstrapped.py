"""The default method, from a lesson's answers to a concept that works on clouds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache

import numpy as np

from tutee.concepts.answers import Answer, LessonSettings, Query, TableExample
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bank import Bank
from tutee.concepts.cloud_model import (
    CloudHead,
    count_votes,
    sampled_arrangements,
    train_head,
    votes_on_views,
)
from tutee.concepts.concept import Concept, Shapes, Summary
from tutee.concepts.everyday import EVERYDAY
from tutee.concepts.field import Field
from tutee.concepts.learner import SURPRISE, Belief, Evidence, Learner
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.rules import Rule
from tutee.concepts.scenes import Stage
from tutee.concepts.table_examples import SeenExample, signature, with_examples
from tutee.geometry.arrays import Floats, length
from tutee.memory.records import Payload
from tutee.shapes.views import FEWEST_POINTS

_TRAINING_STATES = 3000
_SAMPLES_FOR_SEARCH, _SAMPLES_FOR_PLACES = 40, 5  # a view leaves less doubt of a place than a turn


@dataclass(frozen=True, eq=False)
class BootstrappedConcept(Concept):
    pose_model: PoseModel
    head: CloudHead
    examples: Floats  # a row for each table example: its label, then its signature

    def score_arrangements(self, states: Arrangements) -> Floats:
        return self.pose_model.probability(states)

    def scores(self, shapes: Shapes, motions: Floats, role: int = 0) -> Floats:
        samples = sampled_arrangements([shapes], motions, role)
        chances = self.head.score(count_votes(self.pose_model, samples))
        return 0.5 + (chances - 0.5) * self._visibility(shapes)

    def softly(self, shapes: Shapes, motions: Floats, role: int = 0) -> Floats:
        count = _SAMPLES_FOR_SEARCH if self.pose_model.reads_axes else _SAMPLES_FOR_PLACES
        samples = sampled_arrangements([shapes], motions, role, count)
        soft: Floats = self.pose_model.softly(samples).mean(axis=-1).clip(1e-12, 1 - 1e-12)
        return soft

    def judge_all(self, views: Sequence[Shapes]) -> Floats:
        """Where the teacher has judged this very arrangement, the teacher's word stands."""
        if not views:
            return np.zeros(0)
        visibility = np.array([self._visibility(shapes) for shapes in views])
        scores: Floats = (
            0.5 + (self.head.score(votes_on_views(self.pose_model, views)) - 0.5) * visibility
        )
        if len(self.examples):
            signatures = np.array(
                [signature(one, other if self.needs_anchor else one) for one, other, *_ in views]
            )
            for example in self.examples:
                scores += np.exp(-((length(example[1:] - signatures) / 2) ** 4)) * (
                    example[0] - scores
                )
        return scores

    def _visibility(self, shapes: Shapes) -> float:
        """Under 1 for fewer points than the encoder has seen, where its own doubt means nothing."""
        shapes = shapes[: 1 + self.anchors]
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
            lambda states: model.probability(states) > 0.5, _TRAINING_STATES, rng
        )
        rows = [
            [
                seen.label,
                *signature(seen.moving, seen.anchor if model.needs_anchor else seen.moving),
            ]
            for seen in map(SeenExample.of, examples)
        ]
        summary = Summary(
            model.words(), model.anchors, belief.enough, _contradictions(model, answers)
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


@cache
def everyday_concept(name: str) -> BootstrappedConcept:
    model = PoseModel([EVERYDAY[name]])
    summary = Summary(model.words(), model.anchors, enough=True)
    return BootstrappedConcept(name, LessonSettings(), summary, model, CloudHead(), np.zeros(0))


def _as_answers(examples: Sequence[SeenExample]) -> list[Answer]:
    return [Answer(Query(example.state, (0, 0)), example.label) for example in examples]


def _contradictions(model: PoseModel, answers: Sequence[Answer]) -> list[int]:
    if not answers:
        return []
    chances = model.probability(Arrangements.of([answer.query.state for answer in answers]))
    return [
        number
        for number, (answer, chance) in enumerate(zip(answers, chances, strict=True), 1)
        if answer.label is not None and abs(chance - answer.label) > SURPRISE
    ]
