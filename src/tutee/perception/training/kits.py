"""Plain blocks, as from a building kit. Two that touch look like one odd part."""

import numpy as np

from tutee.geometry.poses import make_pose, yaw_rotation
from tutee.perception.training.clutter import Rng
from tutee.shapes.generators.solids import block, to_mesh
from tutee.shapes.render import Item

_BETWEEN_ROWS = 0.21  # metres


def rows_of_blocks(rng: Rng) -> list[Item]:
    """Up to three rows, each of one to three blocks that stand face to face."""
    items, turn = [], yaw_rotation(rng.uniform(0, 2 * np.pi))
    rows = int(rng.integers(1, 4))
    for across in (np.arange(rows) - (rows - 1) / 2) * _BETWEEN_ROWS:
        sizes = rng.uniform(0.04, 0.13, (rng.choice([1, 2, 2, 3]), 3))
        ends = np.cumsum(sizes[:, 1] + rng.uniform(0, 0.003, len(sizes)))
        for size, end in zip(sizes, ends - ends[-1] / 2, strict=True):
            place = (across + rng.normal(0, 0.008), end - size[1] / 2, size[2] / 2)
            mesh = to_mesh(block(list(size))).centred()
            items.append(Item(mesh, make_pose(turn, turn @ place)))
    return items
