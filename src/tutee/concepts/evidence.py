"""A lesson's answers and examples, as the learner takes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.rule_posterior import SKIPPED
from tutee.geometry.arrays import Ints, Mask
from tutee.geometry.bodies import State


@dataclass(frozen=True, eq=False)
class Evidence:
    states: Arrangements
    labels: Mask
    answered: Mask  # not skipped
    weights: Ints  # how many answers each counts as
    examples: int = 0  # how many of the yeses the teacher arranged, unasked

    @staticmethod
    def of(states: Sequence[State], labels: Sequence[bool | None]) -> Evidence:
        answered = np.array([label is not None for label in labels])
        return Evidence(
            Arrangements.of(states), np.array(labels, bool), answered, np.ones(len(labels), int)
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def fingerprint(self) -> bytes:
        parts = self.states.moving.pose, self.labels, self.answered, self.weights
        return b"".join(part.tobytes() for part in parts)

    def plus(self, states: Arrangements, label: bool, weight: int) -> Evidence:
        return Evidence(
            Arrangements.join(self.states, states),
            np.append(self.labels, label),
            np.append(self.answered, True),
            np.append(self.weights, weight),
            self.examples,
        )

    def repeated(self) -> tuple[Arrangements, Ints]:
        """Each state as often as it counts, with NO, YES or SKIPPED."""
        rows = np.repeat(np.arange(len(self)), self.weights)
        return self.states[rows], np.where(self.answered, self.labels, SKIPPED)[rows]
