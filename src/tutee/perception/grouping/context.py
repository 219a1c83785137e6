"""Where each patch lies in the room, which tells objects from walls, robots and people."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tutee.geometry.arrays import Floats, Ints, dot, length
from tutee.geometry.poses import invert, transform
from tutee.perception.grouping.surface import Surface

CONTEXT_COLUMNS = 12


def context_of(
    surface: Surface, centres: Floats, normals: Floats, sizes: Floats, links: Ints, ends: Floats
) -> Floats:
    """A row for each patch. `links` are the pairs that touch.

    `ends` counts a patch's sides at which the surface goes on, past the image or the samples.
    """
    table, count = surface.table, len(centres)
    inset = table.margins(centres[:, :2])
    inward = table.outline.mean(axis=0) - centres[:, :2]
    optical = transform(invert(table.table_from_camera), centres)
    to_walls = np.abs(optical @ table.walls[:, :3].T + table.walls[:, 3]).min(axis=1, initial=1)
    cells = optical[:, :2] / optical[:, 2:] * surface.camera[:2] + surface.camera[2:]
    to_border = np.minimum(cells, surface.depth.shape[::-1] - cells).min(axis=1)

    # A mass is all that hangs together, such as a whole arm, or a bin with what leans on it.
    touching = coo_array((np.ones(len(links), bool), tuple(links.T)), (count, count))
    masses = connected_components(touching, directed=False)[1]
    reach = np.full((masses.max() + 1, 6), -np.inf)
    np.maximum.at(reach, masses, np.hstack([centres, -centres]))
    total = np.bincount(masses, sizes)
    of_masses = [
        4 * reach[:, 2],
        np.sqrt(10 * np.abs(reach[:, 5])),
        np.minimum(2.5 * length(reach[:, :2] + reach[:, 3:5]), 3),
        np.log(total) / 2 - 3,
        np.bincount(masses, sizes * (inset < 0)) / total,
        *(np.log1p(np.bincount(masses, column)) / 3 for column in ends.T),
    ]
    own = [
        np.tanh(inset / 0.02),
        np.tanh(inset / 0.15),
        dot(inward, normals[:, :2]) / (length(inward) + 0.05),
        np.exp(-to_walls / 0.04),
        np.exp(-np.maximum(to_border, 0) / 15),
    ]
    return np.hstack([np.transpose(own), np.transpose(of_masses)[masses]])
