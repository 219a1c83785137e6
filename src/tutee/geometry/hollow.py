"""What an object holds, carries and touches, measured on its real shape.

A *skin* is a surface boiled down to a fixed number of points, so that thousands of placements
can be measured at once. Leading axes broadcast, z is up, and the table is at z = 0.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.ndimage import median_filter

from tutee.geometry.arrays import Floats, dot, unit
from tutee.geometry.poses import transform

_SECTORS = 24
_TURNS = 2 * np.pi * np.arange(_SECTORS) / _SECTORS
_AROUND = np.stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS], axis=1)
_EVERY_WAY = unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))
_WALLS = unit(np.vstack([_AROUND[::2] - (0, 0, slope) for slope in (0.0, 0.45, 1.1)]))
_GAP_WAYS = np.vstack([_EVERY_WAY, _AROUND[np.arange(_SECTORS) % 3 > 0]])
# A skin's rows: the rim, the body below it, one point of the floor, and the outermost points.
_RIM, _HOLLOW, _FLOOR, _OUTER = slice(0, 24), slice(0, 48), 48, slice(49, None)
SKIN_POINTS = 49 + len(_EVERY_WAY)

_RIM_BAND = 0.008  # metres of height around the top that count as the rim
_FOOT = 0.012  # the height of the part that an object stands on
_SUNK = 0.015  # metres that a thing must be under a rim: more than a camera misjudges a bottom by
_OPEN = 0.005  # metres from the floor up to the rim, at least, of a hollow
_WALL = 0.004  # metres of thickness assumed for a container's wall
_LIFTS = np.array([0.0, 0.004, 0.01, 0.02, 0.03, 0.045])  # over the floor, where walls slope
_RESTS = 0.016  # metres between a bottom and a top within which one rests on the other
_SHALLOW = 0.04  # a thing lies on a plate or a tray, but in a bowl
_MARKING = 0.008  # anything lower is a patch of the table, which holds what stands on it


def skin_of(points: Floats, whole: Floats | None = None) -> Floats:
    """From points of a surface, seen or sampled. `whole` adds a guess at its hidden side."""
    whole = points if whole is None else np.vstack([points, whole])
    points = points[:: len(points) // 4000 + 1]
    middle = np.quantile(points[:, :2], (0.2, 0.8), axis=0).mean(axis=0)
    x, y = (points[:, :2] - middle).T
    radii, heights = np.hypot(x, y), points[:, 2]
    sectors = np.rint(np.arctan2(y, x) / _TURNS[1]).astype(int) % _SECTORS

    def greatest(values: Floats) -> Floats:
        found = np.full(_SECTORS, -np.inf)
        np.maximum.at(found, sectors, values)
        return np.where(np.isfinite(found), found, np.median(found[np.isfinite(found)]))

    # Medians over the sectors leave out handles and spouts, which hold nothing.
    top = np.median(greatest(heights))
    reach = 1.45 * median_filter(greatest(radii), 7, mode="wrap")
    kept = (radii <= reach[sectors]) & (heights <= top + _RIM_BAND)
    body = points[kept] if kept.any() else points
    rim = _outermost(body[body[:, 2] >= min(top, body[:, 2].max()) - _RIM_BAND], _AROUND)
    rim[:, 2] = top
    centre = (rim.max(axis=0) + rim.min(axis=0)) / 2
    outline = (rim - centre) @ _AROUND.T
    inner = heights[((points - centre) @ _AROUND.T <= 0.5 * outline.max(axis=0)).all(axis=1)]
    centre[2] = np.quantile(inner, 0.7) if len(inner) else heights.min()
    return np.vstack([rim, _outermost(body, _WALLS[12:]), centre, _outermost(whole, _EVERY_WAY)])


def box_skin(size: Floats) -> Floats:
    """Of solid boxes, in their own frames."""
    corners = np.sign(_AROUND.round(6)) / 2
    lid = np.array([0, 0, 0.5])
    unit_box = np.vstack([corners + lid, corners - lid, lid, np.sign(_EVERY_WAY) / 2])
    skin: Floats = unit_box * size[..., None, :]
    return skin


@dataclass(frozen=True, eq=False)
class Skin:
    """One object or many, in the world. Each measure is in metres, and positive where it holds."""

    points: Floats  # (..., SKIN_POINTS, 3)

    @staticmethod
    def of(points: Floats, whole: Floats | None = None) -> Skin:
        return Skin(skin_of(points, whole))

    def moved(self, motions: Floats) -> Skin:
        return Skin(transform(motions, self.points))

    @property
    def rim(self) -> Floats:
        """The outline of its opening, or of its top if it has none."""
        return self.points[..., _RIM, :]

    @property
    def body(self) -> Floats:
        """The outline of its walls and bottom, without handles."""
        return self.points[..., _HOLLOW, :]

    @cached_property
    def rim_height(self) -> Floats:
        height: Floats = self.rim[..., 2].min(axis=-1)
        return height

    @property
    def floor_height(self) -> Floats:
        return self.points[..., _FLOOR, 2]

    @property
    def depth(self) -> Floats:
        """From the rim down to the floor: about 0 for a solid, and less for one upside down."""
        depth: Floats = self.rim_height - self.floor_height
        return depth

    @property
    def outer(self) -> Floats:
        return self.points[..., _OUTER, :]

    @cached_property
    def bottom(self) -> Floats:
        height: Floats = self.outer[..., 2].min(axis=-1)
        return height

    @cached_property
    def top(self) -> Floats:
        height: Floats = self.outer[..., 2].max(axis=-1)
        return height

    @cached_property
    def centre(self) -> Floats:
        centre: Floats = self.outer.mean(axis=-2)
        return centre

    def within_rim(self, points: Floats) -> Floats:
        """How far each of (..., N, 3) points lies within the rim, seen from above."""
        return _inset(self.rim, points, _AROUND)

    def within_walls(self, points: Floats) -> Floats:
        """Likewise, but at each point's own height, since walls slope."""
        return _inset(self.body, points, _WALLS)

    def under(self, other: Skin) -> Floats:
        """How far the other's centre lies within this one's outline, seen from above."""
        return _inset(self.outer, other.centre[..., None, :], _AROUND)[..., 0]

    def holds(self, other: Skin) -> Floats:
        """Whether the other is in this one. It may stick out, as a bottle does from a tray."""
        marking = self.top < _MARKING
        sunk = self.rim_height - other.bottom
        probe = np.broadcast_to(other.centre, (*np.shape(sunk), 3)).copy()
        probe[..., 2] = np.minimum(probe[..., 2], self.rim_height)
        walls = self.within_walls(probe[..., None, :])[..., 0]
        foot = other.outer[..., 2] < other.bottom[..., None] + _FOOT
        insets = _inset(self.rim, other.outer, _AROUND[::2])
        mostly = (insets * foot).sum(axis=-1) / foot.sum(axis=-1) + 0.005
        # What is clear of the rim all round cannot be resting on it, however low the rim is.
        lower = other.outer[..., 2] < other.bottom[..., None] + _SHALLOW
        clear = np.minimum(np.where(lower, insets, np.inf).min(axis=-1), sunk + _FOOT)
        low = np.maximum(sunk - _SUNK, np.minimum(clear, 3 * (self.depth - _OPEN)))
        inside = np.minimum(np.minimum(walls, mostly), low)
        standing = np.minimum(self.under(other), sunk + _RESTS)
        margin: Floats = np.where(marking, standing, inside)
        return margin

    def carries(self, other: Skin) -> Floats:
        """Whether the other is on this one: on its top, or in a shallow well such as a plate's."""
        level = np.where(self.rim_height > self.centre[..., 2], self.rim_height, self.top)
        height = _RESTS + np.minimum(other.bottom - level, self.top - other.bottom)
        # A thin thing is within reach of that height from below, too.
        height = np.where(other.top > level, height, np.minimum(height, -_RESTS))
        in_well = np.minimum(self.holds(other), _SHALLOW - (level - other.bottom))
        margin: Floats = np.maximum(np.minimum(self.under(other), height), in_well)
        return margin

    def seat(self, other: Skin) -> Floats:
        """How high the other's bottom is once it is lowered into or onto this one.

        NaN where it would not fit, or would not stay.
        """
        lifts = _LIFTS.reshape(-1, *np.ones(other.bottom.ndim, int))
        bottoms = self.floor_height + lifts
        points = np.repeat(other.outer[None], len(lifts), axis=0)
        points[..., 2] += (bottoms - other.bottom)[..., None]
        above_rim = points[..., 2] > self.rim_height[..., None] + _SUNK
        points[..., 2] = np.minimum(points[..., 2], self.rim_height[..., None])
        fits = ((self.within_walls(points) > _WALL) | above_rim).all(axis=-1)
        fits &= (lifts < self.depth / 2) & (self.within_rim(other.centre[..., None, :])[..., 0] > 0)
        inside = np.where(fits.any(axis=0), self.floor_height + _LIFTS[fits.argmax(axis=0)], np.nan)
        steady = self.within_rim(other.centre[..., None, :])[..., 0] > _FOOT
        return np.where(self.depth > _OPEN, inside, np.where(steady, self.top, np.nan))

    def gap(self, other: Skin) -> Floats:
        """Between their convex hulls, a little short. Negative if one reaches into the other."""
        line = unit(other.centre - self.centre + 1e-9)[..., None, :]
        along = dot(other.outer, line).min(axis=-1) - dot(self.outer, line).max(axis=-1)
        apart = -_reach(other.outer, -_GAP_WAYS) - _reach(self.outer, _GAP_WAYS)
        gap: Floats = np.maximum(along, apart.max(axis=-1))
        return gap


def _outermost(points: Floats, ways: Floats) -> Floats:
    outermost: Floats = points[np.argmax(ways @ points.T, axis=1)]
    return outermost


def _along(points: Floats, ways: Floats) -> Floats:
    """(N, ..., W): with the points first, a maximum over them is quick."""
    first = np.moveaxis(points, -2, 0).astype(np.float32, order="C")
    flat: Floats = first.reshape(-1, 3) @ ways.T.astype(np.float32)
    return flat.reshape(*first.shape[:-1], len(ways))


def _reach(points: Floats, ways: Floats) -> Floats:
    reach: Floats = _along(points, ways).max(axis=0)
    return reach


def _inset(hull: Floats, points: Floats, ways: Floats) -> Floats:
    """How far points lie within the planes that touch `hull` from these directions."""
    inset = np.array(np.inf, np.float32)
    single = points.astype(np.float32)
    for way, reach in zip(ways, np.moveaxis(_reach(hull, ways), -1, 0), strict=True):
        along = (single.reshape(-1, 3) @ way.astype(np.float32)).reshape(single.shape[:-1])
        inset = np.minimum(inset, reach[..., None] - along)
    return inset
