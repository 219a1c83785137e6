"""Between two steps of a job, the arm goes only as far towards home as the cameras need."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, transform
from tutee.motion.routes import Put, Router
from tutee.motion.space import AMPLE
from tutee.robot.arm import ArmState
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.mask import robot_mask
from tutee.world.world import World

_SHARES = (0.3, 0.4, 0.5, 0.6, 0.7)  # of the way home; a later stop would save next to nothing
_MARGIN = 0.04  # around the arm: its mask, and room for an object that did not land as planned


def parked(put: Put, router: Router, then: World, reserved: Floats) -> Put:
    """It ends where the arm hides no more of the objects and `reserved` points than at home.

    `then` is the world once the object is placed.
    """
    if put.leave is None or then.wrist:  # a camera on the wrist is aimed from home
        return put
    wanted = np.vstack([reserved, *(one.shape.skin[::4] for one in then.entities.values())])
    start, home = put.leave.positions[[0, -1]]
    allowed = _hidden(wanted, then, router, home)
    space = replace(router.space(MAX_WIDTH), terrain=then.terrain)
    for joints in put.leave.at(put.leave.duration * np.array(_SHARES)):
        if (_hidden(wanted, then, router, joints) & ~allowed).any():
            continue
        way = router.travel(start, joints, space) if space.free(joints[None], AMPLE)[0] else None
        if way and way.duration < put.leave.duration:
            return replace(put, leave=way)
    return put


def _hidden(points: Floats, world: World, router: Router, joints: Floats) -> Floats:
    """For each view and point, whether the arm covers its pixel."""
    rows = []
    for view in world.views:
        frame = view.frame.coarse()
        frame = replace(frame, depth=np.full_like(frame.depth, np.inf))
        mask = robot_mask(frame, router.kinematics, ArmState(joints, MAX_WIDTH), margin=_MARGIN)
        pixels = frame.intrinsics.project(transform(invert(view.world_from_camera), points))
        column, row = np.rint(pixels + 1).clip(0, np.add(mask.shape[::-1], 1)).astype(int).T
        rows.append(np.pad(mask, 1)[row, column])
    return np.array(rows)
