"""How near the hand comes to anything on its straight way in."""

from __future__ import annotations

from functools import partial

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled, inlined, side_by_side
from tutee.grasping.grasp import APPROACH_LENGTH
from tutee.grasping.obstacles import OTHER, UNSEEN, Obstacles
from tutee.robot.hand import BODY_BOXES, FINGER_BOXES, MAX_WIDTH, hand_corners

AMPLE = 0.006  # more spare room than this makes no difference
TABLE_MARGIN = 0.002  # for the fingertips
_BODY_TABLE_MARGIN = 0.012  # for the palm and the wrist
_FINGER_MARGIN = 0.004  # to other things
_BODY_MARGINS = np.array([0.004, 0.008, 0.002])  # of the palm, to each kind in `obstacles`
_SLACKS = np.array([0.036, 0.024, 0.016, 0.010])  # openings beyond the width, the best first


def _swept(boxes: Floats) -> Floats:
    swept = boxes.copy()
    swept[:, 0, 2] -= APPROACH_LENGTH
    return swept


def clearances(poses: Floats, widths: Floats, obstacles: Obstacles) -> tuple[Floats, Floats]:
    """The spare room beyond the safety margins, negative in a collision, and the best opening."""
    openings = np.minimum(widths[:, None] + _SLACKS, MAX_WIDTH)
    among = partial(
        _room,
        _swept(FINGER_BOXES),
        _swept(BODY_BOXES),
        obstacles.points,
        obstacles.kinds,
        obstacles.block_starts,
        obstacles.block_centres,
        obstacles.block_radius,
        obstacles.own_margin,
    )
    room = side_by_side(among, np.ascontiguousarray(poses), openings / 2)
    room[height_over_table(poses[:, None], openings) < -1e-6] = -1.0
    best = room.argmax(axis=1)[:, None]
    return np.take_along_axis(room, best, 1)[:, 0], np.take_along_axis(openings, best, 1)[:, 0]


def height_over_table(poses: Floats, openings: Floats) -> Floats:
    """How far the hand could sink before it breaks its margin to the table."""
    up = poses[..., 2, :3].copy()
    up[..., :2] = -np.abs(up[..., :2])  # by symmetry, the lower side is +x and +y
    corners, fingers = hand_corners(0.0)[:, [3, 7]], len(FINGER_BOXES)
    tips = (up @ corners[:fingers].reshape(-1, 3).T).min(axis=-1) + up[..., 1] * openings / 2
    body = (up @ corners[2 * fingers :].reshape(-1, 3).T).min(axis=-1)
    spare: Floats = poses[..., 2, 3] + np.minimum(tips - TABLE_MARGIN, body - _BODY_TABLE_MARGIN)
    return spare


@inlined
def _distance(x: float, y: float, z: float, boxes: Floats) -> float:
    """To the nearest of three boxes, along the axis that parts them most. Zero inside."""
    nearest = 1.0
    for b in range(3):
        gap = max(boxes[b, 0, 0] - x, x - boxes[b, 1, 0], boxes[b, 0, 1] - y, y - boxes[b, 1, 1])
        nearest = min(nearest, max(gap, boxes[b, 0, 2] - z, z - boxes[b, 1, 2], 0.0))
    return nearest


@inlined
def _in_hand_frame(pose: Floats, points: Floats, n: int) -> tuple[float, float, float]:
    x, y, z = points[n, 0] - pose[0, 3], points[n, 1] - pose[1, 3], points[n, 2] - pose[2, 3]
    return (
        pose[0, 0] * x + pose[1, 0] * y + pose[2, 0] * z,
        abs(pose[0, 1] * x + pose[1, 1] * y + pose[2, 1] * z),
        pose[0, 2] * x + pose[1, 2] * y + pose[2, 2] * z,
    )


@compiled
def _room(
    finger: Floats,
    body: Floats,
    points: Floats,
    kinds: Ints,
    starts: Ints,
    centres: Floats,
    radius: float,
    own_margin: float,
    poses: Floats,
    half_openings: Floats,
) -> Floats:
    room = np.empty_like(half_openings)
    room[:] = AMPLE
    near = AMPLE + 0.008
    for n in range(len(poses)):
        pose, widest = poses[n], half_openings[n, 0]
        for block in range(len(centres)):
            x, y, z = _in_hand_frame(pose, centres, block)
            if z > finger[0, 1, 2] + radius + near or abs(x) > body[2, 1, 0] + radius + near:
                continue
            by_body = _distance(x, y, z, body) < radius + near
            by_finger = _distance(x, max(y - widest, 0.0), z, finger) < radius + near
            if not (by_body or by_finger):
                continue
            for p in range(starts[block], starts[block + 1]):
                x, y, z = _in_hand_frame(pose, points, p)
                kind = kinds[p]
                spare = _distance(x, y, z, body) - _BODY_MARGINS[kind] if by_body else AMPLE
                close = kind != UNSEEN and abs(x) < 0.011 + near and z < finger[0, 1, 2] + near
                if not close and spare >= AMPLE:
                    continue
                for k in range(room.shape[1]):
                    room[n, k] = min(room[n, k], spare)
                    if close:
                        across, margin = y - half_openings[n, k], own_margin
                        if kind == OTHER:  # nor may it lie between the fingers
                            across, margin = max(across, 0.0), _FINGER_MARGIN
                        gap = _distance(x, across, z, finger) - margin
                        room[n, k] = min(room[n, k], gap)
            if max(room[n, 0], room[n, 1], room[n, 2], room[n, 3]) < 0:
                break
    return room
