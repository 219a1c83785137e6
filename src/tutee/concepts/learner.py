"""The default learner: a posterior over rules and a field, and the query that splits it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np
from scipy.special import expit, logsumexp

from tutee.concepts.answers import Answer, Features, Query
from tutee.concepts.field import fit_field
from tutee.concepts.pairs import Pairs
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import Measures
from tutee.concepts.rule_posterior import RulePrior, infer_rules
from tutee.concepts.rules import Rule
from tutee.concepts.scenes import Scenes, Stage, on_table
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.threads import one_blas_thread

_POOL = 4000
_CANDIDATES = 1300  # of the pool, for one query
_VARIATIONS = 900
_SAMPLES = 160
_RULES_KEPT = 21
_FIELD_PRIOR = 0.05
_CHECK_EVERY = 5
_CHECK_MORE_FROM = 24
_TABLE_BONUS = 1.15
_ENOUGH_DOUBT = 0.03
_ENOUGH_LOG_ODDS = 2.0
_COIN_BIASES = np.linspace(0.3, 0.7, 5)


@dataclass(frozen=True, eq=False)
class Evidence:
    pairs: Pairs
    labels: Mask
    weights: Ints

    @staticmethod
    def of(answers: Sequence[Answer]) -> Evidence:
        given = [answer for answer in answers if answer.label is not None]
        labels = np.array([answer.label for answer in given], bool)
        return Evidence(
            Pairs.of([answer.query.state for answer in given]), labels, np.ones(len(given), int)
        )


@dataclass(frozen=True, eq=False)
class Belief:
    model: PoseModel
    doubt: float  # the error expected on equally many true and false states
    log_odds_of_sense: float  # against the answers being coin tosses

    @property
    def enough(self) -> bool:
        return self.doubt < _ENOUGH_DOUBT and self.log_odds_of_sense > _ENOUGH_LOG_ODDS


class Learner:
    """It keeps no state between queries, so that undoing and resuming need nothing special."""

    def __init__(self, stage: Stage, seed: int = 0, features: Features | None = None) -> None:
        self.stage, self.seed = stage, seed
        import_module("sklearn.gaussian_process")  # now, not between two queries
        rng = np.random.default_rng(seed)
        self._pool = stage.plausible(rng, _POOL)
        self._uniform = stage.uniform(rng, _POOL).pairs
        features = features or Features()
        doubted = {
            "anchor": features.single_object,
            "world": features.world_frame is False,
            "size": features.size_matters is False,
        }
        self._prior = RulePrior(
            Measures(self._pool.pairs), [use for use in doubted if doubted[use]]
        )

    @one_blas_thread()
    def next_query(self, answers: Sequence[Answer]) -> Query:
        rng = np.random.default_rng([self.seed, len(answers)])
        scenes = self._pool[rng.permutation(len(self._pool.pairs))[:_CANDIDATES]]
        index = int(np.argmax(on_table(scenes.pairs)))
        if any(answer.label is not None for answer in answers):
            evidence = Evidence.of(answers)
            model, sense = self._infer(evidence, rng, breadth=2400 // max(len(answers), 50))
            # Checks are what tells a concept from chance, so a doubtful lesson gets more of them.
            doubtful = len(answers) >= _CHECK_MORE_FROM and sense < 2 * _ENOUGH_LOG_ODDS
            checking = len(answers) % (2 if doubtful else _CHECK_EVERY) == 0
            if evidence.labels.any():
                liked = evidence.pairs[np.flatnonzero(evidence.labels)]
                scenes = Scenes.join(scenes, self.stage.varied(liked, rng, _VARIATIONS))
            index = _choose(model, scenes.pairs, evidence, checking, rng)
        return self.stage.query(scenes, index)

    @one_blas_thread()
    def believe(self, evidence: Evidence, *, thorough: bool = True) -> Belief:
        rng = np.random.default_rng(self.seed)
        breadth = (24000 if thorough else 2400) // max(len(evidence.labels), 50)
        model, sense = self._infer(evidence, rng, breadth)
        chances = model.probability(self._pool.pairs[:_CANDIDATES])
        wrong = np.minimum(chances, 1 - chances)
        doubt = (
            wrong.sum() / max(2 * min(chances.sum(), (1 - chances).sum()), 1e-9)
            if chances.any()
            else 0.5
        )
        model = _condensed(model, evidence)
        base_rate = np.clip(model.probability(self._uniform).mean(), 0.25, 0.75)
        return Belief(
            replace(model, odds_factor=float(1 / base_rate - 1)),
            float(doubt),
            sense,
        )

    def _infer(
        self, evidence: Evidence, rng: np.random.Generator, breadth: int
    ) -> tuple[PoseModel, float]:
        """The posterior, and the log odds that the answers are not coin tosses."""
        measures, labels = Measures(evidence.pairs), evidence.labels
        yes, no = evidence.weights[labels].sum(), evidence.weights[~labels].sum()
        by_chance = logsumexp(
            yes * np.log(_COIN_BIASES) + no * np.log1p(-_COIN_BIASES), b=1 / len(_COIN_BIASES)
        )
        rules = infer_rules(measures, labels, evidence.weights, self._prior, rng, _SAMPLES, breadth)
        for_rules = rules.log_evidence + np.log1p(-_FIELD_PRIOR)
        if min(labels.sum(), (~labels).sum()) < 3:
            return PoseModel(rules.samples), float(for_rules - by_chance)
        repeated = np.repeat(np.arange(len(labels)), evidence.weights)
        field, for_field = fit_field(Measures(evidence.pairs[repeated]), labels[repeated])
        for_field += np.log(_FIELD_PRIOR)
        share = float(expit(for_field - for_rules))
        model = PoseModel(rules.samples, field, share) if share > 0.1 else PoseModel(rules.samples)
        return model, float(np.logaddexp(for_rules, for_field) - by_chance)


def _choose(
    model: PoseModel,
    candidates: Pairs,
    evidence: Evidence,
    checking: bool,
    rng: np.random.Generator,
) -> int:
    measures = Measures(candidates)
    votes = np.array([rule.holds(measures) for rule in model.rules], np.float32)
    chances = votes.mean(axis=0)
    worth = _information(votes)
    if model.field is not None and rng.random() < model.field_share:
        chances = expit(model.field.log_odds(measures))
        worth = chances * (1 - chances) * rng.random(len(chances))
    # A state that is believed true exposes a missing condition, which no sample may have guessed.
    checking = checking and evidence.labels.sum() >= 3
    if checking or worth.max() < 1e-4:
        expect_yes = (chances.mean() < 0.5) == (rng.random() < 0.6)
        worth = ((chances > 0.5) == expect_yes) + rng.random(len(chances))
    worth = worth * np.where(on_table(candidates), 1.0 if checking else _TABLE_BONUS, 1.0)
    asked = np.isin(candidates.moving_pose[:, 0, 3], evidence.pairs.moving_pose[:, 0, 3])
    return int(np.argmax(np.where(asked, -1, worth)))


def _information(votes: Floats) -> Floats:
    """How much of the samples' disagreement, over all states, each state's answer would explain.

    A rule's region is weighed by its inverse size, so that a narrow concept matters as much as
    a broad one.
    """
    regions = np.hstack(
        [side / np.sqrt(side.sum(axis=1, keepdims=True) + 5) for side in (votes, 1 - votes)]
    )
    regions -= regions.mean(axis=0)
    centred = votes - votes.mean(axis=0)
    explained = ((regions @ regions.T @ centred) * centred).sum(axis=0) / len(votes) ** 2
    worth: Floats = explained / (votes.var(axis=0) + 0.05)
    return worth


def _condensed(model: PoseModel, evidence: Evidence) -> PoseModel:
    """Few and short rules, the commonest forms first, none about an anchor that is not needed."""
    measures = Measures(evidence.pairs)
    model = replace(
        model,
        rules=[_shortened(rule, measures, evidence) for rule in model.rules[: 3 * _RULES_KEPT]],
    )
    rules = model.rules
    if not model.needs_anchor:
        rules = [rule for rule in rules if "anchor" not in rule.uses] or rules
        if model.field is not None and model.field.needs_anchor:
            model = PoseModel(rules)
    counts = Counter(rule.form for rule in rules)
    return replace(model, rules=sorted(rules[:_RULES_KEPT], key=lambda rule: -counts[rule.form]))


def _shortened(rule: Rule, measures: Measures, evidence: Evidence) -> Rule:
    """Without the conditions that no answer calls for; the obscurest go first."""

    def errors(candidate: Rule) -> int:
        return int(evidence.weights[candidate.holds(measures) != evidence.labels].sum())

    for condition in sorted(rule.conditions, key=lambda each: each.quantity.salience):
        rest = tuple(each for each in rule.conditions if each is not condition)
        if rest and errors(replace(rule, conditions=rest)) <= errors(rule):
            rule = replace(rule, conditions=rest)
    if rule.negated and len(rule.conditions) == 1:
        return Rule((replace(rule.conditions[0], above=not rule.conditions[0].above),))
    return rule
