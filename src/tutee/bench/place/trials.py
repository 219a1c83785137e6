"""Random placing trials that are false at the start and that the true geometry can solve."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from tutee.bench.graspable import holding_grasps, is_graspable
from tutee.bench.tables import Specimen, scatter
from tutee.concepts.builtin import BUILTIN
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.arrays import Floats, length
from tutee.geometry.bodies import Body, State
from tutee.geometry.hulls import convex_hull, one_per_cell, surface_points
from tutee.geometry.poses import make_pose, transform, yaw_rotation
from tutee.shapes.render import render
from tutee.shapes.resting import resting_rotations
from tutee.sim.devices import SimCamera
from tutee.sim.physics import Physics
from tutee.sim.props import make_prop

CONCEPTS = ("near", "front", "forward", "above", "upright", "aligned_horiz")
MOVING, ANCHOR = "0", "1"
DISTURBED = 0.01
_SUPPORTS = ("box", "can", "plate", "bowl")
_OBJECTS = 5
_DRAWS = 60
_ROOM = 0.015  # around a solution
_REACH = (0.3, 0.75)


@dataclass(frozen=True, eq=False)
class Trial:
    concept: str
    moving: Specimen
    anchor: Specimen
    world: Physics

    def holds(self) -> bool:
        bodies = self.world.true_bodies()
        return BUILTIN[self.concept].teacher(State(bodies[MOVING], bodies[ANCHOR]))

    def disturbance(self, before: dict[str, Body]) -> float:
        """How far any object but the moving one has gone."""
        now = self.world.true_bodies()
        shifts = [
            now[name].pose[:3, 3] - before[name].pose[:3, 3] for name in now if name != MOVING
        ]
        return float(length(np.array(shifts)).max())


def draw_trial(
    concept: str, movers: Sequence[Specimen], pool: Sequence[Specimen], rng: np.random.Generator
) -> Trial | None:
    """None if these meshes make no such trial."""
    definition = BUILTIN[concept]
    anchoring = _SUPPORTS if concept == "above" else definition.anchor
    movers = [one for one in movers if one.category in (definition.moving or [one.category])]
    anchors = [one for one in pool if one.category in (anchoring or [one.category])]
    for _ in range(_DRAWS if movers and anchors else 0):
        moving: Specimen | None = movers[rng.integers(len(movers))]
        anchor = anchors[rng.integers(len(anchors))]
        if moving and concept == "upright":
            moving = _lying(moving)
        if moving is None or not is_graspable(moving.mesh, moving.rotation):
            continue
        others = [pool[index] for index in rng.integers(len(pool), size=_OBJECTS - 2)]
        trial = Trial(concept, moving, anchor, Physics(scatter([moving, anchor, *others], rng)))
        if (
            trial.world.at_rest()
            and not trial.holds()
            and _in_view(trial)
            and _solvable(trial, rng)
        ):
            return trial
    return None


def _lying(specimen: Specimen) -> Specimen | None:
    """In its likeliest pose on its side."""
    rotations, odds = resting_rotations(specimen.mesh)
    on_side = rotations[(np.abs(rotations[:, 2, 2]) < 0.6) & (odds > 0.002)]
    return replace(specimen, rotation=on_side[0]) if len(on_side) else None


def _in_view(trial: Trial) -> bool:
    """The camera sees at least half of both objects, so that a user could name them."""
    camera = SimCamera(trial.world, CameraEntry(width=160, height=120))
    items, view = trial.world.items(), (camera.intrinsics, camera.world_from_camera)
    ids = render(items, *view).ids
    return all(
        (ids == index).sum() > 0.5 * (render([items[index]], *view).ids == 0).sum()
        for index in (0, 1)
    )


def _solvable(trial: Trial, rng: np.random.Generator) -> bool:
    """There is a place where it holds, and a grasp that lifts the object where it lies."""
    placeable = _stays_on_anchor(trial, rng) if trial.concept == "above" else _has_room(trial, rng)
    return placeable and next(holding_grasps(trial.world, MOVING), None) is not None


def _has_room(trial: Trial, rng: np.random.Generator) -> bool:
    world, mesh = trial.world, trial.moving.mesh
    poses, anchor = world.true_poses(), world.true_bodies()[ANCHOR]
    shadows = [
        _shadow(prop.mesh.transformed(poses[prop.name]).vertices) for prop in world.props[1:]
    ]
    taken = cKDTree(np.concatenate(shadows))
    own = surface_points(convex_hull(mesh.vertices), 0.01)
    for _ in range(600):
        at = anchor.pose[:2, 3] + rng.uniform(-1, 1, 2) * rng.choice([0.15, 0.4])
        pose = make_prop("", mesh, at, yaw_rotation(rng.uniform(0, 2 * np.pi)), mass=1.0).pose
        body = Body(pose @ make_pose(position=mesh.centre), mesh.size)
        reachable = at[0] > 0.2 and _REACH[0] < length(at) < _REACH[1]
        if reachable and BUILTIN[trial.concept].teacher(State(body, anchor)):
            gaps = taken.query(transform(pose, own)[:, :2], distance_upper_bound=_ROOM)[0]
            if np.isinf(gaps).all():
                return True
    return False


def _stays_on_anchor(trial: Trial, rng: np.random.Generator) -> bool:
    world, before = trial.world, trial.world.true_bodies()
    anchor = before[ANCHOR]
    at = anchor.pose[:3, 3] + (0, 0, anchor.size[2] / 2 + 0.002)
    for _ in range(3):
        turn = yaw_rotation(rng.uniform(0, 2 * np.pi))
        with world.rehearsal():
            world.put(MOVING, make_prop("", trial.moving.mesh, at, turn, mass=1.0).pose)
            world.step(0.3)
            world.settle(1.5)
            if world.at_rest() and trial.holds() and trial.disturbance(before) < DISTURBED:
                return True
    return False


def _shadow(vertices: Floats) -> Floats:
    points = surface_points(convex_hull(vertices), 0.005) * (1, 1, 0)
    shadow: Floats = points[one_per_cell(points, 0.005), :2]
    return shadow
