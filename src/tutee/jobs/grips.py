"""A rough idea of where the hand will be, to leave room for it before any grasp is sought."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.poses import yaw_rotation
from tutee.jobs.footprints import ANGLES, TURNS, Footprint
from tutee.robot.hand import BODY_BOXES, FINGER_BOXES, MAX_WIDTH, PALM_DEPTH, TIP_REACH

_BITE = 0.025  # from the object's top down to the middle of the fingertips
_SLACK = 0.008  # beside each finger
_WIDEST = MAX_WIDTH - 0.006  # of an object that the fingers can still get around
_PIT = 0.012  # metres; an object whose middle is this far under its top is open, like a cup
_CORNERS = np.array([[-1, -1, 0], [-1, 1, 0], [1, -1, 0], [1, 1, 0]])
_CLOSINGS = yaw_rotation(ANGLES[: TURNS // 2 : 2])


def grips(points: Floats) -> Footprint:
    """Gx2 prisms, the fingers and the palm, for each way to take it from above. None, if no way.

    `points` are its surface, with its centre of mass at x = y = 0.
    """
    points = points[:: len(points) // 600 + 1]
    top = points[:, 2].max()
    height = max(top - _BITE, points[:, 2].min() + TIP_REACH)
    upper = points[points[:, 2] > height - _BITE]
    along, across = np.moveaxis((upper @ _CLOSINGS)[..., :2], -1, 0)
    between = np.abs(across) < np.abs(across).min(axis=1, keepdims=True) + 0.015
    low = np.where(between, along, np.inf).min(axis=1)
    high = np.where(between, along, -np.inf).max(axis=1)
    widths = high - low
    pinched = widths < min(_WIDEST, 1.12 * widths.min() + 0.003)
    closings, middles, widths = _CLOSINGS[pinched], (low + high)[pinched] / 2, widths[pinched]
    if _is_open(points) and not _much_room(widths):
        closings = np.concatenate([closings, _CLOSINGS, _CLOSINGS])
        middles = np.concatenate([middles, low, high])
        widths = np.concatenate([widths, np.zeros(2 * len(low))])

    halves = np.zeros((len(widths), 2, 3))
    halves[:, 0, 0] = widths / 2 + _SLACK + FINGER_BOXES[1, 1, 1]
    halves[:, 0, 1] = FINGER_BOXES[2, 1, 0]
    halves[:, 1, :2] = BODY_BOXES[1, 1, 1::-1]
    corners = halves[:, :, None] * _CORNERS
    corners[..., 0] += middles[:, None, None]
    corners[..., 2] = height + np.array([-TIP_REACH, PALM_DEPTH])[:, None]
    return Footprint.of(corners @ closings[:, None].swapaxes(-1, -2))


def struck(hands: Footprint, others: Footprint, margin: float = 0.008) -> Mask:
    """(..., G, M): whether each grip touches each of the others."""
    return np.asarray((hands.gaps(others) < margin).any(axis=-2))


def _is_open(points: Floats) -> bool:
    radii = length(points[:, :2])
    middle = points[radii < 0.4 * np.quantile(radii, 0.9), 2]
    return not len(middle) or bool(points[:, 2].max() - np.quantile(middle, 0.9) > _PIT)


def _much_room(widths: Floats) -> bool:
    return bool(len(widths) and widths.min() < _WIDEST - _SLACK)
