"""What the problem generators share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Draft:
    """A problem under way. Facts are written without their brackets."""

    size: int
    random: Random
    objects: dict[str, list[str]] = field(default_factory=dict)
    init: list[str] = field(default_factory=list)
    goal: list[str] = field(default_factory=list)

    def some(self, kind: str, count: int) -> list[str]:
        self.objects[kind] = [f"{kind}{number + 1}" for number in range(max(1, count))]
        return self.objects[kind]

    def rest(self, kind: str) -> list[str]:
        """As many as make up the problem's size."""
        return self.some(kind, self.size - sum(map(len, self.objects.values())))

    def share(self, kind: str, low: float, high: float, least: int = 1) -> list[str]:
        return self.some(kind, max(least, int(self.size * self.random.uniform(low, high))))

    def any(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def few(self, names: Sequence[str], share: float) -> list[str]:
        return self.random.sample(names, max(1, int(len(names) * share)))

    def deliver(self, names: Sequence[str], places: Sequence[str], predicate: str = "at") -> None:
        """Each from a random place to a random place."""
        for name in names:
            self.init.append(f"{predicate} {name} {self.any(places)}")
            self.goal.append(f"{predicate} {name} {self.any(places)}")

    def connect(self, predicate: str, names: Sequence[str]) -> None:
        """A connected map with about three ways out of each place."""
        links = [(name, self.any(names[:at])) for at, name in enumerate(names) if at]
        links += [(self.any(names), self.any(names)) for _ in names[::2]]
        self.both_ways(predicate, (link for link in links if link[0] != link[1]))

    def both_ways(self, predicate: str, links: Iterable[tuple[str, str]]) -> None:
        for one, other in links:
            self.init += [f"{predicate} {one} {other}", f"{predicate} {other} {one}"]

    def towers(self, names: Sequence[str]) -> list[list[str]]:
        shuffled = self.random.sample(names, len(names))
        cuts = self.random.sample(range(1, len(names)), self.random.randint(0, len(names) // 5))
        return [shuffled[low:high] for low, high in pairwise([0, *sorted(cuts), len(names)])]

    def pddl(self, domain: str) -> str:
        objects, init, goal = (
            "\n    ".join(dict.fromkeys(lines))
            for lines in (
                (f"{' '.join(names)} - {kind}" for kind, names in self.objects.items()),
                (f"({fact})" for fact in self.init),
                (f"({fact})" for fact in self.goal),
            )
        )
        return (
            f"(define (problem {domain}-{self.size})\n  (:domain {domain})\n"
            f"  (:objects\n    {objects})\n  (:init\n    {init})\n  (:goal (and\n    {goal})))\n"
        )
