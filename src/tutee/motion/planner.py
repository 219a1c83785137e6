"""Paths through free space."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.motion.space import AMPLE, TIGHT, Space
from tutee.motion.timing import through
from tutee.robot.arm import Trajectory

# How far a radian of each joint can carry a point of the hand, in metres.
_LEVERS = np.array([0.7, 0.7, 0.5, 0.55, 0.3, 0.3, 0.15])
_CHECK_EVERY = {AMPLE: 0.025, TIGHT: 0.008}
_TREE_STEP = 0.5
_TREE_ROUNDS = 250

Clear = Callable[[Floats, Floats], bool]


class Planner(Protocol):
    def plan(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        """From rest to rest, at the speed of `space.settings`; None if it finds no way."""
        ...


class BuiltInPlanner:
    """A straight move if that is clear, else one over the top, else RRT-Connect."""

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
            count = int(np.abs(b - a) @ _LEVERS / _CHECK_EVERY[margins]) + 2
            path = np.linspace(a, b, count)
            return all(space.free(part, margins).all() for part in (path[2::5], path) if len(part))

        ways = (way for way in _simple_ways(start, goal, space) if _all_clear(way, clear))
        way = next(ways, None) or _connect(start, goal, space, clear)
        return None if way is None else through(np.array(_shortened(way, clear)), space.settings)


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


def _connect(start: Floats, goal: Floats, space: Space, clear: Clear) -> list[Floats] | None:
    """Each tree is a list of ways from its root."""
    rng = np.random.default_rng(0)
    lower, upper = space.kinematics.lower, space.kinematics.upper
    trees = [[[start]], [[goal]]]
    for round_ in range(_TREE_ROUNDS):
        growing, other = trees[round_ % 2], trees[1 - round_ % 2]
        target = np.clip(rng.normal(start + rng.random() * (goal - start), 0.9), lower, upper)
        size = len(growing)
        _grow(growing, target, clear)
        if len(growing) > size and _grow(other, growing[-1][-1], clear):
            whole = [*growing[-1], *other[-1][-2::-1]]
            return whole[::-1] if round_ % 2 else whole
    return None


def _grow(tree: list[list[Floats]], target: Floats, clear: Clear) -> bool:
    """From its nearest node towards the target, as far as is clear. Whether it got there."""
    way = tree[int(np.argmin(np.abs(np.array([way[-1] for way in tree]) - target) @ _LEVERS))]
    steps = int(length(target - way[-1]) / _TREE_STEP) + 1
    for node in np.linspace(way[-1], target, steps + 1)[1:]:
        if not clear(way[-1], node):
            return False
        way = [*way, node]
        tree.append(way)
    return True


def _shortened(way: list[Floats], clear: Clear) -> list[Floats]:
    kept, index = [way[0]], 0
    while index < len(way) - 1:
        skips = range(len(way) - 1, index + 1, -1)
        index = next((far for far in skips if clear(way[index], way[far])), index + 1)
        kept.append(way[index])
    return kept
