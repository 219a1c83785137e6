"""The default method, from a lesson's answers to a concept that works on clouds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from tutee.concepts.answers import MOST_ANSWERS, Answer, LessonSettings, Query, TableExample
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
from tutee.concepts.evidence import Evidence
from tutee.concepts.field import Field
from tutee.concepts.learner import SURPRISE, Belief, Learner
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import Measures
from tutee.concepts.rules import Rule
from tutee.concepts.scenes import Stage
from tutee.concepts.table_examples import WEIGHT, SeenExample, shifted, signature, with_corrections
from tutee.geometry.arrays import Floats, length
from tutee.memory.records import Payload
from tutee.shapes.views import FEWEST_POINTS

_TRAINING_STATES = 1600
_ANSWERS_OF_A_LESSON = 12  # with fewer, table examples are not corrections but the lesson itself
_FARTHEST_EVERYDAY_SHIFT = 18.0  # of an everyday word's threshold, in barely noticed differences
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
            signatures = np.array([signature(shapes[: 1 + self.anchors]) for shapes in views])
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

    @property
    def reads_axes(self) -> bool:
        return self.pose_model.reads_axes

    @property
    def rule(self) -> dict[str, Any] | None:
        return None if self.pose_model.field else asdict(self.pose_model.typical_rule)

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
        self._seen: dict[bytes, SeenExample] = {}
        self._with_shapes = lru_cache(MOST_ANSWERS)(stage.with_shapes)

    def next_query(self, answers: Sequence[Answer], examples: Sequence[TableExample] = ()) -> Query:
        import_module("sklearn.gaussian_process")  # now, not while the person waits for the end
        given = answers or examples
        return self._learner.next_query(self._evidence(answers, examples) if given else None)

    def belief(
        self,
        answers: Sequence[Answer],
        examples: Sequence[TableExample] = (),
        *,
        thorough: bool = False,
    ) -> Belief:
        labels = [answer.label for answer in answers if answer.label is not None]
        own_lesson = len(labels) >= _ANSWERS_OF_A_LESSON and len(set(labels)) == 2
        if self._settings.everyday and not own_lesson:
            return _adjusted(EVERYDAY[self._settings.everyday], self._evidence(answers, examples))
        if not examples or not own_lesson:
            return self._learner.believe(self._evidence(answers, examples), thorough=thorough)
        evidence = self._evidence(answers)
        model = self._learner.believe(evidence, thorough=thorough).model
        evidence = with_corrections(evidence, model, [*map(self._see, examples)])
        return self._learner.believe(evidence, thorough=thorough)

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
        model, head = belief.model, CloudHead()
        if model.needs_head and self.stage.shown < 3 and not self._settings.everyday:
            progress("Labelling simulated views, and training the cloud model on them.")
            rng = np.random.default_rng(self._settings.seed)
            views = (bank or Bank(self.stage)).label(
                lambda states: model.probability(states) > 0.5, _TRAINING_STATES, rng
            )
            head = train_head(model, views)
        # A word that is said to be of three objects is used with three, whatever its rule.
        anchors = 2 if self.stage.shown == 3 else model.anchors
        rows = [
            [seen.label, *signature(seen.shapes[: 1 + anchors])]
            for seen in map(self._see, examples)
        ]
        against = _contradictions(model, self._evidence(answers)) if answers else []
        summary = Summary(model.words(), anchors, bool(belief.enough), against)
        return BootstrappedConcept(
            name, self._settings, summary, model, head, np.array(rows, float)
        )

    def _see(self, example: TableExample) -> SeenExample:
        key = b"".join(cloud.points.tobytes() for cloud in example.clouds) + bytes([example.label])
        if key not in self._seen:
            self._seen[key] = SeenExample.of(example, max(self.stage.shown, 2))
        return self._seen[key]

    def _evidence(
        self, answers: Sequence[Answer], examples: Sequence[TableExample] = ()
    ) -> Evidence:
        seen = [*map(self._see, examples)]
        evidence = Evidence.of(
            [*(each.state() for each in seen), *(self._with_shapes(a.query) for a in answers)],
            [*(each.label for each in seen), *(answer.label for answer in answers)],
        )
        evidence.weights[: len(seen)] = WEIGHT
        return replace(evidence, examples=sum(each.label for each in seen))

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
    settings = LessonSettings(anchors=model.anchors, everyday=name)
    return BootstrappedConcept(name, settings, summary, model, CloudHead(), np.zeros(0))


def _adjusted(rule: Rule, evidence: Evidence) -> Belief:
    """An everyday word, with its boundary moved past each state that it gets wrong."""
    for index in np.flatnonzero(evidence.answered):
        state = Measures(evidence.states[index : index + 1])
        rule = shifted(rule, state, evidence.labels[index], _FARTHEST_EVERYDAY_SHIFT) or rule
    return Belief(PoseModel([rule]), 0.0, math.inf)


def _contradictions(model: PoseModel, evidence: Evidence) -> list[int]:
    against = np.abs(model.probability(evidence.states) - evidence.labels) > SURPRISE
    return [int(index) + 1 for index in np.flatnonzero(against & evidence.answered)]
