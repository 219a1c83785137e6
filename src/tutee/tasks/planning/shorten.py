"""Drops the steps of a plan that turn out to be needless."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from tutee.tasks.strips import NOT, Action, Atom, Problem, negate


def shorten(problem: Problem, plan: Sequence[Action]) -> list[Action]:
    """Try the plan without each step in turn, and without the later steps that depend on it."""
    steps = list(plan)
    goals = {negate(goal) if goal[0].startswith(NOT) else goal: goal for goal in problem.goal}
    state = set(problem.start)
    place, last_touch = 0, _last_touches(steps)
    vital = _vital(problem, steps)
    while place < len(steps):
        dropped = _droppable(steps, place, state, goals, last_touch, vital)
        if dropped:
            steps = [step for at, step in enumerate(steps) if at not in dropped]
            last_touch = _last_touches(steps)
        else:
            steps[place].apply(state)
            place += 1
    return steps


def _vital(problem: Problem, steps: Sequence[Action]) -> set[Action]:
    """The steps that alone supply a goal, or a need of another such step."""
    suppliers = defaultdict(list)
    for step in steps:
        for atom in step.adds:
            suppliers[atom].append(step)
    for atom in problem.start:
        suppliers.pop(atom, None)
    vital, wanted = set(), list(problem.goal)
    while wanted:
        if len(alone := suppliers.pop(wanted.pop(), [])) == 1:
            vital.add(alone[0])
            wanted += alone[0].needs
    return vital


def _last_touches(steps: Sequence[Action]) -> dict[Atom, int]:
    return {atom: at for at, step in enumerate(steps) for atom in step.adds + step.deletes}


def _droppable(
    steps: Sequence[Action],
    first: int,
    state: set[Atom],
    goals: dict[Atom, Atom],
    last_touch: dict[Atom, int],
    vital: set[Action],
) -> set[int]:
    changed: dict[Atom, bool] = {}  # in the shortened plan, since `first`
    differing: set[Atom] = set()  # between the two plans
    dropped = set()
    for at in range(first, len(steps)):
        step = steps[at]
        # The whole plan met this step's needs, so only a difference can fail it.
        keep = at > first and not any(
            (negate(need) if need[0].startswith(NOT) else need) in differing for need in step.needs
        )
        if not keep and step in vital:
            return set()
        for value, atoms in ((False, step.deletes), (True, step.adds)):
            for atom in atoms:
                if keep:
                    changed[atom] = value
                if changed.get(atom, atom in state) == value:
                    differing.discard(atom)
                elif atom in goals and last_touch[atom] == at:
                    return set()
                else:
                    differing.add(atom)
        if not keep:
            dropped.add(at)
        if not differing:
            break
    return dropped
