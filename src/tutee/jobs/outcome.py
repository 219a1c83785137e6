"""How a job ended, in the words and fields that every front gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tutee.language.meaning import Doubt, Meaning

if TYPE_CHECKING:
    from tutee.jobs.planner import PlannedStep


@dataclass(frozen=True, eq=False)
class JobOutcome:
    meaning: Meaning
    steps: tuple[PlannedStep, ...]  # in order; when only planning, those that it would do
    skipped: Mapping[str, str]  # what held from the start: as a step, and in words
    failures: tuple[str, ...]  # of steps that later succeeded or became needless
    moved: bool
    unsure: tuple[Doubt, ...]  # objects that are hidden, or that may or may not be meant

    @property
    def understood(self) -> str:
        return self.meaning.understood

    @property
    def done(self) -> tuple[PlannedStep, ...]:
        """A taught task's name for the steps."""
        return self.steps

    @property
    def unknown(self) -> tuple[str, ...]:
        """The objects that were left alone, though they may be meant."""
        return tuple(str(doubt.object) for doubt in self.unsure if not doubt.included)

    @property
    def verdict(self) -> str:
        if self.steps and not self.moved:
            words = "Nothing was moved."
        elif self.unsure:
            words = "Nothing was moved. " * (not self.moved) + "I am not sure of the whole goal."
        else:
            words = "The goal holds." if self.moved else "The goal holds. Nothing was moved."
        return " ".join([words, *(doubt.words for doubt in self.unsure)])

    @property
    def words(self) -> str:
        lines = [f"{'Done' if self.moved else 'Would do'}: {step.words}" for step in self.steps]
        lines += [f"Already so: {words}" for words in self.skipped.values()]
        lines += [f"On the way: {failure}" for failure in self.failures]
        return "\n".join([*lines, self.verdict])

    @property
    def fields(self) -> dict[str, object]:
        steps = [str(step) for step in self.steps]
        return {
            "understood": self.understood,
            "steps": steps,
            "done": steps * self.moved,
            "skipped": list(self.skipped),
            "failures": list(self.failures),
            "moved": self.moved,
            "unsure": [doubt.object for doubt in self.unsure],
            "unknown": list(self.unknown),
        }
