"""The ways that an object can rest on a table."""

from functools import lru_cache

import numpy as np
from scipy.spatial import ConvexHull

from tutee.geometry.arrays import Floats, dot, length
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import rotation_from_axes


@lru_cache(maxsize=512)
def resting_rotations(mesh: Mesh) -> tuple[Floats, Floats]:
    """Kx3x3 rotations, world from mesh, and how often a dropped object ends in each.

    It lands on a face of its hull, and topples to a lower neighbour until its centre of mass
    lies over the face. The mass is taken to lie in the surface, since scans need not be closed.
    """
    hull = ConvexHull(mesh.vertices)
    triangles = mesh.vertices[mesh.faces]
    areas = length(np.cross(*np.swapaxes(triangles[:, 1:] - triangles[:, :1], 0, 1)))
    centre = np.average(triangles.mean(axis=1), axis=0, weights=areas)
    corners, normals = mesh.vertices[hull.simplices] - centre, hull.equations[:, :3]

    # The centre's barycentric coordinates in each face; it leaves by the most negative.
    shares = dot(np.cross(np.roll(corners, -1, 1), np.roll(corners, -2, 1)), normals[:, None])
    shares *= np.sign(shares.sum(axis=1, keepdims=True))
    faces = np.arange(len(corners))
    falls_to = np.where(shares.min(axis=1) >= 0, faces, hull.neighbors[faces, shares.argmin(1)])
    for _ in range(10):
        falls_to = falls_to[falls_to]

    a, b, c = np.swapaxes(corners / length(corners)[..., None], 0, 1)
    solid_angles = np.arctan2(np.abs(dot(a, np.cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a))
    _, first, which = np.unique(
        normals[falls_to].round(2) + 0.0, axis=0, return_index=True, return_inverse=True
    )
    odds = np.bincount(which.ravel(), solid_angles)
    order = np.argsort(-odds, kind="stable")
    mesh_from_world = rotation_from_axes(-normals[falls_to[first[order]]], np.array([1.0, 0, 0]))
    return np.swapaxes(mesh_from_world, 1, 2), odds[order] / odds.sum()


def resting_height(mesh: Mesh, rotation: Floats) -> float:
    """The height of the mesh's origin when, so turned, it touches z = 0."""
    return float(-(mesh.vertices @ rotation[2]).min())
