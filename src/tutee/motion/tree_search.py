"""OMPL's RRT-Connect, for when no simple way is clear."""

from __future__ import annotations

import atexit
import gc
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from ompl import base, geometric, util

from tutee.geometry.arrays import Floats
from tutee.robot.kinematics import Kinematics

# In radians: a tree's longest step, and how far a joint may stray beyond its start and goal.
_STEP, _FARTHEST_DETOUR = 1.0, 1.5
_ROUNDS = 600  # a count, since a time limit would make plans depend on the machine

# Our programs skip the last garbage collection, and OMPL's bindings would report that as a leak.
atexit.register(gc.unfreeze)


def connect(
    start: Floats, goal: Floats, kinematics: Kinematics, clear: Callable[[Floats, Floats], bool]
) -> list[Floats] | None:
    class Edges(base.MotionValidator):  # type: ignore[misc]
        def checkMotion(self, a: Any, b: Any) -> bool:
            return clear(np.array(a[0:7]), np.array(b[0:7]))

    util.setLogLevel(util.LOG_NONE)
    util.RNG.setSeed(1)  # its bindings offer no generator of one planner's own
    ends = np.array([start, goal])
    joints = base.RealVectorStateSpace()
    for lower, upper, angles in zip(kinematics.lower, kinematics.upper, ends.T, strict=True):
        # A measured start may lie a little beyond the limits that plans keep to.
        joints.addDimension(
            np.clip(lower, angles.min() - _FARTHEST_DETOUR, angles.min()),
            np.clip(upper, angles.max(), angles.max() + _FARTHEST_DETOUR),
        )
    problem = geometric.SimpleSetup(joints)
    information = problem.getSpaceInformation()
    problem.setStateValidityChecker(lambda _: True)  # an edge is checked with its ends, at once
    information.setMotionValidator(Edges(information))
    first, last = information.allocState(), information.allocState()
    first[0:7], last[0:7] = ends.tolist()
    problem.setStartAndGoalStates(first, last)
    search, rounds = geometric.RRTConnect(information), count()
    search.setRange(_STEP)
    problem.setPlanner(search)
    problem.solve(base.PlannerTerminationCondition(lambda: next(rounds) > _ROUNDS))
    if not problem.haveExactSolutionPath():
        return None
    return [np.array(state[0:7]) for state in problem.getSolutionPath().getStates()]
