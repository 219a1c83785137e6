"""For when no grasp that was found suits both the start and the goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from tutee.geometry.arrays import Floats, unit
from tutee.geometry.poses import (
    invert,
    make_pose,
    rotation_from_axes,
    rotation_from_vector,
    transform,
)
from tutee.grasping.grasp import Grasp
from tutee.motion.choice import TIPPED, released
from tutee.motion.routes import UP, Router
from tutee.motion.stages import Places
from tutee.robot.hand import MAX_WIDTH, hand_boxes
from tutee.world.shape import Shape

_PITCHES = np.radians([a for step in range(20, 181, 20) for a in (step, -step)][:-1])
_PITCHED_GRASPS = 16
_PITCH_DOUBT = 0.8  # its score is kept only in part, since the pads meet other surface
_LEAST_SLACK = 0.011  # metres by which the fingers open wider than the object, in a tight place
_NARROWED = 20  # how many of the best grasps are tried that way
_SHALLOW = (0.004, 0.01, 0.018)  # from the top to the middle of the pads
# Half a pad's side, in metres. The object's least width above the pads, as a share of that between
# them. The sine of the steepest line between the fingers that counts as level.
_PAD, _STRAIGHT, _LEVEL_FINGERS = 0.008, 0.88, 0.35
_FROM_ABOVE = 0.1  # the most that an approach may point upward


def pitched(grasps: Sequence[Grasp], shape: Shape) -> list[Grasp]:
    """Each grasp turned about the line between its fingers, wherever the object lets the hand in.

    Many come through the table, and serve only once the object lies another way.
    """
    turns = make_pose(rotation_from_vector(_PITCHES[:, None] * (0, 1, 0)))
    points = shape.surface[:: len(shape.surface) // 1200 + 1]
    found = []
    for grasp in grasps[:_PITCHED_GRASPS]:
        poses = grasp.world_from_tcp @ turns
        local = transform(invert(poses), points)
        hit = np.zeros(len(poses), bool)
        for low, high in hand_boxes(grasp.opening):
            beside = (local[..., :2] > low[:2] - 0.002) & (local[..., :2] < high[:2] + 0.002)
            hit |= (beside.all(axis=2) & (local[..., 2] < high[2] + 0.003)).any(axis=1)
        score = grasp.score * _PITCH_DOUBT
        found += [
            replace(grasp, world_from_tcp=pose, score=score, taught=False) for pose in poses[~hit]
        ]
    return found


def for_a_tight_place(grasps: Sequence[Grasp], shape: Shape) -> list[Grasp]:
    """With the fingers less open, and also by the very top, to reach into a container."""
    found = [_narrowed(grasp) for grasp in grasps[:_NARROWED]]
    top = float(np.quantile(shape.surface[:, 2], 0.99))
    level = [grasp for grasp in grasps if abs(grasp.world_from_tcp[2, 1]) < _LEVEL_FINGERS]
    for grasp, depth in product(level[:_NARROWED], _SHALLOW):
        pose = grasp.world_from_tcp
        upright = rotation_from_axes(-UP, np.cross(pose[:3, 1], -UP))
        pose = make_pose(upright, (*shape.centre[:2], top - depth))
        local = transform(invert(pose), shape.surface)
        between = local[np.abs(local[:, 0]) < _PAD]
        at_pads = between[np.abs(between[:, 2]) < _PAD, 1]
        higher = between[between[:, 2] < 0, 1]
        if not len(at_pads) or not len(higher) or np.ptp(at_pads) > MAX_WIDTH - _LEAST_SLACK / 2:
            continue
        # From what narrows upward, such as a dome, the pads would slip off.
        if np.ptp(higher) > _STRAIGHT * np.ptp(at_pads):
            pose = pose @ make_pose(position=(0, (at_pads.min() + at_pads.max()) / 2, 0))
            score = grasp.score * _PITCH_DOUBT * (1 - 0.002 / depth)
            found.append(_narrowed(Grasp(pose, float(np.ptp(at_pads)), score)))
    return found


def _narrowed(grasp: Grasp) -> Grasp:
    return replace(grasp, opening=min(grasp.opening, grasp.width + _LEAST_SLACK))


def usable(router: Router, object_id: int, grasps: Sequence[Grasp], motions: Floats) -> Floats:
    """Grasps by motions: whether the hand has room for that grasp, with the object moved so."""
    room = np.zeros((len(grasps), len(motions)), bool)
    for row, grasp in zip(room, grasps, strict=True):
        poses = motions @ grasp.world_from_tcp
        row[:] = poses[:, 2, 2] < _FROM_ABOVE
        row[row] = router.hand_fits(object_id, grasp, poses[row])
    return room


def promising(stops: Places, goal: Floats, towards_camera: Floats) -> Iterator[Places]:
    """For a tipped goal: stops at which a new look may find a grasp that is unknown so far."""
    if goal[2, 2] < TIPPED:
        yield _facing_camera(stops, goal, towards_camera)
    if goal[2, 2] < -TIPPED:  # it is to be turned over, so any side is halfway there
        yield stops.select(np.abs(stops.motions[:, 2, 2]) < TIPPED)


def _facing_camera(stops: Places, goal: Floats, towards_camera: Floats) -> Places:
    """Level stops that turn the side which must end on top to the camera.

    The grasps that suit the goal are on that side, such as a lying mug's rim, and are found only
    once it is seen.
    """
    top, towards = goal[2, :3], unit(towards_camera * (1, 1, 0))
    facing = stops.motions[:, :3, :3] @ top @ towards
    kept = (stops.motions[:, 2, 2] > 0.999) & (facing > top @ towards + 0.2)
    return Places(stops.motions[kept], np.zeros(kept.sum()), (stops.costs - 5 * facing)[kept])


def halfway(
    router: Router, object_id: int, grasps: Sequence[Grasp], stops: Places, goals: Places
) -> Places:
    """Those stops at which the hand can take a grasp that also suits one of the goals."""
    at_goal = usable(router, object_id, grasps, released(goals.motions[:16])).any(axis=1)
    finishing = [grasps[index] for index in np.flatnonzero(at_goal).tolist()]
    counts = usable(router, object_id, finishing[:40], stops.motions).sum(axis=0)
    kept = np.flatnonzero(counts)
    # The next look must find such a grasp again, so a stop with many is better.
    costs = stops.costs[kept] - 0.5 * np.log(counts[kept])
    return Places(stops.motions[kept], np.zeros(len(kept)), costs)
