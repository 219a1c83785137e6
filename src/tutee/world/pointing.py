"""Which object a pointing hand means."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.perception.gesture import Ray
from tutee.world.entity import Entity

_SLACK = 0.03  # metres beside an object at which people still aim
_FARTHEST = 1.5  # metres along a pointing ray
_BETWEEN = 0.3  # a ray this far along the way from one object to the next may mean either
_CORE = 0.55  # of its radius: a ray through this much of an object means it
_IN_LINE = 0.015  # two objects this close, as seen from the fingertip, are one behind the other


@dataclass(frozen=True, eq=False)
class Pointing:
    origin: Floats  # the fingertip
    direction: Floats
    end: Floats  # by the object, or on the table
    candidates: tuple[int, ...]  # none if it points at nothing, and several if between them


def pointing_among(rays: Iterable[Ray], objects: Sequence[Entity]) -> Pointing | None:
    """Of several hands or views, the surest that points at something."""
    found = [_pointing(ray, objects) for ray in sorted(rays, key=lambda ray: ray.spread)]
    return next((one for one in found if one.candidates), found[0] if found else None)


def _pointing(ray: Ray, objects: Sequence[Entity]) -> Pointing:
    origin, direction = ray.origin, ray.direction
    to_table = min(origin[2] / max(-direction[2], 1e-6), _FARTHEST)
    ahead, aside, radii, gaps = {}, {}, {}, {}
    for one in objects:
        along = (one.cloud.points - origin) @ direction
        off = length(one.cloud.points - origin - along[:, None] * direction)
        off = off[(along > -_SLACK / 2) & (along < to_table + 2 * _SLACK)]
        ahead[one] = float((one.centre - origin) @ direction)
        gap = off.min(initial=np.inf) / (_SLACK + 1.5 * ray.spread * max(ahead[one], 0))
        if gap < 2:
            offset = one.shape.centre - origin
            aside[one], gaps[one] = offset - (offset @ direction) * direction, gap
            radii[one] = float(one.size[:2].mean() + one.size[2]) / 4 + _SLACK
    if min(gaps.values(), default=1) >= 1:
        return Pointing(origin, direction, origin + to_table * direction, ())
    # Furniture is meant only if nothing on it is.
    rivals = [one for one in gaps if not one.fixed]
    rivals = rivals if any(gaps[one] < 1 for one in rivals) else list(gaps)
    best = min(rivals, key=lambda one: length(aside[one]) / radii[one])
    in_line = [one for one in rivals if length(aside[one] - aside[best]) < _IN_LINE]
    best = min(in_line, key=lambda one: ahead[one] + radii[one])

    def is_as_likely(other: Entity) -> bool:
        way = aside[other] - aside[best]
        gone = float(-aside[best] @ way / (way @ way))
        return gone / radii[best] * (1 - _BETWEEN) > (1 - gone) / radii[other] * _BETWEEN

    squarely = length(aside[best]) < _CORE * (radii[best] - _SLACK)
    others = [one for one in rivals if not (squarely or one in in_line) and is_as_likely(one)]
    end = origin + max(ahead[best], _SLACK) * direction
    return Pointing(origin, direction, end, tuple(one.id for one in (best, *others)))
