"""All that the hand must stay out of, as points."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.world.grid import Grid, grown, skin, thinned
from tutee.world.sight import ObjectView, Sight
from tutee.world.solid import Solid, footprint, overhang

OWN = 0  # the object itself, which may lie between the fingers
OTHER = 1  # anything else, and the hidden space that it may reach into
UNSEEN = 2  # other hidden space: a finger may dip into it, at a cost, but not the palm

_SURROUNDINGS = 0.30  # metres around the object that the hand, its wrist and its way in may need
_ABOVE_TABLE = 0.008  # an unlabelled reading this high is a thing
_HIDDEN_REACH = 0.06  # how far a neighbour may extend unseen
_AROUND = np.ones((7, 7), np.uint8)
_SPACING = 0.005  # metres between an obstacle's points
_BLOCK = 0.025  # metres: the side of the blocks in which points are ruled out together


@dataclass(frozen=True, eq=False)
class Obstacles:
    """Sorted into small blocks, so that a test can skip the far ones."""

    points: Floats  # Nx3 float32
    kinds: Ints
    block_starts: Ints  # B + 1 indices into the points
    block_centres: Floats
    block_radius: float
    own_margin: float  # the object's points may lie this far inside it


def find_obstacles(solid: Solid, object_id: int, sight: Sight, tops: Floats) -> Obstacles:
    """`tops` are points on things that are known of, but not in the image."""
    grid = Grid.around(solid.surface, _SURROUNDINGS, 0.008, 400_000)
    each = [_things_in_view(grid, object_id, view) for view in sight.each]
    others = np.concatenate([points for points, _ in each])
    reached = np.any([cells for _, cells in each], axis=0)
    hidden = sight.look_up(grid.centres())[0] > grid.step / 2
    hidden[..., 0] = False  # the table's own noise
    taken = (hidden & reached) | grid.under(grid.heights(tops[grid.holds(tops)]))
    own = footprint(grid, solid.surface)[..., None] & (grid.axis(2) < solid.surface[:, 2].max())
    taken &= ~grown(own)
    groups = {
        OWN: solid.envelope,
        OTHER: np.concatenate([thinned(others, _SPACING), grid.centres_of(skin(taken))]),
        UNSEEN: grid.centres_of(skin(hidden & ~own) & ~taken),
    }
    kinds = np.repeat(list(groups), [len(group) for group in groups.values()])
    return in_blocks(
        np.concatenate(list(groups.values())), kinds, solid.centre_of_mass, solid.grid.step - 0.002
    )


def _things_in_view(grid: Grid, object_id: int, sight: ObjectView) -> tuple[Floats, Mask]:
    """The points of all but the object, and the cells that anything may reach into unseen."""
    rows, columns = 2 * np.argwhere(sight.depth[::2, ::2] > 0).T
    points, labels = sight.points_at(rows, columns), sight.labels[rows, columns]
    # Unlabelled readings beside the object are its own ragged edge.
    beside = cv2.dilate(sight.outline.view(np.uint8), _AROUND)[rows, columns] > 0
    things = np.flatnonzero((labels > 0) | ((points[:, 2] > _ABOVE_TABLE) & ~beside))
    things = things[grid.holds(points[things])]
    points, labels, rows, columns = points[things], labels[things], rows[things], columns[things]

    # Where a thing touches the object or passes behind another, it may go on for a long way.
    cut_off = beside[things] & (labels != object_id)
    reached = np.zeros(grid.shape, bool)
    for label in np.unique(labels):
        its = labels == label
        in_front = np.where((sight.labels > 0) & (sight.labels != label), sight.depth, np.inf)
        nearest = cv2.erode(in_front.astype(np.float32), _AROUND)[rows[its], columns[its]]
        cut_off[its] |= nearest < sight.depth[rows[its], columns[its]] - 0.01
        if label != object_id:
            reach = overhang(points[its], sight.eye) + grid.step
            reached |= grid.under(grid.heights(points[its]), reach)
    others = labels != object_id
    reached |= grid.under(grid.heights(points[cut_off & others]), _HIDDEN_REACH)
    own_way_on = grid.under(grid.heights(points[cut_off & ~others]), _HIDDEN_REACH / 2)
    if own_way_on.any():
        reached[own_way_on] |= ~sight.outline.take(sight.look_up(grid.centres_of(own_way_on))[1])
    return points[others], reached


def in_blocks(points: Floats, kinds: Ints, middle: Floats, own_margin: float) -> Obstacles:
    cells = np.rint((points - middle) / _BLOCK).astype(np.int64)
    # The nearest blocks come first, because they settle most collisions.
    keys = ((cells**2).sum(axis=1) << 36) + (cells + 2048) @ (1 << 24, 1 << 12, 1)
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return Obstacles(
        points[order].astype(np.float32),
        kinds[order].astype(np.int8),
        np.append(starts, len(points)),
        (middle + cells[order[starts]] * _BLOCK).astype(np.float32),
        _BLOCK * 3**0.5 / 2,
        own_margin,
    )
