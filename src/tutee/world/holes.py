"""A hole in the depth that nothing explains may be a glass."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.poses import invert, transform
from tutee.perception.scene import Scene
from tutee.perception.view import View, square
from tutee.world.terrain import CELL, Terrain

_TALLEST = 0.25  # metres, of a glass that gives no depth
_NARROWEST = 0.018  # metres, of a hole and of a glass's foot
_OVERHANG = 0.02  # of a glass, past its foot
_WIDEST_BASELINE = 0.095  # between a depth camera's two eyes
# The depth that masked pixels are taken to have had, for a fixed camera and one on the wrist.
_NEAREST_ROBOT, _NEAREST_FINGER = 0.35, 0.07
_FLANK = 0.02  # metres of a round object's side that slope away too steeply to give depth
_RAGGED = 4  # pixels
_LEAST_TABLE = 0.2  # of a hole's border; with less it is a dark or shiny part of an object
# Metres across an object that a glass may stand on, and across that glass's hole.
_BROAD, _BROAD_HOLE = 0.12, 0.035


def maybe_glass(scene: Scene, view: View, readings: Floats, terrain: Terrain) -> Floats:
    """The top of where one may be: along the rays of a hole, and over a place to stand on."""
    holes = _unexplained(scene, view)
    if not holes.any():
        return np.zeros((0, 3))
    # Whatever the camera saw the top of has no glass standing on it.
    places = terrain.places()
    open_ = np.ones(places.shape[:2], np.uint8)
    open_.ravel()[terrain.cells(readings[scene.frame.depth[::2, ::2] > 0])] = 0
    open_[(view.look_up(terrain.places(height=0.012), slack=0)[0] < 0)] = 0
    feet = cv2.morphologyEx(open_, cv2.MORPH_OPEN, square(int(_NARROWEST / CELL)))
    pixels = view.look_up(places)[1]
    # Its foot is in the hole too, or behind an object just under the hole.
    below = cv2.dilate(
        holes.view(np.uint8),
        np.ones((len(holes) // 6, 1), np.uint8),
        anchor=(0, len(holes) // 6 - 1),
    )
    feet &= (holes | ((scene.labels > 0) & (below > 0))).take(pixels) & (pixels > 0)
    reach = 2 * round(_OVERHANG / CELL) + 1
    columns = places[
        cv2.dilate(feet, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach,) * 2)) > 0
    ]
    heights = np.arange(CELL, _TALLEST, CELL, dtype=np.float32)
    pixels = view.look_up(columns[:, None] + np.pad(heights[:, None], ((0, 0), (2, 0))))[1]
    columns[:, 2] = ((holes.take(pixels) & (pixels > 0)) * (heights + CELL)).max(axis=1, initial=0)
    tops: Floats = columns[columns[:, 2] > 0].astype(float)
    return tops


def _unexplained(scene: Scene, view: View) -> Mask:
    frame = scene.frame
    empty = frame.depth <= 0
    if frame.masked is not None:
        empty &= ~frame.masked
    corners = transform(
        invert(scene.world_from_camera), np.pad(scene.table_outline, ((0, 0), (0, 1)))
    )
    outline = np.rint(frame.intrinsics.project(corners).clip(-1e4, 1e4)).astype(np.int32)
    table = cv2.fillConvexPoly(np.zeros(empty.shape, np.uint8), outline, 1).view(bool)
    per_metre = frame.intrinsics.fx / float(np.median(corners[:, 2]))
    narrowest = square(max(3, round(_NARROWEST * per_metre)))
    if not cv2.erode((empty & table).view(np.uint8), narrowest).any():
        return np.zeros_like(empty)
    empty &= ~_shadows(scene, empty, _FLANK * per_metre)
    cores = cv2.morphologyEx((empty & table).view(np.uint8), cv2.MORPH_OPEN, narrowest)
    count, parts, boxes, _ = cv2.connectedComponentsWithStats(cores)
    holes = np.zeros_like(empty)
    for number in range(1, count):
        left, top, width, height = boxes[number, :4]
        window = np.s_[max(top - 12, 0) : top + height + 12, max(left - 12, 0) : left + width + 12]
        part = (parts[window] == number).view(np.uint8)
        border = (cv2.dilate(part, square(15)) > 0) & (frame.depth[window] > 0)
        broad = cv2.distanceTransform(part, cv2.DIST_L2, 3).max() > _BROAD_HOLE / 2 * per_metre
        if border.any() and not _is_on_an_object(scene, scene.labels[window][border], broad):
            holes[window] |= part.view(bool)
    # With its ragged edge, a stem, and what rises past the table's outline.
    whole: Mask = cv2.dilate(holes.view(np.uint8), square(2 * len(narrowest) + 1)) > 0
    return whole & empty


def _is_on_an_object(scene: Scene, border: Ints, broad: bool) -> bool:
    if np.mean(border == 0) > _LEAST_TABLE:
        return False
    most = np.bincount(border).argmax()
    around = next((one for one in scene.objects if one.id == most), None)
    return not (broad and around and around.size[1] > _BROAD)


def _shadows(scene: Scene, empty: Mask, flank: float) -> Mask:
    """Runs along a row that are no wider than the step in depth beside them can cast."""
    frame = scene.frame
    depth = (
        frame.depth if frame.masked is None else np.where(frame.masked, _NEAREST_ROBOT, frame.depth)
    )
    edges = np.diff(np.pad(empty, ((0, 0), (1, 1))).view(np.int8), axis=1)
    (rows, starts), (_, ends) = np.nonzero(edges > 0), np.nonzero(edges < 0)
    # The pixel next to a hole often flies, so the one a little further is asked too.
    columns = np.column_stack([starts - 3, starts - 1, ends, ends + 2]).clip(0, depth.shape[1] - 1)
    beside = depth[rows[:, None], columns]
    nearness = 1 / np.where(beside > 0, beside, np.nan)
    step = np.nan_to_num(np.fmax.reduce(nearness, axis=1) - np.fmin.reduce(nearness, axis=1))
    if frame.masked is not None and frame.hand_from_camera is not None:
        # A finger's shadow is so wide that it may end at the image's edge, or at the arm's base.
        step[frame.masked[rows[:, None], columns].any(axis=1)] = 1 / _NEAREST_FINGER
    at_object = (scene.labels[rows[:, None], columns] > 0).any(axis=1)
    widest = _RAGGED + flank * at_object + _WIDEST_BASELINE * frame.intrinsics.fx * step
    cast = ends - starts <= widest
    marks = np.zeros(edges.shape, np.int8)
    marks[rows[cast], starts[cast]], marks[rows[cast], ends[cast]] = 1, -1
    shadows: Mask = np.cumsum(marks, axis=1, dtype=np.int8)[:, :-1] > 0
    return shadows
