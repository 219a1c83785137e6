"""A view of one object and its surroundings."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Ints, Mask
from tutee.perception.scene import Scene
from tutee.perception.view import View, square


class Sight(View):
    def __init__(self, scene: Scene, object_id: int) -> None:
        super().__init__(scene.frame, scene.world_from_camera)
        self.labels = scene.labels
        # Readings at an object's edge are ragged, and often go unlabelled.
        self.outline: Mask = cv2.dilate((scene.labels == object_id).view(np.uint8), square(3)) > 0
        self._covered = (self.outline & (self.depth > 0)).ravel()
        self._covered[0] = False

    def on_object(self, pixels: Ints) -> Mask:
        covered: Mask = self._covered[pixels]
        return covered
