"""The posterior over rules, from a teacher who wavers near the boundary and sometimes slips.

A condition holds with a chance that is logistic in its margin. A population of rules drawn from
the prior is annealed toward the answers (sequential Monte Carlo), with Metropolis moves that
add, drop, redraw and adjust conditions. Numbers are kept as quantiles of their priors, so a move
is accepted on the likelihood alone. The result depends on the answers and the seed alone.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from tutee.concepts.quantities import Measures
from tutee.concepts.rule_prior import PriorTables, RulePrior
from tutee.concepts.rules import Condition, Rule
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled, inlined

NO, YES, SKIPPED, REFERENCE = range(4)  # what a state is to the likelihood
_POWERS = np.geomspace(0.07, 1, 12)  # of the likelihood, as the annealing goes
_FIRST_DRAWS = 12  # for each rule of the population
# A rule is a row of numbers: these, and then those of each condition.
_COUNT, _NEGATED, _WIDTH, _SLIP, _HEAD = range(5)
_KEY, _ABOVE, _THRESHOLD, _DIRECTION, _EACH = 0, 1, 2, 3, 6
_MOST = 4
_SMALLEST_SHARE = 0.01  # of the reference states, below which a tighter rule is no better


@dataclass(frozen=True, eq=False)
class RulePosterior:
    samples: list[Rule]  # equally likely
    slip: float  # the teacher's rate
    log_evidence: float


def infer_rules(
    measures: Measures,
    roles: Ints,
    examples: int,
    prior: RulePrior,
    rng: np.random.Generator,
    samples: int,
    work: int,
) -> RulePosterior:
    """`examples` of the yeses were picked by the teacher from where the concept holds.

    Those are likelier under a rule that holds in fewer of the REFERENCE states. `work` is the
    number of moves times the number of states.
    """
    order = np.argsort(roles, kind="stable")
    values = np.zeros((len(prior.keys), 3, len(roles)), np.float32)
    for row, key in zip(values, prior.keys, strict=True):
        own = np.atleast_2d(measures[key].T)
        row[: len(own)] = own
    values = np.ascontiguousarray(values[..., order])
    given = values, np.cumsum(np.bincount(roles, minlength=4)), float(examples), prior.tables
    moves = max(work // (max(len(roles), 24) * samples * len(_POWERS)), 10)

    rules = _from_prior(_FIRST_DRAWS * samples, prior.tables, rng)
    fits, log_evidence = _improve(rules, 0, 0.0, *given, rng), 0.0
    for power, step in zip(_POWERS, np.diff(_POWERS, prepend=0), strict=True):
        total = logsumexp(step * fits)
        log_evidence += total - np.log(len(fits))
        marks = (rng.random() + np.arange(samples)) / samples
        kept = np.searchsorted(np.cumsum(np.exp(step * fits - total)), marks)
        rules = rules[np.minimum(kept, len(rules) - 1)]
        fits = _improve(rules, moves, power, *given, rng)
    slip = np.mean([_at(prior.tables.slips, rule[_SLIP]) for rule in rules])
    return RulePosterior(
        [_as_rule(rule, prior) for rule in rng.permutation(rules)], float(slip), log_evidence
    )


def _as_rule(numbers: Floats, prior: RulePrior) -> Rule:
    conditions, tables, row = [], prior.tables, numbers.tolist()
    for at in range(_HEAD, _HEAD + _EACH * int(row[_COUNT]), _EACH):
        key = int(row[at + _KEY])
        threshold, width = _boundary(numbers, at, tables)
        direction = tuple(row[at + _DIRECTION : at + _EACH]) if tables.kinds[key] else None
        above = bool(row[at + _ABOVE])
        conditions.append(Condition(prior.keys[key], above, threshold, direction, width))
    return Rule(tuple(conditions), bool(row[_NEGATED]))


@inlined
def _at(quantiles: Floats, level: float) -> float:
    place = level * (len(quantiles) - 1)
    low = min(int(place), len(quantiles) - 2)
    return float(quantiles[low] + (place - low) * (quantiles[low + 1] - quantiles[low]))


@compiled
def _boundary(rule: Floats, at: int, prior: PriorTables) -> tuple[float, float]:
    """A condition's threshold and width."""
    key = int(rule[at + _KEY])
    threshold = _at(prior.thresholds[key], rule[at + _THRESHOLD])
    noticed = prior.vagueness[key, 0] + prior.vagueness[key, 1] * abs(threshold)
    return threshold, noticed * _at(prior.widths, rule[_WIDTH])


