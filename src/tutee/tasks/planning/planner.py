"""Planning with schemata: pick one by scope, follow it, and return only a validated plan."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tutee.errors import BadInput, CannotDo, Unknown
from tutee.tasks.facts import Facts
from tutee.tasks.learning.goal_inference import instantiate
from tutee.tasks.learning.schema import Schema
from tutee.tasks.learning.scope import Scope
from tutee.tasks.planning.abstract_level import Outliner, OutOfTime
from tutee.tasks.planning.agenda import Agenda
from tutee.tasks.planning.follow import Strategy, follow
from tutee.tasks.planning.guide import Guide
from tutee.tasks.planning.routes import Routes
from tutee.tasks.planning.search import search_all
from tutee.tasks.planning.shorten import shorten
from tutee.tasks.strips import Action, Atom, Call, Problem, ground, holds, spell, validate

TIME_LIMIT = 20.0  # seconds
MOST_OBJECTS = 2000


@dataclass(frozen=True)
class Plan:
    steps: tuple[Call, ...]
    abstract_steps: tuple[Call, ...]  # as the schema's hierarchy sees them
    schema: int  # an index into the schemata given
    misfits: tuple[str, ...]  # how the problem differs from that schema's scope
    departures: int  # steps with an operator that the schema lacks
    searched: bool  # whether the schema led nowhere, and a general search found the plan


def plan(
    schemata: Sequence[Schema],
    problem: Problem,
    arguments: Sequence[str] = (),
    time_limit: float = TIME_LIMIT,
) -> Plan:
    """A problem without a goal gets the goal that was inferred from the experience."""
    if len(problem.objects) > MOST_OBJECTS:
        raise BadInput("too_large", f"A problem may have {MOST_OBJECTS} objects. Split it.")
    for name in arguments:
        if name not in problem.objects:
            raise Unknown("object", name, problem.objects)
    deadline = time.monotonic() + time_limit
    candidates = _by_scope(schemata, problem, arguments)
    try:
        for misfits, index, guide in candidates:
            if (actions := _follow(guide, deadline)) is not None:
                return _finish(guide, actions, index, misfits, searched=False)
        misfits, index, guide = candidates[0]
        _check_reachable(guide, deadline)
        actions = search_all(guide, deadline)
    except OutOfTime:
        misfits = candidates[0][0]
        raise CannotDo(
            "out_of_scope" if misfits else "no_plan",
            f"No plan was found within the limits of {time_limit:g} s and of memory"
            + (f", and the problem is outside every scope: {misfits[0]}" if misfits else "")
            + ". It may be unsolvable. If not, teach an experience that is like it.",
        ) from None
    if actions is None:
        raise CannotDo("unsolvable", "No sequence of actions reaches the goal. Check the problem.")
    return _finish(guide, actions, index, misfits, searched=True)


def _by_scope(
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
    givens = [ground(ground(atom, variables), _as_variables(stands_for)) for atom in schema.givens]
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


def _as_variables(stands_for: dict[str, str]) -> dict[str, str]:
    return {f"?{name}": other for name, other in stands_for.items()}


def _follow(guide: Guide, deadline: float) -> list[Action] | None:
    """The first strategy that succeeds gives the plan."""
    layered = any(map(any, guide.details.values()))
    travels = any(operator.travels for operator in guide.operators)
    staged = any(way.distance and not way.operator.travels for way in guide.ways)
    strategies = [Strategy(layered, waves=True)] * (travels and staged) + [
        Strategy(abstract=True)
    ] * layered
    routes = Routes(guide)
    strategies += [Strategy()] + [Strategy(linked=True)] * bool(guide.schema.linked_order)
    for strategy in [*strategies, Strategy(hoard=True), Strategy(searching=True)]:
        if (actions := follow(guide, routes, strategy, deadline)) is not None:
            return actions
    return None


def _check_reachable(guide: Guide, deadline: float) -> None:
    agenda = Agenda(guide.problem, ())
    outliner = Outliner(guide, Routes(guide), agenda, deadline, abstract=False)
    for goal in agenda.due:
        if outliner.outline(goal) is None:
            raise CannotDo(
                "unsolvable", f"No sequence of actions makes {spell(goal)} true. Check the problem."
            )


def _finish(
    guide: Guide, actions: list[Action], schema: int, misfits: list[str], *, searched: bool
) -> Plan:
    actions = shorten(guide.problem, actions)
    steps = tuple(action.call for action in actions)
    validate(guide.problem, steps)
    hierarchy = guide.schema.experience.hierarchy
    abstract = tuple(
        ground(head, action.binding)
        for action in actions
        if (head := hierarchy.head(action.operator))
    )
    departures = sum(action.operator not in guide.familiar for action in actions)
    return Plan(steps, abstract, schema, tuple(misfits), departures, searched)
