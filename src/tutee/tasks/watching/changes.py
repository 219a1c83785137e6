"""Which object of a later look is which of the first, and where each has gone."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.geometry.arrays import Floats, length
from tutee.language.survey import DEEP
from tutee.perception.scene import upright_box
from tutee.world.entity import Entity
from tutee.world.likeness import tint_of
from tutee.world.world import World

MOVED = 0.03  # metres; less is a nudge, or the sensor
_OTHER_TINT, _OTHER_SIZE = 0.12, 0.22  # each costs 1: a shade, and a mean log ratio of the sides
_UNLIKE = 3.0  # cost above which two sightings are of different objects


@dataclass(frozen=True)
class Whereabouts:
    number: int | None  # in the later look; None if it is in or on something, out of sight
    position: tuple[float, float]
    supports: tuple[int, ...]  # what it rests on, and then what holds that; by the first look
    moved: bool
    tipped: bool = False


def whereabouts(first: World, later: World) -> dict[int, Whereabouts]:
    """By the first look's numbers, and those of what was brought. What is gone is left out."""
    numbers = _same_objects(first, later)
    taken = {*numbers.values()}
    brought = [one for one in later.objects if one.id not in taken and _was_brought(first, one)]
    fresh = max([0, *first.entities, *later.entities]) + 1
    numbers |= {one.id + fresh * (one.id in first.entities): one.id for one in brought}
    back = {now: then for then, now in numbers.items()}
    found = {}
    for then, now in numbers.items():
        one, was = later.entity(now), first.entities.get(then)
        below = dict.fromkeys((later.support_of(now), later.container_of(now)))
        supports = tuple(back[each] for each in below if each in back)
        supports = supports or (_stacked_on(first, later, then, numbers) if was else ())
        x, y, _ = one.shape.centre.tolist()
        moved = was is None or _has_moved(was, one)
        if was and supports and (holder := first.support_of(then)) == supports[0]:
            carried = later.entity(numbers[holder]).centre - first.entity(holder).centre
            moved &= bool(length(carried) < MOVED)  # it went along, and was not itself moved
        tipped = was is not None and one.in_view and _is_tipped(was, one)
        found[then] = Whereabouts(now, (x, y), supports, moved or tipped, tipped)
    for lost in sorted(first.entities.keys() - numbers.keys(), key=lambda n: -_sides(first, n)[0]):
        _find_lost(first, later, lost, found)
    return found


def _same_objects(first: World, later: World) -> dict[int, int]:
    """Of lookalikes, those that could have stayed did, and the others went the shortest ways."""
    numbers = {
        number: number
        for number, one in later.entities.items()
        if (was := first.entities.get(number)) and not _has_moved(was, one)
        if not one.in_view or later.carried_by(number) or _unlikeness(was, one, 1.0) < 1.5
    }
    old = [one for number, one in first.entities.items() if number not in numbers]
    new = [one for number, one in later.entities.items() if number not in numbers]
    costs = np.full((len(old), len(new) + len(old)), _UNLIKE)
    for column, one in enumerate(new):
        # The size of what lies in or under something is partly guessed.
        trust = 0.5 if later.container_of(one.id) or later.carried_by(one.id) else 1.0
        for row, was in enumerate(old):
            way = math.dist(was.centre, one.centre)
            costs[row, column] = _unlikeness(was, one, trust) + 0.3 * way - 0.1 * (was.id == one.id)
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if column < len(new):
            numbers[old[row].id] = new[column].id
    return numbers


def _stacked_on(first: World, later: World, then: int, numbers: dict[int, int]) -> tuple[int, ...]:
    """In a stack, so little shows of each that one may seem to reach down to the table."""
    one = later.entity(numbers[then]).shape
    base = one.top - _sides(first, then)[2]
    shapes = {other: later.entity(now).shape for other, now in numbers.items() if other != then}
    under = [
        other
        for other, shape in shapes.items()
        if base > MOVED / 2 and abs(shape.top - base) < MOVED / 2
        if math.dist(shape.centre[:2], one.centre[:2]) < shape.width / 2
    ]
    return tuple(under[:1])


def _find_lost(first: World, later: World, lost: int, found: dict[int, Whereabouts]) -> None:
    """On its like, which then seems taller, or else deep in a container."""
    thing, (_, short, height) = first.entity(lost), _sides(first, lost)
    seen = {n: its.number for n, its in found.items() if its.number and n in first.entities}
    for host, now in seen.items():
        pile = [host, *(n for n, its in found.items() if not its.number and host in its.supports)]
        spare = _sides(later, now)[2] - sum(_sides(first, one)[2] for one in pile)
        if spare > 0.6 * height and _tint_gap(thing, later.entity(now)) < 1:
            at, under = found[host], found[host].supports[:1]
            for one in sorted([*pile, lost], key=lambda n: -_sides(first, n)[:2].sum()):
                moved = bool(length(first.entity(one).shape.centre[:2] - at.position) > MOVED)
                found[one] = Whereabouts(now if one == host else None, at.position, under, moved)
                under = (one, host)
            return
    places = {}
    for holder, now in seen.items():
        hollow, contents = later.entity(now).hollow, later.contents_of(now)
        if hollow and hollow.depth > DEEP and _sides(later, now)[1] > short:
            gaps = [_tint_gap(thing, later.entity(one)) for one in contents]
            if gaps or hollow.depth > 0.8 * height:
                places[holder] = min([*gaps, 3.0]) + (not gaps)
    if places:
        holder = min(places, key=places.__getitem__)
        found[lost] = Whereabouts(None, found[holder].position, (holder,), True)


def _was_brought(first: World, one: Entity) -> bool:
    """Unlike what was hidden before, and unlike a piece that the camera parts from its object."""
    points = one.cloud.points[:: len(one.cloud) // 200 + 1]
    free = first.surroundings.view.sees_through(points).mean() > 0.3
    its_like = [other for other in first.entities.values() if _tint_gap(one, other) < 1]
    is_whole = not its_like or any(_unlikeness(other, one, 1.0) < 1 for other in its_like)
    return bool(free and one.size[1] > 0.02 and is_whole)


def _has_moved(was: Entity, now: Entity) -> bool:
    """Where part of it is hidden, the box of what is seen and its guessed shape may each shift."""
    shifts = (was.centre - now.centre)[:2], (was.shape.centre - now.shape.centre)[:2]
    rise = min(abs(was.shape.base - now.shape.base), abs(was.shape.top - now.shape.top))
    return bool(min(map(length, shifts)) > MOVED or rise > MOVED / 2)


def _is_tipped(was: Entity, now: Entity) -> bool:
    (long, _, height), (new_long, _, new_height) = _box(was), _box(now)
    steeper = np.log([new_height / height, long / new_long])
    return bool(steeper.min() > 0.2 or steeper.max() < -0.2)


def _unlikeness(was: Entity, now: Entity, trust: float) -> float:
    sides = np.log((np.sort(_box(now)) + 0.01) / (np.sort(_box(was)) + 0.01))
    return _tint_gap(was, now) + trust * float(np.abs(sides).mean()) / _OTHER_SIZE


def _tint_gap(one: Entity, other: Entity) -> float:
    ours, theirs = tint_of(one), tint_of(other)
    return 0.0 if ours is None or theirs is None else float(length(ours - theirs)) / _OTHER_TINT


def _sides(world: World, number: int) -> Floats:
    return _box(world.entity(number))


def _box(entity: Entity) -> Floats:
    return np.maximum(upright_box(entity.shape.corners)[1], 0.002)
