"""Rigid transforms as 4x4 matrices named `a_from_b`. Leading axes broadcast."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tutee.geometry.arrays import Floats, length, unit


def make_pose(rotation: ArrayLike | None = None, position: ArrayLike = (0, 0, 0)) -> Floats:
    turn = np.eye(3) if rotation is None else np.asarray(rotation, float)
    shift = np.asarray(position, float)
    pose = np.zeros((*np.broadcast_shapes(turn.shape[:-2], shift.shape[:-1]), 4, 4))
    pose[..., :3, :3] = turn
    pose[..., :3, 3] = shift
    pose[..., 3, 3] = 1.0
    return pose


def is_rigid(matrix: Floats) -> bool:
    """Whether it is one pose, up to the rounding of typed numbers."""
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all() or np.abs(matrix[:3, :3]).max() > 2:
        return False
    turn = matrix[:3, :3]
    is_rotation = np.abs(turn @ turn.T - np.eye(3)).max() < 0.01 and np.linalg.det(turn) > 0
    return bool(is_rotation and np.abs(matrix[3] - (0, 0, 0, 1)).max() < 1e-6)


def invert(a_from_b: Floats) -> Floats:
    back = np.swapaxes(a_from_b[..., :3, :3], -1, -2)
    return make_pose(back, -(back @ a_from_b[..., :3, 3:])[..., 0])


def transform(a_from_b: Floats, points_b: Floats) -> Floats:
    """(..., 4, 4) and (..., N, 3) to (..., N, 3); one pose also takes one point."""
    turned = points_b @ np.swapaxes(a_from_b[..., :3, :3], -1, -2)
    shift = a_from_b[..., :3, 3]
    points_a: Floats = turned + (shift if a_from_b.ndim == 2 else shift[..., None, :])
    return points_a


def rotation_from_vector(vectors: ArrayLike) -> Floats:
    """Rodrigues' formula: (..., 3) axis times angle to (..., 3, 3)."""
    vectors = np.asarray(vectors, float)
    angle = length(vectors)[..., None, None]
    cross = np.cross(np.eye(3), unit(vectors)[..., None, :])
    rotation: Floats = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return rotation


def yaw_rotation(angles: ArrayLike) -> Floats:
    return rotation_from_vector(np.asarray(angles, float)[..., None] * (0.0, 0.0, 1.0))


def rotation_angle(rotations: Floats) -> Floats:
    """How far each rotation or pose turns."""
    trace = np.trace(rotations[..., :3, :3], axis1=-2, axis2=-1)
    angles: Floats = np.arccos(np.clip((trace - 1) / 2, -1.0, 1.0))
    return angles


def rotation_from_axes(z: Floats, x_hint: Floats) -> Floats:
    """The rotation with this z axis whose x axis is nearest to the hint."""
    z = unit(z)
    y = np.cross(z, x_hint)
    any_y = np.cross(z, np.eye(3)[np.argmin(np.abs(z), axis=-1)])
    y = unit(np.where(length(y)[..., None] > 1e-6, y, any_y))
    return np.stack([np.cross(y, z), y, np.broadcast_to(z, y.shape)], axis=-1)


def random_rotations(rng: np.random.Generator, count: int) -> Floats:
    """Uniform over all rotations."""
    return rotation_from_axes(rng.normal(size=(count, 3)), rng.normal(size=(count, 3)))


def motion_about(pivot: Floats, rotation: Floats, destination: Floats) -> Floats:
    """The rigid motion that turns about `pivot` and carries it to `destination`."""
    return make_pose(rotation, destination - (rotation @ pivot[..., None])[..., 0])


def look_at(eye: ArrayLike, target: ArrayLike) -> Floats:
    """`world_from_camera` of a level optical frame: x right, y down, z forward."""
    forward = np.asarray(target, float) - np.asarray(eye, float)
    return make_pose(rotation_from_axes(forward, np.cross(forward, (0.0, 0.0, 1.0))), eye)