@compiled
def _from_prior(count: int, prior: PriorTables, rng: np.random.Generator) -> Floats:
    rules = np.zeros((count, _HEAD + _MOST * _EACH))
    lengths = np.cumsum(prior.lengths)
    for rule in rules:
        negated, more = divmod(np.searchsorted(lengths, rng.random() * lengths[-1]), _MOST)
        rule[_COUNT], rule[_NEGATED] = more + 1, negated
        rule[_WIDTH], rule[_SLIP] = rng.random(), rng.random()
        for index in range(more + 1):
            _draw_condition(rule, _HEAD + index * _EACH, prior, rng)
    return rules


@compiled
def _draw_condition(rule: Floats, at: int, prior: PriorTables, rng: np.random.Generator) -> None:
    key = np.searchsorted(prior.odds, rng.random() * prior.odds[-1])
    rule[at + _KEY], rule[at + _THRESHOLD] = key, rng.random()
    rule[at + _ABOVE] = (rng.random() > prior.below[key]) != (rule[_NEGATED] > 0)
    if prior.kinds[key]:
        _turn(rule, at, 0.0, 1.0, prior.kinds[key], rng)


@compiled
def _turn(
    rule: Floats, at: int, kept: float, step: float, kind: int, rng: np.random.Generator
) -> None:
    x = kept * rule[at + _DIRECTION] + step * rng.standard_normal()
    y = kept * rule[at + _DIRECTION + 1] + step * rng.standard_normal()
    z = 0.0 if kind == 3 else kept * rule[at + _DIRECTION + 2] + step * rng.standard_normal()
    size = np.sqrt(x * x + y * y + z * z)
    rule[at + _DIRECTION], rule[at + _DIRECTION + 1] = x / size, y / size
    rule[at + _DIRECTION + 2] = z / size


@compiled
def _improve(
    rules: Floats,
    moves: int,
    power: float,
    values: Floats,
    ends: Ints,
    examples: float,
    prior: PriorTables,
    rng: np.random.Generator,
) -> Floats:
    """Move each rule in place, and return the log-likelihoods."""
    fits, trial = np.empty(len(rules)), np.empty(rules.shape[1])
    chances, scratch = np.empty(ends[-1], np.float32), np.empty(ends[-1], np.float32)
    for index in range(len(rules)):
        rule = rules[index]
        fit = _fit(rule, values, ends, examples, prior, chances, scratch)
        for _ in range(moves):
            for at in range(len(rule)):
                trial[at] = rule[at]
            odds = _propose(trial, prior, rng)
            if odds > 0:
                new = _fit(trial, values, ends, examples, prior, chances, scratch)
                if rng.random() < odds * np.exp(power * (new - fit)):
                    fit = new
                    for at in range(len(rule)):
                        rule[at] = trial[at]
        fits[index] = fit
    return fits


