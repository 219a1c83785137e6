"""The low-dimensional concept: from poses and boxes to a probability."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tutee.concepts.field import Field
from tutee.concepts.pairs import Pairs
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
    def needs_anchor(self) -> bool:
        if self.field is not None and self.field_share > 0.5:
            return self.field.needs_anchor
        return "anchor" in self.typical_rule.uses

    @property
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

    def probability(self, pairs: Pairs) -> Floats:
        measures = Measures(pairs)
        votes = np.zeros(pairs.shape)
        for rule in self.rules:
            votes += rule.holds(measures)
        share = votes / len(self.rules)
        if self.field is not None:
            share += self.field_share * (expit(self.field.log_odds(measures)) - share)
        tilted: Floats = self.odds_factor * share / (1 + (self.odds_factor - 1) * share)
        return tilted

    def softly(self, pairs: Pairs) -> Floats:
        """A cheap, smooth likeness of `probability`, which keeps rising inside the concept."""
        measures = Measures(pairs)
        if self.field is not None and self.field_share > 0.5:
            return np.broadcast_to(soft_step(self.field.log_odds(measures)), pairs.shape)
        rules = self.rules[:_RULES_FOR_SEARCH]
        return np.broadcast_to(
            sum(rule.softly(measures) for rule in rules) / len(rules), pairs.shape
        )
