"""Anchoring: an object keeps its number while it is hidden, and after it was moved."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, transform
from tutee.perception.scene import Scene, SceneObject

_SAMPLES = 200
_SAME_SURFACE = 0.015  # metres between two sightings of one surface
_NEW_OBJECT_COST = 1.0
_MOST_UNSEEN = 100  # objects remembered beside those in view


@dataclass(frozen=True)
class _View:
    """Shares of the place where an object was last seen."""

    outside: float  # of the image
    unseen: float  # outside, behind something nearer, or without a reading


@dataclass(frozen=True, eq=False)
class _Sighting:
    points: Floats
    centre: Floats
    extents: Floats  # sorted, so that they survive being turned over
    color: Floats | None

    @staticmethod
    def of(item: SceneObject) -> _Sighting:
        cloud = item.cloud.select(np.linspace(0, len(item.cloud) - 1, _SAMPLES).astype(int))
        color = None
        if cloud.colors is not None:
            # Shading changes brightness far more than it changes the share of each channel.
            total = cloud.colors.sum(axis=1, keepdims=True)
            color = np.mean(np.hstack([(cloud.colors + 0.02) / (total + 0.06), total / 15]), axis=0)
        return _Sighting(cloud.points, item.centre, np.sort(item.size), color)


class Tracker:
    """Renumbers each scene to agree with the earlier ones. A number is never reused."""

    def __init__(self, after: int = 0) -> None:
        self._known: dict[int, _Sighting] = {}  # the longest unseen first
        self._present: set[int] = set()
        self._last_number = after

    def moved(self, number: int, motion: Floats) -> None:
        """Say that the robot moved an object by this world-frame motion; twins then stay apart."""
        if number in self._known:
            old = self._known[number]
            points, centre = transform(motion, old.points), transform(motion, old.centre)
            self._known[number] = replace(old, points=points, centre=centre)

    def update(self, scene: Scene) -> Scene:
        sightings = [_Sighting.of(item) for item in scene.objects]
        views = {number: _view_of(old, scene) for number, old in self._known.items()}
        matches = self._match(sightings, views)
        renumber = np.zeros(scene.labels.max() + 1, scene.labels.dtype)
        objects = []
        for index, (item, sighting) in enumerate(zip(scene.objects, sightings, strict=True)):
            if index not in matches:
                self._last_number += 1
            number = matches.get(index, self._last_number)
            old = self._known.pop(number, None)
            # A glimpse past the arm must not replace a full view.
            if old is not None and views[number].unseen > 0.3 and _is_part_of(sighting, old):
                sighting = old
            self._known[number] = sighting
            renumber[item.id] = number
            objects.append(replace(item, id=number))
        still_there = {number for number in self._present if views[number].unseen > 0.9}
        for number in list(self._known)[: -len(objects) - _MOST_UNSEEN]:
            del self._known[number]
        self._present = (still_there | {item.id for item in objects}) & self._known.keys()
        objects.sort(key=lambda item: item.id)
        return replace(scene, labels=renumber[scene.labels], objects=tuple(objects))

    def _match(self, sightings: list[_Sighting], views: dict[int, _View]) -> dict[int, int]:
        numbers = list(self._known)
        costs = np.full((len(sightings), len(numbers) + len(sightings)), _NEW_OBJECT_COST)
        for row, new in enumerate(sightings):
            for column, number in enumerate(numbers):
                old, is_present = self._known[number], number in self._present
                costs[row, column] = _cost(new, old, views[number], is_present)
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        return {int(row): numbers[column] for row, column in pairs if column < len(numbers)}


def _cost(new: _Sighting, old: _Sighting, view: _View, is_present: bool) -> float:
    """The cheaper of two stories: it was moved, or it is where it was."""
    color = 0.0
    if new.color is not None and old.color is not None:
        color = float(length(new.color - old.color)) / 0.2
    growth = np.log((new.extents + 0.02) / (old.extents + 0.02)) / 0.6
    distance = float(length(new.centre - old.centre))
    moved = 0.3 + 0.6 * (color + float(np.abs(growth).mean())) + 0.15 * min(distance, 1.0)
    if is_present and view.unseen > 0.9:
        # What is out of view has stayed where it was; what the arm covers may have been taken.
        moved += 0.75 if view.outside > 0.5 else 0.3
    absence = 0.0 if is_present else 0.08
    reach = float(length(old.extents)) / 2 + _SAME_SURFACE
    if distance > reach:
        return moved + absence
    # From another side, the same object shows other surfaces around the same centre.
    apart = min(1 - _overlap(new, old), distance / reach)
    change = float(np.maximum(growth, -growth * (1 - view.unseen)).mean())
    return min(moved, 0.6 * apart + 0.5 * color + 0.3 * min(change, 1.5)) + absence


def _overlap(new: _Sighting, old: _Sighting) -> float:
    return float(np.mean(cKDTree(old.points).query(new.points)[0] < _SAME_SURFACE))


def _is_part_of(new: _Sighting, old: _Sighting) -> bool:
    return bool(new.extents.sum() < old.extents.sum()) and _overlap(new, old) > 0.8


def _view_of(old: _Sighting, scene: Scene) -> _View:
    frame = scene.frame
    points = transform(invert(scene.world_from_camera), old.points)
    pixels = np.rint(frame.intrinsics.project(points))
    in_view = (points[:, 2] > 0) & np.all((pixels >= 0) & (pixels < frame.depth.shape[::-1]), 1)
    columns, rows = pixels[in_view].astype(int).T
    unobstructed = frame.depth[rows, columns] > points[in_view, 2] - _SAME_SURFACE
    return _View(1 - float(in_view.mean()), 1 - np.count_nonzero(unobstructed) / len(points))