@inlined
def _propose(rule: Floats, prior: PriorTables, rng: np.random.Generator) -> float:
    """Change the rule, and return the prior's odds for the change."""
    count, negated, luck = int(rule[_COUNT]), int(rule[_NEGATED]), rng.random()
    at = _HEAD + _EACH * int(rng.random() * count)
    step = 0.3 * (0.02 + rng.random() ** 2)
    odds = 1.0
    if luck < 0.3:
        _draw_condition(rule, at, prior, rng)
    elif luck < 0.7:
        longer = count + (1 if luck < 0.5 else -1)
        odds = 0.0
        if 0 < longer <= _MOST:
            rule[_COUNT] = longer
            odds = prior.lengths[negated, longer - 1] / prior.lengths[negated, count - 1]
            last = _HEAD + _EACH * (max(count, longer) - 1)
            if longer > count:
                _draw_condition(rule, last, prior, rng)
            else:
                for part in range(_EACH):
                    rule[at + part] = rule[last + part]
    elif luck < 0.72 and count == 1:
        # The same rule said the other way round, which an `or` can then grow from.
        rule[_NEGATED], rule[at + _ABOVE] = 1 - negated, 1 - rule[at + _ABOVE]
        odds = prior.lengths[1 - negated, 0] / prior.lengths[negated, 0]
    elif luck < 0.8 and prior.kinds[int(rule[at + _KEY])]:
        _turn(rule, at, 1.0, step, prior.kinds[int(rule[at + _KEY])], rng)
    else:
        which = at + _THRESHOLD if luck < 0.92 else _WIDTH if luck < 0.97 else _SLIP
        rule[which] += (step if luck < 0.92 else 0.3) * rng.standard_normal()
        odds = 1.0 if 0 <= rule[which] <= 1 else 0.0
    return odds


@inlined
def _fit(
    rule: Floats,
    values: Floats,
    ends: Ints,
    examples: float,
    prior: PriorTables,
    chances: Floats,
    own: Floats,
) -> float:
    single, states = np.float32, len(chances)
    one = single(1)
    for state in range(states):
        chances[state] = one
    for at in range(_HEAD, _HEAD + _EACH * int(rule[_COUNT]), _EACH):
        key = int(rule[at + _KEY])
        threshold, width = _boundary(rule, at, prior)
        for state in range(states):
            own[state] = values[key, 0, state]
        if prior.kinds[key]:
            x, y, z = rule[at + _DIRECTION], rule[at + _DIRECTION + 1], rule[at + _DIRECTION + 2]
            for state in range(states):
                own[state] = x * own[state] + y * values[key, 1, state] + z * values[key, 2, state]
        if prior.kinds[key] > 1:
            for state in range(states):
                own[state] = _arccos(own[state])
        limit, slope = single(threshold), single((1 - 2 * rule[at + _ABOVE]) / (32 * width))
        for state in range(states):
            # exp(x) as (1 + x/32)^32, which the compiler does for several states at once.
            grown = min(max(one + (own[state] - limit) * slope, single(0.5)), single(1.5))
            for _ in range(5):
                grown *= grown
            chances[state] /= one + grown

    slip = _at(prior.slips, rule[_SLIP])
    least, rise = (1 - slip, 2 * slip - 1) if rule[_NEGATED] else (slip, 1 - 2 * slip)
    log_fit, fit, covered = 0.0, 1.0, 0.0
    for state in range(ends[SKIPPED]):
        yes = least + rise * chances[state]
        # A person skips where it is hard to say, but also for reasons of their own.
        fit *= 1 - yes if state < ends[NO] else yes if state < ends[YES] else _skipping(yes)
        if fit < 1e-200:
            log_fit, fit = log_fit + np.log(fit), 1.0
    if examples:
        for state in range(ends[SKIPPED], states):
            covered += chances[state]
        share = least + rise * covered / (states - ends[SKIPPED])
        log_fit -= examples * np.log(share + _SMALLEST_SHARE)
    return float(log_fit + np.log(fit))


@inlined
def _skipping(yes: float) -> float:
    """Against a coin's 1."""
    return 0.3 + 2.8 * yes * (1 - yes)


@inlined
def _arccos(cosine: float) -> float:
    """To 0.0001 (Abramowitz and Stegun, 4.4.45)."""
    size = min(abs(cosine), 1.0)
    series = 1.5707288 + size * (-0.2121144 + size * (0.074261 - 0.0187293 * size))
    angle = np.sqrt(1 - size) * series
    return float(angle if cosine > 0 else np.pi - angle)
