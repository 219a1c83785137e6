"""What the paper's networks are given."""

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.concepts.answers import Features
from tutee.concepts.arrangements import Arrangements
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, transform
from tutee.perception.shape.estimate import ShapeEstimate

_POINTS_AN_OBJECT = 64
_TO_DECIMETRES = 10.0


def privileged(states: Arrangements, features: Features) -> Floats:
    """Both poses and boxes, or the part of them that the feature questions left."""
    relative = invert(states.anchor.pose) @ states.moving.pose
    if features == Features():
        halves = [
            side * size / 2 for size in (states.moving.size, states.anchor.size) for side in (-1, 1)
        ]
        return np.hstack([_numbers(states.moving.pose), _numbers(states.anchor.pose), *halves])
    if features.world_frame:
        relative[:, :3, 3] = (states.moving.pose - states.anchor.pose)[:, :3, 3]
    sizes = [states.moving.size, states.anchor.size] if features.size_matters else []
    return np.hstack([_numbers(states.moving.pose if features.single_object else relative), *sizes])


def sampled_points(shape: ShapeEstimate) -> Floats:
    """Drawn with replacement. A region, which has no cloud, stands in as its filled box."""
    rng = np.random.default_rng(0)
    if shape.cloud is None:
        return transform(
            shape.best.pose, rng.uniform(-0.5, 0.5, (_POINTS_AN_OBJECT, 3)) * shape.best.size
        )
    points: Floats = rng.choice(shape.cloud.points, _POINTS_AN_OBJECT)
    return points


def scene_points(moving: Floats, anchor: Floats) -> Floats:
    """Both objects' points, centred on the anchor's, each with a one-hot role."""
    points = np.concatenate(np.broadcast_arrays(moving, anchor), axis=-2)
    centred = _TO_DECIMETRES * (points - anchor.mean(axis=-2, keepdims=True))
    roles = np.broadcast_to(
        np.repeat(np.eye(2), _POINTS_AN_OBJECT, axis=0), (*points.shape[:-1], 2)
    )
    return np.concatenate([centred, roles], axis=-1, dtype=np.float32)


def _numbers(poses: Floats) -> Floats:
    quaternions = Rotation.from_matrix(poses[:, :3, :3]).as_quat(canonical=True)
    return np.hstack([poses[:, :3, 3], quaternions])
