"""The whole object, guessed from the views of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, Mask, length, unit
from tutee.geometry.poses import transform
from tutee.world.grid import Grid, grown, skin, thinned
from tutee.world.sight import Sight
from tutee.world.symmetry import fit_half_turn, fit_mirror

_FINEST_CELL = 0.0025  # metres; a large object gets coarser cells
_MOST_CELLS = 250_000
_MOST_CONTRADICTED = 0.06  # share of a mirrored side that the camera may see through
_MOST_CONTRADICTED_IF_HOLLOW = 0.3  # a handle breaks the symmetry of a vessel's body
_SHALLOWEST_PIT = 0.006  # metres that the camera must see below the walls of a hollow object
_LOWEST_VIEW_OF_TOP = np.radians(8)  # from lower, a view says nothing of an object's depth
_UNBOUNDED = 0.12  # metres that an object is then taken to reach behind what is seen


@dataclass(frozen=True, eq=False)
class Solid:
    grid: Grid
    density: Floats  # float32 for each cell; the likeliest surface is where it crosses 0.5
    seen: Floats  # Nx3
    surface: Floats  # Nx3: what was seen, and what symmetry adds
    envelope: Floats  # Nx3 on the skin of all that the object may fill
    centre_of_mass: Floats
    mass: float  # a rough guess from its size, in kilograms
    hollow: bool

    def shifted(self, by: Floats) -> Solid:
        grid = replace(self.grid, origin=self.grid.origin + by)
        points = (
            part + by for part in (self.seen, self.surface, self.envelope, self.centre_of_mass)
        )
        seen, surface, envelope, centre = points
        return Solid(grid, self.density, seen, surface, envelope, centre, self.mass, self.hollow)

    def standing_at(self, base: float) -> Solid:
        """Without what was guessed under this height, where its support is."""
        density = self.density * (self.grid.axis(2) > base - self.grid.step)
        body = self.grid.centres_of(density > 0.5)
        if base < self.grid.step or not len(body):
            return self
        mass = _mass_of(body, self.grid)
        return replace(self, density=density, centre_of_mass=body.mean(axis=0), mass=mass)


def guess_solid(seen: Floats, sight: Sight, top: Floats | None = None) -> Solid:
    """Hidden space is solid where it lies under the surface, as seen or as symmetry extends it."""
    seen = _without_strays(thinned(seen, _FINEST_CELL))
    hollow = _is_hollow(seen, sight)
    mirrored, revealed = _mirrored(seen, sight, hollow) if top is None else (top, 1.0)
    surface = np.concatenate([seen, mirrored])

    doubt = min(overhang(seen, eye) for eye in sight.eyes)
    top_unseen = doubt == _UNBOUNDED
    if not top_unseen:
        doubt *= 1 - 0.8 * revealed
    grid = Grid.around(surface, doubt + 0.008, _FINEST_CELL, _MOST_CELLS)
    behind = sight.look_up(grid.centres())[0]
    hidden = ~(behind < 0)  # or without a reading
    heights = ndimage.grey_closing(grid.heights(surface), 3)
    if top_unseen:
        heights = np.where(footprint(grid, surface), seen[:, 2].max(), 0.0)
    if not hollow:  # a shiny lid gives no readings, but is there
        heights = np.where(heights > 0, heights, _walls(heights)[0])
    filled = hidden & grid.under(heights)
    if top_unseen:  # as deep as it is wide
        width = min(float(length(np.ptp(seen[:, :2], axis=0))), doubt)
        filled |= (behind > 0) & grid.under(heights, 0.8 * width)
    marked = grid.marked(surface)
    possible = marked | filled | ((behind > 0) & grid.under(heights, doubt))
    if hollow:
        filled &= grown(grown(marked))
    # A thin wall may pass between the centres of the cells.
    filled |= marked & ~grown(filled)
    if hollow:
        filled |= marked
    density = ndimage.gaussian_filter(filled.astype(np.float32), 0.55, truncate=2.0)

    body = grid.centres_of(filled)
    mass = _mass_of(body, grid)
    envelope = grid.centres_of(skin(possible))
    return Solid(grid, density, seen, surface, envelope, body.mean(axis=0), mass, hollow)


def covered_top(seen: Floats, others: Sequence[Floats], sight: Sight) -> Floats | None:
    """If only its sides show under the points of other objects: their outline, on its top."""
    level = np.quantile(seen[:, 2], 0.97)
    middle, sides, _ = cv2.minAreaRect(seen[:, :2].astype(np.float32))
    over = [points for points in others if np.quantile(points[::7, 2], 0.1) > level - 0.006]
    above = np.vstack([seen[:0], *over])
    above = above[length(above[:, :2] - middle) < 1.2 * max(sides)]
    edge = seen[seen[:, 2] > level - 0.005]
    if len(above) < 20 or np.median(_gaps(edge, above)) > 0.008:
        return None
    top = thinned(above * (1, 1, 0) + (0, 0, level), _FINEST_CELL)
    hidden: Floats = top[~(sight.look_up(top - (0, 0, 0.005))[0] < 0)]
    return hidden


def _gaps(points: Floats, to: Floats) -> Floats:
    """Of some of the points. Far from a dense, flat cloud, an unbounded search takes seconds."""
    some = points[:: len(points) // 300 + 1]
    gaps: Floats = cKDTree(to, balanced_tree=False).query(some, distance_upper_bound=0.02)[0]
    return gaps


def overhang(seen: Floats, eye: Floats) -> float:
    """How far behind its seen points an object may reach.

    A rounded far side bulges past the silhouette, and with the top unseen, nothing bounds it.
    """
    top = seen[seen[:, 2].argmax()]
    elevation = np.arctan2(eye[2] - top[2], length(eye[:2] - top[:2]))
    if elevation < _LOWEST_VIEW_OF_TOP:
        return _UNBOUNDED
    return float(0.45 * min(top[2], 0.1) * (1 - np.sin(elevation)))


def footprint(grid: Grid, points: Floats) -> Mask:
    """The columns within the convex outline of the points."""
    x, y, _ = grid.cells_of(points)
    outline = cv2.convexHull(np.stack([y, x], axis=1).astype(np.int32))
    inside: Mask = cv2.fillConvexPoly(np.zeros(grid.shape[:2], np.uint8), outline, 1) > 0
    return inside


def _mass_of(cells: Floats, grid: Grid) -> float:
    return float(np.clip(len(cells) * grid.step**3 * 600, 0.02, 1.0))


def _without_strays(points: Floats) -> Floats:
    """One flying pixel would give the hull a spike to stand on."""
    if len(points) < 50:
        return points
    loneliness = cKDTree(points).query(points, [7])[0][:, 0]
    kept: Floats = points[loneliness < 2.3 * np.median(loneliness)]
    return kept


def _mirrored(seen: Floats, sight: Sight, hollow: bool) -> tuple[Floats, float]:
    """The images of the seen points that the object hides, and how much of its far side that is."""
    turn = fit_half_turn(seen, sight)
    symmetry = turn
    if turn.contradicted > (_MOST_CONTRADICTED_IF_HOLLOW if hollow else _MOST_CONTRADICTED / 2):
        symmetry = min(turn, fit_mirror(seen, sight), key=lambda fit: fit.contradicted)
        if symmetry.contradicted > _MOST_CONTRADICTED:
            return seen[:0], 0.0
    images = transform(symmetry.motion, seen)
    behind, pixels = sight.look_up(images)
    away = unit((seen.mean(axis=0) - sight.eye) * (1, 1, 0))
    revealed = max(-float(away @ symmetry.motion[:3, :3] @ away), 0.0)
    return images[(behind > 0) & sight.on_object(pixels)], revealed


def _is_hollow(seen: Floats, sight: Sight) -> bool:
    """Whether the camera sees into a pit among the points, as into a cup or a bowl."""
    grid = Grid.around(seen, 0.005, 0.005, _MOST_CELLS)
    heights = grid.heights(seen)
    level = _walls(heights)[1]  # one side may be hidden
    probes = grid.centres()[:, :, 0]
    probes[..., 2] = level - _SHALLOWEST_PIT
    pit = (probes[..., 2] > heights) & (sight.look_up(probes)[0] < 0)
    return bool(pit.sum() >= max(0.25 * np.count_nonzero(level), 12))


def _walls(heights: Floats) -> Floats:
    """4xHxW: the highest column in each of the four directions from each one, lowest first."""
    walls = [
        np.maximum.accumulate(heights[::x, ::y], axis)[::x, ::y]
        for axis, x, y in ((0, 1, 1), (0, -1, 1), (1, 1, 1), (1, 1, -1))
    ]
    return np.sort(walls, axis=0)
