"""The surface around the positive part of a sampled field, by surface nets."""

from itertools import product

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.mesh import Mesh


def isosurface(field: Floats) -> Mesh:
    """In grid steps from the first sample, wound outward, and closed at the grid's faces."""
    padded = np.pad(field, 1, constant_values=-1e3 * (np.abs(field).max() + 1))
    inside = padded > 0
    cells, crossings = [], []
    for axis, step in enumerate(np.eye(3, dtype=int)):
        starts = np.argwhere(np.diff(inside, axis=axis))
        here, there = padded[tuple(starts.T)], padded[tuple((starts + step).T)]
        crossings.append(starts + (here / (here - there))[:, None] * step)
        # The four cells around a crossed edge make one quad.
        sides = np.roll(np.eye(3, dtype=int), -axis - 1, axis=0)[:2]
        around = (np.array(list(product((-1, 0), repeat=2))) @ sides)[[0, 2, 3, 1]]
        quads = np.ravel_multi_index(tuple((starts[:, None] + around).T), padded.shape).T
        cells.append(np.where((here > 0)[:, None], quads, quads[:, ::-1]))
    used, corners = np.unique(np.concatenate(cells), return_inverse=True)
    corners = corners.reshape(-1, 4)
    sums = np.zeros((len(used), 3))
    np.add.at(sums, corners, np.concatenate(crossings)[:, None])
    vertices = sums / np.bincount(corners.ravel())[:, None] - 1
    return Mesh(vertices, corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
