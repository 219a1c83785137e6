"""What all the views of a scene say about a point, and about one object."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.perception.scene import Scene
from tutee.perception.view import View, square

# Aligned cameras still disagree by a pixel or so, and by this much in depth.
_DISAGREEMENT = 0.0015


class Views:
    """The view that sees a point best answers. Pixels are numbered on through all the images."""

    def __init__(self, each: Sequence[View]) -> None:
        self.each = each

    @staticmethod
    def of(scene: Scene) -> Views:
        return Views([View(view.frame, view.world_from_camera) for view in scene.views])

    def look_up(self, points: Floats, *, slack: int | None = None) -> tuple[Floats, Ints]:
        """As `View.look_up`."""
        first, *others = self.each
        behind, pixels = first.look_up(points, slack=slack)
        before = first.frame.depth.size
        for view in others:
            its, its_pixels = view.look_up(points, slack=max(slack or 0, 1))
            its += _DISAGREEMENT
            better = (its < behind) | (np.isnan(behind) & ~np.isnan(its))
            behind = np.where(better, its, behind)
            pixels = np.where(better, its_pixels + before, pixels)
            before += view.frame.depth.size
        return behind, pixels

    def sees_through(self, points: Floats) -> Mask:
        """Where there is surely nothing."""
        return np.asarray(np.any([view.sees_through(points) for view in self.each], axis=0))

    def shifted(self, new_from_old: Floats) -> Views:
        return Views([View(one.frame, new_from_old @ one.world_from_camera) for one in self.each])


class ObjectView(View):
    """One camera's view of an object and its surroundings."""

    def __init__(self, scene: Scene, object_id: int) -> None:
        super().__init__(scene.frame, scene.world_from_camera)
        self.labels = scene.labels
        own = scene.labels == object_id
        # Readings at an object's edge are ragged, and often go unlabelled.
        self.outline: Mask = cv2.dilate(own.view(np.uint8), square(3)) > 0
        lens = scene.frame.intrinsics
        self.area = float((scene.frame.depth[own] ** 2).sum()) / (lens.fx * lens.fy)  # in view


class Sight(Views):
    """Of one object. The view that shows the most of it comes first."""

    each: Sequence[ObjectView]

    def __init__(self, scene: Scene, object_id: int) -> None:
        views = [ObjectView(view, object_id) for view in scene.views]
        super().__init__(sorted(views, key=lambda view: -view.area))
        self.eye = self.each[0].eye
        self.eyes = [view.eye for view in self.each if view.area] or [self.eye]
        self._covered = np.concatenate([(v.outline & (v.depth > 0)).ravel() for v in self.each])
        self._covered[0] = False

    def on_object(self, pixels: Ints) -> Mask:
        covered: Mask = self._covered[pixels]
        return covered
