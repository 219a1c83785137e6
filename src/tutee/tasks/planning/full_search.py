"""The search that needs no schema. It leaves out no plan, so it alone may say `unsolvable`."""

from __future__ import annotations

import heapq
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from math import inf
from typing import NamedTuple

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Mask
from tutee.tasks.planning.grounding import Grounded
from tutee.tasks.planning.limits import OutOfTime, TooLarge
from tutee.tasks.planning.search import search_ungrounded
from tutee.tasks.planning.shorten import shorten
from tutee.tasks.strips import Action, Problem, spell

_MOST_BYTES = 300_000_000
_BYTES_A_STATE = 1000  # beside its facts and actions
_BOOST = 1000  # turns in a row for the helpful actions, after progress
# The search for a shorter plan ends after so many states, and sooner where there are many actions.
_POLISH_STATES, _POLISH_STATES_BY_ACTIONS = 600, 2_000_000


class _Node(NamedTuple):
    state: Mask
    steps: int
    action: int = 0
    parent: _Node | None = None

    def child(self, task: Grounded, action: int) -> _Node:
        return _Node(task.after(self.state, action), self.steps + 1, action, self)


class _Frontier:
    """A state's successors are made only when their turn comes."""

    def __init__(self) -> None:
        self._heap: list[tuple[tuple[float, ...], int, _Node, Iterator[int]]] = []
        self._ticket = count()

    def push(self, priority: tuple[float, ...], node: _Node, actions: Iterator[int]) -> None:
        heapq.heappush(self._heap, (priority, next(self._ticket), node, actions))

    def pop(self, task: Grounded) -> _Node | None:
        while self._heap:
            *_, node, actions = self._heap[0]
            for action in actions:
                return node.child(task, action)
            heapq.heappop(self._heap)
        return None


def search_all(problem: Problem, deadline: float) -> list[Action]:
    """Raises `unsolvable` with a proof, and `OutOfTime` without one."""
    try:
        task = Grounded(problem, deadline)
    except TooLarge:
        actions = search_ungrounded(problem, deadline)
    else:
        for goal in task.out_of_reach():
            message = f"No sequence of actions makes {spell(goal)} true. Check the problem."
            raise CannotDo("unsolvable", message, goal=goal)
        end = _greedy(task, deadline)
        actions = None if end is None else _polished(problem, task, end, deadline)
    if actions is None:
        raise CannotDo("unsolvable", "No sequence of actions reaches the goal. Check the problem.")
    return actions


def _greedy(task: Grounded, deadline: float) -> _Node | None:
    """Takes turns between the actions of relaxed plans, and all actions of the newest states."""
    helpful, others = _Frontier(), _Frontier()
    seen: set[bytes] = set()
    known: dict[tuple[int, int], Mask] = defaultdict(lambda: np.zeros_like(task.start))
    node: _Node | None = _Node(task.start, 0)
    least, credit, size = inf, 0, 0
    while node is not None:
        if time.monotonic() > deadline:
            raise OutOfTime
        if size > _MOST_BYTES:
            raise TooLarge
        if (key := np.packbits(node.state).tobytes()) not in seen:
            seen.add(key)
            size += len(key) + _BYTES_A_STATE
            if (relaxed := task.relaxed_plan(node.state)) is not None:
                if not relaxed:
                    return node
                if len(relaxed) < least:
                    least, credit = len(relaxed), _BOOST
                left = int(np.count_nonzero(~node.state[task.goals]))
                # A state is stale if each of its facts was seen before at this distance.
                before = known[left, len(relaxed)]
                stale = not (node.state & ~before).any()
                before |= node.state
                actions = task.applicable(node.state)
                size += node.state.nbytes + actions.nbytes
                useful = sorted(relaxed.intersection(actions.tolist()))
                helpful.push((stale, len(relaxed), left), node, iter(useful))
                others.push((stale, left, len(relaxed)), node, map(int, actions))
        credit -= 1
        first, second = (helpful, others) if credit > 0 or credit % 2 else (others, helpful)
        node = first.pop(task) or second.pop(task)
    return None


def _polished(problem: Problem, task: Grounded, end: _Node, deadline: float) -> list[Action]:
    """The shortest plan that a little more search finds: A*, with the estimates of parents."""
    best = shorten(problem, _path(task, end))
    frontier, fewest = _Frontier(), dict[bytes, int]()
    node: _Node | None = _Node(task.start, 0)
    budget = min(_POLISH_STATES, _POLISH_STATES_BY_ACTIONS // (1 + len(task.actions)))
    while node is not None and budget and time.monotonic() < deadline:
        key = np.packbits(node.state).tobytes()
        if node.steps < min(fewest.get(key, inf), len(best)):
            fewest[key] = node.steps
            budget -= 1
            relaxed = task.relaxed_plan(node.state)
            if relaxed:
                actions, total = task.applicable(node.state).tolist(), node.steps + len(relaxed)
                frontier.push((total, len(relaxed)), node, filter(relaxed.__contains__, actions))
                frontier.push((total + 1, len(relaxed)), node, iter(actions))
            elif relaxed is not None:
                best = shorten(problem, _path(task, node))
        node = frontier.pop(task)
    return best


def _path(task: Grounded, node: _Node) -> list[Action]:
    actions = []
    while node.parent is not None:
        actions.append(task.actions[node.action])
        node = node.parent
    return actions[::-1]
