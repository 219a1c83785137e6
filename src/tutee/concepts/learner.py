"""The default learner: a posterior over rules, and the query that tells most about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logsumexp

from tutee.concepts.answers import Features, Query
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.choice import Ballot, novelty, something_new
from tutee.concepts.evidence import Evidence
from tutee.concepts.field import fit_field
from tutee.concepts.floating_scenes import floating_scenes, varied
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.quantities import Measures
from tutee.concepts.resting_scenes import nudged, resting_scenes
from tutee.concepts.rule_posterior import REFERENCE, RulePosterior, infer_rules
from tutee.concepts.rule_prior import RulePrior, rule_prior
from tutee.concepts.rules import Rule
from tutee.concepts.scenes import Scenes, Stage
from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.threads import one_blas_thread

SURPRISE = 0.9  # an answer this far from its chance goes against the rest
_POOL = 3000  # scenes drawn of each kind, from which queries are chosen
_CANDIDATES, _VARIATIONS = 800, 400  # for one query
_SAMPLES = 128
_QUICK_WORK, _THOROUGH_SAMPLES = 2_500_000, 512
_RULES_KEPT = 32
_REFERENCES = 200
_EXAMPLES_LEAD, _EXAMPLES_COUNT = 5, 20  # answers, until which examples set the prior, and matter
# The answers from which a Gaussian process is tried, and its prior against the rules.
_FIELD_FROM, _FIELD_PRIOR = 30, 0.05
# Answers that are all alike but for slips, after which every other query tries something new,
# and after which objects may float.
_SEARCH_FROM, _FLOAT_FROM, _A_SLIP_IN = 5, 16, 12
_ENOUGH_DOUBT = 0.035  # expected share of errors under which a lesson has learned enough
_ENOUGH_SENSE = 1.0  # log odds, also needed for that, that the answers are not random
# Easy queries check that the teacher does not answer at random. These are the answer from which
# they begin, the log odds wanted for each further answer, and the most log odds wanted.
_CHECK_FROM, _SENSE_AN_ANSWER, _AMPLE_SENSE = 12, 0.22, 7.0
_PREDICTABLE = 0.85  # chance of one answer above which a query can serve as such a check
# Teachers with no concept: a coin, and one who always gives the same answer but for slips.
_COINS = np.array([0.04, 0.12, 0.3, 0.4, 0.5, 0.6, 0.7, 0.88, 0.96])


@dataclass(frozen=True, eq=False)
class Belief:
    model: PoseModel
    doubt: float  # the error expected on equally many true and false states
    log_odds_of_sense: float  # against the answers being coin tosses

    @property
    def enough(self) -> bool:
        return self.doubt < _ENOUGH_DOUBT and self.log_odds_of_sense > _ENOUGH_SENSE


class Learner:
    """Its results depend on the evidence alone, so undoing and resuming need nothing special."""

    def __init__(self, stage: Stage, seed: int = 0, features: Features | None = None) -> None:
        self.stage, self.seed, self._features = stage, seed, features or Features()
        rng = np.random.default_rng(seed)
        self._resting = resting_scenes(stage, rng, _POOL)
        self._floating = floating_scenes(stage, rng, _POOL) if stage.shown < 3 else None
        self._priors: dict[bool, RulePrior] = {}
        self._last: tuple[bytes, RulePosterior] | None = None

    @one_blas_thread()
    def next_query(self, evidence: Evidence | None) -> Query:
        if evidence is None:
            first = self.stage.query(self._resting, self._opening())
            # Loading the sampler takes a second, which would be felt after the first answer.
            self._infer(Evidence.of([first.state], [None]), thorough=False)
            return first
        rng = np.random.default_rng([self.seed, len(evidence)])
        asked = Measures(evidence.states)
        posterior = self._infer(evidence, thorough=False)
        rules, count = posterior.samples, len(evidence)
        yeses = int(evidence.labels.sum())
        rarer = min(yeses, int(evidence.answered.sum()) - yeses)
        stuck = count >= _SEARCH_FROM and rarer <= count // _A_SLIP_IN
        aloft = self._aloft(rules, evidence) or (stuck and count >= _FLOAT_FROM)
        scenes, judged = self._candidates(
            rules, evidence, rng, aloft=aloft and self._floating is not None
        )
        measures = Measures(scenes.states)
        fit = self._fit_to_ask(rules, scenes, measures, evidence)
        if stuck and count % 2:
            close = np.where((measures.distance < 0.3) | scenes.at_rest, 1, 0.1)
            return self.stage.query(scenes, something_new(measures, asked, rng, fit * close))

        ballot = Ballot(rules, measures)
        worth = (ballot.information(judged) + 1e-7 * rng.random(len(scenes))) * fit
        predictable = np.abs(ballot.chances - 0.5) > _PREDICTABLE - 0.5
        last = Measures(evidence.states[-1:])
        expected = PoseModel(rules[:_RULES_KEPT]).probability(last.states)[0]
        if evidence.answered[-1] and abs(expected - evidence.labels[-1]) > SURPRISE:
            # Either a slip, or the first sight of another part of the concept.
            unexpected = (ballot.chances > 0.5) != evidence.labels[-1]
            worth = fit * unexpected / (1 + novelty(measures, last))
        elif _time_to_check(count, _sense(posterior, evidence), ballot.doubt(judged)):
            wanted = 2 * evidence.labels.sum() < evidence.answered.sum()
            worth *= 1e-3 + predictable * np.where((ballot.chances > 0.5) == wanted, 1, 0.3)
        return self.stage.query(scenes, int(np.argmax(worth)))

    @one_blas_thread()
    def believe(self, evidence: Evidence, *, thorough: bool = True) -> Belief:
        posterior = self._infer(evidence, thorough=thorough)
        rules, sense = posterior.samples, _sense(posterior, evidence)
        pools = [self._resting_measures]
        if self._floating is not None and self._aloft(rules, evidence):
            pools.append(Measures(self._floating.states[:_CANDIDATES]))
        ballots = [Ballot(rules[:_SAMPLES], pool) for pool in pools]
        doubt = max(each.doubt(np.ones(len(each.chances), bool)) for each in ballots)
        base_rate = np.clip(ballots[-1].chances.mean(), 0.25, 0.75)
        model = PoseModel.condensed(rules, _RULES_KEPT, float(1 / base_rate - 1))

        labels = evidence.labels[evidence.answered]
        varied_enough = len(labels) >= _FIELD_FROM and 3 <= labels.sum() <= len(labels) - 3
        if thorough and varied_enough and self.stage.shown == 2:
            states = evidence.states[np.flatnonzero(evidence.answered)]
            field, for_field = fit_field(Measures(states), labels)
            for_field += np.log(_FIELD_PRIOR) - _by_chance(labels)
            share = float(expit(for_field - sense))
            if share > 0.5:
                model, sense = replace(model, field=field, field_share=share), for_field
        return Belief(model, doubt, sense)

    def _infer(self, evidence: Evidence, *, thorough: bool) -> RulePosterior:
        key = evidence.fingerprint
        if not thorough and self._last and self._last[0] == key:
            return self._last[1]
        answers = len(evidence) - evidence.examples
        examples = evidence.examples * (answers < _EXAMPLES_COUNT)
        states, roles = evidence.repeated()
        if examples:
            states = Arrangements.join(states, self._references)
            roles = np.append(roles, np.full(_REFERENCES, REFERENCE))
        prior = self._prior(from_examples=bool(examples) and answers < _EXAMPLES_LEAD)
        rng = np.random.default_rng([self.seed, len(evidence), thorough])
        samples = _THOROUGH_SAMPLES if thorough else _SAMPLES
        work = _QUICK_WORK * (10 if thorough else 1)
        posterior = infer_rules(Measures(states), roles, examples, prior, rng, samples, work)
        if not thorough:
            self._last = key, posterior
        return posterior

    def _prior(self, *, from_examples: bool) -> RulePrior:
        if from_examples not in self._priors:
            pools = [self._resting, *([self._floating[:300]] if self._floating else [])]
            typical = Measures(Scenes.join(*(pool[:500] for pool in pools)).states)
            unwanted = {"world": self._features.world_frame, "size": self._features.size_matters}
            self._priors[from_examples] = rule_prior(
                typical,
                barred=("anchor", "second")[self.stage.shown - 1 :],
                doubted=[use for use, matters in unwanted.items() if matters is False],
                from_examples=from_examples,
            )
        return self._priors[from_examples]

    def _aloft(self, rules: Sequence[Rule], evidence: Evidence) -> bool:
        """Whether the answers suggest that height or tilt matters."""
        if self._floating is None or evidence.labels.sum() < 2:
            return False
        return sum(rule.lifts for rule in rules) > 0.7 * len(rules)

    def _candidates(
        self, rules: Sequence[Rule], evidence: Evidence, rng: np.random.Generator, *, aloft: bool
    ) -> tuple[Scenes, Mask]:
        """Scenes to ask about, and which of them stand for those that the concept will meet."""
        resting = self._resting.some(rng, _CANDIDATES // (1 + aloft))
        if aloft and self._floating is not None:
            usual, extra = [resting, self._floating.some(rng, _CANDIDATES)], []
            if evidence.labels.any():
                liked = evidence.states[np.flatnonzero(evidence.labels)]
                extra.append(varied(self.stage, liked, rng, _VARIATIONS))
        else:
            chances = PoseModel(list(rules[:12])).probability(self._resting_measures)
            odds = chances * (1 - chances) + 0.1 * chances + 1e-4
            like = rng.choice(len(odds), _VARIATIONS, p=odds / odds.sum())
            usual, extra = [resting], [nudged(self.stage, self._resting[like], rng)]
        scenes = Scenes.join(*usual, *extra)
        return scenes, np.arange(len(scenes)) < sum(map(len, usual))

    def _fit_to_ask(
        self, rules: Sequence[Rule], scenes: Scenes, measures: Measures, evidence: Evidence
    ) -> Floats:
        """Less than 1 for a scene that is odd for the word, as far as that is known."""
        stacked = scenes.at_rest & (measures.skin("moving").bottom > 0.002)
        piles = np.mean([rule.lifts or (1, "hollow") in rule.needs for rule in rules])
        fit = np.where(stacked, min(0.3 + piles, 1), np.where(scenes.at_rest, 1.0, 0.8))
        fit *= ~np.isin(scenes.states.moving.pose[:, 0, 3], evidence.states.moving.pose[:, 0, 3])
        for role, trait in {need for rule in rules for need in rule.needs}:
            share = np.mean([(role, trait) in rule.needs for rule in rules])
            lacking = ~self.stage.of_props(trait)[scenes.objects[:, role]]
            fit *= np.where(lacking, 1.001 - min(1.5 * share, 1), 1)
        return fit

    def _opening(self) -> int:
        """A plain scene: on the table, and neither touching nor far."""
        measures = self._resting_measures
        return int(np.argmax(np.abs(measures["clear"] - 0.08) < 0.05))

    @cached_property
    def _resting_measures(self) -> Measures:
        return Measures(self._resting.states[: 2 * _CANDIDATES])

    @cached_property
    def _references(self) -> Arrangements:
        """Where a teacher might have put an example: spread evenly over the table."""
        odds = self._resting_measures.distance**1.5 + 0.01
        rng = np.random.default_rng(0)
        return self._resting.states[rng.choice(len(odds), _REFERENCES, False, odds / odds.sum())]


def _sense(posterior: RulePosterior, evidence: Evidence) -> float:
    """The log odds that the answers are not coin tosses."""
    return posterior.log_evidence - _by_chance(
        np.repeat(evidence.labels, evidence.weights * evidence.answered)
    )


def _by_chance(labels: Mask) -> float:
    yes, no = labels.sum(), (~labels).sum()
    return float(logsumexp(yes * np.log(_COINS) + no * np.log1p(-_COINS), b=1 / len(_COINS)))


def _time_to_check(count: int, sense: float, doubt: float) -> bool:
    """The most telling queries are toss-ups: only predictable ones tell a teacher from a coin."""
    wanted = min(_SENSE_AN_ANSWER * (count - _CHECK_FROM), _AMPLE_SENSE)
    due = count >= _CHECK_FROM and (doubt < 2 * _ENOUGH_DOUBT or count >= 2 * _CHECK_FROM)
    return due and sense < wanted and count % 4 != 0
