"""A problem as numbered facts and actions, and how far a state is from its goal."""

from __future__ import annotations

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tutee.geometry.arrays import Ints, Mask
from tutee.tasks.facts import Facts, ranges_of, unify
from tutee.tasks.planning.limits import OutOfTime, TooLarge
from tutee.tasks.strips import NOT, Action, Atom, Binding, Call, Operator, Problem, holds, negate

_MOST_ACTIONS = 150_000  # bounds the memory
_ALWAYS: Atom = ("",)  # fact 0, which pads the tables


class Grounded:
    """A state says of each fact whether it holds. A negation that is needed is a fact too."""

    def __init__(self, problem: Problem, deadline: float) -> None:
        self.actions = _possible_actions(problem, deadline)
        fluents = problem.domain.fluents
        needs = [
            [need for need in action.needs if need[0].removeprefix(NOT) in fluents]
            for action in self.actions
        ]
        wanted = dict.fromkeys([_ALWAYS, *problem.goal, *(need for row in needs for need in row)])
        self._numbers = {atom: number for number, atom in enumerate(wanted)}
        self._needs = [self._numbered(row) for row in needs]
        self._adds = [self._numbered([*a.adds, *map(negate, a.deletes)]) for a in self.actions]
        self._deletes = [self._numbered([*a.deletes, *map(negate, a.adds)]) for a in self.actions]
        self._need_table, self._add_table = _table(self._needs), _table(self._adds)
        self._goal = problem.goal
        self.goals = np.array(self._numbered(problem.goal), int)
        start = {_ALWAYS, *problem.start}
        self.start: Mask = np.array([holds(atom, start) for atom in wanted])

    def after(self, state: Mask, action: int) -> Mask:
        following = state.copy()
        following[self._deletes[action]] = False
        following[self._adds[action]] = True
        return following

    def applicable(self, state: Mask) -> Ints:
        return np.flatnonzero(state[self._need_table].all(axis=0))

    def out_of_reach(self) -> list[Atom]:
        """The goals that stay false even if no action ever made anything false."""
        reached, _ = self._spread(self.start)
        return [goal for goal in self._goal if not reached[self._numbers[goal]]]

    def relaxed_plan(self, state: Mask) -> set[int] | None:
        """Actions that would do if none made anything false (Hoffmann and Nebel's FF heuristic).

        None proves that the state is a dead end.
        """
        reached, suppliers = self._spread(state)
        if not reached[self.goals].all():
            return None
        chosen, met, wanted = set(), set(), self.goals.tolist()
        while wanted:
            fact = wanted.pop()
            if fact not in met and not state[fact]:
                met.add(fact)
                action = int(suppliers[fact])
                chosen.add(action)
                wanted += self._needs[action]
        return chosen

    def _spread(self, state: Mask) -> tuple[Mask, Ints]:
        """What becomes true, round by round, and the action that first supplies each fact."""
        reached, suppliers = state.copy(), np.zeros(len(state), int)
        lateness = np.zeros(len(state), int)
        used: Mask = np.zeros(len(self.actions), bool)
        while not reached[self.goals].all():
            usable = np.asarray(reached[self._need_table].all(axis=0))
            fresh = np.flatnonzero(usable & ~used)
            used = usable
            costs = lateness[self._need_table[:, fresh]].sum(axis=0)
            order = np.argsort(costs, kind="stable")  # the easiest supplier comes first
            added = self._add_table[:, fresh[order]].T
            rows, columns = np.nonzero(~reached[added])
            if not len(rows):
                break
            facts, first = np.unique(added[rows, columns], return_index=True)
            winners = order[rows[first]]
            reached[facts], suppliers[facts] = True, fresh[winners]
            lateness[facts] = costs[winners] + 1
        return reached, suppliers

    def _numbered(self, atoms: Iterable[Atom]) -> list[int]:
        return [self._numbers[atom] for atom in atoms if atom in self._numbers]


def _table(rows: Sequence[list[int]]) -> Ints:
    """A column for each action."""
    width = max(map(len, rows), default=0)
    padded = np.array([row + [0] * (width - len(row)) for row in rows], int)
    return np.ascontiguousarray(padded.reshape(len(rows), width).T)


def _possible_actions(problem: Problem, deadline: float) -> list[Action]:
    """All that some sequence of actions could make possible, and perhaps more."""
    fluents, operators = problem.domain.fluents, problem.domain.operators.values()
    ranges = {operator: ranges_of(operator, problem) for operator in operators}
    # A fact that actions change may be false at the right time, so its negation bars nothing.
    needs = {
        operator: [
            n for n in operator.needs if not (n[0].startswith(NOT) and negate(n)[0] in fluents)
        ]
        for operator in operators
    }
    users: dict[str, list[tuple[Operator, Atom]]] = defaultdict(list)
    for operator in operators:
        for need in needs[operator]:
            users[need[0]].append((operator, need))
    facts, news = Facts(problem.start), deque[Atom]()

    def matches() -> Iterator[tuple[Operator, Binding]]:
        seeds: list[tuple[Operator, Binding | None]] = [(operator, {}) for operator in operators]
        while True:
            for operator, seed in seeds:
                if seed is not None:
                    for binding in facts.match(needs[operator], seed, ranges[operator]):
                        yield operator, binding
            if not news:
                return
            facts.add(atom := news.popleft())
            seeds = [(op, unify(need, atom, {}, ranges[op])) for op, need in users[atom[0]]]

    found: dict[Call, Action] = {}
    known = set(problem.start)
    for operator, binding in matches():
        if time.monotonic() > deadline:
            raise OutOfTime
        if len(found) > _MOST_ACTIONS:
            raise TooLarge
        action = Action(operator, binding)
        found[action.call] = action
        news.extend(atom for atom in action.adds if atom not in known)
        known.update(action.adds)
    return list(found.values())
