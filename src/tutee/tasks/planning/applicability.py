"""Which of a task's schemata apply to a problem, and what its goal is if it states none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee.errors import BadInput, CannotDo
from tutee.tasks.facts import Facts
from tutee.tasks.learning.goal_inference import instantiate
from tutee.tasks.learning.schema import Schema
from tutee.tasks.learning.scope import Scope
from tutee.tasks.planning.guide import Guide
from tutee.tasks.strips import Atom, Problem, ground, holds, spell


def rank_by_scope(
    schemata: Sequence[Schema], problem: Problem, arguments: Sequence[str]
) -> list[tuple[list[str], int, Guide]]:
    """Best fit first; of equals, the latest. A goal of a kind never shown fits no scope."""
    start = set(problem.start)
    ranked, strange = [], []
    for index, schema in enumerate(schemata):
        if schema.experience.problem.domain.to_json() != problem.domain.to_json():
            continue
        goal = problem.goal or _inferred_goal(schema, problem, arguments)
        posed = replace(problem, domain=schema.experience.problem.domain, goal=goal)
        shown = {atom[0] for atom in schema.experience.problem.goal}
        shown.update(atom[0] for effects in _effects_used(schema) for atom in effects)
        strange.append([atom for atom in goal if atom[0] not in shown and not holds(atom, start)])
        misfits = schema.scope.misfits(Scope.of(posed, schema.experience.hierarchy))
        ranked.append(((len(strange[-1]), len(misfits), -index), misfits, schema, posed))
    for atom in sorted(set(strange[0]).intersection(*strange)):
        raise CannotDo(
            "out_of_scope",
            f"The problem is outside every scope: no experience of this task reached a goal like "
            f"{spell(atom)}. Teach one that does, with `tutee task learn`.",
        )
    ranked.sort(key=lambda entry: entry[0])
    return [
        (misfits, -rank[2], Guide(schema, posed, arguments))
        for rank, misfits, schema, posed in ranked
    ]


def _effects_used(schema: Schema) -> list[tuple[Atom, ...]]:
    operators = schema.experience.problem.domain.operators
    return [operators[call[0]].effects for call in schema.experience.plan]


def _inferred_goal(schema: Schema, problem: Problem, arguments: Sequence[str]) -> tuple[Atom, ...]:
    taught = schema.experience
    if len(arguments) != len(taught.arguments):
        raise BadInput(
            "bad_arguments",
            f"The problem has no goal, so name the task's {len(taught.arguments)} objects; it was "
            f"learned with: {' '.join(taught.arguments) or 'none'}.",
        )
    stands_for = dict(zip(taught.arguments, arguments, strict=True))
    variables = {name: f"?{name}" for atom in schema.givens for name in atom[1:]}
    given = {f"?{name}": other for name, other in stands_for.items()}
    givens = [ground(ground(atom, variables), given) for atom in schema.givens]
    match = next(Facts(problem.init).match(givens, {}, {}), {})
    stands_for.update({variable[1:]: name for variable, name in match.items()})
    terms = [term for clause in schema.goal for term in clause.terms]
    members = {term.kind: problem.objects_of([term.kind]) for term in terms}
    for term in terms:
        if term.name and term.name not in stands_for:
            alike = members[term.kind]
            if term.name in variables or (len(alike) != 1 and term.name not in alike):
                raise CannotDo(
                    "out_of_scope",
                    f"The problem has no goal, and nothing in it says which {term.kind} takes the "
                    f"place of {term.name}. State the goal in the problem.",
                )
            stands_for[term.name] = alike[0] if len(alike) == 1 else term.name
    return instantiate(schema.goal, members, stands_for)
