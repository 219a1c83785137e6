"""Scenes with objects in the air, for concepts to which height or tilt matters."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.scenes import Scenes, Stage, uniform_poses
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import make_pose, random_rotations, rotation_from_vector, yaw_rotation

_QUARTER_TURNS = Rotation.create_group("O").as_matrix()
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_AXIS_ODDS = np.array([3, 2, 4, 2, 2, 2]) / 15  # of lying along +x, +y, +z, -x, -y and -z
_WORKSPACE = (0.3, -0.3, 0.1), (0.7, 0.3, 0.4)


def floating_scenes(stage: Stage, rng: np.random.Generator, count: int) -> Scenes:
    """About `count`, shuffled. Some are made with no axis in mind."""
    moving, anchor = (uniform_poses(rng, count // 2) for _ in range(2))
    offsets = (moving - anchor)[:, :3, 3]
    ordinary = _in_the_air(stage, rng, moving[:, :3, :3], anchor[:, :3, :3], offsets)
    return Scenes.join(_aligned(stage, rng, count), ordinary).some(rng, count)


def varied(stage: Stage, like: Arrangements, rng: np.random.Generator, count: int) -> Scenes:
    """Other objects, arranged like the given states in some respects and not in others."""
    like = like[rng.integers(len(like), size=count)]
    anchor, moving = like.anchor.pose[:, :3, :3], like.moving.pose[:, :3, :3]
    offset = (like.moving.pose - like.anchor.pose)[:, :3, 3]
    turn = _either(
        rng, [(2, np.eye(3)), (1, _yaws(rng, count)), (2, random_rotations(rng, count))], count
    )
    moving = _either(
        rng, [(2, moving), (3, turn @ moving), (1, random_rotations(rng, count))], count
    )
    offset = _either(rng, [(2, offset[..., None]), (3, turn @ offset[..., None])], count)
    offset = (_jitter(rng, count) @ offset)[..., 0] * np.exp(rng.normal(0, 0.25, (count, 1)))
    return _in_the_air(stage, rng, _jitter(rng, count) @ moving, turn @ anchor, offset)


def _aligned(stage: Stage, rng: np.random.Generator, count: int) -> Scenes:
    """Many are nearly aligned with some axis, since that is where narrow concepts live."""

    def quarter_turns() -> Floats:
        turns: Floats = rng.choice(_QUARTER_TURNS, count)
        return turns

    def spins() -> Floats:
        return rotation_from_vector(rng.choice(_AXES, count) * rng.uniform(0, np.pi, (count, 1)))

    anchor = _either(
        rng,
        [
            (5, random_rotations(rng, count)),
            (3, _yaws(rng, count)),
            (1, np.eye(3)),
            (1, quarter_turns()),
        ],
        count,
    )
    anchor = _jitter(rng, count) @ anchor
    relative = _either(rng, [(2, np.eye(3)), (2, spins()), (1, quarter_turns() @ spins())], count)
    moving = _either(
        rng,
        [
            (4, random_rotations(rng, count)),
            (2, _yaws(rng, count)),
            (3, anchor @ relative),
            (1, quarter_turns() @ spins()),
        ],
        count,
    )
    moving = _jitter(rng, count) @ moving
    frame = _either(
        rng,
        [(4, random_rotations(rng, count)), (3, np.eye(3)), (3, anchor), (1, moving)],
        count,
    )
    heading = _jitter(rng, count) @ frame @ rng.choice(_AXES, count, p=_AXIS_ODDS)[..., None]
    return _in_the_air(stage, rng, moving, anchor, heading[..., 0] * _distances(rng, count))


def _in_the_air(
    stage: Stage, rng: np.random.Generator, moving: Floats, anchor: Floats, offset: Floats
) -> Scenes:
    """Those of them in which neither object cuts the other."""
    centre = rng.uniform(*_WORKSPACE, (len(offset), 3))
    poses = make_pose(moving, centre + offset), make_pose(anchor, centre)
    scenes = stage.scenes(stage.cast(rng, len(offset)), poses, at_rest=False)
    roles = scenes.states.roles
    bottoms = [
        role.pose[:, 2, 3] - (np.abs(role.pose[:, 2, :3]) * role.size).sum(axis=1) / 2
        for role in roles
    ]
    for pose in poses:
        pose[:, 2, 3] += np.maximum(0.01 - np.minimum(*bottoms), 0)
    return scenes.where((roles[0].box_gap(roles[1]) > 0) & scenes.over_the_table)


def _either(rng: np.random.Generator, options: Sequence[tuple[int, Floats]], count: int) -> Floats:
    """For each of `count` rows, that row of one option, drawn by weight."""
    weights, values = zip(*options, strict=True)
    stacked = np.stack([np.broadcast_to(value, (count, *value.shape[-2:])) for value in values])
    chosen: Floats = stacked[
        rng.choice(len(options), count, p=np.divide(weights, sum(weights))), np.arange(count)
    ]
    return chosen


def _yaws(rng: np.random.Generator, count: int) -> Floats:
    return yaw_rotation(rng.uniform(0, 2 * np.pi, count))


def _jitter(rng: np.random.Generator, count: int) -> Floats:
    return rotation_from_vector(
        rng.normal(size=(count, 3)) * rng.choice([0.04, 0.15, 0.3], (count, 1))
    )


def _distances(rng: np.random.Generator, count: int) -> Floats:
    return np.exp(rng.uniform(np.log(0.05), np.log(0.55), (count, 1)))
