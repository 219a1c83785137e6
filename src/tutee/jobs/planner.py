"""From a goal to steps: a layout, the order of its moves, and places to park."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice, product

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform
from tutee.goals.facts import AT, Fact, Goal
from tutee.jobs import refusals
from tutee.jobs.footprints import ANGLES, GAP, TURNS, Footprint
from tutee.jobs.grips import struck
from tutee.jobs.layout import Layout, lay_out
from tutee.jobs.ordering import END, Needs, order
from tutee.jobs.start import Start
from tutee.jobs.words import capitalised
from tutee.motion.step import Step
from tutee.world.world import World

# Raises the reason why the arm cannot lift this object as the table is now.
PickCheck = Callable[[int], object]

_MOST_ALTERNATIVES = 12
_FLAT = 0.02  # metres of height; a lower object may be hard to grasp, so its grasps are sought
_ELBOW_ROOM = 0.02  # metres around the hand within which a neighbour is in its way


@dataclass(frozen=True, eq=False)
class PlannedStep:
    step: Step
    words: str
    goal: Floats | None = None  # the object's rigid motion in the world frame

    def __str__(self) -> str:
        step = self.step
        own = [str(f).partition(" ")[2] for f in step.facts if f.subject == step.moving]
        verb = "hold" if step.hold else "place" if own else "park"
        return f"{verb} {step.moving} {' and '.join(own)}".strip()

    __repr__ = __str__


@dataclass(frozen=True, eq=False)
class JobPlan:
    goal: Goal  # with its choices made
    steps: tuple[PlannedStep, ...]
    world: World  # as it would be afterwards


def plan_goal(start: Start, goal: Goal, check_pick: PickCheck | None = None) -> JobPlan:
    """The fewest steps found. It fails with what blocks the goal."""
    plans, errors = list[JobPlan](), list[CannotDo]()
    for plain in islice(_alternatives(start, goal), _MOST_ALTERNATIVES):
        if plans and len(plans[-1].steps) <= _least_moves(start, plain):
            continue
        try:
            plans.append(_plan(start, plain, check_pick))
        except CannotDo as error:
            errors.append(error)
        plans.sort(key=lambda plan: -len(plan.steps))
    if not plans:
        raise errors[0]
    return plans[-1]


def in_the_hands_way(start: Start, number: int, motion: Floats | None = None) -> set[int]:
    """The fewest movable neighbours without which one grip would have ample room."""
    hands = start.hands_at(number, motion)
    others = [
        one
        for one in start.footprints.keys() - start.beneath(number) - start.riding_in(number)
        if start.can_move(one) and number not in start.with_covers([one])
    ]
    hits = struck(hands, Footprint.stacked([start.footprints[one] for one in others]), _ELBOW_ROOM)
    return _fewest(others, hits)


def _alternatives(start: Start, goal: Goal) -> Iterator[Goal]:
    """Without choices, and those that need the fewest moves about first."""
    options = [
        sorted(
            (
                plain
                for option in choice
                for plain in islice(_alternatives(start, option), _MOST_ALTERNATIVES)
            ),
            key=lambda plain: _least_moves(start, plain),
        )
        for choice in goal.choices
    ]
    for chosen in product(*options):
        parts = (goal, *chosen)
        facts = tuple(dict.fromkeys(fact for part in parts for fact in part.facts))
        yield Goal(facts, held=next((part.held for part in parts if part.held is not None), None))


def _least_moves(start: Start, goal: Goal) -> int:
    return len(start.with_covers(fact.subject for fact in goal.facts if not start.holds(fact)))


def _plan(start: Start, goal: Goal, check_pick: PickCheck | None) -> JobPlan:
    in_the_air = [fact for fact in goal.facts if goal.held in fact.objects]
    facts = [fact for fact in goal.facts if fact not in in_the_air]
    taken = [] if goal.held is None else [goal.held]
    checked = start.hindsight.checked
    while True:
        leaving = {cover for number in taken for cover in start.covering(number)}
        if start.held is not None and (
            start.held != goal.held or _least_moves(start, Goal((*facts,)))
        ):
            leaving.add(start.held)
        layout = lay_out(start, facts, leaving)
        unchecked = [one for one in (*layout.places, *taken) if one not in checked]
        wanted = {fact.subject for fact in facts if not start.holds(fact)} | {*taken}
        if not check_pick or all(_can_pick(start, n, check_pick, n in wanted) for n in unchecked):
            break
    start.hindsight.liked.update({one: place.liked for one, place in layout.places.items()})
    steps = list(_steps(start, facts, layout))
    if goal.held is not None and (steps or in_the_air or start.held != goal.held):
        words = f"hold {start.names.of(goal.held)} {start.names.where(in_the_air)}".strip()
        steps.append(PlannedStep(Step(goal.held, tuple(in_the_air), hold=True), words))
    return JobPlan(goal, tuple(steps), layout.world)


def _can_pick(start: Start, number: int, check_pick: PickCheck, wanted: bool) -> bool:
    """Seeking grasps is slow, so it is done only where there is doubt. It adds to the hindsight."""
    entity = start.world.entity(number)
    if number == start.held or start.covering(number) or not entity.in_view:
        return True
    start.hindsight.checked.add(number)
    footprint, radius = start.footprints[number], length(entity.shape.centre[:2])
    obstacles = in_the_hands_way(start, number)
    plain = len(start.hands_at(number).base) and footprint.top - footprint.base > _FLAT
    easy, possible = start.settings.model.reach.easy, start.settings.model.reach.possible
    if (
        plain
        and easy[0] < radius < easy[1]
        and not obstacles
        and not start.world.support_of(number)
    ):
        return True
    try:
        check_pick(number)
    except CannotDo as error:
        if obstacles and possible[0] < radius < possible[1]:
            start.hindsight.in_the_way[number] = obstacles
            return False
        start.hindsight.immovable.add(number)
        if wanted:
            words = f"{capitalised(start.names.of(number))} cannot be moved. {error.message}"
            raise CannotDo(error.reason, words, object=number) from error
        return False
    return True


def _steps(start: Start, facts: Sequence[Fact], layout: Layout) -> Iterator[PlannedStep]:
    places, names = layout.places, start.names
    standing = dict(start.footprints)  # of those that are not at their ends
    waiting = set(places)
    try:
        moves = order(_needs(start, facts, layout)) if places else []
    except CannotDo as error:
        raise refusals.deadlock(names, [*places]) from error
    for number, where in moves:
        standing.pop(number, None)
        true: list[Fact] = []
        if where == END:
            place = places[number]
            waiting.remove(number)
            true = [f for f in facts if number in f.objects and not waiting & {*f.objects}]
        else:
            place = layout.parking(number, standing.values())
            standing[number] = place.footprint
        shape = start.world.entity(number).shape
        x, y, _ = transform(place.motion, shape.centre)
        own = [fact for fact in facts if fact.subject == number and where == END]
        words = f"put {names.of(number)} {names.where(own) or 'aside'}"
        # The facts would not send it there if its anchor comes later, or if they hold as it is.
        pointless = set(own) - set(true) or (true and all(map(start.holds, true)))
        if pointless and not Step(number, tuple(true)).spot:
            true.append(Fact(AT, number, (start.hindsight.spot(number, float(x), float(y)),)))
        later = [
            transform(places[one].motion, start.world.entity(one).shape.skin[::3])
            for one in waiting - {number}
            if number not in layout.beneath(one)
        ]
        turn = ANGLES[place.liked.turn] - 2 * np.pi * (place.liked.turn > TURNS // 2)
        step = Step(number, tuple(true))
        if later or not true or (place.support and start.riding_in(place.support)):
            step = replace(step, liked=np.array([x, y, turn]))
            step = replace(step, reserved=np.vstack([step.reserved, *later]))
        yield PlannedStep(step, words, place.motion)


def _needs(start: Start, facts: Sequence[Fact], layout: Layout) -> dict[int, Needs]:
    places, postponed = layout.places, start.hindsight.postponed
    movers = sorted(places, key=lambda one: postponed.index(one) if one in postponed else -1)
    needs = {number: Needs() for number in movers}
    for number, its in needs.items():
        place, bearing = places[number], layout.beneath(places[number].support)
        others = [one for one in movers if one != number and one not in bearing]
        standing = [one for one in others if one != start.held]
        starts = Footprint.stacked([start.footprints[one] for one in standing])
        its.covered_by = {*start.covering(number), *start.riding_in(number)} & {*movers}
        if start.held not in (None, number):
            its.covered_by.add(start.held)
        widths, height = place.footprint.widths, place.footprint.top - place.footprint.base
        its.awkwardness = float(widths.max() + height)
        its.rests_on = bearing & {*movers}
        its.blocked_by = _among(standing, place.footprint.gaps(starts) < GAP)
        if number != start.held:
            hits = struck(start.hands_at(number), starts)
            its.better_after += _fewest(standing, hits) - start.beneath(number)
        its.better_after += _fewest(standing, struck(place.hands, starts))
        ends = Footprint.stacked([places[one].footprint for one in others])
        for other in _fewest(others, struck(place.hands, ends)):
            if number not in layout.beneath(other):
                needs[other].better_after.append(number)
        its.better_after += [
            one
            for one in others
            if place.support is not None and places[one].support == place.support
            if places[one].footprint.top < place.footprint.top - _FLAT / 2
        ]
    for fact in facts:
        if fact.subject in needs:
            needs[fact.subject].better_after += [one for one in fact.objects[1:] if one in needs]
    for number in postponed:
        if number in needs:
            needs[number].better_after += [one for one in movers if one not in postponed]
    return needs


def _fewest(numbers: Sequence[int], hits: Floats) -> set[int]:
    """Those in the way of the grip that has the fewest in its way."""
    return _among(numbers, hits[hits.sum(axis=1).argmin()]) if len(hits) else set()


def _among(numbers: Sequence[int], chosen: Floats) -> set[int]:
    return set(compress(numbers, chosen))
