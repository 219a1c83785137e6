"""The leftmost, the biggest, the second nearest. What the camera cannot tell apart is a tie."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.language.command import Rank
from tutee.language.survey import Survey

SIZES = ("size", "height", "length", "width")
_SAME_SIZE = 0.06  # as a share of a side
_SAME_PLACE = 0.01  # metres within which two objects tie for "leftmost" and the like


def tolerance(measure: str) -> float:
    return _SAME_SIZE if measure in SIZES else _SAME_PLACE


def measured(
    survey: Survey, numbers: Sequence[int], measure: str, origin: Floats | None = None
) -> Floats:
    """More is more so. Sizes are logarithms; a distance is from `origin`, or from the viewer."""
    entities = [survey.world.entity(number) for number in numbers]
    centres = np.array([entity.centre for entity in entities])
    values: Floats
    if measure in SIZES:
        sides = np.log(np.maximum([_sides(survey, number) for number in numbers], 0.002))
        values = {
            "size": sides.mean(axis=1),
            "height": sides[:, 2],
            "length": sides.max(axis=1),
            "width": sides[:, 0],
        }[measure]
    elif measure == "distance":
        values = length(centres[:, :2] - (survey.world.viewer if origin is None else origin))
    elif measure in ("top", "bottom", "middle"):
        carrying = np.array([number in survey.supports.values() for number in numbers])
        raised = np.array([survey.supports[number] is not None for number in numbers])
        middle = centres[:, :2].mean(axis=0) if len(numbers) > 2 else survey.middle
        bases = centres[:, 2] - [entity.size[2] / 2 for entity in entities]
        values = {
            "top": raised * (1 + bases),
            "bottom": carrying * 1.0 - raised * (1 + bases) / 4,
            "middle": (carrying & raised) - length(centres[:, :2] - middle),
        }[measure]
    else:
        values = (centres[:, :2] - survey.middle) @ survey.way(measure)
    return values


def _sides(survey: Survey, number: int) -> Floats:
    """Long side, short side and height, with what the camera cannot see of them."""
    import cv2

    corners = survey.world.entity(number).shape.corners
    _, outline, _ = cv2.minAreaRect(corners[:, :2].astype(np.float32))
    return np.array([max(outline), min(outline), np.ptp(corners[:, 2])])


def ranked(
    survey: Survey, numbers: Sequence[int], rank: Rank, wanted: int | None, origin: Floats | None
) -> list[int]:
    """The `wanted` best with all that tie with them or, for None, the group that the word fits."""
    if not numbers or abs(rank.nth) > len(numbers):
        return []
    values = measured(survey, numbers, rank.measure, origin) * (1 if rank.most else -1)
    descending, slack = np.sort(values)[::-1], tolerance(rank.measure)
    if rank.nth != 1:
        fits = np.abs(values - descending[rank.nth - (rank.nth > 0)]) <= slack
    elif wanted or not rank.plain:
        fits = values >= descending[min(wanted or 1, len(numbers)) - 1] - slack
    elif rank.measure in SIZES:  # the big ones end at the widest step in size
        steps = np.append(-np.diff(descending), slack)
        fits = values >= descending[np.argmax(steps)]
    elif rank.measure == "middle":
        fits = length(np.array([survey.place(one) for one in numbers]) - survey.middle) < 0.15
    else:
        fits = values > 0
    return [number for number, fit in zip(numbers, fits, strict=True) if fit]


def is_aside(survey: Survey, number: int, rank: Rank) -> bool:
    """The only cup is "on the left" if it is left of the table's middle, or of most things."""
    if rank.measure not in ("left", "right", "front", "back"):
        return True
    values = measured(survey, [number, *survey.world.entities], rank.measure)
    return bool(values[0] > min(0, values[1:].mean()) + 4 * _SAME_PLACE)


def in_order(numbers: Sequence[int], values: Floats, slack: float) -> list[int]:
    """Ascending. Those within `slack` of each other keep the order that they are given in."""
    order = np.argsort(values)
    levels = np.zeros(len(numbers), int)
    first = 0
    for index in range(1, len(order)):
        if values[order[index]] - values[order[first]] > slack:
            first = index
        levels[order[index]] = first
    return [numbers[index] for index in np.argsort(levels, kind="stable")]
