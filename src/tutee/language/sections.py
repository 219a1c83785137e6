"""The parts of a piece of furniture that hold things, such as its top drawer."""

from __future__ import annotations

from tutee.world.entity import Entity
from tutee.world.world import World

# Where a part's rim lies, as a share of the whole's height. They overlap, as it may have two parts.
LEVELS = {"top": (0.7, 1.1), "middle": (0.4, 0.8), "bottom": (0.0, 0.55)}
_TOUCHING = 0.015  # the ragged edges of two segments
_NEARLY_AS_WIDE = 0.7  # as its cabinet; a bowl that touches the cabinet is no drawer


def sections_of(world: World, number: int, level: str | None) -> list[int]:
    """A camera sees an open drawer as an object of its own, which hangs on its cabinet."""
    whole = world.entity(number)
    low, high = LEVELS[level] if level else (0.0, LEVELS["top"][1])
    return [
        one.id
        for one in world.entities.values()
        if one is not whole and _hangs_on(one, whole)
        if one.hollow and low < one.hollow.rim_height / whole.shape.top < high
    ]


def _hangs_on(part: Entity, whole: Entity) -> bool:
    from scipy.spatial import cKDTree

    lowest = part.centre[2] - part.size[2] / 2
    if lowest > whole.shape.top - _TOUCHING or part.size[0] < _NEARLY_AS_WIDE * whole.size[1]:
        return False
    gaps = cKDTree(whole.cloud.points[::3]).query(part.cloud.points[::3], distance_upper_bound=0.02)
    return bool(gaps[0].min() < _TOUCHING)
