"""Remembered shapes put a view's segments right: they join pieces, and part what was joined."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.perception.scene import Scene
from tutee.world.finding import ON_SHAPE, Fit, Readings
from tutee.world.segments import shared_out
from tutee.world.sight import Views

_EXPLAINED = 0.75  # share of a segment that must lie on known shapes for it to be theirs alone
_LEAST_SHOWN = 0.3  # of an object's silhouette, to claim a segment that is mostly something else
_FEWEST_SAMPLES = 6
_NEWCOMER = 0.12  # share of a segment that must fill once-empty space to be a new object
_OFF_SHAPE = 0.005  # a point this far from every remembered shape is a newcomer's


def regroup(readings: Readings, fits: Mapping[int, Fit], before: Views | None) -> list[Scene]:
    """Each view. A remembered object's label is its number; what none explains is negative."""

    def off_shape(points: Floats) -> Floats:
        return np.full(len(points), _OFF_SHAPE)

    claims = {
        one.id: {
            owner: fits[owner].distances_of if owner in fits else off_shape
            for owner in _claimants(readings, fits, one.id, before)
        }
        for one in readings.scene.objects
    }
    return [shared_out(view, claims) for view in readings.scene.views]


def _claimants(
    readings: Readings, fits: Mapping[int, Fit], segment: int, before: Views | None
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
        owners = [n for n in owners if fits[n].share_shown(readings.scene, segment) > _LEAST_SHOWN]
    if not owners:
        return [-segment]
    if before and not any(fits[owner].placed for owner in owners):
        arrived = ~on.any(axis=0) & before.sees_through(readings.samples.points[its])
        if arrived.mean() > _NEWCOMER:
            owners.append(-segment)
    return owners
