"""A tower that a person has built of known objects, in which too little of each shows to be told.

The objects that have left their places are tried level by level, by height, colour and width.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from tutee.geometry.arrays import length
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import invert, motion_about, yaw_rotation
from tutee.geometry.strays import connected_parts
from tutee.perception.colors import tints
from tutee.world.belief import Belief
from tutee.world.entity import Entity
from tutee.world.finding import ON_SHAPE, Fit, Readings, least_distances
from tutee.world.likeness import tint_of
from tutee.world.registration import SLIDING

# All were set on simulated towers of blocks, in the rough cell.
_LINK = 0.012  # metres in plan view, between readings of one tower
_FEWEST = 12  # readings of a level
_SEAM = 0.004  # metres over a level's foot, in which the top of the one below shows
_SKIN = 0.002  # metres by which a guessed shape is taller than its object
_OFF_HEIGHT = 0.011  # metres by which the levels together may miss the tower's top
_OTHER_TINT, _OTHER_WIDTH = 0.12, 0.35  # each costs 1: a shade, and a log ratio of the widths
_UNLIKE = 1.6  # cost above which a level is not that object
_KEPT = 12  # beginnings of a tower that are built on
_YAWS = np.radians(np.arange(0, 360, 20))
_GATES = (0.02, 0.012, 0.008, 0.008)  # metres within which points are paired, round by round


@dataclass(frozen=True)
class _Storeys:
    levels: tuple[Entity, ...]
    floors: tuple[float, ...]  # the height of each one's foot, and then of the top
    cost: float


def stacked(readings: Readings, known: Sequence[Entity], fits: Mapping[int, Fit]) -> list[Entity]:
    """Those that have no fit where they were, and are now levels of a tower; each moved there."""
    left = [one for one in known if one.id not in fits]
    if len(left) < 2 or readings.samples.colors is None:
        return []
    standing = [one for one in known if one.id in fits]
    free = [one for one in left if one.cloud.colors is not None]
    loose = readings.samples.select(least_distances(readings, fits.values()) > ON_SHAPE)
    found = []
    for heap in _heaps(loose):
        tower = _likeliest(heap, _foot(heap, standing), free)
        if tower and len(tower.levels) > 1:
            for one, (floor, ceiling) in zip(tower.levels, pairwise(tower.floors), strict=True):
                found.append(_laid_on(one, _level(heap, floor, ceiling), floor, readings))
                free.remove(one)
    return found


def _heaps(loose: Cloud) -> Iterator[Cloud]:
    labels = connected_parts(loose.points[:, :2], _LINK)
    for label in np.flatnonzero(np.bincount(labels) >= 2 * _FEWEST):
        yield loose.select(labels == label)


def _foot(heap: Cloud, standing: Sequence[Entity]) -> float:
    """The top of what has stayed under it."""
    middle, height = np.median(heap.points[:, :2], axis=0), np.median(heap.points[:, 2])
    under = [one for one in standing if length(one.centre[:2] - middle) < _width(one.cloud) / 2]
    return max([0.0, *(one.shape.top - _SKIN for one in under if one.shape.top < height)])


def _likeliest(heap: Cloud, foot: float, free: Sequence[Entity]) -> _Storeys | None:
    top = float(np.quantile(heap.points[:, 2], 0.95))
    begun, whole = [_Storeys((), (foot,), 0.0)], []
    while begun:
        higher = []
        for tower in begun:
            for one in (one for one in free if one not in tower.levels):
                floor = tower.floors[-1]
                ceiling = floor + one.shape.top - one.shape.base - _SKIN
                if ceiling > top + _OFF_HEIGHT:
                    continue
                if (cost := _unlikeness(one, _level(heap, floor, ceiling))) < _UNLIKE:
                    levels, floors = (*tower.levels, one), (*tower.floors, ceiling)
                    higher.append(_Storeys(levels, floors, tower.cost + cost))
        whole += [tower for tower in higher if tower.floors[-1] > top - _OFF_HEIGHT]
        begun = sorted((t for t in higher if t not in whole), key=lambda tower: tower.cost)[:_KEPT]
    return min(whole, key=lambda tower: tower.cost, default=None)


def _level(heap: Cloud, floor: float, ceiling: float) -> Cloud:
    heights = heap.points[:, 2]
    return heap.select((heights > floor + _SEAM) & (heights < ceiling + _SEAM))


def _unlikeness(one: Entity, level: Cloud) -> float:
    tint = tint_of(one)
    if len(level) < _FEWEST or level.colors is None or tint is None:
        return np.inf
    shade = float(length(np.median(tints(level.colors), axis=0) - tint)) / _OTHER_TINT
    return shade + abs(float(np.log(_width(level) / _width(one.cloud)))) / _OTHER_WIDTH


def _width(cloud: Cloud) -> float:
    return 2 * _circle(cloud)[1] + 1e-3


def _circle(cloud: Cloud) -> tuple[Sequence[float], float]:
    """The centre and radius of the smallest around it, in plan view."""
    centre, radius = cv2.minEnclosingCircle(cloud.points[:, :2].astype(np.float32))
    return centre, radius


def _laid_on(one: Entity, level: Cloud, floor: float, readings: Readings) -> Entity:
    assert isinstance(one.belief, Belief)
    model, now = one.belief.all_sides, np.eye(4) if one.motion is None else one.motion
    here = np.array([*one.shape.centre[:2], one.shape.base])
    there = np.array([*_circle(level)[0], floor])
    starts = (motion_about(here, yaw_rotation(yaw), there) @ now for yaw in _YAWS)
    poses = [model.register(start, level.points, _GATES, SLIDING) for start in starts]
    fits = [Fit(one.belief, pose, True, readings) for pose in poses]

    def misfit(fit: Fit) -> float:
        gaps = np.minimum(fit.distances_of(level.points), ON_SHAPE)
        return float(gaps.mean()) / ON_SHAPE + 2 * fit.refuted

    return one.moved(min(fits, key=misfit).matrix @ invert(now))
