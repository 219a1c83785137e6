"""Nothing floats: a thin piece with only air under it is the handle of what it all but touches."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, Ints
from tutee.perception.view import View, square

_LOWEST = 0.018
_THICKEST, _LONGEST = 0.05, 0.25  # a person's arm is more
_REACH = 0.04  # its root may be hidden, or too thin to give depth


def join_handles(view: View, points: Floats, owners: Ints) -> Ints:
    """Each sample's object again. `view` and `points` are in the table's frame."""
    for number in np.flatnonzero(np.bincount(owners)[1:]) + 1:
        piece = points[owners == number]
        middle, sides, _ = cv2.minAreaRect(piece[:, :2].copy())
        if min(sides) > _THICKEST or max(sides) > _LONGEST:
            continue
        low, high = np.quantile(piece[:, 2], (0.08, 0.95))  # pixels fly from its edges
        if low < _LOWEST or high - low > _THICKEST:
            continue
        under = piece * (1, 1, 0) + (0, 0, low / 2)
        behind, pixels = view.look_up(under)
        # Where it points at the camera, it hides most of the air under it.
        own = np.zeros(view.depth.shape, np.uint8)
        own.ravel()[view.look_up(piece)[1]] = 1
        own = cv2.dilate(own, square(7)).take(pixels) > 0
        if np.mean(behind < 0) < 0.1 or np.mean((behind > 0) & ~own) > 0.5:
            continue
        others = np.flatnonzero((owners > 0) & (owners != number))
        gaps = cKDTree(piece).query(points[others], distance_upper_bound=_REACH)[0]
        if not np.isfinite(gaps).any():
            continue
        # One that lies across a rim, or across two things, is borne by them.
        near = np.isin(owners, owners[others[gaps < gaps.min() + 0.005]])
        if cv2.pointPolygonTest(cv2.convexHull(points[near, :2].copy()), middle, False) < 0:
            owners = np.where(owners == number, owners[others[gaps.argmin()]], owners)
    return owners
