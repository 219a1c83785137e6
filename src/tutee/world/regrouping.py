"""Remembered shapes put a view's segments right: they join pieces, and part what was joined."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.cloud import Cloud
from tutee.perception.scene import SceneObject
from tutee.perception.view import View
from tutee.world.finding import ON_SHAPE, Fit, Readings

_EXPLAINED = 0.75  # of a segment
_LEAST_SHOWN = 0.3  # of an object's silhouette, to claim a segment that is mostly something else
_FEWEST_SAMPLES, _FEWEST_POINTS = 6, 25
_NEWCOMER = 0.12  # of a segment


@dataclass(eq=False)
class Groups:
    """A remembered object's label is its number. What none explains has a negative one."""

    labels: Ints
    pieces: dict[int, list[Cloud]] = field(default_factory=dict)

    def add(self, label: int, cloud: Cloud) -> None:
        self.pieces.setdefault(label, []).append(cloud)


def regroup(readings: Readings, fits: Mapping[int, Fit], before: View | None) -> Groups:
    scene = readings.scene
    claims = {one.id: _claimants(readings, fits, one.id, before) for one in scene.objects}
    renumbered = np.zeros(scene.labels.max() + 1, np.int32)
    for segment, owners in claims.items():
        renumbered[segment] = owners[0]
    groups = Groups(renumbered[scene.labels])
    for one in scene.objects:
        if len(claims[one.id]) == 1:
            groups.add(claims[one.id][0], one.cloud)
        else:
            _divide(readings, one, {owner: fits.get(owner) for owner in claims[one.id]}, groups)
    return groups


def _claimants(
    readings: Readings, fits: Mapping[int, Fit], segment: int, before: View | None
) -> list[int]:
    its = readings.segments == segment
    distances = {number: fit.distances[its] for number, fit in fits.items()}
    distances = {number: row for number, row in distances.items() if row.min() < ON_SHAPE}
    if not distances:
        return [-segment]
    on = np.array(list(distances.values())) < ON_SHAPE
    alone = (on & (on.sum(axis=0) == 1)).sum(axis=1)
    best = np.minimum(list(distances.values()), ON_SHAPE).mean(axis=1).argmin()
    owners = [n for i, n in enumerate(distances) if i == best or alone[i] >= _FEWEST_SAMPLES]
    if on.any(axis=0).mean() < _EXPLAINED:
        labels = readings.scene.labels
        owners = [n for n in owners if fits[n].share_shown(labels, segment) > _LEAST_SHOWN]
    if not owners:
        return [-segment]
    if before and not any(fits[owner].placed for owner in owners):
        arrived = ~on.any(axis=0) & before.sees_through(readings.samples.points[its])
        if arrived.mean() > _NEWCOMER:
            owners.append(-segment)
    return owners


def _divide(
    readings: Readings, segment: SceneObject, owners: Mapping[int, Fit | None], groups: Groups
) -> None:
    """Each point goes to the nearest shape, or to the owner without one if it lies on none."""

    def owner_of(points: Floats, among: list[int]) -> Ints:
        distances = [
            fit.distances_of(points) if (fit := owners[owner]) else np.full(len(points), 0.005)
            for owner in among
        ]
        chosen: Ints = np.array(among)[np.argmin(distances, axis=0)]
        return chosen

    among = list(owners)
    chosen = owner_of(segment.cloud.points, among)
    kept = [owner for owner in among if np.count_nonzero(chosen == owner) >= _FEWEST_POINTS]
    if kept != among:
        among = kept or among[:1]
        chosen = owner_of(segment.cloud.points, among)
    for owner in among:
        groups.add(owner, segment.cloud.select(chosen == owner))
    rows, columns = np.nonzero(readings.scene.labels == segment.id)
    groups.labels[rows, columns] = owner_of(readings.view.points_at(rows, columns), among)
