"""An experience: one problem, and the plan that the teacher gave for it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from tutee.tasks.hierarchy import Hierarchy
from tutee.tasks.strips import Atom, Call, Domain, Problem, as_tuples

STATIC, INIT, END = "static ", "init ", "end "


@dataclass(frozen=True, eq=False)
class Experience:
    problem: Problem  # without a goal, the learner infers one
    plan: tuple[Call, ...]
    arguments: tuple[str, ...] = ()  # of the task, as in serve(mug, guest)
    hierarchy: Hierarchy = field(default_factory=Hierarchy)

    def to_json(self) -> dict[str, Any]:
        return {
            "domain": self.problem.domain.to_json(),
            "objects": dict(self.problem.objects),
            "init": self.problem.init,
            "goal": self.problem.goal,
            "plan": self.plan,
            "arguments": self.arguments,
            "hierarchy": asdict(self.hierarchy),
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Experience:
        init, goal, plan, arguments = (
            as_tuples(data[key]) for key in ("init", "goal", "plan", "arguments")
        )
        problem = Problem(Domain.from_json(data["domain"]), data["objects"], init, goal)
        return Experience(problem, plan, arguments, Hierarchy(**data["hierarchy"]))


def key_propositions(problem: Problem, hierarchy: Hierarchy) -> list[Atom]:
    """The problem's abstract facts, each stamped with when it holds."""
    fluents = problem.domain.fluents
    stamped = [(INIT if atom[0] in fluents else STATIC, atom) for atom in problem.init]
    stamped += [(END, atom) for atom in problem.goal]
    return [
        (stamp + fact[0], *fact[1:]) for stamp, atom in stamped if (fact := hierarchy.fact(atom))
    ]
