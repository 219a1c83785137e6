"""The last resort when a schema leads nowhere: a complete best-first search of the states."""

from __future__ import annotations

import heapq
import time
from collections import defaultdict
from itertools import count

from tutee.tasks.facts import Facts
from tutee.tasks.guide import Guide
from tutee.tasks.outline import OutOfTime
from tutee.tasks.strips import Action, Atom, holds

# Bounds the memory, as the deadline bounds the time.
_MOST_FACTS_KEPT = 3_000_000

_State = frozenset[Atom]


def search(guide: Guide, deadline: float) -> list[Action] | None:
    """States with a fact that is new at their number of open goals go first. None is a proof."""
    problem = guide.problem
    fluents = problem.domain.fluents
    facts = Facts(problem.start)
    present = start = frozenset(atom for atom in problem.start if atom[0] in fluents)
    goals = problem.goal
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
        for operator in guide.operators:
            for binding in facts.match(operator.needs, {}, guide.ranges[operator]):
                if time.monotonic() > deadline or len(parents) * len(start) > _MOST_FACTS_KEPT:
                    raise OutOfTime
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
