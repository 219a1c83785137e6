"""Where a concept holds around one imagined scene, for a teacher to look at."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.pose_model import PoseModel
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import Body, State
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_axes, yaw_rotation

_REACH = 0.62  # metres from the anchor
_STEP = 0.025  # metres between the places that are tried
_RUNG = 0.04  # between the heights that are tried
_DIRECTIONS = 600
_SPINS = 4
# Each has the object's axis of that name as its z.
_SIDES = {"top": np.eye(3), "front": np.eye(3)[[1, 2, 0]]}


@dataclass(frozen=True, eq=False)
class Places:
    """Where the object's centre may be, turned as it is, at one height. All lies at z = 0."""

    patch: Mesh
    edge: Floats  # Nx2x3 segments, along which the concept ceases to hold
    height: float  # the object's own, if the concept can hold there


@dataclass(frozen=True, eq=False)
class Directions:
    """Where one side of the object may point, for a concept to which its place is no matter."""

    side: str
    directions: Floats


def extent(model: PoseModel, state: State) -> Places | Directions | bool:
    """True or False where it holds everywhere or nowhere, and no one axis decides."""
    moving, anchor = state.moving, state.anchor

    def margins(poses: Floats) -> Floats:
        return model.softly(Arrangements.of([state]).with_moving_at(poses)) - 0.5

    across = np.arange(-_REACH, _REACH + _STEP, _STEP)
    grid = np.stack(np.meshgrid(across, across, [0], indexing="ij"), axis=-1)[:, :, 0]
    grid += anchor.pose[:3, 3] * (1, 1, 0)
    own, half = float(moving.pose[2, 3]), _half_height(moving)
    ladder = np.arange(half, anchor.pose[2, 3] + _REACH, _RUNG)
    on_top = anchor.pose[2, 3] + _half_height(anchor) + half
    found = {}
    for height in (own, half, on_top, *ladder):
        poses = make_pose(moving.pose[:3, :3], grid.reshape(-1, 3) + np.array([0, 0, height]))
        found[height] = margins(poses).reshape(grid.shape[:2])
        holding = [level for level, its in found.items() if its.max() > 0]
        if holding and any(its.min() <= 0 for its in found.values()):
            return _places(grid, found[holding[0]], holding[0])

    directions = _spread(_DIRECTIONS)
    spins = yaw_rotation(np.arange(_SPINS) * 2 * np.pi / _SPINS)
    turns = rotation_from_axes(directions, np.ones(3))[:, None] @ spins
    for side, z_from_side in _SIDES.items():
        poses = make_pose(turns @ z_from_side, moving.pose[:3, 3]).reshape(-1, 4, 4)
        holds = (margins(poses) > 0).reshape(_DIRECTIONS, _SPINS)
        always = holds.all(axis=1)
        if 0.7 * holds.any(axis=1).sum() < always.sum() < _DIRECTIONS:
            return Directions(side, directions[always])
    return bool(holding)


def _places(grid: Floats, margins: Floats, height: float) -> Places:
    """The grid's triangles that reach into the region, with their outer corners on its edge."""
    # Undoing the model's soft step makes the field near linear, and so the edge smooth.
    field = (margins / np.sqrt(0.2501 - margins**2)).ravel()
    points, index = grid.reshape(-1, 3), np.arange(margins.size).reshape(margins.shape)
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1)
    faces = quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    faces = faces[(field[faces] > 0).any(axis=1)]
    sides = faces[:, [0, 1, 1, 0, 1, 2, 2, 1, 2, 0, 0, 2]].reshape(-1, 2)
    outer, inner = sides[(field[sides[:, 0]] <= 0) & (field[sides[:, 1]] > 0)].T
    share = (field[outer] / (field[outer] - field[inner]))[:, None]
    shifts = np.zeros_like(points)
    np.add.at(shifts, outer, share * (points[inner] - points[outer]))
    points = points + shifts / np.maximum(np.bincount(outer, minlength=len(points)), 1)[:, None]
    edge = sides[(field[sides] <= 0).all(axis=1) & (sides[:, 0] < sides[:, 1])]
    return Places(Mesh(points, faces), points[edge], float(height))


def _half_height(body: Body) -> float:
    return float(np.abs(body.pose[2, :3]) @ body.size / 2)


def _spread(count: int) -> Floats:
    """Directions spread evenly, along a golden spiral."""
    z = np.linspace(-1, 1, count)
    angles, radii = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - z * z)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), z])
