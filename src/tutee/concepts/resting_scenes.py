"""Scenes as a real table has them: objects beside, on and in one another."""

import numpy as np

from tutee.concepts.props import OPEN, RESTS
from tutee.concepts.scenes import Scenes, Stage
from tutee.geometry.arrays import Floats, Ints, Mask, length, unit
from tutee.geometry.hollow import Skin
from tutee.geometry.poses import make_pose, rotation_from_vector, transform, yaw_rotation
from tutee.geometry.viewer import TABLE_MIDDLE

_ANCHORS_WITHIN = (0.2, 0.3, 0)  # of the table's middle
ELEVATION_DEG = 35  # from which the viewer looks down
_SLOPE = np.tan(np.radians(ELEVATION_DEG))
_CLEAR = 0.004  # metres between two objects, at least
_PLATFORM = 0.02  # the least radius of a top that things are put on


def resting_scenes(stage: Stage, rng: np.random.Generator, count: int) -> Scenes:
    """About `count`, shuffled. Most stand apart."""
    several = [apart_scenes(stage, rng, count)]
    if stage.shown == 2:
        several += [
            _stacked(stage, rng, count // 2)[: count // 12],
            _inside(stage, rng, count // 2)[: count // 8],
        ]
    return Scenes.join(*several).some(rng, 2 * count)


def apart_scenes(stage: Stage, rng: np.random.Generator, count: int) -> Scenes:
    objects, _, poses = _at_one_spot(stage, rng, stage.cast(rng, count))
    away = _headings(rng, count) * (0.05 + 0.6 * rng.random((count, 1)) ** 1.4)
    if stage.shown == 3:
        span = _headings(rng, count) * rng.uniform(0.18, 0.55, (count, 1))
        poses[2][:, :2, 3] += span / 2
        poses[1][:, :2, 3] -= span / 2
        by_line = span * rng.normal(0, 0.55, (count, 1)) + rng.normal(0, 0.06, (count, 2))
        away = np.where(rng.random((count, 1)) < 0.5, by_line, away)
    poses[0][:, :2, 3] += away
    return _possible(stage.scenes(objects, poses, at_rest=True))


def nudged(stage: Stage, like: Scenes, rng: np.random.Generator) -> Scenes:
    """Those of the scenes that stand on the table, with the object moved and turned a little."""
    like = like.where(like.at_rest & (like.states.moving.world_skin().bottom < 0.002))
    poses, count = [role.pose.copy() for role in like.states.roles], len(like)
    poses[0][:, :2, 3] += rng.normal(0, 0.02, (count, 2))
    poses[0][:, :3, :3] = yaw_rotation(rng.normal(0, 0.15, count)) @ poses[0][:, :3, :3]
    return _possible(stage.scenes(like.objects, poses, at_rest=True))


def _stacked(stage: Stage, rng: np.random.Generator, count: int) -> Scenes:
    objects, rests, poses = _at_one_spot(stage, rng, stage.cast(rng, count))
    foot, top = (
        stage.of_props(part)[objects[:, role], rests[:, role]]
        for role, part in enumerate(("feet", "tops"))
    )
    at_foot, at_top = (
        transform(pose @ np.linalg.inv(stage.of_props("rests")[which, rest]), patch[:, None, :3])
        for pose, which, rest, patch in zip(poses, objects.T, rests.T, (foot, top), strict=True)
    )
    is_open = stage.scenes(objects, poses, at_rest=True).states.anchor.world_skin().depth > OPEN
    aside = _headings(rng, count) * (0.7 * top[:, 3] * rng.random(count) * ~is_open)[:, None]
    poses[0][:, :3, 3] += (at_top - at_foot)[:, 0]
    poses[0][:, :2, 3] += aside
    # Only something wider lies across an opening, and nobody balances a book on a bottle.
    fits = np.where(is_open, foot[:, 3] > top[:, 3] + 0.005, top[:, 3] > _PLATFORM)
    steady = length(stage.sizes[objects[:, 0]]) < 8 * top[:, 3]
    return stage.scenes(objects, poses, at_rest=True).where(fits & steady)


def _inside(stage: Stage, rng: np.random.Generator, count: int) -> Scenes:
    drawn = stage.cast(rng, 6 * count)
    drawn = drawn[stage.of_props("hollow")[drawn[:, 1]]][:count]
    objects, _, poses = _at_one_spot(stage, rng, drawn)
    scenes = stage.scenes(objects, poses, at_rest=True)
    scenes = scenes.where(scenes.states.anchor.world_skin().depth > OPEN)
    thing, container = (role.world_skin() for role in scenes.states.roles)
    middle = container.rim.mean(axis=1)
    room = container.within_rim(middle[:, None])
    shift = middle - thing.centre
    shift[:, :2] += 0.3 * room * rng.normal(size=(len(scenes), 2))
    scenes.states.moving.pose[:, :2, 3] += shift[:, :2]
    heights = container.seat(scenes.states.moving.world_skin())
    scenes.states.moving.pose[:, 2, 3] += heights
    sight_line = container.rim_height - _SLOPE * 0.7 * room[:, 0]
    return scenes.where(heights + thing.top > sight_line + 0.01)


def _at_one_spot(
    stage: Stage, rng: np.random.Generator, objects: Ints
) -> tuple[Ints, Ints, list[Floats]]:
    """Objects, how they rest, and their poses, for the caller to part."""
    count = len(objects)
    rests = rng.integers(RESTS, size=objects.shape)
    spots = TABLE_MIDDLE + rng.uniform(-1, 1, (count, 3)) * _ANCHORS_WITHIN
    poses = []
    for which, rest in zip(objects.T, rests.T, strict=True):
        # The slight wobble keeps angles off exactly 0 and 90 degrees, where labels are luck.
        wobble = rotation_from_vector(rng.normal(0, 0.002, (count, 3)))
        turns = wobble @ yaw_rotation(rng.uniform(0, 2 * np.pi, count))
        poses.append(make_pose(turns, spots) @ stage.of_props("rests")[which, rest])
    return objects, rests, poses


def _possible(scenes: Scenes) -> Scenes:
    """Those in which all are on the table, and none cuts or hides another."""
    skins = [role.world_skin() for role in scenes.states.roles]
    kept = scenes.over_the_table
    for at, skin in enumerate(skins):
        for other in skins[:at]:
            kept &= (other.gap(skin) > _CLEAR) & ~_hides(skin, other) & ~_hides(other, skin)
    return scenes.where(kept)


def _hides(near: Skin, far: Skin) -> Mask:
    """Whether the viewer cannot see the middle of one for the other."""
    across, up = near.outer[..., 1], near.outer[..., 2] - _SLOPE * near.outer[..., 0]
    x, y, z = far.centre.T
    hidden: Mask = (x < near.centre[:, 0]) & (z - _SLOPE * x < up.max(axis=1))
    hidden &= (across.min(axis=1) < y) & (y < across.max(axis=1))
    return hidden


def _headings(rng: np.random.Generator, count: int) -> Floats:
    return unit(rng.normal(size=(count, 2)))
