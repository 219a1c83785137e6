"""The tabletop as a planning domain: each object goes from its start to its end, or is parked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tutee.tasks.planning.planner import solve
from tutee.tasks.strips import ANY_TYPE, Atom, Domain, Operator, Problem, negate

START, PARKED, END = "start", "parked", "end"
_WAYS = ((START, END), (PARKED, END), (START, PARKED))


@dataclass
class Needs:
    """What one object's moves need of the other objects that move."""

    covered_by: set[int] = field(default_factory=set)  # gone before it can be picked up
    blocked_by: set[int] = field(default_factory=set)  # gone before it can reach its end
    rests_on: set[int] = field(default_factory=set)  # at their ends before it can reach its own
    # It had better wait for these too, but that is not worth a move.
    better_after: list[int] = field(default_factory=list)
    awkwardness: float = 0.0  # of several that could be parked, the handiest is


def order(needs: Mapping[int, Needs]) -> list[tuple[int, str]]:
    """The fewest moves that the planner finds: an object, and `PARKED` or `END`."""
    operators = _operators(needs)
    names = dict.fromkeys([*map(str, needs), START, PARKED, END], ANY_TYPE)
    domain = Domain("tabletop", {}, names, {"at": 2}, {each.name: each for each in operators})
    start, end = (tuple(_at(number, where) for number in needs) for where in (START, END))
    moves = (action.adds[0] for action in solve(Problem(domain, names, start, end)))
    return [(int(number), where) for _, number, where in moves]


def _operators(needs: Mapping[int, Needs]) -> Sequence[Operator]:
    """STRIPS cannot say "all that is in the way", so each object has operators of its own."""
    waits = _harmless_waits(needs)
    operators = []
    for source, target in _WAYS:
        ranked = sorted(needs.items(), key=lambda each: each[1].awkwardness * (target == PARKED))
        for number, its in ranked:
            gone = set(its.covered_by) if source == START else set()
            there = set()
            if target == END:
                gone |= its.blocked_by
                there = its.rests_on | waits[number]
            conditions = (
                _at(number, source),
                *(negate(_at(other, START)) for other in sorted(gone)),
                *(_at(other, END) for other in sorted(there)),
            )
            effects = (_at(number, target),), (_at(number, source),)
            operators.append(Operator(f"{number}-{source}-{target}", (), (), conditions, *effects))
    return operators


def _harmless_waits(needs: Mapping[int, Needs]) -> dict[int, set[int]]:
    """Those of `better_after` that close no circle, since a circle costs a parking move."""
    before = {
        number: its.covered_by | its.blocked_by | its.rests_on for number, its in needs.items()
    }
    waits: dict[int, set[int]] = {number: set() for number in needs}
    for number, its in needs.items():
        for other in its.better_after:
            earlier, unvisited = {other}, [other]
            while unvisited:
                new = before[unvisited.pop()] - earlier
                earlier |= new
                unvisited += new
            if number not in earlier:
                before[number].add(other)
                waits[number].add(other)
    return waits


def _at(number: int, where: str) -> Atom:
    return "at", str(number), where
