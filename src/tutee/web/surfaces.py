"""Objects as closed surfaces: in their own colours where they were seen, and pale where guessed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from tutee.geometry.arrays import Floats
from tutee.geometry.isosurface import isosurface
from tutee.geometry.mesh import Mesh
from tutee.perception.picture import object_color
from tutee.perception.scene import SceneObject
from tutee.web.shapes import Shape, shape_of
from tutee.world.world import World

# These four were set by eye, on simulated tables and on real frames.
_BLUR = 1.1  # cells
_LEVEL, _THIN_LEVEL = 0.42, 0.24  # of the blurred density; a vessel's wall would vanish at 0.5
_SEEN_WITHIN = 2.5  # cells
_PALENESS = 0.55
_BRIGHTENING = 0.45  # an exponent; a camera's colours look murky on a light page
_HANDLE = 1.3  # times the rim's radius; what lies further out is no wall
_MOVED = 0.008  # metres; a still object's points wander by less
# Both by eye. Taubin's steps, to and fro, take out the grid's stairs and keep the volume.
_IRONING, _BLENDING = (0.6, -0.63) * 6, (0.8,) * 6


class Surfaces:
    """An object keeps its surface until it moves or its load changes, or noise would flicker."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[SceneObject, list[int], Shape]] = {}

    def of(self, world: World, number: int) -> Shape:
        entity, load, kept = world.entity(number), world.carried_by(number), self._kept.get(number)
        if kept is None or has_moved(kept[0], entity) or kept[1] != load:
            self._kept = {one: its for one, its in self._kept.items() if one in world.entities}
            self._kept[number] = entity, load, _surface(world, number)
        return self._kept[number][2]


def has_moved(before: SceneObject, now: SceneObject) -> bool:
    if before.cloud is now.cloud:
        return False
    if np.abs(before.centre - now.centre).max() > _MOVED:
        return True
    points = now.cloud.points[:: len(now.cloud) // 200 + 1]  # it may have turned on the spot
    return bool(np.mean(KDTree(before.cloud.points).query(points)[0] > _MOVED) > 0.1)


def coarsened(mesh: Mesh, cell: float) -> Mesh:
    """With the vertices in each cube of this side made one."""
    _, merged = np.unique(np.floor(mesh.vertices / cell), axis=0, return_inverse=True)
    sums = np.column_stack([np.bincount(merged, along) for along in mesh.vertices.T])
    faces = merged[mesh.faces]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    return Mesh(sums / np.bincount(merged)[:, None], faces)


def _surface(world: World, number: int) -> Shape:
    entity, solid = world.entity(number), world.solid_of(number)
    grid, level = solid.grid, _THIN_LEVEL if solid.hollow else _LEVEL
    density = np.maximum(solid.density, grid.marked(solid.surface))
    if solid.hollow and (hollow := entity.hollow) and not entity.fixed:
        density = np.maximum(density, grid.marked(_wall(solid.surface, hollow.rim, grid.step)))
    above = grid.axis(2) > entity.shape.base
    field = np.where(above, ndimage.gaussian_filter(density, _BLUR), 0) - level
    net = isosurface(field if field.max() > 0 else density - level)
    mesh = coarsened(Mesh(grid.origin + grid.step * net.vertices, net.faces), 1.5 * grid.step)
    colors = _smoothed(mesh, _colors(entity, solid.seen, mesh.vertices, grid.step), _BLENDING)
    return shape_of(Mesh(_smoothed(mesh, mesh.vertices, _IRONING), mesh.faces), colors)


def _smoothed(mesh: Mesh, values: Floats, shares: Sequence[float]) -> Floats:
    """For each share in turn, a vertex's value goes that far towards the mean of its neighbours."""
    ends = mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()
    edges = sparse.csr_array((np.ones(mesh.faces.size), ends), shape=(len(values),) * 2)
    counts = edges.sum(axis=1)[:, None]
    for share in shares:
        values = values + share * (edges @ values - counts * values) / np.maximum(counts, 1)
    return values


def _wall(surface: Floats, rim: Floats, cell: float) -> Floats:
    """All round a vessel: at each height its rim, shrunk to the known points there.

    A camera gets nothing from a wall that it sees edge-on, which would leave holes.
    """
    middle = rim[:, :2].mean(axis=0)

    def polar(points: Floats) -> tuple[Floats, Floats]:
        x, y = (points[:, :2] - middle).T
        return np.arctan2(y, x), np.hypot(x, y)

    rim_at = partial(np.interp, xp=polar(rim)[0], fp=polar(rim)[1], period=2 * np.pi)
    angles, radii = polar(surface)
    shares, levels = radii / rim_at(angles), np.rint(surface[:, 2] / cell)
    around = np.linspace(-np.pi, np.pi, int(10 * polar(rim)[1].max() / cell))
    ring = (rim_at(around) * np.array([np.cos(around), np.sin(around)])).T
    known = {
        level * cell: np.median(its)
        for level in np.unique(levels)
        if len(its := shares[(levels == level) & (shares < _HANDLE)]) > len(ring) / 10
    }
    heights = np.arange(surface[:, 2].min(), rim[:, 2].min(), cell / 2) if known else ()
    rings = [
        np.column_stack([middle + share * ring, np.full(len(ring), height)])
        for height in heights
        for share in [np.interp(height, [*known], [*known.values()])]
    ]
    return np.vstack([surface, *rings])


def _colors(thing: SceneObject, seen: Floats, vertices: Floats, cell: float) -> Floats:
    colors = thing.cloud.colors
    if colors is None:
        colors = np.tile(np.array(object_color(thing.id)) / 300, (len(thing.cloud), 1))
    nearest = KDTree(thing.cloud.points).query(vertices, [*range(1, min(len(colors), 6) + 1)])[1]
    own = colors[nearest].mean(axis=1)
    own *= np.maximum(own.max(axis=1, keepdims=True), 0.01) ** (_BRIGHTENING - 1)
    pale = (1 - _PALENESS) * np.median(own, axis=0) + _PALENESS * 0.93
    apart = KDTree(np.vstack([seen, thing.cloud.points])).query(vertices)[0]
    guessed = np.clip(apart / cell - _SEEN_WITHIN, 0, 1)[:, None]
    mixed: Floats = (1 - guessed) * own + guessed * pale
    return mixed
