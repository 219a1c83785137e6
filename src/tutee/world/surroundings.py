"""All of a look that is no object: clutter, space without depth, and table that was not seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.hulls import one_per_cell
from tutee.geometry.poses import transform
from tutee.perception.scene import Scene
from tutee.perception.view import View, square
from tutee.world.cavities import find_cavities
from tutee.world.entity import Entity
from tutee.world.holes import maybe_glass
from tutee.world.sight import Views
from tutee.world.terrain import CELL, CLUTTER, Cavity, Terrain

_CLUTTER_HEIGHTS = (0.012, 1.3)  # metres over the table between which a reading is an obstacle
_BESIDE = np.ones((5, 81), np.uint8)  # pixels
_OF_AN_OBJECT = 0.012  # what one view leaves unlabelled this near to an object, another has named


@dataclass(frozen=True, eq=False)
class Earlier:
    """What the views before one left to it."""

    clutter: Floats
    no_depth: Floats
    seen: Mask  # cells of the terrain


class Surroundings:
    """Each part is worked out when it is first needed. Imagined worlds share it."""

    def __init__(self, scene: Scene, entities: Sequence[Entity], earlier: Earlier | None) -> None:
        self._scene, self._entities, self._earlier = scene, entities, earlier
        self.view = Views.of(scene)
        middle = np.zeros(2)
        if not scene.calibrated and scene.objects:
            middle = np.median([thing.centre[:2] for thing in scene.objects], axis=0)
        self.bare = Terrain({}, middle)

    @cached_property
    def clutter(self) -> Floats:
        """Readings above the table that belong to no object, such as a wall or a person's hand."""
        points = np.vstack([_unlabelled(*view) for view in self._each])
        points = points[self.bare.covers(points)]
        if self._scene.merged and self._scene.objects and len(points):
            points = points[one_per_cell(points, CELL)]
            named = np.vstack([thing.cloud.points[::4] for thing in self._scene.objects])
            tree = cKDTree(named, balanced_tree=False, compact_nodes=False)
            points = points[np.isinf(tree.query(points, distance_upper_bound=_OF_AN_OBJECT)[0])]
        if self._earlier:
            before = self._earlier.clutter
            points = np.vstack([points, before[self._behind_robot(before)]])
        thin: Floats = points[one_per_cell(points, CELL)] if len(points) else points
        return thin

    @cached_property
    def no_depth(self) -> Floats:
        """The top of all the space that a thing which gives no depth may fill."""
        each = zip(self._each, self.view.each, strict=True)
        points = np.vstack([maybe_glass(one, view, at, self.bare) for (one, at), view in each])
        if self._scene.merged and len(points):
            points = self._not_seen_through(points)
        if self._earlier and len(before := self._earlier.no_depth):
            probes = _columns(before)  # where something hides it now, it stays
            behind = self.view.look_up(probes, slack=0)[0]
            hidden = (self._behind_robot(probes) | (behind > _CLUTTER_HEIGHTS[0])).any(axis=1)
            points = np.vstack([points, self._not_seen_through(before[hidden])])
        highest_first = points[np.argsort(-points[:, 2])]
        tops: Floats = highest_first[
            np.unique(self.bare.cells(highest_first), return_index=True)[1]
        ]
        return tops

    @cached_property
    def seen(self) -> Mask:
        """The terrain's cells where the bare table is or was in view."""
        if self._earlier and self._scene.calibrated:
            seen: Mask = self._seen_now | self._earlier.seen
            return seen
        return self._seen_now

    @cached_property
    def known(self) -> Mask:
        """Those, and the cells that known objects stand on."""
        known = self.seen.astype(np.uint8)
        for entity in self._entities:
            x, y = np.divmod(self.bare.cells(entity.shape.outline), len(known))
            cv2.fillConvexPoly(known, np.column_stack([y, x]), 1)
        # No thing stands in a strip as narrow as the shadow beside an edge.
        closed: Mask = cv2.morphologyEx(known, cv2.MORPH_CLOSE, square(3)) > 0
        return closed

    @cached_property
    def cavities(self) -> tuple[Cavity, ...]:
        shapes = {one.id: one.shape for one in self._entities}
        bodies = {CLUTTER: self.clutter, **{number: one.surface for number, one in shapes.items()}}
        return find_cavities(Terrain(bodies, self.bare.middle), shapes, self.view)

    def is_as_seen(self, entity: Entity) -> bool:
        """False for one that is imagined elsewhere."""
        return any(one is entity for one in self._entities)

    def memory(self, new_from_old: Floats | None) -> Earlier:
        shift = np.eye(4) if new_from_old is None else new_from_old
        return Earlier(transform(shift, self.clutter), transform(shift, self.no_depth), self.seen)

    @cached_property
    def _seen_now(self) -> Mask:
        places = self.bare.places(height=_CLUTTER_HEIGHTS[0])
        return np.asarray(self.view.look_up(places)[0] < 0)

    @cached_property
    def _each(self) -> list[tuple[Scene, Floats]]:
        """Each view, with the readings of every second row and column, in the world."""
        each = []
        for view in self._scene.views:
            points = view.frame.intrinsics.decimated(2).rays() * view.frame.depth[::2, ::2, None]
            each.append((view, transform(view.world_from_camera.astype(np.float32), points)))
        return each

    def _not_seen_through(self, tops: Floats) -> Floats:
        """Each column, down to the height at which no camera sees through it."""
        probes = _columns(tops)
        heights = (probes[..., 2] * ~(self.view.look_up(probes, slack=0)[0] < 0)).max(axis=1)
        lowered = np.column_stack([tops[:, :2], np.minimum(heights + CELL, tops[:, 2])])
        kept: Floats = lowered[heights > 0]
        return kept

    def _behind_robot(self, points: Floats) -> Mask:
        hidden = np.any([_masked(view, points) for view in self.view.each], axis=0)
        return np.asarray(hidden & np.isnan(self.view.look_up(points, slack=0)[0]))


def _columns(tops: Floats) -> Floats:
    return tops[:, None] * np.linspace((1, 1, 0), (1, 1, 1), 25)


def _unlabelled(view: Scene, readings: Floats) -> Floats:
    depth = np.asarray(view.frame.depth, np.float32)
    nearest, farthest = cv2.erode(depth, square(3)), cv2.dilate(depth, square(3))
    # Pixels at an edge fly, and those beside an object are its own ragged outline.
    steady = (nearest > 0) & (farthest - nearest < 0.03)
    steady &= cv2.dilate((view.labels > 0).view(np.uint8), square(7)) == 0
    points = readings[steady[::2, ::2]]
    low, high = _CLUTTER_HEIGHTS
    raised: Floats = points[(points[:, 2] > low) & (points[:, 2] < high)]
    return raised


def _masked(view: View, points: Floats) -> Mask:
    if view.frame.masked is None:
        return np.zeros(points.shape[:-1], bool)
    # Beside the mask, a stereo camera has a shadow.
    near = cv2.dilate(view.frame.masked.view(np.uint8), _BESIDE)
    near[0, 0] = 0  # which stands for all that is outside the image
    return np.asarray(near.take(view.look_up(points, slack=0)[1]) > 0)
