"""People say "the bowl next to the plate" of the nearer bowl, also if neither or both are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from tutee.errors import TuteeError
from tutee.geometry.arrays import length, unit
from tutee.goals.facts import Anchor
from tutee.language.discourse import Discourse
from tutee.language.survey import Survey

_Result = TypeVar("_Result")
# The loosest fit that counts, and by how much it must beat the next. Both are our own judgement.
_WIDEST_GAP, _CLEARLY_NEARER = 0.2, 0.05  # metres between the two objects
_WIDEST_BEND, _CLEARLY_STRAIGHTER = np.radians(80), np.radians(30)


def leniently(read: Callable[[Discourse], _Result], said: Discourse) -> _Result:
    """Strictly first, so that a loose fit never competes with a true one."""
    try:
        return read(said)
    except TuteeError as refusal:
        if refusal.reason not in ("no_such_object", "ambiguous_object"):
            raise
        try:
            return read(replace(said, lenient=True))
        except TuteeError:
            raise refusal from None


def best_fit(
    survey: Survey, relation: str, rivals: Sequence[tuple[int, tuple[Anchor, ...]]]
) -> int | None:
    """Of several objects, each with its anchors, the one that clearly fits best."""
    if relation not in ("near", "next to", "between") or len({one for one, _ in rivals}) < 2:
        return None
    misfit, most, lead = _gap, _WIDEST_GAP, _CLEARLY_NEARER
    if relation == "between":
        misfit, most, lead = _bend, _WIDEST_BEND, _CLEARLY_STRAIGHTER
    ranking = sorted((misfit(survey, one, anchors), one) for one, anchors in rivals)
    least, best = ranking[0]
    runner_up = next(value for value, one in ranking if one != best)
    return best if least < most and runner_up > least + lead else None


def _gap(survey: Survey, number: int, anchors: tuple[Anchor, ...]) -> float:
    world, (anchor,) = survey.world, anchors
    if not isinstance(anchor, int) or survey.supports[number] == anchor:
        return np.inf
    return float(world.entity(number).shape.contour.gap(world.entity(anchor).shape.contour))


def _bend(survey: Survey, number: int, anchors: tuple[Anchor, ...]) -> float:
    """Of the way from one anchor to the other, over the object."""
    legs = unit(np.diff([survey.place(one) for one in (anchors[0], number, anchors[1])], axis=0))
    return float(2 * np.arcsin(np.minimum(length(legs[0] - legs[1]) / 2, 1)))
