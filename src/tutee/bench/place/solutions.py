"""Showing on the true geometry that a trial can be solved, with one grasp and one move."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from tutee.bench.graspable import holding_grasps, true_obstacles
from tutee.bench.place import truth
from tutee.bench.place.truth import ANCHOR, CELL, MOVING, Relief
from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.poses import invert, make_pose, rotation_angle, transform, yaw_rotation
from tutee.grasping.clearance import clearances
from tutee.shapes.render import render
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation
from tutee.sim.trials import grasp_paths

_GOALS = 6  # that are tried with each grasp
_ROOM = 0.02  # around an object on the table
_ROOM_INSIDE = 0.008  # from a steep wall; a tighter fit is an insertion
_REACH = (0.3, 0.72)  # metres from the arm's base
_FLAT_TOP = 0.04  # across the least level patch that a person would put something on
_ASTRAY = (0.003, 0.003, 0.002)  # a place that must be hit exactly is a balancing act
_STAYS = 0.015, np.radians(20)  # the most that an object may shift and turn once it is let go


def solvable(
    simulation: Simulation,
    relation: str,
    spot: tuple[float, float] | None,
    rng: np.random.Generator,
) -> bool:
    """One grasp lifts the object, and is clear and within reach where the relation holds."""
    world = simulation.world
    places = (
        _on_anchor(simulation, relation)
        if relation in ("on", "in")
        else _on_table(simulation, relation, spot, rng)
    )
    start, goals = world.true_poses()[MOVING], []
    for place in islice(places, 2 * _GOALS):
        with world.rehearsal():
            world.put(MOVING, make_pose(position=_ASTRAY) @ place)
            world.settle(1.0)
            rest = world.true_poses()[MOVING]
            centre = world.props[0].mesh.centre
            shift = length(transform(rest, centre) - transform(place, centre))
            stays = shift < _STAYS[0] and rotation_angle(rest @ invert(place)) < _STAYS[1]
            if stays and world.at_rest() and truth.holds(world, relation, spot):
                goals.append((rest @ invert(start), true_obstacles(world, MOVING)))
        if len(goals) == _GOALS:
            break

    def clear(poses: Floats, widths: Floats) -> Mask:
        """Goals by grasps."""
        return np.array(
            [clearances(motion @ poses, widths, near)[0] >= 0 for motion, near in goals]
        )

    def clear_somewhere(poses: Floats, widths: Floats) -> Mask:
        return np.asarray(clear(poses, widths).any(axis=0))

    def can_deliver(pose: Floats, width: float) -> bool:
        free = clear(pose[None], np.array([width]))[:, 0]
        ends = (motion @ pose for (motion, _), fits in zip(goals, free, strict=True) if fits)
        return any(map(partial(grasp_paths, world), ends))

    return bool(goals) and any(
        can_deliver(grasp.world_from_tcp, grasp.width)
        for grasp in holding_grasps(world, MOVING, allowed=clear_somewhere)
    )


def _on_table(
    simulation: Simulation,
    relation: str,
    spot: tuple[float, float] | None,
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """Poses with room around them, on table that the camera sees."""
    world, camera = simulation.world, simulation.camera
    mesh, start = world.props[0].mesh, world.true_poses()[MOVING]
    shadows = [truth.surface(world, prop.name, 0.008)[:, :2] for prop in world.props[1:]]
    taken, anchor = cKDTree(np.concatenate(shadows)), cKDTree(shadows[0])
    own = transform(invert(start), truth.surface(world, MOVING, 0.012))
    lens = camera.intrinsics.decimated(camera.intrinsics.glimpse_step)
    ids = render(world.items()[1:], lens, camera.world_from_camera).ids
    bare = np.pad(ids == len(world.props) - 1, 1)
    turn = np.eye(3) if relation == "upright" else start[:3, :3]
    for _ in range(24 if spot else 400):
        at = np.array(spot) if spot else rng.uniform((0.3, -0.4), (0.72, 0.4))
        if not _REACH[0] < length(at) < _REACH[1]:
            continue
        turned = yaw_rotation(rng.uniform(0, 2 * np.pi)) @ turn
        pose = make_prop("", mesh, at, turned, mass=1.0).pose
        shadow = transform(pose, own) * (1, 1, 0)
        if taken.query(shadow[:, :2])[0].min() < _ROOM:
            continue
        if relation == "near" and anchor.query(shadow[:, :2])[0].min() > truth.NEAR / 2:
            continue
        pixels = lens.project(transform(invert(camera.world_from_camera), shadow)) + 1.5
        columns, rows = np.clip(pixels, 0, (lens.width + 1, lens.height + 1)).astype(int).T
        if bare[rows, columns].all():
            yield pose


def _on_anchor(simulation: Simulation, relation: str) -> Iterator[Floats]:
    """In the middle of its hollow or of its level top, turned every way about the vertical."""
    world = simulation.world
    relief, own = Relief.of(truth.surface(world, ANCHOR)), truth.surface(world, MOVING, CELL)
    if relation == "in":
        usable = relief.water - relief.heights > 0.01
    else:
        slopes = ndimage.morphological_gradient(relief.heights, 3)
        usable = (relief.heights > 0) & (slopes < CELL / 2)
    inset = ndimage.distance_transform_edt(usable) * CELL
    if inset.max() < _FLAT_TOP / 2:
        return
    middle = relief.corner + (np.argwhere(inset > 0.9 * inset.max()).mean(axis=0) + 0.5) * CELL
    x, y = np.ogrid[-2:3, -2:3]
    widened = ndimage.grey_dilation(relief.heights, footprint=np.hypot(x, y) * CELL <= _ROOM_INSIDE)
    poses, centre = world.true_poses(), own.mean(axis=0) * (1, 1, 0)
    foot = own[:, 2] < own[:, 2].min() + 0.003
    squared = np.arctan2(*poses[ANCHOR][1::-1, 0]) - np.arctan2(*poses[MOVING][1::-1, 0])
    for turn in yaw_rotation(squared + np.radians([0, 90, 180, 270, 45, 135, 225, 315])):
        motion = make_pose(turn, (*middle, 0)) @ make_pose(position=-centre)
        there = transform(motion, own)
        under = relief.cells(there)
        lowest, with_room = ((of[under] - there[:, 2]).max() for of in (relief.heights, widened))
        on_the_rim = lowest + own[:, 2].min() - relief.heights[relief.cells(middle)] > _STAYS[0]
        if relation == "in" and (on_the_rim or with_room - lowest > 2 * _ROOM_INSIDE):
            continue
        if (usable if relation == "in" else relief.heights > 0)[under][foot].all():
            motion[2, 3] = lowest + 0.001
            yield motion @ poses[MOVING]
