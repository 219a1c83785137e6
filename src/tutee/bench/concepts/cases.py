"""Test states of objects that no lesson showed, and a concept's accuracy on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import Delaunay

from tutee.bench.tables import Specimen
from tutee.concepts.arrangements import Arrangements, Bodies
from tutee.concepts.bank import balanced
from tutee.concepts.builtin import Definition
from tutee.concepts.concept import Concept
from tutee.concepts.scenes import uniform_arrangements
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose, transform, yaw_rotation
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape
from tutee.shapes.render import Item
from tutee.shapes.resting import resting_height, resting_rotations
from tutee.shapes.views import FEWEST_POINTS, view_together

_CAMERA = Intrinsics.from_fov()


@dataclass(frozen=True, eq=False)
class Cases:
    truth: Definition
    states: Arrangements
    meshes: list[tuple[Mesh, Mesh]]
    shapes: list[tuple[ShapeEstimate, ShapeEstimate]]

    @property
    def labels(self) -> Mask:
        return self.truth.labels(self.states)

    def from_clouds(self, concept: Concept) -> float:
        return balanced_accuracy(concept.judge_all(self.shapes), self.labels)

    def optimization(self, concept: Concept, count: int, seed: int) -> tuple[float, float]:
        """The share of goals that make a false state true, and that put one object in the other."""
        rng = np.random.default_rng(seed)
        false = rng.permutation(np.flatnonzero(~self.labels))[:count]
        motions = np.stack([concept.find_goal(self.shapes[index], rng) for index in false])
        states = self.states[false]
        states = states.with_moving_at(motions @ states.moving.pose)
        relative = invert(states.anchor.pose) @ states.moving.pose
        near = np.flatnonzero(states.moving.box_gap(states.anchor) < 0)
        inside = sum(_hulls_cut(self.meshes[false[index]], relative[index]) for index in near)
        return float(self.truth.labels(states).mean()), inside / len(false)


def balanced_accuracy(scores: Floats, labels: Mask) -> float:
    return float(((scores[labels] > 0.5).mean() + (scores[~labels] <= 0.5).mean()) / 2)


def draw_states(
    truth: Definition,
    objects: Sequence[Specimen],
    count: int,
    rng: np.random.Generator,
    *,
    resting: bool = False,
) -> tuple[Arrangements, Ints] | None:
    """Half true and half false, with their objects; None if the objects do not allow that."""
    roles = [
        [index for index, each in enumerate(objects) if names is None or each.category in names]
        for names in (truth.moving, truth.anchor)
    ]
    if not all(roles):
        return None
    cast = np.stack([rng.choice(role, 60 * count) for role in roles], axis=1)
    sizes = np.array([each.mesh.size for each in objects])[cast]
    states = uniform_arrangements(rng, sizes[:, 0], sizes[:, 1])
    if resting:
        moving, anchor = (_rested(objects, role, rng) for role in cast.T)
        states = Arrangements(Bodies(moving, sizes[:, 0]), Bodies(anchor, sizes[:, 1]))
        apart = np.flatnonzero(states.moving.box_gap(states.anchor) > 0)
        states, cast = states[apart], cast[apart]
    kept = balanced(truth.labels(states), count)
    return (states[kept], cast[kept]) if len(kept) > 0.6 * count else None


def make_cases(
    truth: Definition, objects: Sequence[Specimen], count: int, seed: int, *, resting: bool = False
) -> Cases | None:
    rng = np.random.default_rng(seed)
    drawn = draw_states(truth, objects, count, rng, resting=resting)
    if drawn is None:
        return None
    states, cast = drawn
    seen, meshes, shapes = [], [], []
    for index, (first, second) in enumerate(cast):
        both = objects[first].mesh, objects[second].mesh
        items = [Item(both[0], states.moving.pose[index]), Item(both[1], states.anchor.pose[index])]
        clouds = view_together(items, rng, _CAMERA)
        if min(map(len, clouds)) >= FEWEST_POINTS:
            seen.append(index)
            meshes.append(both)
            shapes.append((estimate_shape(clouds[0]), estimate_shape(clouds[1])))
    return Cases(truth, states[np.array(seen)], meshes, shapes)


def _rested(objects: Sequence[Specimen], which: Ints, rng: np.random.Generator) -> Floats:
    """Anywhere on half a metre of table: as made half of the time, and else as if dropped."""
    poses = np.empty((len(which), 4, 4))
    for index in np.unique(which):
        mesh, rows = objects[index].mesh, np.flatnonzero(which == index)
        rotations, odds = resting_rotations(mesh)
        rotations, odds = np.concatenate([np.eye(3)[None], rotations]), np.append(1, odds) / 2
        rests = make_pose(rotations, [(0, 0, resting_height(mesh, turn)) for turn in rotations])
        poses[rows] = rests[rng.choice(len(odds), len(rows), p=odds)]
    spots = rng.uniform(-0.25, 0.25, (len(which), 3)) * (1, 1, 0)
    placed: Floats = make_pose(yaw_rotation(rng.uniform(0, 2 * np.pi, len(which))), spots) @ poses
    return placed


def _hulls_cut(meshes: tuple[Mesh, Mesh], anchor_from_moving: Floats) -> bool:
    """Whether a vertex of either lies within the other's convex hull."""
    first, second = transform(anchor_from_moving, meshes[0].vertices), meshes[1].vertices
    return any(
        (Delaunay(a[::4]).find_simplex(b) >= 0).any() for a, b in ((first, second), (second, first))
    )
