"""Rules for which of two goals is reached first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import NamedTuple

from tutee.tasks.strips import Atom, Problem

# A goal's predicate, and the place of one of its objects.
Slot = tuple[str, int]
# For each object, each other one that a fixed fact links it to: its predicate, and the direction.
Links = Mapping[str, Mapping[str, Collection[tuple[str, bool]]]]


class Precedence(NamedTuple):
    """The first goal goes first where the two slots hold one object, or two that are linked."""

    first: Slot
    second: Slot
    link: str = ""
    forwards: bool = False  # whether the link runs from the first's object to the second's

    def reversed(self) -> Precedence:
        return Precedence(self.second, self.first, self.link, bool(self.link) and not self.forwards)

    def __str__(self) -> str:
        names = ("?x", "?y" if self.link else "?x")
        first, second = (
            f"({' '.join([predicate, *'_' * (place - 1), name])})"
            for (predicate, place), name in zip((self.first, self.second), names, strict=True)
        )
        ends = " ".join(names if self.forwards else names[::-1])
        return f"{first} before {second}" + f", where ({self.link} {ends})" * bool(self.link)


def _links_in(problem: Problem) -> Links:
    links: dict[str, dict[str, list[tuple[str, bool]]]] = defaultdict(lambda: defaultdict(list))
    for atom in problem.init:
        if len(atom) == 3 and atom[0] not in problem.domain.fluents:
            links[atom[1]][atom[2]].append((atom[0], True))
            links[atom[2]][atom[1]].append((atom[0], False))
    return links


def precedences(first: Atom, second: Atom, links: Links | None = None) -> Iterator[Precedence]:
    """The rules that would put these two goals in this order."""
    for place, name in enumerate(first[1:], 1):
        for other_place, other in enumerate(second[1:], 1):
            slots = (first[0], place), (second[0], other_place)
            if name == other and slots[0] != slots[1]:
                yield Precedence(*slots)
            for link in (links or {}).get(name, {}).get(other, ()):
                yield Precedence(*slots, *link)


def learn_order(
    problem: Problem, reached: dict[Atom, int]
) -> tuple[frozenset[Precedence], frozenset[Precedence]]:
    """The orders that the experience never broke: of goals that share an object, or link two."""
    links = _links_in(problem)
    seen = {
        rule
        for first, second in combinations(sorted(reached, key=reached.__getitem__), 2)
        if reached[first] < reached[second]
        for rule in precedences(first, second, links)
    }
    kept = frozenset(rule for rule in seen if rule.reversed() not in seen)
    linked = frozenset(rule for rule in kept if rule.link)
    return kept - linked, linked


def bottom_up(problem: Problem, shown: Collection[Precedence]) -> set[Precedence]:
    """For chains of goals that the experience was too small to order: (on y z) before (on x y)."""
    pairs = [goal for goal in problem.goal if len(goal) == 3]
    supports = {(predicate, second) for predicate, _, second in pairs}
    chained = {predicate for predicate, first, _ in pairs if (predicate, first) in supports}
    rules = (Precedence((predicate, 1), (predicate, 2)) for predicate in chained)
    return {rule for rule in rules if rule not in shown and rule.reversed() not in shown}


def predecessors(problem: Problem, order: Collection[Precedence]) -> dict[Atom, list[Atom]]:
    filling: dict[Slot, dict[str, list[Atom]]] = defaultdict(lambda: defaultdict(list))
    for goal in problem.goal:
        for place, name in enumerate(goal[1:], 1):
            filling[goal[0], place][name].append(goal)
    links = _links_in(problem) if any(rule.link for rule in order) else {}
    earlier: dict[Atom, list[Atom]] = {goal: [] for goal in problem.goal}
    for rule in sorted(order):
        for name, firsts in filling[rule.first].items():
            linked = [other for other, how in links.get(name, {}).items() if rule[2:] in how]
            for other in linked if rule.link else [name]:
                for goal in filling[rule.second].get(other, ()):
                    earlier[goal] += [first for first in firsts if first != goal]
    while order:
        try:
            TopologicalSorter(earlier).prepare()
            break
        except CycleError as error:
            # The order was a coincidence of the experience, or the goal is impossible.
            cycle = set(error.args[1])
            for goal in cycle:
                earlier[goal] = [other for other in earlier[goal] if other not in cycle]
    return earlier
