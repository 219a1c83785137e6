"""Planning with schemata: pick one by scope, follow it, and return only a validated plan."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tutee.errors import BadInput, CannotDo, Unknown
from tutee.tasks.learning.schema import Schema
from tutee.tasks.planning.applicability import rank_by_scope
from tutee.tasks.planning.follow import follow, strategies_for
from tutee.tasks.planning.guide import Guide
from tutee.tasks.planning.limits import OutOfTime
from tutee.tasks.planning.routes import Routes
from tutee.tasks.planning.shorten import shorten
from tutee.tasks.strips import Action, Call, Problem, ground, validate

TIME_LIMIT = 20.0  # seconds
MOST_OBJECTS = 2000
_SCHEMATA_SHARE = 0.5  # of the time; a schema that leads astray must not starve the search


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
    _check_size(problem)
    for name in arguments:
        if name not in problem.objects:
            raise Unknown("object", name, problem.objects)
    start = time.monotonic()
    candidates = rank_by_scope(schemata, problem, arguments)
    with suppress(OutOfTime):
        for misfits, index, guide in candidates:
            if (actions := _follow(guide, start + _SCHEMATA_SHARE * time_limit)) is not None:
                return _finish(guide, actions, index, misfits, searched=False)
    misfits, index, guide = candidates[0]
    actions = _search(guide.problem, start + time_limit, time_limit, misfits)
    return _finish(guide, actions, index, misfits, searched=True)


def solve(problem: Problem, time_limit: float = TIME_LIMIT) -> list[Action]:
    """A short, validated plan, with no schema. It fails as `unsolvable` or `no_plan`."""
    _check_size(problem)
    actions = _search(problem, time.monotonic() + time_limit, time_limit, [])
    return validate(problem, [action.call for action in actions])


def _follow(guide: Guide, deadline: float) -> list[Action] | None:
    """The first strategy that succeeds gives the plan."""
    routes = Routes(guide)
    for strategy in strategies_for(guide):
        if (actions := follow(guide, routes, strategy, deadline)) is not None:
            return actions
    return None


def _search(problem: Problem, deadline: float, limit: float, misfits: list[str]) -> list[Action]:
    from tutee.tasks.planning.full_search import search_all  # most plans need no NumPy

    try:
        return search_all(problem, deadline)
    except OutOfTime:
        raise CannotDo(
            "out_of_scope" if misfits else "no_plan",
            f"No plan was found within the limits of {limit:g} s and of memory"
            + (f", and the problem is outside every scope: {misfits[0]}" if misfits else "")
            + ". That does not prove that there is none. Allow more time, or teach an experience "
            "that is like it.",
        ) from None


def _check_size(problem: Problem) -> None:
    if len(problem.objects) > MOST_OBJECTS:
        raise BadInput("too_large", f"A problem may have {MOST_OBJECTS} objects. Split it.")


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
