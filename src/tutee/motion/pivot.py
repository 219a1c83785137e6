"""An object that is gripped far from its weight turns about the line between the fingers."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.poses import invert, make_pose, rotation_from_vector, transform
from tutee.motion.rig import Rig
from tutee.motion.routes import UP, Pick, straight
from tutee.motion.witness import agreement

_HARMLESS = np.radians(30)  # it turns back when it is set down the same way up
_NOTICEABLE = np.radians(12)
_ANGLES = np.radians(np.arange(0, 121, 3))
_LEAST_LEVER = 0.025
_CLEARLY_BETTER = 0.08
_CLEAR_OF_TABLE = 0.04


def put_back_if_pivoted(rig: Rig, pick: Pick) -> None:
    """The rest of the plan was made for a load that hangs as it was gripped."""
    if abs(_pivot(rig)) > _HARMLESS:
        rig.put_back(pick)
        raise CannotDo("pivoted", "The object swung down in the hand. Teach a better grasp.")


def let_hang_if_pivoted(rig: Rig) -> bool:
    """Raise it until it hangs free, and note how. That stands a bottle up by its neck."""
    angle = _pivot(rig)
    if abs(angle) < _NOTICEABLE:
        return False
    _note(rig, angle)
    joints, held = rig.state().joints, rig.require_held()
    reach = np.linalg.norm(held.load, axis=1).max()
    rise = reach + _CLEAR_OF_TABLE + held.shape.base - rig.kinematics.tcp(joints)[2, 3]
    if rise > 0 and (path := rig.kinematics.line(joints, rise * UP)) is not None:
        rig.follow(straight(path, rig.kinematics, rig.settings))
        rig.arm.wait(0.5)
        _note(rig, _pivot(rig))
    return True


def _pivot(rig: Rig) -> float:
    """The angle about the hand's y axis that best explains a new frame."""
    held, tcp = rig.require_held(), rig.kinematics.tcp(rig.state().joints)
    in_hand = held.shape.moved(invert(held.grasp.world_from_tcp))
    lever = np.cross(tcp[:3, :3] @ in_hand.centre_of_mass, -UP) @ tcp[:3, 1]
    if abs(lever) < _LEAST_LEVER:
        return 0.0
    angles = np.sign(lever) * _ANGLES
    poses = tcp @ make_pose(rotation_from_vector(angles[:, None] * (0, 1, 0)))
    points = transform(poses, in_hand.surface[:: len(in_hand.surface) // 500 + 1])
    fits = agreement(rig.eyes.glance(), points)
    return float(angles[fits.argmax()]) if fits.max() > max(fits[0], 0) + _CLEARLY_BETTER else 0.0


def _note(rig: Rig, angle: float) -> None:
    held = rig.require_held()
    pose = held.grasp.world_from_tcp @ make_pose(rotation_from_vector((0, -angle, 0)))
    rig.held = replace(held, grasp=replace(held.grasp, world_from_tcp=pose))
