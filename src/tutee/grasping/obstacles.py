"""All that the hand must stay out of, as points."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.grasping.grid import Grid, grown, skin, thinned
from tutee.grasping.sight import Sight
from tutee.grasping.solid import Solid, footprint

OWN = 0  # the object itself, which may lie between the fingers
OTHER = 1  # anything else, and the hidden space that it may reach into
UNSEEN = 2  # other hidden space: a finger may dip into it, at a cost, but not the palm

_SURROUNDINGS = 0.30  # the hand, its wrist and its way in
_ABOVE_TABLE = 0.008  # an unlabelled reading this high is a thing
_HIDDEN_REACH = 0.06  # how far a neighbour may extend unseen
_SPACING = 0.005
_BLOCK = 0.025


@dataclass(frozen=True, eq=False)
class Obstacles:
    """Sorted into small blocks, so that a test can skip the far ones."""

    points: Floats  # Nx3 float32
    kinds: Ints
    block_starts: Ints  # B + 1 indices into the points
    block_centres: Floats
    block_radius: float


def find_obstacles(solid: Solid, object_id: int, sight: Sight) -> Obstacles:
    grid = Grid.around(solid.surface, _SURROUNDINGS, 0.008, 400_000)
    rows, columns = np.nonzero((sight.labels != object_id)[::2, ::2] & (sight.depth[::2, ::2] > 0))
    rows, columns = 2 * rows, 2 * columns
    points = sight.points_at(rows, columns)
    labelled = sight.labels[rows, columns] > 0
    beside = cv2.dilate(sight.outline.view(np.uint8), np.ones((7, 7), np.uint8))
    beside = beside[rows, columns] > 0
    # Unlabelled readings beside the object are its own ragged edge.
    things = np.flatnonzero(labelled | ((points[:, 2] > _ABOVE_TABLE) & ~beside))
    things = things[grid.holds(points[things])]
    others = points[things]
    slip_behind = points[things[beside[things]]]

    behind, pixels = sight.look_up(grid.centres())
    hidden = behind > grid.step / 2
    hidden[..., 0] = False  # the table's own noise
    own_shadow = sight.on_object(pixels)
    taken = hidden & np.where(
        own_shadow,
        grid.under(grid.heights(slip_behind), _HIDDEN_REACH),
        grid.under(grid.heights(others), _HIDDEN_REACH),
    )
    own = footprint(grid, solid.surface)[..., None] & (grid.axis(2) < solid.surface[:, 2].max())
    taken &= ~grown(own)
    groups = {
        OWN: solid.envelope,
        OTHER: np.concatenate([thinned(others, _SPACING), grid.centres_of(skin(taken))]),
        UNSEEN: grid.centres_of(skin(hidden & ~own) & ~taken),
    }
    kinds = np.repeat(list(groups), [len(group) for group in groups.values()])
    return in_blocks(np.concatenate(list(groups.values())), kinds, solid.centre_of_mass)


def in_blocks(points: Floats, kinds: Ints, middle: Floats) -> Obstacles:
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
    )
