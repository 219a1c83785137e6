"""The experiments on one concept. Each adds rows to a log, from which tables and plots are made."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tutee.bench.concepts.cases import Cases, balanced_accuracy, draw_states, make_cases
from tutee.bench.concepts.lessons import Course
from tutee.bench.concepts.plan import Plan
from tutee.bench.tables import Specimen
from tutee.concepts.builtin import Definition
from tutee.concepts.concept import Concept

OURS, NOISY, PAPER = "tutee", "tutee, 10% noise", "confrand + augment"
LABELS, NOISY_LABELS = 50, 100
_POSE_STATES = 2000


@dataclass
class Log:
    rows: list[dict[str, Any]] = field(default_factory=list)

    def mean(self, measure: str, **wanted: Any) -> float | None:
        values = [
            row[measure] for row in self.rows if measure in row and wanted.items() <= row.items()
        ]
        return float(np.mean(values)) if values else None


class Experiments:
    def __init__(
        self,
        name: str,
        truth: Definition,
        sets: Mapping[str, Sequence[Specimen]],
        plan: Plan,
        seed: int,
        log: Log,
    ) -> None:
        """The first of the `sets` of objects is the one that curves are drawn on."""
        self._name, self._plan, self._seed, self._log = name, plan, seed, log
        self._sets, self._truth, self.course = sets, truth, Course(truth)
        self._main = next(iter(sets))
        self.cases = self._cases(truth, "")
        everything = [each for objects in sets.values() for each in objects]
        drawn = draw_states(truth, everything, _POSE_STATES, np.random.default_rng(seed))
        self._poses = None if drawn is None else drawn[0]

    @property
    def possible(self) -> bool:
        return self._main in self.cases and self._poses is not None

    def ours(self, queries: int, every_front: Definition | None = None) -> Concept:
        """The headline: several seeds, on every set of objects."""
        cases = {**self.cases, **self._cases(self._truth, ", resting", resting=True)}
        if every_front is not None:
            cases |= self._cases(every_front, ", every front")
        for seed in range(self._seed, self._seed + self._plan.seeds):
            answers = self.course.answers(queries, 0.0, seed)
            concept = self.course.ours(answers, seed)
            self._record(OURS, queries, concept, cases, self._plan.goals, seed)
            for count in self._plan.our_queries if seed == self._seed and queries == LABELS else ():
                if count < queries and len({answer.label for answer in answers[:count]}) == 2:
                    self._curve_point(OURS, count, self.course.ours(answers[:count], seed))
        return concept

    def ours_with_noise(self) -> None:
        for noise in self._plan.noise_levels[1:]:
            headline = noise == 0.1
            for seed in range(self._seed, self._seed + (self._plan.seeds if headline else 1)):
                answers = self.course.answers(NOISY_LABELS if headline else LABELS, noise, seed)
                for count in (20, LABELS):
                    model = self.course.method(seed).belief(answers[:count]).model
                    self._from_poses(f"tutee, {noise:.0%} noise", count, model)
                if headline:
                    self._record(
                        NOISY,
                        NOISY_LABELS,
                        self.course.ours(answers, seed),
                        self.cases,
                        self._plan.goals,
                        seed,
                    )

    def paper(self) -> None:
        """Its best label queries and its demonstrations, through to clouds; the direct baseline."""
        plan, seed, last = self._plan, self._seed, self._plan.paper_queries[-1]
        for series, strategy in ((PAPER, "confrand"), ("demo", "demo"))[
            : 2 if plan.ablation_epochs else 1
        ]:
            for count, mlp in self.course.mlps(
                strategy, augment=True, features=True, noise=0, queries=last, epochs=100, seed=seed
            ):
                self._from_poses(series, count, mlp)
                if count in plan.paper_queries:
                    steps = plan.pointnet_steps // (1 if count == last else 3)
                    concept = self.course.bootstrapped(mlp, plan.pointnet_states, steps, seed)
                    self._curve_point(
                        series, count, concept, headline=count == last and series == PAPER
                    )
                    direct = self.course.direct(mlp, count, seed, demo=strategy == "demo")
                    self._curve_point(
                        "direct, demo" if strategy == "demo" else "direct", count, direct
                    )

    def paper_ablations(self) -> None:
        """Figures 5 to 7."""
        runs = [
            ("random, no features", "random", False, False, 0.0),
            ("demo, no features", "demo", False, False, 0.0),
            *(
                (strategy, strategy, False, True, 0.0)
                for strategy in ("random", "confusion", "confrand")
            ),
            *(
                (f"{strategy} + augment", strategy, True, True, 0.0)
                for strategy in ("random", "confusion")
            ),
            *(
                (f"{noise:.0%} noise", "confrand", True, True, noise)
                for noise in self._plan.noise_levels[1:]
            ),
        ]
        for series, strategy, augment, features, noise in (
            runs if self._plan.ablation_epochs else ()
        ):
            for count, mlp in self.course.mlps(
                strategy,
                augment=augment,
                features=features,
                noise=noise,
                queries=self._plan.paper_queries[-1],
                epochs=self._plan.ablation_epochs,
                seed=self._seed,
            ):
                self._from_poses(series, count, mlp)

    def _cases(self, truth: Definition, suffix: str, *, resting: bool = False) -> dict[str, Cases]:
        sets = {self._main: self._sets[self._main]} if suffix else self._sets
        made = {
            name + suffix: make_cases(
                truth, objects, self._plan.states, self._seed, resting=resting
            )
            for name, objects in sets.items()
        }
        return {name: cases for name, cases in made.items() if cases is not None}

    def _curve_point(
        self, series: str, queries: int, concept: Concept, *, headline: bool = False
    ) -> None:
        goals = self._plan.goals if headline else self._plan.curve_goals
        self._record(
            series, queries, concept, {self._main: self.cases[self._main]}, goals, self._seed
        )

    def _record(
        self,
        series: str,
        queries: int,
        concept: Concept,
        cases: Mapping[str, Cases],
        goals: int,
        seed: int,
    ) -> None:
        if series.startswith(OURS):
            self._add(series, queries, poses=self._pose_accuracy(concept.score_arrangements))
        for objects, own in cases.items():
            figures = {"clouds": own.from_clouds(concept)}
            if not objects.endswith("resting"):
                figures["optimization"], figures["inside"] = own.optimization(concept, goals, seed)
            self._add(series, queries, objects=objects, **figures)

    def _from_poses(self, series: str, queries: int, model: Any) -> None:
        self._add(series, queries, poses=self._pose_accuracy(model.probability))

    def _pose_accuracy(self, score: Any) -> float:
        assert self._poses is not None
        return balanced_accuracy(score(self._poses), self._truth.labels(self._poses))

    def _add(self, series: str, queries: int, **figures: Any) -> None:
        self._log.rows.append(
            {"concept": self._name, "series": series, "queries": queries, **figures}
        )
