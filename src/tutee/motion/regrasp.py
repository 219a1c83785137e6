"""For when no grasp that was found suits both the start and the goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tutee.geometry.arrays import Floats, unit
from tutee.geometry.poses import invert, make_pose, rotation_from_vector, transform
from tutee.grasping.grasp import Grasp
from tutee.motion.choice import TIPPED, released
from tutee.motion.routes import Router
from tutee.motion.stages import Places
from tutee.robot.hand import hand_boxes
from tutee.world.shape import Shape

_PITCHES = np.radians([a for step in range(20, 181, 20) for a in (step, -step)][:-1])
_PITCHED_GRASPS = 16
_PITCH_DOUBT = 0.8  # its score is kept only in part, since the pads meet other surface
_LEAST_SLACK = 0.014  # between the open fingers and the object
_SHALLOWER, _LEAST_DEPTH = (0.006, 0.012, 0.02), 0.006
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
    """With the fingers less open, and also held higher up, to reach into a container."""
    found = []
    for grasp in grasps:
        narrow = replace(grasp, opening=min(grasp.opening, grasp.width + _LEAST_SLACK))
        found.append(narrow)
        local = transform(invert(grasp.world_from_tcp), shape.surface)
        between = local[(np.abs(local[:, 0]) < 0.008) & (np.abs(local[:, 1]) < narrow.opening / 2)]
        for back in _SHALLOWER:
            # The object must still be as wide there, or the pads would squeeze it out.
            across = between[np.abs(between[:, 2] + back) < 0.005, 1]
            deep = between[:, 2].min(initial=0) < -back - _LEAST_DEPTH
            if deep and len(across) and np.ptp(across) > 0.9 * grasp.width - 0.002:
                pose = grasp.world_from_tcp @ make_pose(position=(0, 0, -back))
                found.append(replace(narrow, world_from_tcp=pose, score=grasp.score * _PITCH_DOUBT))
    return found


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
