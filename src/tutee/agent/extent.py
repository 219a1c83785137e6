"""Where a concept holds around one imagined scene, for a teacher to look at."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.pose_model import PoseModel
from tutee.geometry.arrays import Floats, length
from tutee.geometry.bodies import State
from tutee.geometry.isosurface import isosurface
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_axes, yaw_rotation

_REACH = 0.62  # metres from the anchor
_STEP = 0.03
_DIRECTIONS = 600
_SPINS = 4
# Each has the object's axis of that name as its z.
_SIDES = {"top": np.eye(3), "front": np.eye(3)[[1, 2, 0]]}


@dataclass(frozen=True, eq=False)
class Places:
    """The surface around where the object's centre may be, turned as it is."""

    surface: Mesh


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
    heights = np.arange(0, anchor.pose[2, 3] + _REACH + _STEP, _STEP)
    axes = across + anchor.pose[0, 3], across + anchor.pose[1, 3], heights
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    room = _REACH - length(grid - anchor.pose[:3, 3])
    within = room > -_STEP
    found = margins(make_pose(moving.pose[:3, :3], grid[within]))
    if found.min() <= 0 < found.max():
        field = room / _STEP
        # Undoing the model's soft step makes the field near linear, and so the surface smooth.
        field[within] = np.minimum(found / np.sqrt(0.2501 - found**2), room[within] / _STEP)
        net = isosurface(field)
        return Places(Mesh(grid[0, 0, 0] + _STEP * net.vertices, net.faces))

    directions = _spread(_DIRECTIONS)
    spins = yaw_rotation(np.arange(_SPINS) * 2 * np.pi / _SPINS)
    turns = rotation_from_axes(directions, np.ones(3))[:, None] @ spins
    for side, z_from_side in _SIDES.items():
        poses = make_pose(turns @ z_from_side, moving.pose[:3, 3]).reshape(-1, 4, 4)
        holds = (margins(poses) > 0).reshape(_DIRECTIONS, _SPINS)
        always = holds.all(axis=1)
        if 0.7 * holds.any(axis=1).sum() < always.sum() < _DIRECTIONS:
            return Directions(side, directions[always])
    return bool(found.max() > 0)


def _spread(count: int) -> Floats:
    """Directions spread evenly, along a golden spiral."""
    z = np.linspace(-1, 1, count)
    angles, radii = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - z * z)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), z])
