"""Searches of the states themselves, which match the operators anew in each state."""

from __future__ import annotations

import heapq
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from tutee.tasks.facts import Facts, Ranges, ranges_of
from tutee.tasks.planning.abstract_level import Outline
from tutee.tasks.planning.agenda import Agenda
from tutee.tasks.planning.guide import Guide
from tutee.tasks.planning.limits import OutOfTime, TooLarge
from tutee.tasks.strips import Action, Atom, Domain, Operator, Problem, holds

# Bounds the memory, as the deadline bounds the time.
_MOST_FACTS_KEPT = 3_000_000
_MOST_STATES_NEARBY = 3000
_SPARE_OBJECTS = 2  # of each type that nothing else brings in

_State = frozenset[Atom]


def search_ungrounded(problem: Problem, deadline: float) -> list[Action] | None:
    """For a problem with too many actions to list. None proves that there is no plan."""
    most = _MOST_FACTS_KEPT // (1 + sum(atom[0] in problem.domain.fluents for atom in problem.init))
    ranges = {each: ranges_of(each, problem) for each in problem.domain.operators.values()}
    return _best_first(problem.domain, ranges, problem.start, problem.goal, deadline, most)


def search_nearby(
    guide: Guide, agenda: Agenda, goal: Atom, outline: Outline, deadline: float
) -> list[Action] | None:
    """For one goal, among a few objects. It sees what an outline cannot: that a hand is full."""
    names = _objects_around(guide, agenda, outline)
    ranges = {
        operator: {
            variable: {name: None for name in objects if name in names}
            for variable, objects in all_ranges.items()
        }
        for operator, all_ranges in guide.ranges.items()
    }
    start = sorted(atom for atom in agenda.facts.atoms if names.issuperset(atom[1:]))
    goals = [goal, *(each for each in agenda.settled if names.issuperset(each[1:]))]
    try:
        return _best_first(
            guide.problem.domain, ranges, start, goals, deadline, _MOST_STATES_NEARBY
        )
    except TooLarge:
        return None


def _objects_around(guide: Guide, agenda: Agenda, outline: Outline) -> set[str]:
    """Those of the outline, some of each other type, and where each of them is."""
    problem = guide.problem
    names = {name for action in outline.suppliers.values() for name in action.call[1:]}
    names.update(problem.domain.constants)
    for kind in set(problem.objects.values()) - {problem.objects[name] for name in names}:
        names.update(problem.objects_of([kind])[:_SPARE_OBJECTS])
    changing = [atom for atom in agenda.facts.atoms if atom[0] in problem.domain.fluents]
    names.update([name for atom in changing if names.issuperset(atom[1:2]) for name in atom[2:]])
    moved = [atom for atom in changing if atom[0] in guide.easily_regained and len(atom) == 2]
    return names.union(atom[1] for atom in moved)


def _best_first(
    domain: Domain,
    ranges: Mapping[Operator, Ranges],
    atoms: Sequence[Atom],
    goals: Collection[Atom],
    deadline: float,
    most_states: int,
) -> list[Action] | None:
    """States with a fact that is new at their number of open goals go first."""
    facts, fluents = Facts(atoms), domain.fluents
    present = start = frozenset(atom for atom in atoms if atom[0] in fluents)
    parents: dict[_State, tuple[_State, Action] | None] = {start: None}
    known: dict[int, set[Atom]] = defaultdict(set)
    ticket = count()
    queue = [(False, len(goals), next(ticket), start)]
    while queue:
        state = heapq.heappop(queue)[-1]
        for atom in present - state:
            facts.remove(atom)
        for atom in sorted(state - present):
            facts.add(atom)
        present = state
        if all(holds(goal, facts.atoms) for goal in goals):
            return _path(parents, state)
        for operator in ranges:
            for binding in facts.match(operator.needs, {}, ranges[operator]):
                if time.monotonic() > deadline:
                    raise OutOfTime
                if len(parents) > most_states:
                    raise TooLarge
                action = Action(operator, binding)
                after = state.difference(action.deletes).union(action.adds)
                if after not in parents:
                    parents[after] = state, action
                    left = sum(not holds(goal, after) for goal in goals)
                    stale = after <= known[left]
                    known[left] |= after
                    heapq.heappush(queue, (stale, left, next(ticket), after))
    return None


def _path(parents: dict[_State, tuple[_State, Action] | None], state: _State) -> list[Action]:
    path = []
    while parent := parents[state]:
        state, action = parent
        path.append(action)
    return path[::-1]
