"""A watched task's clauses, with their objects on this table, as the goals of a job."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from tutee.goals.facts import AT, IN, ON, Anchor, Fact, Goal, Region, Spot, Tabletop
from tutee.language.arranging import arrange
from tutee.language.command import Arrange, Description, Order, Several
from tutee.language.places import in_place_of, is_wider
from tutee.language.selecting import Selector
from tutee.language.survey import Survey
from tutee.tasks.watching.clauses import Cast, Clause
from tutee.tasks.watching.showing import SWAPPED, TABLE
from tutee.tasks.watching.terms import Table
from tutee.world.world import World

Stage = Callable[[World], Goal]
Casts = Sequence[tuple[Clause, Sequence[Cast]]]


def stages_of(casts: Casts, table: Table, survey: Survey) -> tuple[Stage, ...]:
    """Each object's stops, then all that can be planned at once, and then what is measured from
    objects that had to be placed first."""
    ends = [(clause, own) for clause, own in casts if not clause.stop]
    movers = {name for _, own in ends for name, _ in own}
    parts: list[Stage] = []
    late: list[Stage] = []
    for clause, own in ends:
        waits = clause.form == "offset" and any(its[0] in movers for _, its in own)
        (late if waits else parts).append(_goal_of(clause, own, table, survey))
    wanted = [fact for part in parts for fact in part(survey.world).facts] if casts != ends else []
    stages: list[Stage] = []
    for clause, own in casts:
        for stop in _facts(clause, own, survey) if clause.stop else ():
            last = [fact for fact in wanted if fact.subject == stop.subject]
            if not last or not all(map(survey.holds, last)):
                back = last or in_place_of(survey.world, stop.subject, stop.subject)
                stages += [partial(_fixed, Goal((stop,))), partial(_fixed, Goal(tuple(back)))]
    stages += [partial(_joined, parts)] * bool(parts)
    stages += [partial(_joined, [*parts, *late[: at + 1]]) for at in range(len(late))]
    return tuple(stages)


def _goal_of(clause: Clause, casts: Sequence[Cast], table: Table, survey: Survey) -> Stage:
    if clause.form == "offset":
        return partial(_at_offsets, casts, table.in_the_world(clause.point))
    things = [table.thing(name) for name, _ in casts]
    if clause.form == "words" or clause.form == "spot":
        return partial(_fixed, Goal(tuple(_facts(clause, casts, survey))))
    if clause.form == "stack":
        things.sort(key=lambda thing: -thing.size[0] - thing.size[1])
        numbers = [int(thing.id) for thing in clause.in_order(things)]
        facts = (_resting(survey, upper, lower) for lower, upper in pairwise(numbers))
        return partial(_fixed, Goal(tuple(facts)))
    axis, sign = (0, -1) if clause.depthwise else (1, 1)
    things.sort(key=lambda thing: sign * table.as_seen(thing.position)[axis])
    if len(things) < 2:
        return partial(_fixed, Goal())
    members = tuple(Description(one.id, int(one.id)) for one in clause.in_order(things))
    order = Order(listed=True, depthwise=clause.depthwise)
    aim = arrange(Selector(survey), Arrange(Description("", Several(members)), clause.form, order))
    return partial(_joined, [partial(_fixed, aim.goal), aim.later])


def _facts(clause: Clause, casts: Sequence[Cast], survey: Survey) -> Iterator[Fact]:
    for name, names in casts:
        number, anchors = int(name), tuple(_anchor(one, survey) for one in names)
        if clause.form == "spot":
            side = clause.spread * math.sqrt(len(casts))
            patch = Region("the place that was shown", *clause.point, side, side)
            yield Fact(ON, number, (patch,)) if side else Fact(AT, number, (Spot(*clause.point),))
        for word in clause.words:
            if word == SWAPPED:
                yield from in_place_of(survey.world, number, int(names[0]))
            elif word == ON and isinstance(anchors[0], int):
                yield _resting(survey, number, anchors[0])
            else:
                yield Fact(word, number, anchors)


def _anchor(name: str, survey: Survey) -> Anchor:
    return int(name) if name.isdecimal() else Tabletop() if name == TABLE else survey.region(name)


def _resting(survey: Survey, number: int, support: int) -> Fact:
    inside = survey.is_deep(support) and is_wider(survey, support, number)
    return Fact(IN if inside else ON, number, (support,))


def _at_offsets(casts: Sequence[Cast], offset: np.ndarray, world: World) -> Goal:
    spots = {name: world.entity(int(its[0])).shape.centre[:2] + offset for name, its in casts}
    return Goal(tuple(Fact(AT, int(n), (Spot(*at.round(3).tolist()),)) for n, at in spots.items()))


def _fixed(goal: Goal, _: World) -> Goal:
    return goal


def _joined(parts: Sequence[Stage], world: World) -> Goal:
    goals = [part(world) for part in parts]
    facts = dict.fromkeys(fact for goal in goals for fact in goal.facts)
    return Goal(tuple(facts), tuple(choice for goal in goals for choice in goal.choices))
