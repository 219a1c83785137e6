"""Simulated lessons for tutee's learner and for the paper's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from tutee.concepts.answers import Answer, Features, LessonSettings
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bank import Bank, LabelledViews
from tutee.concepts.bootstrapped import Bootstrapper
from tutee.concepts.builtin import Definition
from tutee.concepts.concept import Concept
from tutee.concepts.paper.learner import BATCH, Mlp, PaperLearner
from tutee.concepts.paper.method import paper_concept
from tutee.concepts.scenes import make_stage


class Course:
    """All lessons on one concept, which share their objects and simulated views."""

    def __init__(self, truth: Definition) -> None:
        self.truth = truth
        self.settings = LessonSettings(truth.moving, truth.anchor)
        self.stage = make_stage(self.settings)

    @cached_property
    def bank(self) -> Bank:
        return Bank(self.stage)

    def method(self, seed: int) -> Bootstrapper:
        return Bootstrapper(self.stage, replace(self.settings, seed=seed))

    def answers(self, queries: int, noise: float, seed: int) -> list[Answer]:
        method, rng = self.method(seed), np.random.default_rng(seed)
        answers: list[Answer] = []
        for _ in range(queries):
            query = method.next_query(answers)
            answers.append(Answer(query, self.truth.teacher(query.state) != (rng.random() < noise)))
        return answers

    def ours(self, answers: Sequence[Answer], seed: int) -> Concept:
        return self.method(seed).build("", answers, (), lambda _: None, bank=self.bank)

    def mlps(
        self,
        strategy: str,
        *,
        augment: bool,
        features: bool,
        noise: float,
        queries: int,
        epochs: int,
        seed: int,
    ) -> Iterator[tuple[int, Mlp]]:
        """The paper's MLP after each batch. The strategy may also be `demo`."""
        answered = self.truth.features if features else Features()
        learner = PaperLearner(self.stage, answered, seed, strategy, augment, epochs)
        rng = np.random.default_rng(seed)
        states, labels, model = self.stage.uniform(rng, 0).states, np.zeros(0, bool), None
        for count in range(BATCH, queries + 1, BATCH):
            if strategy == "demo":
                batch = learner.demonstrations(self.truth.labels, BATCH, rng)
            else:
                positives = states[np.flatnonzero(labels)]
                batch = Arrangements.join(
                    *(learner.label_query(model, positives, rng).states for _ in range(BATCH))
                )
            states = Arrangements.join(states, batch)
            labels = np.append(labels, self.truth.labels(batch) ^ (rng.random(len(batch)) < noise))
            model = learner.train(states, labels, model)
            yield count, model

    def bootstrapped(self, mlp: Mlp, states: int, steps: int, seed: int) -> Concept:
        rng = np.random.default_rng(seed)
        views = self.bank.label(lambda states: mlp.probability(states) > 0.5, states, rng)
        return paper_concept("", self._paper_settings(seed), mlp, views, steps)

    def direct(self, mlp: Mlp, queries: int, seed: int, *, demo: bool) -> Concept:
        """A PointNet trained on the teacher's labels alone, for the paper's 50 epochs."""
        views = self.bank.label(self.truth.labels, 2 * queries, np.random.default_rng(seed))
        true = round(queries * (0.5 if demo else views.base_rate))
        kept = np.append(
            np.flatnonzero(views.labels)[:true], np.flatnonzero(~views.labels)[: queries - true]
        )
        moving, anchor = ([role[index] for index in kept] for role in (views.moving, views.anchor))
        views = LabelledViews(
            views.states[kept], views.labels[kept], moving, anchor, views.base_rate
        )
        return paper_concept("", self._paper_settings(seed), mlp, views, 50 * queries // 64)

    def _paper_settings(self, seed: int) -> LessonSettings:
        return replace(self.settings, seed=seed, method="paper", features=self.truth.features)
