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
from tutee.concepts.rule_prior import LEVELS, PriorTables, RulePrior
from tutee.concepts.rules import Condition, Rule
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled, inlined

NO, YES, SKIPPED, REFERENCE = range(4)  # what a state is to the likelihood
_POWERS = np.geomspace(0.07, 1, 12)  # of the likelihood, as the annealing goes
_FIRST_DRAWS = 12  # for each rule of the population
# A rule is a row of numbers: these, and then those of each condition.
_COUNT, _NEGATED, _WIDTH, _SLIP, _HEAD = range(5)
_KEY, _ABOVE, _THRESHOLD, _X, _EACH = 0, 1, 2, 3, 6
_MOST = 4
_BLOCK = 32  # the compiled loops are quickest over whole blocks of states
_STEPS = len(LEVELS) - 1
_SMALLEST_SHARE = 0.01  # of the reference states, below which a tighter rule is no better


@dataclass(frozen=True, eq=False)
class RulePosterior:
    samples: list[Rule]  # equally likely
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
    values = np.ascontiguousarray(values[..., np.resize(order, -(-len(order) // _BLOCK) * _BLOCK)])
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
    return RulePosterior([_as_rule(rule, prior) for rule in rng.permutation(rules)], log_evidence)


def _as_rule(row: Floats, prior: RulePrior) -> Rule:
    conditions, tables = [], prior.tables
    for at in range(_HEAD, _HEAD + _EACH * int(row[_COUNT]), _EACH):
        key, above, level, *toward = row[at : at + _EACH].tolist()
        key = int(key)
        threshold = np.interp(level, LEVELS, tables.thresholds[key])
        noticed = tables.vagueness[key] @ (1, abs(threshold))
        width = noticed * np.interp(row[_WIDTH], LEVELS, tables.widths)
        direction = tuple(toward) if tables.kinds[key] else None
        conditions.append(
            Condition(prior.keys[key], bool(above), float(threshold), direction, float(width))
        )
    return Rule(tuple(conditions), bool(row[_NEGATED]))


@compiled
def _from_prior(count: int, prior: PriorTables, rng: np.random.Generator) -> Floats:
    rules = np.zeros((count, _HEAD + _MOST * _EACH))
    lengths = np.cumsum(prior.lengths)
    for rule in rules:
        negated, more = divmod(np.searchsorted(lengths, rng.random() * lengths[-1]), _MOST)
        rule[_COUNT], rule[_NEGATED] = more + 1, negated
        rule[_WIDTH], rule[_SLIP] = rng.random(), rng.random()
        for index in range(more + 1):
            _draw_condition(rule, _HEAD + index * _EACH, prior.lots, prior.below, prior.kinds, rng)
    return rules


@inlined
def _draw_condition(
    rule: Floats, at: int, lots: Ints, below: Floats, kinds: Ints, rng: np.random.Generator
) -> None:
    key = int(lots[int(rng.random() * len(lots))])
    rule[at + _KEY], rule[at + _THRESHOLD] = key, rng.random()
    rule[at + _ABOVE] = (rng.random() > below[key]) != (rule[_NEGATED] > 0)
    if kinds[key]:
        _turn(rule, at, 0.0, 1.0, kinds[key], rng)


@inlined
def _turn(
    rule: Floats, at: int, kept: float, step: float, kind: int, rng: np.random.Generator
) -> None:
    x = kept * rule[at + _X] + step * rng.standard_normal()
    y = kept * rule[at + _X + 1] + step * rng.standard_normal()
    z = 0.0 if kind == 3 else kept * rule[at + _X + 2] + step * rng.standard_normal()
    size = np.sqrt(x * x + y * y + z * z)
    rule[at + _X], rule[at + _X + 1] = x / size, y / size
    rule[at + _X + 2] = z / size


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
    """Move each rule in place, and return the log-likelihoods.

    The likelihood is written out here, since handing arrays to a helper would double the time.
    """
    lots, below, thresholds, vagueness, kinds, widths, slips, lengths = prior
    single, states, (noes, yeses, skips, every) = np.float32, values.shape[2], ends
    fits, rule = np.empty(len(rules)), np.empty(rules.shape[1])
    chances, own, one = np.empty(states, single), np.empty(states, single), single(1)
    for index in range(len(rules)):
        for move in range(moves + 1):
            for at in range(len(rule)):
                rule[at] = rules[index, at]
            odds = _propose(rule, lots, below, kinds, lengths, rng) if move else 1.0
            if odds == 0:
                continue

            low, part = _between(rule[_WIDTH])
            wavering = widths[low] + part * (widths[low + 1] - widths[low])
            for state in range(states):
                chances[state] = one
            for at in range(_HEAD, _HEAD + _EACH * int(rule[_COUNT]), _EACH):
                key, (low, part) = int(rule[at + _KEY]), _between(rule[at + _THRESHOLD])
                limit = single((1 - part) * thresholds[key, low] + part * thresholds[key, low + 1])
                width = wavering * (vagueness[key, 0] + vagueness[key, 1] * abs(limit))
                slope = single((1 - 2 * rule[at + _ABOVE]) / (32 * width))
                for state in range(states):
                    own[state] = values[key, 0, state]
                if kinds[key]:
                    x, y, z = rule[at + _X], rule[at + _X + 1], rule[at + _X + 2]
                    for state in range(states):
                        along = (
                            x * own[state] + y * values[key, 1, state] + z * values[key, 2, state]
                        )
                        own[state] = _arccos(along) if kinds[key] > 1 else along
                for state in range(states):
                    chances[state] /= one + _exp32((own[state] - limit) * slope)

            low, part = _between(rule[_SLIP])
            slip = slips[low] + part * (slips[low + 1] - slips[low])
            least, rise = (1 - slip, 2 * slip - 1) if rule[_NEGATED] else (slip, 1 - 2 * slip)
            fit, product, covered = 0.0, 1.0, 0.0
            for state in range(skips):
                yes = least + rise * chances[state]
                product *= 1 - yes if state < noes else yes if state < yeses else _skipping(yes)
                if product < 1e-200:
                    fit, product = fit + np.log(product), 1.0
            fit += np.log(product)
            if examples:
                for state in range(skips, every):
                    covered += chances[state]
                share = least + rise * covered / (every - skips)
                fit -= examples * np.log(share + _SMALLEST_SHARE)

            if not move or rng.random() < odds * np.exp(power * (fit - fits[index])):
                fits[index] = fit
                for at in range(len(rule)):
                    rules[index, at] = rule[at]
    return fits


@inlined
def _propose(
    rule: Floats, lots: Ints, below: Floats, kinds: Ints, lengths: Floats, rng: np.random.Generator
) -> float:
    """Change the rule, and return the prior's odds for the change."""
    count, negated, luck = int(rule[_COUNT]), int(rule[_NEGATED]), rng.random()
    at = _HEAD + _EACH * int(rng.random() * count)
    step = 0.3 * (0.02 + rng.random() ** 2)
    odds, drawn = 1.0, 0
    if luck < 0.3:
        drawn = at
    elif luck < 0.7:
        longer = count + (1 if luck < 0.5 else -1)
        odds = 0.0
        if 0 < longer <= _MOST:
            rule[_COUNT] = longer
            odds = lengths[negated, longer - 1] / lengths[negated, count - 1]
            last = _HEAD + _EACH * (max(count, longer) - 1)
            if longer > count:
                drawn = last
            else:
                for part in range(_EACH):
                    rule[at + part] = rule[last + part]
    elif luck < 0.72 and count == 1:
        # The same rule said the other way round, which an `or` can then grow from.
        rule[_NEGATED], rule[at + _ABOVE] = 1 - negated, 1 - rule[at + _ABOVE]
        odds = lengths[1 - negated, 0] / lengths[negated, 0]
    elif luck < 0.8 and kinds[int(rule[at + _KEY])]:
        _turn(rule, at, 1.0, step, kinds[int(rule[at + _KEY])], rng)
    else:
        which = at + _THRESHOLD if luck < 0.92 else _WIDTH if luck < 0.97 else _SLIP
        rule[which] += (step if luck < 0.92 else 0.3) * rng.standard_normal()
        odds = 1.0 if 0 <= rule[which] <= 1 else 0.0
    if drawn:
        _draw_condition(rule, drawn, lots, below, kinds, rng)
    return odds


@inlined
def _between(level: float) -> tuple[int, float]:
    """The entry of a table of quantiles below this level, and the way to the next."""
    low = min(int(level * _STEPS), _STEPS - 1)
    return low, level * _STEPS - low


@inlined
def _exp32(x: np.float32) -> np.float32:
    """About exp(32 x), in a form that the processor does for several states at once."""
    grown = min(max(np.float32(1) + x, np.float32(0.5)), np.float32(1.5))
    for _ in range(5):
        grown *= grown
    return grown


@inlined
def _skipping(yes: float) -> float:
    """A person skips where it is hard to say, but also for reasons of their own."""
    return 0.3 + 2.8 * yes * (1 - yes)


@inlined
def _arccos(cosine: float) -> float:
    """To 0.0001 (Abramowitz and Stegun, 4.4.45)."""
    size = min(abs(cosine), 1.0)
    series = 1.5707288 + size * (-0.2121144 + size * (0.074261 - 0.0187293 * size))
    angle = np.sqrt(1 - size) * series
    return float(angle if cosine > 0 else np.pi - angle)
