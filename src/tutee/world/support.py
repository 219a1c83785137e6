"""Whether one shape rests on another, and at what height."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, length
from tutee.geometry.hulls import one_per_cell
from tutee.perception.scene import Scene
from tutee.perception.view import View
from tutee.world.shape import FOOT, Shape

_UNDER_MIDDLE = 0.012  # metres around an object's middle, at most, in which its support is read
_CONTACT = 0.012  # the sensor and the guess cannot tell a smaller gap from touching
_LEAST_OVERLAP = 0.15  # of the smaller outline
_LEDGE = 0.04  # the lowest raised surface that is looked for among what is no object
_BROAD = 0.18  # wider than a bowl's floor
# The ring in which a support shows around an outline: its gap from that, and its width.
_RING = 0.004, 0.025
_PATCH, _SHOWN = 0.006, 0.3  # the side of the ring's cells, and the share of them that must show


def bears(lower: Shape, upper: Shape) -> bool:
    """Whether `upper` stands on it or lies in it, perhaps with others in between."""
    # A plate's floor is hardly higher than the table.
    if upper.base < lower.base + (-FOOT if lower.hollow else 0.001):
        return False
    level = _level_under(lower, upper.outline, upper.base)
    # Nothing floats, but a lowest point may be unseen. A hand over the table is far higher.
    return level is not None and upper.base - level < max(
        3 * _CONTACT, lower.top - level + _CONTACT
    )


def base_of(seen: Floats, others: Iterable[Shape], scene: Scene) -> float:
    """The height of what these points stand on: one of the others, a ledge, or the table."""
    lowest = float(np.quantile(seen[:, 2], 0.02))
    outline = cv2.convexHull(seen[:, :2].astype(np.float32))[:, 0]
    foot, levels = seen[seen[:, 2] < lowest + FOOT / 2], [0.0]
    for other in others:
        if abs(other.top - seen[:, 2].max()) < FOOT and other.hollow is None:
            continue  # flush beside it, where only its top shows
        if (level := _level_under(other, outline, lowest)) is not None:
            # It may hang between the walls of a bowl, well above the floor.
            gaps = cKDTree(other.surface).query(foot, distance_upper_bound=0.004)[0]
            levels.append(lowest if level < lowest - FOOT and np.isfinite(gaps).any() else level)
    if not max(levels) and lowest > _LEDGE:
        levels.append(_level_around(_raised_readings(scene), outline, lowest) or 0.0)
    return min(max(levels), lowest)


def _raised_readings(scene: Scene) -> Floats:
    """Of no object."""
    found = []
    for view in scene.views:
        rows, columns = 2 * np.argwhere(((view.labels == 0) & (view.frame.depth > 0))[::2, ::2]).T
        points = View(view.frame, view.world_from_camera).points_at(rows, columns)
        found.append(points[points[:, 2] > _LEDGE / 2])
    return np.vstack(found)


def _level_under(lower: Shape, outline: Floats, lowest: float) -> float | None:
    """The height of its surface under the middle of an outline, or of a top that is bridged."""
    if _overlap(lower.outline, outline) < _LEAST_OVERLAP:
        return None
    if (
        lower.width > _BROAD
        and (level := _level_around(lower.surface, outline, lowest)) is not None
    ):
        return level
    middle, sides, _ = cv2.minAreaRect(outline)
    radius = float(np.clip(0.3 * min(sides), 0.005, _UNDER_MIDDLE))
    column = lower.surface[length(lower.surface[:, :2] - middle) < radius, 2]
    if len(under := column[column < lowest + FOOT]):
        return float(np.quantile(under, 0.7))
    if lowest < lower.base + 0.001:
        return None
    bridged = abs(lower.top - lowest) < _CONTACT and lowest > (lower.base + lower.top) / 2
    return float(np.quantile(lower.surface[:, 2], 0.97)) if bridged else None


def _level_around(surface: Floats, outline: Floats, lowest: float) -> float | None:
    """Of a broad, flat surface that shows around the outline, as a board or a bin's floor does."""
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    inner = float(length(outline - middle).max()) + _RING[0]
    radii, heights = length(surface[:, :2] - middle), surface[:, 2]
    near = (heights < lowest + FOOT / 2) & (heights > lowest - 3 * _CONTACT)
    ring = surface[near & (radii > inner) & (radii < inner + _RING[1])]
    cells = np.pi * _RING[1] * (2 * inner + _RING[1]) / _PATCH**2
    if not len(ring) or len(one_per_cell(ring * (1, 1, 0), _PATCH)) < _SHOWN * cells:
        return None
    low, level, high = np.quantile(ring[:, 2], (0.2, 0.5, 0.8))
    return float(level) if high - low < 0.75 * FOOT else None


def _overlap(one: Floats, other: Floats) -> float:
    """Drawn and counted, since OpenCV's intersection fails where two edges coincide."""
    low = np.minimum(one.min(axis=0), other.min(axis=0))
    corners = [np.rint((outline - low) / 0.002).astype(np.int32) for outline in (one, other)]
    size = np.vstack(corners).max(axis=0)[::-1] + 1
    first, second = (cv2.fillConvexPoly(np.zeros(size, np.uint8), part, 1) for part in corners)
    return float(np.count_nonzero(first & second) / min(first.sum(), second.sum()))
