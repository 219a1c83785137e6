"""Why each step of a plan is there: what it supplies to later steps, and to the goal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tutee.tasks.strips import Action, Atom, Problem, ground, holds


@dataclass(frozen=True)
class CausalLinks:
    suppliers: list[dict[Atom, int]]  # for each step, the steps that made its preconditions true
    reached: dict[Atom, int]  # for each goal, the step that made it true for good; -1 if none did
    purposes: list[dict[Atom, int]]  # for each step, its nearest goals and their distance

    @staticmethod
    def of(problem: Problem, actions: Sequence[Action]) -> CausalLinks:
        state = set(problem.start)
        latest: dict[Atom, int] = {}
        suppliers = []
        for place, action in enumerate(actions):
            suppliers.append({need: latest[need] for need in action.needs if need in latest})
            effects = [ground(atom, action.binding) for atom in action.operator.effects]
            latest.update({atom: place for atom in effects if not holds(atom, state)})
            action.apply(state)
        reached = {goal: latest.get(goal, -1) for goal in problem.goal}

        purposes: list[dict[Atom, int]] = [{} for _ in actions]
        for goal, place in reached.items():
            if place >= 0:
                purposes[place][goal] = 0
        for place in reversed(range(len(actions))):
            nearest = min(purposes[place].values(), default=0)
            purposes[place] = {goal: far for goal, far in purposes[place].items() if far == nearest}
            for supplier in suppliers[place].values():
                for goal in purposes[place]:
                    known = purposes[supplier].get(goal, len(actions))
                    purposes[supplier][goal] = min(known, nearest + 1)
        return CausalLinks(suppliers, reached, purposes)
