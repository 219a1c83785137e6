"""The low-dimensional concept: from poses and boxes to a probability."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.field import Field
from tutee.concepts.quantities import Measures
from tutee.concepts.rules import Rule, soft_step
from tutee.geometry.arrays import Floats

_RULES_FOR_SEARCH = 5


@dataclass(frozen=True, eq=False)
class PoseModel:
    rules: list[Rule]  # posterior samples
    field: Field | None = None
    field_share: float = 0.0  # the posterior probability that the field, not a rule, is right
    odds_factor: float = 1.0  # favours the rarer label, so that both are recognised equally well

    @property
    def anchors(self) -> int:
        if self.field is not None and self.field_share > 0.5:
            return int(self.field.needs_anchor)
        return len({"anchor", "second"} & self.typical_rule.uses)

    @property
    def needs_anchor(self) -> bool:
        return self.anchors > 0

    @cached_property
    def reads_axes(self) -> bool:
        """Whether it depends on how an object is turned, which a view often leaves open."""
        keys = [each.key for each in self.typical_rule.conditions]
        return self.field_share > 0.5 or any(
            re.search(r"(moving|anchor)\.|@(moving|anchor)|turn", key) for key in keys
        )

    @cached_property
    def typical_rule(self) -> Rule:
        """Of the commonest form, the sample with the most central first threshold."""
        ((form, _),) = Counter(rule.form for rule in self.rules).most_common(1)
        alike = [rule for rule in self.rules if rule.form == form]
        return sorted(
            alike, key=lambda rule: min((c.key, c.above, c.threshold) for c in rule.conditions)
        )[len(alike) // 2]

    def words(self) -> str:
        if self.field is not None and self.field_share > 0.5:
            return f"no short rule fits; it depends on {self.field.aspect}"
        return self.typical_rule.words()

    def probability(self, states: Arrangements) -> Floats:
        measures = Measures(states)
        votes = np.zeros(states.shape)
        for rule in self.rules:
            votes += rule.chance(measures)
        share = votes / len(self.rules)
        if self.field is not None:
            share += self.field_share * (expit(self.field.log_odds(measures)) - share)
        tilted: Floats = self.odds_factor * share / (1 + (self.odds_factor - 1) * share)
        return tilted

    def softly(self, states: Arrangements) -> Floats:
        """A cheap, smooth likeness of `probability`, which keeps rising inside the concept."""
        measures = Measures(states)
        if self.field is not None and self.field_share > 0.5:
            return np.broadcast_to(soft_step(self.field.log_odds(measures)), states.shape)
        rules = self.rules[:_RULES_FOR_SEARCH]
        return np.broadcast_to(
            sum(rule.softly(measures) for rule in rules) / len(rules), states.shape
        )
