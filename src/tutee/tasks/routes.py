"""Shortest ways to a place, for operators that only move something over a fixed map."""

from __future__ import annotations

from collections import deque

from tutee.tasks.facts import Facts, unify
from tutee.tasks.guide import Guide, Method
from tutee.tasks.strips import NOT, Action, Atom, Binding, ground, negate

# The fact that a hop starts from, the fact that it ends in, and how it is made.
Hop = tuple[Atom, Atom, Method, Binding]


class Routes:
    """A *place* is a fact that only such operators make true, such as where a truck is."""

    def __init__(self, guide: Guide) -> None:
        self._guide = guide
        self._ways_in: dict[Atom, list[tuple[Method, Atom, Binding]] | None] = {}
        self._hops_to: dict[Atom, list[Hop]] = {}
        self._routes: dict[Atom, list[Hop] | None] = {}

    def is_place(self, atom: Atom) -> bool:
        if atom not in self._ways_in:
            ways = [
                (method, self._origin(method), binding)
                for method in self._guide.methods(atom[0])
                if (binding := unify(method.effect, atom, {}, method.ranges)) is not None
            ]
            self._ways_in[atom] = ways if ways and all(way[1] for way in ways) else None
        return self._ways_in[atom] is not None

    def route(self, place: Atom, facts: Facts) -> list[Hop] | None:
        """From where the thing is now, to a place where it is not."""
        known = self._routes.get(place)
        if not known or known[0][0] not in facts.atoms:
            known = self._routes[place] = self._direct(place, facts) or self._far(place, facts)
        return known

    def actions(self, hops: list[Hop]) -> dict[Atom, Action]:
        return {end: Action(method.operator, binding) for _, end, method, binding in hops}

    def _origin(self, method: Method) -> Atom:
        operator, fluents = method.operator, self._guide.problem.domain.fluents
        changing = [
            need
            for need in operator.needs
            if need[0].removeprefix(NOT) in fluents and need != negate(method.effect)
        ]
        moves = len(changing) == 1 and tuple(changing) == operator.deletes
        return changing[0] if moves and changing[0][0] == method.effect[0] else ()

    def _direct(self, place: Atom, facts: Facts) -> list[Hop]:
        """Tried first, so that a map on which all places adjoin is never listed."""
        for method, origin, binding in self._ways_in[place] or ():
            for match in facts.match(method.operator.needs, binding, method.ranges):
                return [(ground(origin, match), place, method, match)]
        return []

    def _far(self, place: Atom, facts: Facts) -> list[Hop] | None:
        onward: dict[Atom, Hop | None] = {place: None}
        frontier = deque([place])
        while frontier:
            for hop in self._hops(frontier.popleft(), facts):
                if hop[0] not in onward:
                    onward[hop[0]] = hop
                    frontier.append(hop[0])
                    if hop[0] in facts.atoms:
                        route = [hop]
                        while following := onward[route[-1][1]]:
                            route.append(following)
                        return route
        return None

    def _hops(self, place: Atom, facts: Facts) -> list[Hop]:
        if place not in self._hops_to:
            self.is_place(place)
            self._hops_to[place] = [
                (ground(origin, match), place, method, match)
                for method, origin, binding in self._ways_in[place] or ()
                for match in facts.match(
                    [n for n in method.operator.needs if n not in (origin, negate(method.effect))],
                    binding,
                    method.ranges,
                )
            ]
        return self._hops_to[place]
