"""Whether a placement worked, by what the camera sees afterwards."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import transform
from tutee.motion.plans import Plan
from tutee.motion.stages import Stages
from tutee.motion.step import Step
from tutee.world.evidence import contradicts, shows
from tutee.world.shape import Shape
from tutee.world.world import World

_SAME_PLACE = 0.04
_PLAIN = 0.98
_LID = 0.012  # the most that a lid lies below its rim


Found = tuple[World, Step]


def find_again(world: World, plan: Plan, motion: Floats) -> Found | None:
    """The step in a later world's numbers, or None if an object of it is not there.

    An anchor that stayed where it was keeps the fuller of its two views.
    """
    step = plan.step
    strangers = {thing.id for thing in plan.world.objects} - {step.moving, step.anchor}
    expected = transform(motion, plan.shape.centre)
    moving = _number_of(world, step.moving, expected, {*strangers, step.anchor})
    if moving is None or step.anchor is None:
        return None if moving is None else (world, step.renumbered({step.moving: moving}))
    was = plan.world.entity(step.anchor)
    anchor = _number_of(world, step.anchor, was.centre, {*strangers, moving})
    if not contradicts(world.frame, was.cloud.points) and (
        anchor != was.id or len(world.entity(was.id).cloud) < len(was.cloud)
    ):
        others = [thing for thing in world.objects if thing.id != was.id]
        world, anchor = replace(world, objects=(*others, was)), was.id
    return (
        None
        if anchor is None
        else (world, step.renumbered({step.moving: moving, step.anchor: anchor}))
    )


def score_placed(world: World, plan: Plan, found: Found | None, stages: Stages) -> float:
    """The new view's score. If all lies exactly as planned, the first view counts as well."""
    fresh = None if found is None else min(stages.judge(found[0], found[1].facts), default=1.0)
    if not _as_planned(world.frame, plan):
        return fresh or 0.0
    if fresh is None:  # it touches its anchor so closely that the two look like one
        return plan.score
    both = np.clip([fresh, plan.score], 0.01, 0.99)
    odds = np.sqrt(np.prod(both / (1 - both)))
    return max(fresh, float(odds / (1 + odds)))


def require_known_way_up(world: World, step: Step, done: Plan) -> None:
    """A flat, closed top is taken for a lid, though a can or a cup on its head has one too.

    That is a fair guess for what a person stood there. For what the robot stood there, only the
    view from before can say which end is up.
    """
    if (
        not done.tips
        or any(fact.anchors for fact in step.facts)
        or step.hold
        or done.score > _PLAIN
    ):
        return
    thing = next((thing for thing in world.objects if thing.id == step.moving), None)
    if thing is None or _flat_topped(thing.shape):
        raise CannotDo(
            "cannot_tell",
            f"Object {step.moving} was turned onto an end, but the camera cannot tell its top from "
            "its bottom. Check by eye that it is the right way up.",
        )


def _flat_topped(shape: Shape) -> bool:
    heights, radii = shape.surface[:, 2], length((shape.surface - shape.centre)[:, :2])
    middle = heights[radii < 0.6 * radii.max()]
    return len(middle) > 0 and bool(np.quantile(heights, 0.99) - np.median(middle) < _LID)


def score_held(frame: Frame, plan: Plan) -> float:
    return plan.score if _as_planned(frame, plan) else 0.0


def _as_planned(frame: Frame, plan: Plan) -> bool:
    assert plan.goal is not None
    anchor = plan.step.anchor
    if anchor is not None and contradicts(frame, plan.world.entity(anchor).cloud.points):
        return False
    return shows(frame, transform(plan.goal, plan.shape.surface))


def _number_of(world: World, number: int, expected: Floats, taken: set[int | None]) -> int | None:
    """Whatever lies where it should; else wherever tracking says that it went."""
    distances = {
        thing.id: float(length(thing.centre - expected))
        for thing in world.objects
        if thing.id not in taken
    }
    if distances.get(number, np.inf) < 2 * _SAME_PLACE:
        return number
    nearest = min(distances, key=lambda other: distances[other], default=None)
    if nearest is not None and distances[nearest] < _SAME_PLACE:
        return nearest
    if number in distances:
        return number
    return nearest if nearest is not None and distances[nearest] < 4 * _SAME_PLACE else None
