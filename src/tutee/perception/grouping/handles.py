"""Nothing floats: a long, thin piece with only air under it is the handle of what it points at."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, Ints, length
from tutee.perception.view import View, square

_LOWEST = 0.018  # metres of air under a piece, at least, for it to be a handle
_THICKEST, _LONGEST = 0.05, 0.25  # a person's arm is more
_REACH = 0.04  # metres from a handle to its body; the root may be hidden, or give no depth


def join_handles(view: View, points: Floats, owners: Ints) -> Ints:
    """Each sample's object again. `view` and `points` are in the table's frame."""
    for number in np.flatnonzero(np.bincount(owners)[1:]) + 1:
        piece = points[owners == number]
        _, sides, _ = cv2.minAreaRect(piece[:, :2].copy())
        is_thin = min(sides) < _THICKEST and 2 * min(sides) < max(sides) < _LONGEST
        if is_thin and _floats(view, piece):
            others = (owners > 0) & (owners != number)
            if body := _body_of(piece, points[others], owners[others]):
                owners = np.where(owners == number, body, owners)
    return owners


def _floats(view: View, piece: Floats) -> bool:
    low, high = np.quantile(piece[:, 2], (0.08, 0.95))  # pixels fly from its edges
    if low < _LOWEST or high - low > _THICKEST:
        return False
    behind, pixels = view.look_up(piece * (1, 1, 0) + (0, 0, low / 2))
    # Where it points at the camera, it hides most of the air under it.
    own = np.zeros(view.depth.shape, np.uint8)
    own.ravel()[view.look_up(piece)[1]] = 1
    by_others = (behind > 0) & (cv2.dilate(own, square(7)).take(pixels) == 0)
    return bool(np.mean(behind < 0) > 0.1 and by_others.mean() < 0.3)


def _body_of(piece: Floats, points: Floats, owners: Ints) -> int:
    """Or 0: a thing that leans on another, or lies across it, reaches over it."""
    gaps = cKDTree(piece).query(points, distance_upper_bound=_REACH)[0]
    if not np.isfinite(gaps).any():
        return 0
    number = int(owners[gaps.argmin()])
    body, middle = points[owners == number, :2], piece[:, :2].mean(axis=0)
    along, across = np.linalg.svd(piece[:, :2] - middle, full_matrices=False)[2]
    centre, radius = cv2.minEnclosingCircle(body.copy())
    outward = length(piece[:, :2] - centre)
    is_radial = abs((middle - centre) @ across) < 0.3 * radius and outward.min() > 0.8 * radius
    # A second thing near its far half may bear that end.
    touched = points[gaps < 0.008, :2] - middle
    is_free = not (touched @ along * ((middle - centre) @ along) > 0).any()
    return number if is_radial and is_free and radius > 0.03 else 0
