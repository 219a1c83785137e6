"""Where objects can stand in a row, with the fewest of them moved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise, product

import cv2
import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Mask, length
from tutee.goals.facts import AT, Fact, Goal, Spot
from tutee.world.world import World

_GAP = 0.045  # between neighbours: room for a finger
_WIDEST_GAP = 0.2  # any further apart, two objects are no part of one row
_STRAIGHT = 0.012  # an object this near the line stays
_REACH = (0.28, 0.78)  # from the arm's base
_MOST_ROWS = 8
_MOST_TRIED_IN_PLACE = 8

# For an object and Nx2 places, where it may stand.
Allowed = Callable[[int, Floats], Mask]


def row_goal(
    world: World, members: Sequence[int], along: Floats, middle: Floats, allowed: Allowed
) -> Goal:
    """The choice of a few rows, the best first. The members follow each other in the unit
    direction `along`; of equally good rows, the one nearest to `middle` is taken.
    """
    axes = np.array([along, [-along[1], along[0]]])
    outlines = {
        number: entity.shape.corners[:, :2] @ axes.T for number, entity in world.entities.items()
    }
    centres = np.array([world.entity(number).shape.centre[:2] for number in members]) @ axes.T
    halves = np.array([np.ptp(outlines[number], axis=0) / 2 for number in members])
    grounded = [index for index, one in enumerate(members) if world.support_of(one) is None]
    rows = np.array([*_rows(centres, halves[:, 0], grounded, axes @ middle)])
    moved = length(rows - centres) > 1e-9
    places = rows @ axes

    possible = (_usable(world, places) | ~moved).all(axis=1)
    for index, number in enumerate(members):
        possible &= allowed(number, places[:, index])
    moves = moved.sum(axis=1).astype(float)
    for number, outline in outlines.items():
        if number not in members and world.support_of(number) is None:
            low, high = outline.min(axis=0) - _GAP / 3, outline.max(axis=0) + _GAP / 3
            blocks = (((rows + halves > low) & (rows - halves < high)).all(axis=2) & moved).any(1)
            # What is not named is moved only if no row is free.
            moves += blocks * len(members)
            possible &= ~(blocks & world.entity(number).fixed)
    if not possible.any():
        raise CannotDo("no_room", f"There is no room for a row of these {len(members)} objects.")
    costs = np.where(possible, moves + length(places.mean(axis=1) - middle), np.inf)
    best = np.argsort(costs)[: 1 if not moves[costs.argmin()] else min(_MOST_ROWS, possible.sum())]
    goals = (
        Goal(tuple(Fact(AT, one, (Spot(*xy),)) for one, xy in zip(members, row, strict=True)))
        for row in places[best].round(3).tolist()
    )
    return Goal(choices=(tuple(dict.fromkeys(goals)),))


def _rows(centres: Floats, halves: Floats, grounded: list[int], middle: Floats) -> Iterator[Floats]:
    """Each is Nx2: along the row, and across it."""
    packed = np.cumsum(np.r_[0, halves[:-1] + halves[1:] + _GAP])
    for offsets in product(np.arange(-0.3, 0.31, 0.05), np.arange(-0.25, 0.26, 0.05)):
        yield middle + offsets + np.c_[packed - packed[-1] / 2, 0 * packed]
    for pivot in grounded:
        line = centres[pivot, 1]
        others = [i for i in grounded if i != pivot and abs(centres[i, 1] - line) < _STRAIGHT]
        sizes = range(len(others) + 1) if len(others) < _MOST_TRIED_IN_PLACE else (0, len(others))
        for size in sizes:
            for company in combinations(others, size):
                staying = sorted([pivot, *company])
                slack = centres[staying, 0] - packed[staying]
                if all(_has_room(*pair) for pair in pairwise(zip(staying, slack, strict=True))):
                    row = np.c_[
                        packed + np.interp(packed, packed[staying], slack), 0 * packed + line
                    ]
                    row[staying] = centres[staying]
                    yield row


def _has_room(first: tuple[int, float], second: tuple[int, float]) -> bool:
    """Between two that stay, each given by its index and its offset from a packed row."""
    gaps, spare = second[0] - first[0], second[1] - first[1]
    return -_GAP * (1.2 if gaps == 1 else 0.3) <= spare <= gaps * (_WIDEST_GAP - _GAP)


def _usable(world: World, places: Floats) -> Mask:
    outline = world.table_outline.astype(np.float32)
    inside = [cv2.pointPolygonTest(outline, xy, False) > 0 for xy in places.reshape(-1, 2).tolist()]
    usable: Mask = np.reshape(inside, places.shape[:-1])
    if world.calibrated:
        usable &= (length(places) > _REACH[0]) & (length(places) < _REACH[1])
    return usable
