"""Letting go above the floor of a container that is too narrow for the hand, if that is allowed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform
from tutee.grasping.grasp import Grasp
from tutee.motion.resting import Face
from tutee.motion.routes import Router
from tutee.motion.space import TIGHT
from tutee.robot.settings import Settings
from tutee.world.shape import Shape
from tutee.world.world import World

UNDER_RIM = 0.02  # metres that an object is inside when it is let go, so that it cannot miss
_DEEP = 0.04  # the fingers reach the floor of a shallower container, and a camera sees it
_NARROW = 0.25  # metres across the widest container that needs a drop; the hand is 0.21 m wide
_SPARE = 0.004  # left under the hand, for the error of a soft arm
_SLACK = 0.016  # between both fingers and the object, which then falls freely
_FELT = 0.015  # a support that is guessed this much higher is still met gently
# Where it would catch 2 cm sooner, or is 1 cm off the middle, costs as much as a half turn.
_PER_METRE_CAUGHT, _PER_METRE_OFF, _PER_RADIAN = 12.0, 25.0, 0.08
_OFFSETS = np.mgrid[-2:3, -2:3].reshape(2, -1).T / 2
_YAWS = np.radians(np.arange(-180, 180, 15))


def deep_rim(world: World, container: int | None) -> float | None:
    """Its height, if the container is deep."""
    hollow = None if container is None else world.entity(container).hollow
    return float(hollow.rim_height) if hollow and hollow.depth > _DEEP else None


def rim_to_drop_in(world: World, container: int | None, settings: Settings) -> float | None:
    if container is None or not settings.longest_drop or world.entity(container).size[0] > _NARROW:
        return None
    return deep_rim(world, container)


def places_below(world: World, number: int, container: int) -> tuple[Floats, Floats]:
    """For each yaw, where it would come down on the floor or the contents: motions and costs.

    It may brush the walls on the way, as a cloth lining or a taper does not hold it up.
    """
    shape, around = world.entity(number).shape, world.entity(container).shape
    assert around.hollow
    contents = {*world.carried_by(container)} - {number}
    heap = world.terrain.without(*(world.terrain.bodies.keys() - contents))
    walls = replace(heap, bodies={**heap.bodies, container: around.surface})
    offsets = np.repeat(_OFFSETS * around.width / 7, len(_YAWS), axis=0)
    places = np.column_stack([around.centre[:2] + offsets, np.tile(_YAWS, len(_OFFSETS))])
    face, nothing = Face(shape, np.eye(3)), heap.only(None)

    def bases(motions: Floats) -> Floats:
        lowest: Floats = transform(motions, shape.corners)[..., 2].min(axis=1)
        return lowest

    caught = bases(face.rest(places, walls, nothing).motions)
    motions = face.rest(places, heap, nothing).motions
    floor = walls.layer().take(walls.cells(places)).min()
    motions[:, 2, 3] += np.maximum(floor - bases(motions), 0)
    costs = _PER_METRE_CAUGHT * caught + _PER_METRE_OFF * length(offsets)
    costs += _PER_RADIAN * np.abs(places[:, 2])
    costs[caught > around.hollow.rim_height - UNDER_RIM] = np.inf
    best = costs.reshape(-1, len(_YAWS)).argmin(axis=0) * len(_YAWS) + np.arange(len(_YAWS))
    return motions[best], costs[best]


def barely_open(grasp: Grasp) -> Grasp:
    """Fingers that opened as wide as on their way in would press on the walls."""
    return replace(grasp, opening=min(grasp.opening, grasp.width + _SLACK))


def falls(
    router: Router, number: int, shape: Shape, grasp: Grasp, motions: Floats, rim: float
) -> Floats:
    """How far above each goal the hand must let go: 0 if it gets there, infinite if too far."""
    poses = motions @ grasp.world_from_tcp
    hand, laden = (
        router.around(number, grasp, load).headroom(poses, TIGHT) for load in (None, shape)
    )
    needed = np.where((hand > 0) & (laden > -_FELT), 0.0, _SPARE - laden)
    inside = rim - UNDER_RIM - transform(motions, shape.corners)[..., 2].min(axis=1)
    return np.where(needed <= np.clip(inside, 0, router.settings.longest_drop), needed, np.inf)
