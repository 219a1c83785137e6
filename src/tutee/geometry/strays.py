"""Telling an object's points from the background that a mask let through."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Ints, length
from tutee.geometry.cloud import Cloud

FEWEST_POINTS = 10
_LARGEST_RADIUS = 2.0  # metres
_MAIN_SHARE = 0.1  # of the points; a part as large is no stray, if it is near


def without_strays(cloud: Cloud) -> Cloud:
    """Keep the large connected parts, and the small ones that lie close to them, like a handle."""
    points = cloud.points
    if len(points) < FEWEST_POINTS:
        raise BadInput(
            "too_few_points",
            f"The view has {len(points)} points, and needs {FEWEST_POINTS}. Look from closer.",
        )
    offsets = points - np.median(points, axis=0)
    distances = length(offsets)
    radius = max(1.3 * float(np.median(distances)), 0.005)
    if radius > _LARGEST_RADIUS:
        raise BadInput(
            "bad_cloud",
            f"The view is about {2 * radius:.0f} m across. Give one object's points, in metres.",
        )
    near = np.flatnonzero(distances < 8 * radius)
    step = radius / 10
    cell_of_point, counts = grid_cells(offsets[near], step)
    centres = cell_means(offsets[near], cell_of_point)
    part = connected_parts(centres, max(2.2 * step, 0.007))
    sizes = np.bincount(part, counts)
    nearest = np.full(len(sizes), np.inf)
    np.minimum.at(nearest, part, length(centres))
    main = (sizes >= _MAIN_SHARE * len(near)) & (nearest < 3.5 * radius)
    main |= sizes == sizes.max()
    small = ~main[part]
    reach = np.zeros(len(sizes))
    np.maximum.at(reach, part[small], cKDTree(centres[~small]).query(centres[small])[0])
    kept = near[(reach < 0.85 * radius)[part][cell_of_point]]
    if len(kept) == len(points):
        return cloud
    # A cloud so sparse that it falls apart has no strays that can be told from it.
    return cloud.select(kept if len(kept) >= max(len(near) / 2, FEWEST_POINTS) else near)


def grid_cells(points: Floats, step: float) -> tuple[Ints, Ints]:
    """Each point's cell of a cubic grid, and how many points each cell has."""
    cells = np.floor(points / step + 0.5).astype(np.int64)
    keys = cells @ np.array([1 << 40, 1 << 20, 1])
    _, cell_of_point, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return cell_of_point, counts


def cell_means(values: Floats, cell_of_point: Ints) -> Floats:
    sums = np.stack([np.bincount(cell_of_point, column) for column in values.T], axis=1)
    return sums / np.bincount(cell_of_point)[:, None]


def connected_parts(points: Floats, link: float) -> Ints:
    """Each point's part, from 0. Points within `link` of each other are of one part."""
    first, second = cKDTree(points).query_pairs(link, output_type="ndarray").T
    graph = coo_matrix((np.ones(len(first), bool), (first, second)), (len(points),) * 2)
    part: Ints = connected_components(graph, directed=False)[1]
    return part
