"""Convex parts of a mesh, so that physics sees a mug's hollow and the gap in its handle.

The surface is cut by planes, the most concave piece first. A part is the hull of a piece, so
its corners lie on the real surface, and the mesh need not be watertight. CoACD takes
50 times as long or more.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.hulls import convex_hull, volume_and_centroid
from tutee.geometry.mesh import Mesh
from tutee.geometry.sampling import sample_surface
from tutee.robot.parts_cache import cached_parts

TOLERANCE = 0.002  # how far a part may stand proud of the surface, if the count allows
MOST_PARTS = 48
_NEARLY_CONVEX = 0.93  # share of its hull that a mesh fills
_SAMPLES = 12_000
_SAMPLES_PER_CUT = 350
_CUT_SHARES = (0.15, 0.32, 0.5, 0.68, 0.85)  # where a cut is tried, along a piece
_METHOD = b"cuts-1"  # change it with the method, or stale parts are served


@dataclass(frozen=True, eq=False)
class _Piece:
    triangles: Floats  # Tx3x3
    points: Floats  # samples of them, in random order
    normals: Floats
    hull: Floats
    concavity: float
    deepest: Floats


def convex_parts(mesh: Mesh) -> list[Floats]:
    """The corners of each part."""
    key = _METHOD + mesh.vertices.tobytes() + mesh.faces.tobytes()
    return cached_parts(key, lambda: decompose(mesh))


def decompose(mesh: Mesh) -> list[Floats]:
    hull, volume = convex_hull(mesh.vertices), volume_and_centroid(mesh)[0]
    if abs(volume) >= _NEARLY_CONVEX * volume_and_centroid(hull)[0]:
        return [_with_thickness(hull.vertices)]
    triangles = mesh.vertices[mesh.faces].astype(float)
    points, normals = sample_surface(mesh, _SAMPLES, np.random.default_rng(0))
    pieces = [_piece(triangles, points, normals if volume >= 0 else -normals)]
    done: list[_Piece] = []
    while pieces and len(pieces) + len(done) < MOST_PARTS:
        pieces.sort(key=lambda piece: piece.concavity)
        if pieces[-1].concavity < TOLERANCE:
            break
        worst = pieces.pop()
        halves = _cut(worst)
        pieces += halves
        done += [] if halves else [worst]
    return [_with_thickness(piece.hull) for piece in pieces + done]


def _piece(triangles: Floats, points: Floats, normals: Floats) -> _Piece:
    corners = triangles.reshape(-1, 3)
    hull = ConvexHull(corners, qhull_options="QJ")
    probes, outward = points[:_SAMPLES_PER_CUT], normals[:_SAMPLES_PER_CUT]
    depths = -(probes @ hull.equations[:, :3].T + hull.equations[:, 3])
    # Measured along the normal: plain depth would pass a whole thin wall as convex.
    exits = (np.abs(depths) / np.maximum(outward @ hull.equations[:, :3].T, 1e-9)).min(axis=1)
    concavity = float(np.quantile(exits, 0.97))
    deepest = probes[np.argmax(depths.min(axis=1))]
    return _Piece(triangles, points, normals, corners[hull.vertices], concavity, deepest)


def _cut(piece: _Piece) -> list[_Piece]:
    """In two, by the plane that leaves the least volume in the two hulls."""
    sample = piece.points[:_SAMPLES_PER_CUT]
    principal = np.linalg.eigh(np.cov(sample.T))[1].T
    skewed = [axis for axis in principal[1:] if np.abs(axis).max() < 0.97]
    options = []
    for axis in (*np.eye(3), *skewed):
        along = sample @ axis
        levels = [*(along.min() + np.ptp(along) * np.array(_CUT_SHARES)), piece.deepest @ axis]
        for level in levels:
            below = along < level
            if min(below.sum(), (~below).sum()) >= 8:
                size = _hull_size(sample, below) + _hull_size(sample, ~below)
                options.append((size, axis, level))
    if not options:
        return []
    _, axis, level = min(options, key=lambda option: option[0])
    halves = []
    for side in (1, -1):
        kept = side * (piece.points @ axis - level) > 0
        triangles = _clip(piece.triangles, side * axis, level * axis)
        if len(triangles) < 2:  # one triangle has no hull
            return []
        halves.append(_piece(triangles, piece.points[kept], piece.normals[kept]))
    return halves


def _hull_size(points: Floats, chosen: Mask) -> float:
    """A ring loses no volume to its first cut, so length counts a little too."""
    volume = ConvexHull(points[chosen], qhull_options="QJ").volume
    return float(volume + 0.01 * length(np.ptp(points[chosen], axis=0)) ** 3)


def _clip(triangles: Floats, normal: Floats, origin: Floats) -> Floats:
    """The parts of the triangles on the normal's side of a plane."""
    from trimesh.intersections import slice_faces_plane

    faces = np.arange(3 * len(triangles)).reshape(-1, 3)
    vertices, faces, _ = slice_faces_plane(triangles.reshape(-1, 3), faces, normal, origin)
    kept: Floats = vertices[faces]
    return kept


def _with_thickness(corners: Floats) -> Floats:
    """MuJoCo refuses a part without volume, such as a flat piece of a single sheet."""
    normal = np.linalg.eigh(np.cov(corners.T))[1][:, 0]
    if np.ptp(corners @ normal) >= 0.001:
        return np.ascontiguousarray(corners)
    return np.concatenate([corners - 0.0005 * normal, corners + 0.0005 * normal])
