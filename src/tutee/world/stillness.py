"""Noticing, from quick glimpses, when a table has come to rest."""

from __future__ import annotations

import time
from dataclasses import replace

import numpy as np
from scipy import ndimage

from tutee.geometry.camera import Frame
from tutee.geometry.poses import transform
from tutee.perception.planes import margins_within
from tutee.perception.scene import Scene
from tutee.perception.table import TALLEST_OBJECT

_AT_REST = 0.4  # seconds without a change, after which the table has settled
_FEWEST_PIXELS = 8  # of a glimpse: about a small block
_NOISE = 0.015  # metres at a metre, of a stereo camera between two frames


class Stillness:
    """What goes on beside the table does not count."""

    def __init__(self, scene: Scene) -> None:
        self._pose, self._outline = scene.world_from_camera, scene.table_outline
        self._last: Frame | None = None  # in which something had changed
        self._changed, self._is_told = time.monotonic(), True
        self.seconds = 0.0  # for which nothing has moved

    def has_settled(self, glimpse: Frame) -> bool:
        """True once after each stir."""
        if self._last is None or self._differs(self._last, glimpse):
            self._is_told = self._last is None
            self._last, self._changed = glimpse, time.monotonic()
        # A camera of the user's own may stamp nothing.
        self.seconds = glimpse.stamp - self._last.stamp or time.monotonic() - self._changed
        settled = not self._is_told and self.seconds >= _AT_REST
        self._is_told |= settled
        return settled

    def _differs(self, before: Frame, now: Frame) -> bool:
        nearer = np.minimum(before.depth, now.depth)
        changed = (nearer > 0) & (np.abs(now.depth - before.depth) > _NOISE * np.maximum(nearer, 1))
        changed = ndimage.binary_opening(changed, np.ones((2, 2), bool))
        points = transform(self._pose, replace(now, depth=nearer).points()[changed])
        over = (margins_within(self._outline, points[:, :2]) > 0) & (points[:, 2] < TALLEST_OBJECT)
        return bool(over.sum() >= _FEWEST_PIXELS)
