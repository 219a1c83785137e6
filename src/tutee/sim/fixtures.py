"""The furniture of a simulated table, as boards that never move."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from tutee.formats.scene_file import FixtureEntry
from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose, transform, yaw_rotation
from tutee.sim.props import color_of

_BOARD = 0.01  # its thickness
_DEEPEST_DRAWER = 0.07
_PLAY = 0.002  # around a drawer
_WOOD = (0.45, 0.33, 0.24)


@dataclass(frozen=True, eq=False)
class Fixture:
    name: str
    pose: Floats  # its origin is the middle of its underside, and x is toward its front
    boards: Floats  # Nx2x3: the least and the greatest corner of each
    color: tuple[float, float, float]

    def mesh(self) -> Mesh:
        boxes = [convex_hull(np.array([*product(*board.T)])) for board in self.boards]
        faces = [box.faces + 8 * index for index, box in enumerate(boxes)]
        return Mesh(np.vstack([box.vertices for box in boxes]), np.vstack(faces))

    def is_under(self, point: Floats, margin: float = 0.0) -> bool:
        place, corners = transform(invert(self.pose), point)[:2], self.boards[..., :2]
        within = (place > corners[:, 0] - margin) & (place < corners[:, 1] + margin)
        return bool(within.all(axis=1).any())


def fixture_from_entry(entry: FixtureEntry) -> Fixture:
    depth, width, height = entry.size
    box = np.array([[-depth / 2, -width / 2, 0], [depth / 2, width / 2, height]])
    if entry.kind == "platform":
        boards = [box]
    elif entry.kind == "bin":
        boards = _sides(box, "back", "front", "left", "right", "bottom")
    else:
        boards = _sides(box, "back", "left", "right", "top")
    if entry.kind == "drawer":
        drawer = box + np.outer((1, -1), (0, _BOARD + _PLAY, 0)) + (entry.pulled_out, 0, 0)
        drawer[1, 2] = min(_DEEPEST_DRAWER, height - 2 * _BOARD)
        front = _sides(box, "front")[0]
        front[0, 2] = drawer[1, 2] + _PLAY
        boards += [front, *_sides(drawer, "back", "front", "left", "right", "bottom")]
    pose = make_pose(yaw_rotation(np.radians(entry.yaw_deg)), [*entry.at, 0.0][:3])
    return Fixture(entry.name, pose, np.array(boards), color_of(entry.color) or _WOOD)


def _sides(box: Floats, *names: str) -> list[Floats]:
    boards = []
    for name in names:
        axis, high = divmod(("back", "front", "right", "left", "bottom", "top").index(name), 2)
        board = box.copy()
        board[1 - high, axis] = box[high, axis] + (-_BOARD if high else _BOARD)
        boards.append(board)
    return boards
