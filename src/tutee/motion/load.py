"""How an object really lies in the hand: the pads square it up, and its weight makes it pivot."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import (
    invert,
    make_pose,
    motion_about,
    rotation_angle,
    rotation_from_vector,
    transform,
)
from tutee.motion.routes import LEAST_LEVER, UP, Pick, straight
from tutee.motion.supervised_arm import SupervisedArm
from tutee.world.evidence import agreement

_HARMLESS = np.radians(30)  # it turns back when it is set down the same way up
_NOTICEABLE = np.radians(12)
_ANGLES = np.radians(np.arange(0, 121, 3))
_SWINGS = np.radians([0, *range(-45, 46, 3)])
_CLEARLY_BETTER = 0.08
_PLAINLY_SEEN = 0.16  # among other things, a mostly hidden load can be mistaken for one
_CLEAR_OF_TABLE = 0.04
_ASKEW = np.radians(4)
_FARTHEST_SHIFT = 0.025
_FEWEST_READINGS = 60
_GOOD_FIT = 0.004


def put_back_if_pivoted(rig: SupervisedArm, pick: Pick) -> None:
    """The rest of the plan was made for a load that hangs as it was gripped."""
    if abs(_pivot(rig)) > _HARMLESS:
        raise put_back(rig, pick)


def put_back(rig: SupervisedArm, pick: Pick) -> CannotDo:
    """Undo the pick, and return the failure to raise."""
    rig.put_back(pick)
    return CannotDo("pivoted", "The object turned in the hand. Teach a better grasp.")


def measure_load(rig: SupervisedArm) -> bool:
    """Note how the object lies in the hand, and say whether that differs from the plan.

    One that pivots is first raised until it hangs free, which stands a bottle up by its neck.
    """
    frame = rig.eyes.glance()
    angle = _pivot(rig, frame)
    if pivoted := abs(angle) >= _NOTICEABLE:
        _note(rig, _about_fingers(angle))
        joints, held = rig.state().joints, rig.require_held()
        reach = length(held.load).max()
        rise = reach + _CLEAR_OF_TABLE + held.shape.base - rig.kinematics.tcp(joints)[2, 3]
        if rise > 0 and (path := rig.kinematics.line(joints, rise * UP)) is not None:
            rig.follow(straight(path, rig.kinematics, rig.settings))
            rig.arm.wait(0.5)
            frame = rig.eyes.glance()
            _note(rig, _about_fingers(_pivot(rig, frame)))
    return _note_shift(rig, frame) or pivoted


def measure_again(rig: SupervisedArm) -> bool:
    """The same over the goal, where the load may have swung either way. Nothing moves."""
    frame = rig.eyes.glance()
    angle = _best_angle(rig, frame, _SWINGS, least_fit=_PLAINLY_SEEN)
    if swung := abs(angle) > _ASKEW:
        _note(rig, _about_fingers(angle))
    return _note_shift(rig, frame) or swung


def _note_shift(rig: SupervisedArm, frame: Frame) -> bool:
    shift = _shift(rig, frame)
    if askew := bool(rotation_angle(shift) > _ASKEW):
        _note(rig, shift)
    return askew


def _pivot(rig: SupervisedArm, frame: Frame | None = None) -> float:
    """How far its weight has turned it about the hand's y axis, by this frame or a new one."""
    held, tcp = rig.require_held(), rig.kinematics.tcp(rig.state().joints)
    weight = transform(invert(held.grasp.world_from_tcp), held.shape.centre_of_mass)
    lever = np.cross(tcp[:3, :3] @ weight, -UP) @ tcp[:3, 1]
    if abs(lever) < LEAST_LEVER:
        return 0.0
    return _best_angle(rig, frame or rig.eyes.glance(), np.sign(lever) * _ANGLES)


def _best_angle(
    rig: SupervisedArm, frame: Frame, angles: Floats, least_fit: float = _CLEARLY_BETTER
) -> float:
    """The one that clearly explains the frame best; else the first, which is 0."""
    held, tcp = rig.require_held(), rig.kinematics.tcp(rig.state().joints)
    surface = transform(invert(held.grasp.world_from_tcp), held.shape.surface)
    surface = surface[:: len(surface) // 500 + 1]
    fits = agreement(frame, transform(tcp @ _about_fingers(angles), surface))
    clear = fits.max() > max(fits[0] + _CLEARLY_BETTER, least_fit)
    return float(angles[fits.argmax()]) if clear else 0.0


def _shift(rig: SupervisedArm, frame: Frame) -> Floats:
    """Its small motion in the TCP frame as the pads squared it up, by iterated closest points."""
    assert frame.world_from_camera is not None
    held, tcp = rig.require_held(), rig.kinematics.tcp(rig.state().joints)
    surface = transform(invert(held.grasp.world_from_tcp), held.shape.surface)
    tree = cKDTree(surface)
    readings = transform(
        frame.world_from_camera, frame.points()[::2, ::2][frame.depth[::2, ::2] > 0]
    )
    readings = transform(
        invert(tcp), readings[readings[:, 2] > held.shape.base + _CLEAR_OF_TABLE / 2]
    )
    readings = readings[np.isfinite(tree.query(readings, distance_upper_bound=_FARTHEST_SHIFT)[0])]
    readings = readings[:: len(readings) // 400 + 1]
    if len(readings) < _FEWEST_READINGS:
        return np.eye(4)
    back, misfits = np.eye(4), []
    for _ in range(30):
        distances, nearest = tree.query(transform(back, readings))
        kept = distances <= np.quantile(distances, 0.85)
        misfits.append(distances[kept].mean())
        seen, known = readings[kept], surface[nearest[kept]]
        turn = Rotation.align_vectors(known - known.mean(axis=0), seen - seen.mean(axis=0))[0]
        back = motion_about(seen.mean(axis=0), turn.as_matrix(), known.mean(axis=0))
    return invert(back) if misfits[-1] < min(0.75 * misfits[0], _GOOD_FIT) else np.eye(4)


def _about_fingers(angles: Floats | float) -> Floats:
    return make_pose(rotation_from_vector(np.multiply.outer(angles, (0.0, 1.0, 0.0))))


def _note(rig: SupervisedArm, shift: Floats) -> None:
    """The object moved so in the hand: as if it had been gripped otherwise."""
    held = rig.require_held()
    pose = held.grasp.world_from_tcp @ invert(shift)
    rig.held = replace(held, grasp=replace(held.grasp, world_from_tcp=pose))
