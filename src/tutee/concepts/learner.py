"""The default learner: a posterior over rules and a field, and the query that splits it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np
from scipy.special import expit, logsumexp

from tutee.concepts.answers import Answer, Features, Query
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.choice import Ballot, second_opinion, something_new
from tutee.concepts.field import fit_field
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import Measures
from tutee.concepts.rule_posterior import infer_rules
from tutee.concepts.rule_prior import RulePrior
from tutee.concepts.rules import Rule
from tutee.concepts.scenes import Scenes, Stage, on_table
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.threads import one_blas_thread

SURPRISE = 0.8  # an answer this far from its probability goes against the rest
_POOL = 4000
_CANDIDATES, _ORDINARY_CANDIDATES = 1000, 400  # for one query
_QUICK_WORK, _THOROUGH_WORK = 2000, 20_000  # answers times the shorter rules that are extended
_VARIATIONS = 900
_SAMPLES = 160
_RULES_KEPT = 21
_HAIR = 0.2  # of a barely noticed difference
_FIELD_PRIOR = 0.05
_CHECK_EVERY = 5
_CHECK_MORE_FROM = 24
_SEARCH_FROM = 10  # answers that are all alike, after which most queries try something new
_ENOUGH_DOUBT = 0.03
_ENOUGH_LOG_ODDS = 2.0
_COIN_BIASES = np.linspace(0.3, 0.7, 5)


@dataclass(frozen=True, eq=False)
class Evidence:
    states: Arrangements
    labels: Mask
    weights: Ints

    @staticmethod
    def of(answers: Sequence[Answer]) -> Evidence:
        given = [answer for answer in answers if answer.label is not None]
        labels = np.array([answer.label for answer in given], bool)
        return Evidence(
            Arrangements.of([answer.query.state for answer in given]),
            labels,
            np.ones(len(given), int),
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
        self._ordinary = stage.ordinary(rng, _POOL)
        self._uniform = stage.uniform(rng, _POOL).states
        features = features or Features()
        doubted = {
            "anchor": features.single_object,
            "world": features.world_frame is False,
            "size": features.size_matters is False,
        }
        self._prior = RulePrior(
            Measures(self._pool.states), [use for use in doubted if doubted[use]]
        )

    @one_blas_thread()
    def next_query(self, answers: Sequence[Answer]) -> Query:
        rng = np.random.default_rng([self.seed, len(answers)])
        scenes = Scenes.join(
            self._pool.some(rng, _CANDIDATES), self._ordinary.some(rng, _ORDINARY_CANDIDATES)
        )
        if all(answer.label is None for answer in answers):
            return self.stage.query(scenes, int(np.argmax(on_table(scenes.states))))
        evidence, count = Evidence.of(answers), len(answers)
        if len(set(evidence.labels)) == 1 and count >= _SEARCH_FROM and count % 4:
            return self.stage.query(scenes, something_new(scenes.states, evidence.states, rng))

        model, sense = self._infer(evidence, rng, thorough=False)
        last, label = evidence.states[-1:], evidence.labels[-1]
        if answers[-1].label is not None and abs(model.probability(last)[0] - label) > SURPRISE:
            # Either a slip, or the first sight of another part of the concept.
            twins = Scenes.join(scenes, self.stage.varied(last, rng, _VARIATIONS))
            return self.stage.query(twins, second_opinion(model, twins.states, last, label))
        if evidence.labels.any():
            liked = evidence.states[np.flatnonzero(evidence.labels)]
            scenes = Scenes.join(scenes, self.stage.varied(liked, rng, _VARIATIONS))
        ballot = Ballot(model, scenes.states, evidence.states, evidence.labels, rng)
        checking = _time_to_check(count, sense, _doubt(ballot.chances[:_CANDIDATES]))
        checking = checking and evidence.labels.sum() >= 3
        return self.stage.query(scenes, ballot.check() if checking else ballot.most_telling())

    @one_blas_thread()
    def believe(self, evidence: Evidence, *, thorough: bool = True) -> Belief:
        rng = np.random.default_rng(self.seed)
        model, sense = self._infer(evidence, rng, thorough=thorough)
        doubt = _doubt(model.probability(self._pool.states[:_CANDIDATES]))
        model = _condensed(model, evidence)
        base_rate = np.clip(model.probability(self._uniform).mean(), 0.25, 0.75)
        return Belief(replace(model, odds_factor=float(1 / base_rate - 1)), doubt, sense)

    def _infer(
        self, evidence: Evidence, rng: np.random.Generator, *, thorough: bool
    ) -> tuple[PoseModel, float]:
        """The posterior, and the log odds that the answers are not coin tosses."""
        measures, labels = Measures(evidence.states), evidence.labels
        yes, no = evidence.weights[labels].sum(), evidence.weights[~labels].sum()
        by_chance = logsumexp(
            yes * np.log(_COIN_BIASES) + no * np.log1p(-_COIN_BIASES), b=1 / len(_COIN_BIASES)
        )
        breadth = (_THOROUGH_WORK if thorough else _QUICK_WORK) // max(len(labels), 50)
        rules = infer_rules(measures, labels, evidence.weights, self._prior, rng, _SAMPLES, breadth)
        for_rules = rules.log_evidence + np.log1p(-_FIELD_PRIOR)
        model = PoseModel(rules.samples)
        if min(labels.sum(), (~labels).sum()) < 3 or (
            not thorough and _one_rule_suffices(model, measures, labels)
        ):
            return model, float(for_rules - by_chance)
        repeated = np.repeat(np.arange(len(labels)), evidence.weights)
        field, for_field = fit_field(Measures(evidence.states[repeated]), labels[repeated])
        for_field += np.log(_FIELD_PRIOR)
        share = float(expit(for_field - for_rules))
        if share > 0.1:
            model = PoseModel(rules.samples, field, share)
        return model, float(np.logaddexp(for_rules, for_field) - by_chance)


def _time_to_check(count: int, sense: float, doubt: float) -> bool:
    """Checks tell a concept from chance, and find what no sampled rule has guessed.

    So they come more often both when the answers make little sense and when little else is left.
    """
    if count >= _CHECK_MORE_FROM and doubt < _ENOUGH_DOUBT / 2:
        return count % 4 != 1
    if count >= _CHECK_MORE_FROM and (doubt < _ENOUGH_DOUBT or sense < 2 * _ENOUGH_LOG_ODDS):
        return count % 2 == 0
    return count % _CHECK_EVERY == 0


def _doubt(chances: Floats) -> float:
    rarer = min(chances.sum(), (1 - chances).sum())
    return float(np.minimum(chances, 1 - chances).sum() / (2 * rarer)) if rarer else 0.5


def _one_rule_suffices(model: PoseModel, measures: Measures, labels: Mask) -> bool:
    """Most samples are of one form, which gets every answer right: a field would not do better."""
    rule = model.typical_rule
    alike = sum(each.form == rule.form for each in model.rules)
    return 2 * alike > len(model.rules) and np.array_equal(rule.holds(measures), labels)


def _condensed(model: PoseModel, evidence: Evidence) -> PoseModel:
    """Few and short rules, the commonest forms first, none about an anchor that is not needed."""
    measures = Measures(evidence.states)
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
    """Without the conditions that no answer calls for; the obscurest go first.

    An answer that a threshold misses by a hair calls for none, or each query on the boundary
    could leave a stray condition behind.
    """

    def errors(candidate: Rule) -> int:
        agreement = candidate.margin(measures) * np.where(evidence.labels, 1, -1)
        return int(evidence.weights[agreement < -_HAIR].sum())

    for condition in sorted(rule.conditions, key=lambda each: each.quantity.salience):
        rest = tuple(each for each in rule.conditions if each is not condition)
        if rest and errors(replace(rule, conditions=rest)) <= errors(rule):
            rule = replace(rule, conditions=rest)
    if rule.negated and len(rule.conditions) == 1:
        return Rule((replace(rule.conditions[0], above=not rule.conditions[0].above),))
    return rule
