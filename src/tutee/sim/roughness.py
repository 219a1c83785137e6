"""The errors of a rough cell. Their sizes are given, and their directions follow from its seed."""

from __future__ import annotations

import numpy as np

from tutee.formats.scene_file import Rough
from tutee.geometry.arrays import Floats, unit
from tutee.geometry.poses import make_pose, rotation_from_vector

_FRICTION = np.array([1.0, 1.0, 1.0, 1.0, 0.5, 0.4, 0.3])  # Nm; assumed, not measured


def joint_friction(rough: Rough | None) -> Floats:
    friction: Floats = _FRICTION * (rough.friction if rough else 0.0)
    return friction


def base_lean(rough: Rough | None) -> Floats:
    """The base's rotation against the table, about a level axis."""
    if rough is None:
        return np.eye(3)
    axis = unit(np.random.default_rng([rough.seed, 2]).standard_normal(3) * (1, 1, 0))
    return rotation_from_vector(np.radians(rough.tilt_deg) * axis)


def calibration_error(rough: Rough | None, camera: int = 0) -> Floats:
    """The true camera from the camera as it was calibrated."""
    if rough is None:
        return np.eye(4)
    axis, way = unit(np.random.default_rng([rough.seed, 3 + 10 * camera]).standard_normal((2, 3)))
    turn = rotation_from_vector(np.radians(rough.calibration_deg) * axis)
    return make_pose(turn, rough.calibration_mm / 1000 * way)
