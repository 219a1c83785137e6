"""Paths through free space."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.motion.space import AMPLE, TIGHT, Space
from tutee.motion.timing import along, through
from tutee.robot.arm import Trajectory

# How far a radian of each joint can carry a point of the hand, in metres.
_LEVERS = np.array([0.7, 0.7, 0.5, 0.55, 0.3, 0.3, 0.15])
_CHECK_EVERY = {AMPLE: 0.025, TIGHT: 0.008}  # metres of the hand's travel between collision checks
# Metres over the straight move, and a power that is higher for steeper ends. The quickest first.
_ARCHES = [*product((0.03, 0.06, 0.1, 0.15, 0.22), (2, 4))]
_ARCH_KNOTS = 13
_PROBED_RISE = 0.08  # metres by which each end is raised, to learn how its joints do that

Clear = Callable[[Floats, Floats], bool]


class Planner(Protocol):
    def plan(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        """From rest to rest, at the speed of `space.settings`; None if it finds no way."""
        ...


class BuiltInPlanner:
    """A straight move if that is clear, else one over the top, else OMPL's RRT-Connect."""

    def plan(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        ends = np.array([start, goal])
        if not space.free(ends, TIGHT).all():
            return None
        cramped = ends[~space.free(ends, AMPLE)]

        def clear(a: Floats, b: Floats) -> bool:
            # Only the way out of a cramped end may pass close to things.
            near = any((end == a).all() or (end == b).all() for end in cramped)
            if near and np.abs(b - a) @ _LEVERS > 0.6:
                return False
            margins = TIGHT if near else AMPLE
            path = np.linspace(a, b, int(np.abs(b - a) @ _LEVERS / _CHECK_EVERY[margins]) + 2)
            return bool(space.free(path, margins).all())

        ways = (way for way in _simple_ways(start, goal, space) if _all_clear(way, clear))
        if (way := next(ways, None)) is None:
            from tutee.motion.tree_search import connect

            way = connect(start, goal, space.kinematics, clear)
        if way is None:
            return None
        corners = np.array(_shortened(way, clear))
        cornered = through(corners, space.settings, partial(stays_clear, space=space))
        if len(corners) == 2 or len(cramped):
            return cornered
        return _quicker_arch(start, goal, space, cornered.duration) or cornered


def stays_clear(path: Floats, space: Space) -> bool:
    travelled = np.append(0, np.cumsum(np.abs(np.diff(path, axis=0)) @ _LEVERS))
    checked = np.linspace(0, travelled[-1], int(travelled[-1] / _CHECK_EVERY[AMPLE]) + 2)
    joints = np.transpose([np.interp(checked, travelled, angles) for angles in path.T])
    return bool(space.free(joints, AMPLE).all())


def _quicker_arch(start: Floats, goal: Floats, space: Space, seconds: float) -> Trajectory | None:
    """The straight move, raised between its ends. It has no corner to slow down for."""
    lines = [space.kinematics.line(end, np.array([0, 0, _PROBED_RISE])) for end in (start, goal)]
    if lines[0] is None or lines[1] is None:
        return None
    upwards = np.linspace(lines[0][-1] - start, lines[1][-1] - goal, _ARCH_KNOTS) / _PROBED_RISE
    straight, shares = np.linspace(start, goal, _ARCH_KNOTS), np.linspace(0, 1, _ARCH_KNOTS)
    for height, power in _ARCHES:
        rises = height * (1 - np.abs(2 * shares - 1) ** power)
        way = along(straight + rises[:, None] * upwards, space.settings)
        quicker = way.duration < seconds and space.kinematics.within_limits(way.positions).all()
        if quicker and stays_clear(way.positions, space):
            return way
    return None


def _simple_ways(start: Floats, goal: Floats, space: Space) -> Iterator[list[Floats]]:
    yield [start, goal]
    kinematics = space.kinematics
    lowest = kinematics.tcp(np.array([start, goal]))[:, 2, 3]
    for level in lowest.min() + np.array([0.08, 0.16, 0.28]):
        raised = []
        for joints, height in zip((start, goal), lowest, strict=True):
            line = kinematics.line(joints, np.array([0, 0, level - height]))
            raised += [] if line is None or height > level - 0.02 else [line[-1]]
        yield [start, *raised, goal]
    yield [start, np.array(space.settings.look_joints), goal]


def _all_clear(way: list[Floats], clear: Clear) -> bool:
    return all(clear(a, b) for a, b in pairwise(way))


def _shortened(way: list[Floats], clear: Clear) -> list[Floats]:
    kept, index = [way[0]], 0
    while index < len(way) - 1:
        skips = range(len(way) - 1, index + 1, -1)
        index = next((far for far in skips if clear(way[index], way[far])), index + 1)
        kept.append(way[index])
    return kept
