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
_MOST_LOST = 100  # objects remembered after their place was seen empty


@dataclass(frozen=True, eq=False)
class _Sighting:
    points: Floats
    centre: Floats
    extents: Floats  # sorted, so that they survive being turned over
    color: Floats | None
    announced: bool = False  # the robot said that it put the object here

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

    def __init__(self) -> None:
        self._known: dict[int, _Sighting] = {}
        self._lost: dict[int, None] = {}  # oldest first
        self._last_number = 0

    def moved(self, number: int, motion: Floats) -> None:
        """Say that the robot moved an object by this world-frame motion; twins then stay apart."""
        if number in self._known:
            old = self._known[number]
            points, centre = transform(motion, old.points), transform(motion, old.centre)
            self._known[number] = replace(old, points=points, centre=centre, announced=True)

    def update(self, scene: Scene) -> Scene:
        sightings = [_Sighting.of(item) for item in scene.objects]
        hidden = {number: _hidden_share(old, scene) for number, old in self._known.items()}
        matches = self._match(sightings, hidden)
        renumber = np.zeros(scene.labels.max() + 1, scene.labels.dtype)
        objects = []
        for index, (item, sighting) in enumerate(zip(scene.objects, sightings, strict=True)):
            if index not in matches:
                self._last_number += 1
            number = matches.get(index, self._last_number)
            old = self._known.get(number)
            # A glimpse past the arm must not replace a full view.
            if old is None or hidden[number] < 0.3 or _overlap(sighting, old) < 0.8:
                self._known[number] = sighting
            self._lost.pop(number, None)
            renumber[item.id] = number
            objects.append(replace(item, id=number))
        for number in sorted(hidden.keys() - matches.values()):
            if hidden[number] < 0.5:
                self._lost.setdefault(number)
        for number in list(self._lost)[:-_MOST_LOST]:
            del self._lost[number], self._known[number]
        objects.sort(key=lambda item: item.id)
        return replace(scene, labels=renumber[scene.labels], objects=tuple(objects))

    def _match(self, sightings: list[_Sighting], hidden: dict[int, float]) -> dict[int, int]:
        numbers = list(self._known)
        costs = np.full((len(sightings), len(numbers) + len(sightings)), _NEW_OBJECT_COST)
        for row, new in enumerate(sightings):
            for column, number in enumerate(numbers):
                costs[row, column] = _cost(new, self._known[number], hidden[number])
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        return {int(row): numbers[column] for row, column in pairs if column < len(numbers)}


def _cost(new: _Sighting, old: _Sighting, hidden: float) -> float:
    """The cheaper of two stories: it is where it was, or it was moved."""
    color = 0.0
    if new.color is not None and old.color is not None:
        color = float(length(new.color - old.color)) / 0.2
    shape = float(np.abs(np.log((new.extents + 0.02) / (old.extents + 0.02))).mean()) / 0.6
    distance = float(length(new.centre - old.centre))
    # What is merely out of sight has most likely stayed where it was.
    moved = 0.3 + 0.6 * (color + shape) + 0.15 * min(distance, 1.0)
    moved += 0.75 * (hidden > 0.9 and not old.announced)
    radius = float(length(old.extents)) / 2
    if distance > radius + _SAME_SURFACE:
        return moved
    # From another side, the same object shows other surfaces around the same centre.
    apart = min(1 - _overlap(new, old), distance / (radius + _SAME_SURFACE))
    return min(moved, 0.6 * apart + 0.5 * color + 0.3 * min(shape, 1.5) * (1 - hidden))


def _overlap(new: _Sighting, old: _Sighting) -> float:
    return float(np.mean(cKDTree(old.points).query(new.points)[0] < _SAME_SURFACE))


def _hidden_share(old: _Sighting, scene: Scene) -> float:
    """How much of where it was is out of view, or behind something nearer."""
    frame = scene.frame
    points = transform(invert(scene.world_from_camera), old.points)
    pixels = np.rint(frame.intrinsics.project(points))
    in_view = (points[:, 2] > 0) & np.all((pixels >= 0) & (pixels < frame.depth.shape[::-1]), 1)
    columns, rows = pixels[in_view].astype(int).T
    unobstructed = frame.depth[rows, columns] > points[in_view, 2] - _SAME_SURFACE
    return 1 - np.count_nonzero(unobstructed) / len(points)
