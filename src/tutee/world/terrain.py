"""The table and all on it as a height map, with the cavities that were seen under overhangs."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask

CELL = 0.005  # metres, of the height map
CLUTTER = 0  # the body of whatever was seen and is no object
NO_DEPTH = -1  # the body of the space that something unseen, such as a glass, may fill
_FLAT = 0.008  # a floor that is no higher is the table
_HALF_SIDE = 1.05  # the arm's reach, and a little more
_CELLS = round(2 * _HALF_SIDE / CELL)


@dataclass(frozen=True, eq=False)
class Cavity:
    """Free space under an overhang, as two maps over a window of the terrain's cells."""

    roof: int  # the body that overhangs
    over: frozenset[int]  # it, and those that stand on it
    corner: tuple[int, int]  # the window's first cell
    floor: Floats
    ceiling: Floats  # infinite under the open sky, and minus infinite where there is no room

    @property
    def window(self) -> tuple[slice, slice]:
        (x, y), (rows, columns) = self.corner, self.floor.shape
        return slice(x, x + rows), slice(y, y + columns)


@dataclass(frozen=True, eq=False)
class Terrain:
    """`bodies` are surface points by object number, with `CLUTTER` and `NO_DEPTH`.

    Whatever lies under a surface counts as solid, but for the `cavities`.
    """

    bodies: dict[int, Floats]
    middle: Floats  # x, y of the map's centre
    cavities: tuple[Cavity, ...] = ()
    _layers: dict[tuple[float, float, float], Floats] = field(default_factory=dict, init=False)
    _rooms: dict[tuple[float, ...], list[Floats]] = field(default_factory=dict, init=False)

    def without(self, *object_ids: int | None) -> Terrain:
        kept = {number: body for number, body in self.bodies.items() if number not in object_ids}
        cavities = tuple(one for one in self.cavities if one.roof in kept)
        return replace(self, bodies=kept, cavities=cavities)

    def only(self, object_id: int | None) -> Terrain:
        return self.without(*(number for number in self.bodies if number != object_id))

    def including(self, object_id: int, points: Floats) -> Terrain:
        """With these points added to the object's."""
        before = self.bodies.get(object_id, points[:0])
        return replace(self, bodies={**self.bodies, object_id: np.vstack([before, points])})

    def cells(self, points: Floats) -> Ints:
        """Flat indices into a layer. A point off the map gets the nearest cell."""
        scaled = (points[..., :2] - (self.middle - _HALF_SIDE)) * (1 / CELL)
        xy = np.clip(scaled, 0, _CELLS - 1).astype(np.int32)
        cells: Ints = xy[..., 0] * _CELLS + xy[..., 1]
        return cells

    def middles(self, rows: Ints, columns: Ints) -> Floats:
        """Nx2: the x and y of these cells of a layer."""
        places: Floats = (np.column_stack([rows, columns]) + 0.5) * CELL - _HALF_SIDE + self.middle
        return places

    def covers(self, points: Floats) -> Mask:
        on_the_map: Mask = (np.abs(points[..., :2] - self.middle) < _HALF_SIDE).all(axis=-1)
        return on_the_map

    def places(self, height: float = 0.0) -> Floats:
        """A point over the middle of each cell, laid out as a layer is."""
        along = (np.arange(_CELLS) + 0.5) * CELL - _HALF_SIDE
        places = np.full((_CELLS, _CELLS, 3), height, np.float32)
        places[..., 0], places[..., 1] = along[:, None] + self.middle[0], along + self.middle[1]
        return places

    def layer(self, beside: float = 0.0, above: float = 0.0, over_table: float = 0.0) -> Floats:
        """The least free height of each cell, with these margins."""
        key = (beside, above, over_table)
        if key not in self._layers:
            heights = np.full((_CELLS, _CELLS), over_table, np.float32)
            for points in self.bodies.values():
                if len(points):
                    window, patch = _patch(_Body(points), *self.middle, beside)
                    np.maximum(heights[window], patch + above, out=heights[window])
            self._layers[key] = heights
        return self._layers[key]

    def gaps(self, points: Floats, *margins: float) -> Floats:
        """How far each point is above `layer(*margins)`, or above the floor of its cavity."""
        cells, heights = self.cells(points), points[..., 2]
        ground = self.layer(*margins).take(cells)
        for floor, ceiling in self._rooms_with(*margins):
            inside = heights < ceiling.take(cells)
            ground = np.where(inside, np.minimum(ground, floor.take(cells)), ground)
        gaps: Floats = heights - ground
        return gaps

    def roofed(self, points: Floats, beside: float = 0.0) -> Mask:
        """Which points have an overhang above them, or this near beside."""
        roofed = np.zeros(points.shape[:-1], bool)
        for cavity in self.cavities:
            above = np.zeros((_CELLS, _CELLS), np.float32)
            roomy = np.where(np.isfinite(cavity.ceiling), self.layer()[cavity.window], 0)
            above[cavity.window] = cv2.dilate(roomy.astype(np.float32), _disc(beside))
            roofed |= points[..., 2] < above.take(self.cells(points))
        return roofed

    def for_height(self, height: float) -> Terrain:
        """A plain height map for something so tall on the table: roofs that clear it are gone."""
        bodies = dict(self.bodies)
        for cavity in self.cavities:
            roomy = np.zeros((_CELLS, _CELLS), bool)
            roomy[cavity.window] = (cavity.ceiling > height) & (cavity.floor < _FLAT)
            for number in cavity.over & bodies.keys():
                bodies[number] = bodies[number][~roomy.take(self.cells(bodies[number]))]
        return Terrain(bodies, self.middle) if self.cavities else self

    def _rooms_with(
        self, beside: float = 0.0, above: float = 0.0, over_table: float = 0.0
    ) -> list[Floats]:
        """For each cavity, a layer of its floor with what stands on it, and one of its ceiling."""
        key = (beside, above, over_table)
        if key not in self._rooms:
            rooms, disc = [], _disc(beside)
            for cavity in self.cavities:
                room = np.full((2, _CELLS, _CELLS), -np.inf, np.float32)
                room[0] = self.without(*cavity.over).layer(*key)
                floor, ceiling = room[0][cavity.window], room[1][cavity.window]
                np.maximum(floor, cv2.dilate(cavity.floor, disc) + above, out=floor)
                ceiling[:] = cv2.erode(cavity.ceiling, disc) - above
                rooms.append(room)
            self._rooms[key] = rooms
        return self._rooms[key]


