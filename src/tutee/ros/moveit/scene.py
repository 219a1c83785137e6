"""What the planner must avoid, as boxes, and what the hand holds, as a mesh."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import transform
from tutee.motion.space import Space
from tutee.world.terrain import CELL, Terrain

_POOLED = 2  # cells of the height map to a box's side
_STEP = 0.005  # to which heights are rounded up
_THICK = 0.1  # metres, of the table and of the workspace's walls
_FROM_FIXTURES = 0.035  # metres kept from fixed obstacles
# The base stands here. MoveIt would take anything that touches it for a collision.
_FOOT = np.array([[-0.19, -0.13], [0.11, 0.13]])


def describe_scene(space: Space, margins: tuple[float, ...]) -> dict[str, Any]:
    """Boxes are (least corner, greatest corner) in the base's frame; the load is in the hand's."""
    beside, above, over_table = margins
    settings = space.settings
    bounds = np.array([settings.workspace.low, settings.workspace.high])
    fixtures = [
        (np.subtract(box.low, _FROM_FIXTURES), np.add(box.high, _FROM_FIXTURES))
        for box in settings.obstacles
    ]
    boxes = np.array(
        [
            *_table(bounds, bounds[0, 2] + over_table - 0.003),
            *_walls(bounds),
            *fixtures,
            *_columns(space.terrain, beside - CELL, above),
        ]
    )
    load = None
    if space.load is not None:
        hull = convex_hull(transform(space.kinematics.hand_from_tcp, space.load))
        load = {"vertices": hull.vertices.tolist(), "faces": hull.faces.tolist()}
    return {"boxes": (boxes - (0, 0, settings.base_height)).tolist(), "load": load}


def _table(bounds: Floats, top: float) -> list[Floats]:
    """Four slabs around the base."""
    (west, south), (east, north) = bounds[:, :2]
    (back, right), (front, left) = _FOOT
    sides = [
        (front, south, east, north),
        (west, south, back, north),
        (back, left, front, north),
        (back, south, front, right),
    ]
    return [np.array([(a, b, -_THICK), (c, d, top)]) for a, b, c, d in sides if a < c and b < d]


def _walls(bounds: Floats) -> list[Floats]:
    walls = []
    for axis, side in ((0, 0), (0, 1), (1, 0), (1, 1), (2, 1)):
        wall = bounds.copy()
        wall[:, axis] = bounds[side, axis] + _THICK * (np.array([-1, 0]) + side)
        walls.append(wall)
    return walls


def _columns(terrain: Terrain, beside: float, above: float) -> list[Floats]:
    """The height map, with equal neighbours merged."""
    fine = terrain.layer(max(beside, 0.0), above)
    count, side = len(fine) // _POOLED, _POOLED * CELL
    pooled = fine.reshape(count, _POOLED, count, _POOLED).max(axis=(1, 3))
    levels = np.ceil(pooled / _STEP).astype(int)
    corner = terrain.middle - count * side / 2
    (a, b), (c, d) = np.rint((_FOOT - corner) / side).astype(int)
    levels[a:c, b:d] = 0

    boxes, growing = [], dict[tuple[int, int, int], int]()
    for row, own in enumerate([*levels, 0 * levels[0]]):
        edges = np.flatnonzero(np.diff(own, prepend=0, append=0)).tolist()
        runs = {(i, j, own[i]) for i, j in pairwise(edges) if own[i]}
        for run in sorted(growing.keys() - runs):
            low, high = corner + side * np.array([(growing.pop(run), run[0]), (row, run[1])])
            boxes.append(np.array([(*low, 0), (*high, run[2] * _STEP)]))
        growing.update(dict.fromkeys(runs - growing.keys(), row))
    return boxes
