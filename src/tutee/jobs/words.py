"""Facts and steps in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tutee.goals.facts import Fact


@dataclass(frozen=True)
class Names:
    known: Mapping[int, str] = field(default_factory=dict)

    def of(self, *numbers: int) -> str:
        return _listed(self.known.get(number, f"object {number}") for number in numbers)

    def where(self, facts: Iterable[Fact]) -> str:
        """Such as "near the can and upright"."""
        return " and ".join(
            f"{fact.relation} {_listed(map(self._anchor, fact.anchors))}".strip() for fact in facts
        )

    def facts(self, facts: Iterable[Fact]) -> str:
        return "; ".join(f"{self.of(fact.subject)} {self.where([fact])}" for fact in facts)

    def _anchor(self, anchor: object) -> str:
        return self.of(anchor) if isinstance(anchor, int) else str(anchor)


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _listed(words: Iterable[str]) -> str:
    *first, last = [*words] or [""]
    return f"{', '.join(first)} and {last}" if first else last