@dataclass(frozen=True)
class _Body:
    """Equal to another if it is the very same array."""

    points: Floats

    def __hash__(self) -> int:
        return id(self.points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Body) and other.points is self.points


@lru_cache(maxsize=256)
def _patch(body: _Body, x: float, y: float, beside: float) -> tuple[tuple[slice, slice], Floats]:
    """One body's part of a layer. Imagined worlds share most of their bodies."""
    disc = _disc(beside)
    cells = np.array(np.divmod(Terrain({}, np.array([x, y])).cells(body.points), _CELLS))
    low = np.maximum(cells.min(axis=1) - len(disc) // 2 - 2, 0)
    high = np.minimum(cells.max(axis=1) + len(disc) // 2 + 3, _CELLS)
    heights = np.zeros(high - low, np.float32)
    flat = (cells[0] - low[0]) * heights.shape[1] + cells[1] - low[1]
    np.maximum.at(heights.ravel(), flat, body.points[:, 2].astype(np.float32))
    # Slanted surfaces are sampled too thinly to mark every cell.
    heights = cv2.dilate(
        cv2.morphologyEx(heights, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), disc
    )
    window = slice(low[0], high[0]), slice(low[1], high[1])
    return window, np.where(heights > 0, heights, np.float32(-np.inf))


def _disc(radius: float) -> Ints:
    reach = int(np.ceil(radius / CELL))
    x, y = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    disc: Ints = (np.hypot(x, y) <= reach + 0.45).astype(np.uint8)
    return disc
