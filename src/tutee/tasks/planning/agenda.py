"""The planner's state, and which goals are done, due or must wait."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from tutee.tasks.facts import Facts
from tutee.tasks.learning.goal_order import Precedence, predecessors
from tutee.tasks.strips import NOT, Action, Atom, Problem, holds, negate


def ready(goal: Atom) -> Atom:
    """The fact that says that this goal is due, so that steps can be matched against it."""
    return (f"ready {goal[0]}", *goal[1:])


class Agenda:
    """A goal is *settled* when it holds and all that precede it are settled.

    It is *due* when all that precede it are settled but it does not hold.
    """

    def __init__(self, problem: Problem, order: Collection[Precedence]) -> None:
        self.problem = problem
        self.facts = Facts(problem.start)
        self.plan: list[Action] = []
        self.settled: set[Atom] = set()
        self.due: dict[Atom, None] = {}
        self.cut_off: set[Atom] = set()  # places that no route leads to any more
        self._changes: list[tuple[list[Atom], list[Atom]]] = []
        earlier = predecessors(problem, order)
        self._waiting = {goal: len(earlier[goal]) for goal in problem.goal}
        self._later: dict[Atom, list[Atom]] = defaultdict(list)
        for goal, others in earlier.items():
            for other in others:
                self._later[other].append(goal)
        self._negated = {negate(goal): goal for goal in problem.goal if goal[0].startswith(NOT)}
        self._review(list(reversed(problem.goal)))

    def do(self, action: Action) -> None:
        state = self.facts.atoms
        gained = [atom for atom in dict.fromkeys(action.adds) if atom not in state]
        lost = [atom for atom in dict.fromkeys(action.deletes) if atom in state]
        self.plan.append(action)
        self._changes.append((gained, lost))
        self._change(gained, lost)

    def undo(self, length: int) -> None:
        """Go back to when the plan had this length."""
        while len(self.plan) > length:
            if self.plan.pop().operator.travels:
                self.cut_off.clear()
            self._change(*self._changes.pop()[::-1])

    def spoilt_by(self, action: Action) -> list[Atom]:
        """The settled goals that the action would undo."""
        spoilt = [atom for atom in action.deletes if atom in self.settled]
        if self._negated:
            spoilt += [goal for goal in map(self._negated.get, action.adds) if goal in self.settled]
        return spoilt

    def _change(self, gained: list[Atom], lost: list[Atom]) -> None:
        for atom in lost:
            self.facts.remove(atom)
        for atom in gained:
            self.facts.add(atom)
        changed = [self._negated.get(atom, atom) for atom in gained + lost]
        self._review([goal for goal in changed if goal in self._waiting])

    def _review(self, goals: list[Atom]) -> None:
        while goals:
            goal = goals.pop()
            free, met = not self._waiting[goal], holds(goal, self.facts.atoms)
            if (free and not met) != (goal in self.due):
                if goal in self.due:
                    del self.due[goal]
                    self.facts.remove(ready(goal))
                else:
                    self.due[goal] = None
                    self.facts.add(ready(goal))
            if (free and met) != (goal in self.settled):
                self.settled ^= {goal}
                for later in self._later.get(goal, ()):
                    self._waiting[later] += -1 if free and met else 1
                    goals.append(later)
