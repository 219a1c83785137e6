"""The table and all on it as a height map. Whatever lies under a surface counts as solid."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.hulls import one_per_cell
from tutee.geometry.poses import transform
from tutee.perception.scene import Scene
from tutee.world.shape import Shape

CELL = 0.005
_HALF_SIDE = 1.05  # the arm's reach, and a little more
_CELLS = round(2 * _HALF_SIDE / CELL)
_CLUTTER_HEIGHTS = (0.012, 1.3)


@dataclass(frozen=True, eq=False)
class Terrain:
    """`bodies` are surface points by object number; 0 is whatever was seen and is no object."""

    bodies: dict[int, Floats]
    middle: Floats  # x, y of the map's centre
    _layers: dict[tuple[float, float, float], Floats] = field(default_factory=dict, init=False)

    def without(self, *object_ids: int | None) -> Terrain:
        kept = {number: body for number, body in self.bodies.items() if number not in object_ids}
        return replace(self, bodies=kept)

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

    def layer(self, beside: float = 0.0, above: float = 0.0, over_table: float = 0.0) -> Floats:
        """The least free height of each cell, with these margins."""
        key = (beside, above, over_table)
        if key not in self._layers:
            if any(key):
                heights = cv2.dilate(self.layer(), _disc(beside))
                self._layers[key] = np.where(heights > 0, heights + above, over_table)
            else:
                self._layers[key] = self._heights(self.bodies.values())
        return self._layers[key]

    def gaps(self, points: Floats, *margins: float) -> Floats:
        """How far each point is above `layer(*margins)`."""
        gaps: Floats = points[..., 2] - self.layer(*margins).take(self.cells(points))
        return gaps

    def _heights(self, bodies: Iterable[Floats]) -> Floats:
        heights = np.zeros(_CELLS * _CELLS, np.float32)
        for points in bodies:
            np.maximum.at(heights, self.cells(points), points[:, 2].astype(np.float32))
        # Slanted surfaces are sampled too thinly to mark every cell.
        closed: Floats = cv2.morphologyEx(
            heights.reshape(_CELLS, _CELLS), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)
        )
        return closed


def terrain_of(scene: Scene, shapes: Mapping[int, Shape]) -> Terrain:
    points = scene.frame.points()
    bodies = {
        number: np.vstack([shape.surface, _floor(scene, points, number)])
        for number, shape in shapes.items()
    }
    middle = np.zeros(2)
    if not scene.calibrated and scene.objects:
        middle = np.median([thing.centre[:2] for thing in scene.objects], axis=0)
    clutter = _clutter(scene, points)
    return Terrain(
        {0: clutter[(np.abs(clutter[:, :2] - middle) < _HALF_SIDE).all(axis=1)], **bodies}, middle
    )


def _floor(scene: Scene, points_camera: Floats, object_id: int) -> Floats:
    """Readings that the object encloses: a plate's floor is too low to be told from the table."""
    own = (scene.labels == object_id).view(np.uint8)
    outlines = cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    enclosed = cv2.drawContours(np.zeros_like(own), outlines, -1, 1, cv2.FILLED).view(bool)
    readings = points_camera[enclosed & (scene.labels == 0) & (scene.frame.depth > 0)]
    points = transform(scene.world_from_camera, readings)
    floor: Floats = points[points[:, 2] < _CLUTTER_HEIGHTS[0]]
    return floor


def _clutter(scene: Scene, points_camera: Floats) -> Floats:
    """Readings above the table that belong to no object, such as a wall or a person's hand."""
    depth, square = np.asarray(scene.frame.depth, np.float32), np.ones((3, 3), np.uint8)
    nearest, farthest = cv2.erode(depth, square), cv2.dilate(depth, square)
    # Pixels at an edge fly, and those beside an object are its own ragged outline.
    steady = (nearest > 0) & (farthest - nearest < 0.03)
    steady &= cv2.dilate((scene.labels > 0).view(np.uint8), square, iterations=3) == 0
    points = transform(scene.world_from_camera, points_camera[::2, ::2][steady[::2, ::2]])
    points = points[(points[:, 2] > _CLUTTER_HEIGHTS[0]) & (points[:, 2] < _CLUTTER_HEIGHTS[1])]
    return points[one_per_cell(points, CELL)] if len(points) else points


def _disc(radius: float) -> Ints:
    reach = int(np.ceil(radius / CELL))
    x, y = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    disc: Ints = (np.hypot(x, y) <= reach + 0.45).astype(np.uint8)
    return disc
