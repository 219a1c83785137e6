"""Convex hulls, and points spread over them."""

from __future__ import annotations

import numpy as np
from scipy.spatial import ConvexHull

from tutee.geometry.arrays import Floats, Ints, dot, length
from tutee.geometry.mesh import Mesh


def convex_hull(points: Floats) -> Mesh:
    """With its faces wound outward. Flat input gives a sliver."""
    hull = ConvexHull(points, qhull_options="QJ")
    outward = dot(Mesh(points, hull.simplices).area_vectors(), hull.equations[:, :3]) >= 0
    faces = np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1])
    used, renumbered = np.unique(faces, return_inverse=True)
    return Mesh(points[used], renumbered.reshape(-1, 3))


def volume_and_centroid(mesh: Mesh) -> tuple[float, Floats]:
    """Of a closed mesh. The volume is negative if its faces are wound inward."""
    middle = mesh.vertices.mean(axis=0)
    a, b, c = (mesh.vertices[mesh.faces] - middle).swapaxes(0, 1)
    volumes = dot(a, np.cross(b, c)) / 6
    volume = float(volumes.sum())
    return volume, middle + volumes @ (a + b + c) / 4 / (volume or 1.0)


def one_per_cell(points: Floats, cell: float) -> Ints:
    """The index of the first point in each occupied cell of a grid."""
    cells = np.floor((points - points.min(axis=0)) / cell).astype(np.int64)
    keys = np.ravel_multi_index(tuple(cells.T), tuple(cells.max(axis=0) + 1))
    return np.unique(keys, return_index=True)[1]


def surface_points(mesh: Mesh, spacing: float) -> Floats:
    """Points about `spacing` apart over all faces, corners first."""
    corners = mesh.vertices[mesh.faces]
    longest = length(corners - np.roll(corners, 1, axis=1)).max(axis=1)
    divisions = np.ceil(longest / spacing).astype(int)
    points = [mesh.vertices]
    for count in np.unique(divisions[divisions > 1]):
        low, high = np.triu_indices(count + 1)
        weights = np.column_stack([low, high - low, count - high]) / count
        points.append((weights @ corners[divisions == count]).reshape(-1, 3))
    dense = np.concatenate(points)
    spread: Floats = dense[one_per_cell(dense, spacing)]
    return spread
