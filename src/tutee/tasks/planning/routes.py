"""Shortest ways to a place, for operators that only move something over a fixed map."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import NamedTuple

from tutee.tasks.facts import Facts, Ranges, unify
from tutee.tasks.planning.guide import Guide
from tutee.tasks.planning.methods import Method
from tutee.tasks.strips import NOT, Action, Atom, Binding, Operator, ground, holds, negate


class _Mover(NamedTuple):
    operator: Operator
    ranges: Ranges
    origin: Atom
    end: Atom
    roads: list[Atom]  # its needs that never change
    conditions: list[Atom]  # those that do, such as an open door or a driver


class Hop(NamedTuple):
    origin: Atom
    end: Atom
    operator: Operator
    binding: Binding
    conditions: list[Atom]


class Routes:
    """A *place* is a fact that only such operators make true, such as where a truck is."""

    def __init__(self, guide: Guide) -> None:
        self._guide = guide
        movers = (_as_mover(operator, guide) for operator in guide.operators)
        self._movers = {mover.operator: mover for mover in movers if mover}
        self._ways_in: dict[Atom, list[tuple[_Mover, Binding]]] = {}
        self._hops_to: dict[Atom, list[Hop]] = {}
        self._neighbours: dict[Atom, list[Atom]] = {}
        self._routes: dict[tuple[Atom, bool], list[Hop] | None] = {}
        # Without roads between places, each is one hop from all others.
        self.has_map = any(len(road) > 2 for each in self._movers.values() for road in each.roads)
        self.conditional = any(mover.conditions for mover in self._movers.values())

    def is_place(self, atom: Atom) -> bool:
        ways = self._ways_in.get(atom)
        if ways is None:
            found = [
                (self._mover_to(method), binding)
                for method in self._guide.methods.supplying(atom[0])
                if (binding := unify(method.effect, atom, {}, method.ranges)) is not None
            ]
            ways = [(mover, binding) for mover, binding in found if mover]
            ways = self._ways_in[atom] = ways if len(ways) == len(found) else []
        return bool(ways)

    def route(self, place: Atom, facts: Facts, *, barred: bool = False) -> list[Hop] | None:
        """From where the thing is now to a place where it is not.

        A `barred` route may have conditions that do not hold.
        """
        known, state = self._routes.get((place, barred)), facts.atoms
        if (
            not known
            or known[0].origin not in state
            or (self.conditional and not barred and not all(_is_open(hop, state) for hop in known))
        ):
            known = self._direct(place, facts) or self._far(place, facts, barred)
            self._routes[place, barred] = known
        return known

    def nearest(self, places: Collection[Atom], facts: Facts) -> Atom | None:
        """Of those places that a route leads to now."""
        reached: dict[Atom, None] = {}
        for mover in self._movers.values():
            origin = mover.origin
            # The terms that a hop keeps say who moves.
            who = itemgetter(*(at for at, term in enumerate(origin) if term == mover.end[at]))
            awaited = {who(place) for place in places if place[0] == origin[0]}
            for match in facts.match([origin], {}, _within(mover.ranges, origin)):
                if who(place := ground(origin, match)) in awaited:
                    reached[place] = None
        for place in filter(places.__contains__, reached):
            return place
        frontier = deque(reached)
        while frontier:
            near = frontier.popleft()
            for place in self._neighbours.get(near) or self._one_hop_from(near, facts):
                if place in places:
                    return place
                if place not in reached:
                    reached[place] = None
                    frontier.append(place)
        return None

    def _mover_to(self, method: Method) -> _Mover | None:
        mover = self._movers.get(method.operator)
        return mover if mover and mover.end == method.effect else None

    def _one_hop_from(self, place: Atom, facts: Facts) -> Iterator[Atom]:
        found = []
        for mover in self._movers.values():
            if mover.origin[0] == place[0]:
                binding = unify(mover.origin, place, {}, mover.ranges)
                if binding is not None:
                    for match in facts.match(mover.roads + mover.conditions, binding, mover.ranges):
                        found.append(ground(mover.end, match))
                        yield found[-1]
        if not self.conditional:
            self._neighbours[place] = found

    def _direct(self, place: Atom, facts: Facts) -> list[Hop]:
        """Tried first, so that a map on which all places adjoin is never listed."""
        for mover, binding in self._ways_in[place]:
            for match in facts.match(mover.operator.needs, binding, mover.ranges):
                return [_hop(mover, match)]
        return []

    def _far(self, place: Atom, facts: Facts, barred: bool) -> list[Hop] | None:
        onward: dict[Atom, Hop | None] = {place: None}
        frontier, state = deque([place]), facts.atoms
        unchecked = barred or not self.conditional
        while frontier:
            for hop in self._hops(frontier.popleft(), facts):
                origin = hop.origin
                if origin not in onward and (unchecked or _is_open(hop, state)):
                    onward[origin] = hop
                    frontier.append(origin)
                    if origin in state:
                        route = [hop]
                        while following := onward[route[-1].end]:
                            route.append(following)
                        return route
        return None

    def _hops(self, place: Atom, facts: Facts) -> list[Hop]:
        if place not in self._hops_to:
            self.is_place(place)
            self._hops_to[place] = [
                _hop(mover, match)
                for mover, binding in self._ways_in[place]
                for match in facts.match(mover.roads, binding, mover.ranges)
            ]
        return self._hops_to[place]


def actions_of(route: list[Hop]) -> dict[Atom, Action]:
    return {hop.end: Action(hop.operator, hop.binding) for hop in route}


def _as_mover(operator: Operator, guide: Guide) -> _Mover | None:
    if not operator.travels or len(operator.deletes) != 1:
        return None
    origin, fluents = operator.deletes[0], guide.problem.domain.fluents
    end = next(atom for atom in operator.adds if atom[0] == origin[0])
    needs = [need for need in operator.needs if need not in (origin, negate(end))]
    conditions = [need for need in needs if need[0].removeprefix(NOT) in fluents]
    roads = [need for need in needs if need not in conditions]
    return _Mover(operator, guide.ranges[operator], origin, end, roads, conditions)


def _hop(mover: _Mover, binding: Binding) -> Hop:
    origin, end = ground(mover.origin, binding), ground(mover.end, binding)
    conditions = [ground(need, binding) for need in mover.conditions]
    return Hop(origin, end, mover.operator, binding, conditions)


def _is_open(hop: Hop, state: set[Atom]) -> bool:
    return state.issuperset(hop.conditions) or all(holds(need, state) for need in hop.conditions)


def _within(ranges: Ranges, atom: Atom) -> Ranges:
    return {term: ranges[term] for term in atom[1:] if term in ranges}
