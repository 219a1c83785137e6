"""An even sample of a view's surface, the same however the view is turned or placed."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats
from tutee.geometry.strays import cell_means, grid_cells

_CELLS = 400
_FINEST_STEP = 0.002  # metres between a surface's points, at least
_NEIGHBOURS = 12


@dataclass(frozen=True, eq=False)
class Surface:
    points: Floats  # about their mean, on their principal axes, longest first
    normals: Floats  # of either sign, since the viewpoint may be lost
    roughness: Floats  # 0 where the surface is flat, up to 1
    step: float  # between neighbouring points


def even_surface(points: Floats) -> Surface:
    points = on_principal_axes(points)
    step = max(float(np.sqrt(points.var(axis=0).sum())) / 8, _FINEST_STEP)
    step = max(step * (len(grid_cells(points, step)[1]) / _CELLS) ** 0.5, _FINEST_STEP)
    points = on_principal_axes(cell_means(points, grid_cells(points, step)[0]))
    spreads, axes = _local_axes(points, points, _NEIGHBOURS)
    roughness = np.sqrt(np.abs(spreads[:, 0]) / (np.abs(spreads[:, 1]) + 1e-12))
    return Surface(points, axes[..., 0], roughness, step)


def on_principal_axes(points: Floats) -> Floats:
    """Each axis points toward the longer tail."""
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    signed: Floats = turned * np.where((turned * turned * turned).sum(axis=0) < 0, -1, 1)
    return signed


def surface_normals(points: Floats, at: Floats, neighbours: int = _NEIGHBOURS) -> Floats:
    """The normals of the surface through `points` at the places `at`, of either sign."""
    return _local_axes(points, at, neighbours)[1][..., 0]


def _local_axes(points: Floats, at: Floats, neighbours: int) -> tuple[Floats, Floats]:
    nearest = cKDTree(points).query(at, min(neighbours, len(points)))[1]
    patches = points[nearest.reshape(len(at), -1)]
    patches = patches - patches.mean(axis=1, keepdims=True)
    return np.linalg.eigh(patches.transpose(0, 2, 1) @ patches)
