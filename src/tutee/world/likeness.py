"""Which missing object each newly seen one is, by size, colour and place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.geometry.arrays import Floats, length
from tutee.perception.colors import tints
from tutee.perception.scene import SceneObject

_NEW_OBJECT_COST = 1.0  # a match with a missing object must cost less than this


@dataclass(frozen=True, eq=False)
class Missing:
    thing: SceneObject
    doubt: float  # a cost, for what speaks against its having moved
    only_to_seen_places: bool  # whatever may have been there all along is another object


def match(
    found: Sequence[SceneObject], arrived: Sequence[bool], missing: Sequence[Missing]
) -> dict[int, int]:
    """Numbers by index in `found`. `arrived` says of each that its place was seen empty before."""
    costs = np.full((len(found), len(missing) + len(found)), _NEW_OBJECT_COST)
    tints_missing = [tint_of(one.thing) for one in missing] if found else []
    for row, new in enumerate(found):
        tint = tint_of(new)
        for column, (old, its) in enumerate(zip(missing, tints_missing, strict=True)):
            color = 0.0 if tint is None or its is None else float(length(tint - its)) / 0.2
            costs[row, column] = _cost(new, old, color, arrived[row])
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {int(row): missing[column].thing.id for row, column in pairs if column < len(missing)}


def _cost(new: SceneObject, missing: Missing, color: float, arrived: bool) -> float:
    """The cheaper of two stories: it was taken elsewhere, or it shifted or fell where it was."""
    old = missing.thing
    # Sorted, the sides survive being turned over.
    growth = float(np.abs(np.log((np.sort(new.size) + 0.02) / (np.sort(old.size) + 0.02))).mean())
    distance, reach = float(length(new.centre - old.centre)), float(length(old.size)) / 2 + 0.015
    moved = 0.3 + 0.6 * color + growth + 0.15 * min(distance, 1.0) + missing.doubt
    if missing.only_to_seen_places and not arrived:
        return 2 * _NEW_OBJECT_COST
    if distance > reach:
        return moved
    return min(moved, 0.15 + 0.5 * distance / reach + 0.5 * color + 0.5 * growth + missing.doubt)


def tint_of(thing: SceneObject) -> Floats | None:
    colors = thing.cloud.colors
    return None if colors is None else tints(colors[:: len(colors) // 200 + 1]).mean(axis=0)
