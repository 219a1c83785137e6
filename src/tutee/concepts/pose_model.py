"""The low-dimensional concept: from poses and shapes to a probability."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.field import Field
from tutee.concepts.quantities import Measures
from tutee.concepts.rules import Rule, soft_step
from tutee.concepts.wording import rule_in_words
from tutee.geometry.arrays import Floats

_RULES_FOR_SEARCH = 5
_AGREED = 0.6  # if this share of the rules needs no anchor, the others are dropped


@dataclass(frozen=True, eq=False)
class PoseModel:
    rules: list[Rule]  # posterior samples
    field: Field | None = None  # where no rule fits
    field_share: float = 0.0  # the posterior probability that the field, not a rule, is right
    odds_factor: float = 1.0  # favours the rarer label, so that both are recognised equally well

    @staticmethod
    def condensed(rules: Sequence[Rule], count: int, odds_factor: float) -> PoseModel:
        """Few rules, the commonest forms first, and none about an object that few need."""
        plain = [rule.plain() for rule in rules]
        for role in ("second", "anchor"):
            without = [rule for rule in plain if role not in rule.uses]
            plain = without if len(without) > _AGREED * len(plain) else plain
        counts = Counter(rule.form for rule in plain)
        plain.sort(key=lambda rule: (-counts[rule.form], sorted(rule.form[1])))
        picks = ((np.arange(count) + 0.5) * len(plain) / count).astype(int)
        return PoseModel([plain[index] for index in picks], odds_factor=odds_factor)

    @cached_property
    def anchors(self) -> int:
        if self.field is not None:
            return int(self.field.needs_anchor)
        uses = frozenset().union(*(rule.uses for rule in self.rules))
        return 2 if "second" in uses else int("anchor" in uses)

    @cached_property
    def reads_axes(self) -> bool:
        """Whether it depends on how an object is turned."""
        return self.field is not None or any(each.sides for each in self.typical_rule.conditions)

    @property
    def needs_head(self) -> bool:
        """Whether views often leave it open, in a way that floating objects can show."""
        touches = {"held", "carried", "off_table"} & {
            each.key for each in self.typical_rule.conditions
        }
        return (self.reads_axes or self.typical_rule.lifts) and not touches

    @cached_property
    def typical_rule(self) -> Rule:
        """The commonest form, with the middle of each of its thresholds."""
        ((form, _),) = Counter(rule.form for rule in self.rules).most_common(1)
        alike = [
            sorted(rule.conditions, key=lambda each: (each.key, each.above, each.threshold))
            for rule in self.rules
            if rule.form == form
        ]
        middles = (
            sorted(samples, key=lambda each: each.threshold)[len(samples) // 2]
            for samples in zip(*alike, strict=False)
        )
        return replace(self.rules[0], conditions=tuple(middles), negated=form[0])

    def words(self) -> str:
        if self.field is not None:
            return f"no short rule fits; it depends on {self.field.aspect}"
        return rule_in_words(self.typical_rule)

    def probability(self, states: Arrangements | Measures) -> Floats:
        """That the teacher says yes."""
        measures = states if isinstance(states, Measures) else Measures(states)
        yes, total = np.zeros(measures.states.shape), np.zeros(measures.states.shape)
        for rule in self.rules:
            chance = rule.chance(measures)
            # This tips the rules' disagreement, and leaves each one's own boundary where it is.
            weight = 1 + (self.odds_factor - 1) * chance
            yes += weight * chance
            total += weight
        share: Floats = yes / total
        if self.field is not None:
            share += self.field_share * (expit(self.field.log_odds(measures)) - share)
        return share

    def softly(self, states: Arrangements) -> Floats:
        """A cheap, smooth likeness of `probability`, which keeps rising inside the concept.

        It is high only where several of the likely rules agree, so a goal is one to be sure of.
        """
        measures = Measures(states)
        if self.field is not None:
            return np.broadcast_to(soft_step(self.field.log_odds(measures)), states.shape)
        rules = self.rules[:: -(-len(self.rules) // _RULES_FOR_SEARCH)]
        soft = sum(rule.softly(measures) for rule in rules) / len(rules)
        return np.broadcast_to(soft, states.shape)
