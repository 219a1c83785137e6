"""Which objects the hand can lift at all: a search on the true mesh, checked in physics.

It shares no scoring with the robot's own search. It pairs opposed patches of the surface, turns
the hand about each pair, and tries the clear grasps nearest to the centre of mass.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import platformdirs
from scipy.spatial.distance import cdist

from tutee.geometry.arrays import Floats, Mask, dot, length, unit
from tutee.geometry.hulls import surface_points
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_axes, rotation_from_vector, transform
from tutee.geometry.sampling import sample_surface
from tutee.grasping.clearance import clearances, height_over_table
from tutee.grasping.grasp import Grasp
from tutee.grasping.judge import Trials
from tutee.grasping.obstacles import OTHER, OWN, Obstacles, in_blocks
from tutee.grasping.search import distinct
from tutee.robot.hand import MAX_WIDTH
from tutee.sim.physics import Physics
from tutee.sim.props import make_prop
from tutee.sim.trials import try_grasp

_METHOD = b"pairs-2"  # change it with the search or the physics, or a stale list is served
_SAMPLES = 1500
_PAIRS = 500
_OPPOSED = np.cos(np.radians(25))  # how nearly two surfaces must face apart to be pinched
_ROLLS = np.radians([0, -25, 25, -50, 50, -80, 80])
_TRIES = 16

Allowed = Callable[[Floats, Floats], Mask]  # of hand poses and widths


def is_graspable(mesh: Mesh, rotation: Floats | None = None) -> bool:
    """Alone on the table, as its file has it or turned so. Frozen in the user's cache folder."""
    turn = np.eye(3) if rotation is None else rotation
    parts = (
        _METHOD,
        mesh.vertices.tobytes(),
        mesh.faces.tobytes(),
        (turn.round(4) + 0.0).tobytes(),
    )
    digest = hashlib.sha256(b"".join(parts)).hexdigest()
    path = platformdirs.user_cache_path("tutee") / "graspable" / f"{digest}.json"
    try:
        return bool(json.loads(path.read_text()))
    except (OSError, ValueError):
        world = Physics([make_prop("alone", mesh, (0.5, 0.0), turn)])
        graspable = next(holding_grasps(world, "alone"), None) is not None
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(graspable))  # a torn write is no JSON, and is searched again
    return graspable


def holding_grasps(
    world: Physics,
    name: str,
    preference: Callable[[Floats], Floats] | None = None,
    allowed: Allowed | None = None,
) -> Iterator[Grasp]:
    """Those that lift the prop from among the others. `preference` adds a cost to each pose."""
    for grasp in true_grasps(world, name, preference, allowed):
        trial = try_grasp(world, name, grasp.world_from_tcp, grasp.opening)
        if trial.held and trial.disturbance < 0.01:
            yield grasp


def true_grasps(
    world: Physics,
    name: str,
    preference: Callable[[Floats], Floats] | None = None,
    allowed: Allowed | None = None,
) -> list[Grasp]:
    """Clear of the table and of every true surface, the likeliest first. Not yet tried."""
    mesh = next(prop.mesh for prop in world.props if prop.name == name)
    placed = mesh.transformed(world.true_poses()[name])
    points, normals = sample_surface(placed, _SAMPLES, np.random.default_rng(0))
    poses, widths, slants = _around_pairs(points, normals)
    if not len(poses):
        return []
    centre = points.mean(axis=0)
    room, openings = clearances(poses, widths, true_obstacles(world, name))
    if allowed:
        room[~allowed(poses, widths)] = -1

    costs = 10 * length((poses[:, :3, 3] - centre)[:, :2]) + slants + 0.3 * (1 + poses[:, 2, 2])
    if preference:
        costs += preference(poses)
    clear = Trials(poses, widths, openings, costs, np.arange(len(poses))).select(room >= 0)
    return [clear.grasp(index) for index in distinct(clear, _TRIES)]


def true_obstacles(world: Physics, name: str) -> Obstacles:
    """Every true surface, for a grasp of this prop."""
    poses = world.true_poses()
    surfaces = {prop.name: transform(poses[prop.name], _surface(prop.mesh)) for prop in world.props}
    kinds = [np.full(len(cloud), OWN if key == name else OTHER) for key, cloud in surfaces.items()]
    points = np.concatenate(list(surfaces.values()))
    return in_blocks(points, np.concatenate(kinds), surfaces[name].mean(axis=0), 0.0005)


@lru_cache(maxsize=100)
def _surface(mesh: Mesh) -> Floats:
    return surface_points(mesh, 0.003)


def _around_pairs(points: Floats, normals: Floats) -> tuple[Floats, Floats, Floats]:
    """Hand poses, widths, and how far each pair is from being opposed."""
    facing = -normals @ normals.T
    first, second = np.nonzero((facing > _OPPOSED**2) & (cdist(points, points) < MAX_WIDTH))
    offsets = points[second] - points[first]
    gaps = dot(offsets, normals[first])
    aside = length(offsets - gaps[:, None] * normals[first])
    # A thin wall's samples seldom face each other exactly, so a little offset is free.
    aligned = aside < 0.004 + 0.15 * np.abs(gaps)
    first, second, gaps = first[aligned], second[aligned], gaps[aligned]
    chosen = np.random.default_rng(0).permutation(len(first))[:_PAIRS]
    first, second = first[chosen], second[chosen]

    closing = unit(normals[first] - normals[second])
    frames = rotation_from_axes(closing, np.array([0.0, 0.0, -1.0]))[..., [1, 2, 0]]
    frames = frames[:, None] @ rotation_from_vector(_ROLLS[:, None] * (0, 1, 0))
    middles = make_pose(frames, (points[first] + points[second])[:, None] / 2)
    poses = middles.reshape(-1, 4, 4)
    widths = np.repeat(np.abs(gaps[chosen]), len(_ROLLS))
    lack = np.maximum(-height_over_table(poses, np.minimum(widths + 0.036, MAX_WIDTH)), 0)
    poses[:, 2, 3] += lack
    low = lack < 0.01
    slants = np.repeat(2 * (1 - facing[first, second]), len(_ROLLS)) + 20 * lack
    return poses[low], widths[low], slants[low]
