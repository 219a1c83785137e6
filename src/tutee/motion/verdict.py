"""Whether a placement worked, by what the camera sees afterwards."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import transform
from tutee.motion.plans import Plan
from tutee.motion.shape import Shape, object_by_id, shape_of
from tutee.motion.stages import Aim, Stages
from tutee.motion.witness import contradicts, shows
from tutee.perception.scene import Scene

_SAME_PLACE = 0.04
_PLAIN = 0.98
_LID = 0.012  # the most that a lid lies below its rim


Found = tuple[Scene, Aim]


def find_again(scene: Scene, plan: Plan, motion: Floats) -> Found | None:
    """The aim in a later scene's numbers, or None if an object of it is not there.

    An anchor that stayed where it was keeps the fuller of its two views.
    """
    aim = plan.aim
    strangers = {thing.id for thing in plan.scene.objects} - {aim.moving, aim.anchor}
    expected = transform(motion, plan.shape.centre)
    moving = _number_of(scene, aim.moving, expected, {*strangers, aim.anchor})
    if moving is None or aim.anchor is None:
        return None if moving is None else (scene, replace(aim, moving=moving))
    was = object_by_id(plan.scene, aim.anchor)
    anchor = _number_of(scene, aim.anchor, was.centre, {*strangers, moving})
    if not contradicts(scene.frame, was.cloud.points) and (
        anchor != was.id or len(object_by_id(scene, was.id).cloud) < len(was.cloud)
    ):
        others = [thing for thing in scene.objects if thing.id != was.id]
        scene, anchor = replace(scene, objects=(*others, was)), was.id
    return None if anchor is None else (scene, replace(aim, moving=moving, anchor=anchor))


def score_placed(scene: Scene, plan: Plan, found: Found | None, stages: Stages) -> float:
    """The new view's score. If all lies exactly as planned, the first view counts as well."""
    fresh = None if found is None else stages.judge(*found)
    if not _as_planned(scene.frame, plan):
        return fresh or 0.0
    if fresh is None:  # it touches its anchor so closely that the two look like one
        return plan.score
    both = np.clip([fresh, plan.score], 0.01, 0.99)
    odds = np.sqrt(np.prod(both / (1 - both)))
    return max(fresh, float(odds / (1 + odds)))


def require_known_way_up(scene: Scene, aim: Aim, done: Plan) -> None:
    """A flat, closed top is taken for a lid, though a can or a cup on its head has one too.

    That is a fair guess for what a person stood there. For what the robot stood there, only the
    view from before can say which end is up.
    """
    if not done.tips or aim.anchor is not None or aim.region or aim.hold or done.score > _PLAIN:
        return
    thing = next((thing for thing in scene.objects if thing.id == aim.moving), None)
    if thing is None or _flat_topped(shape_of(scene, thing)):
        raise CannotDo(
            "cannot_tell",
            f"Object {aim.moving} was turned onto an end, but the camera cannot tell its top from "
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
    anchor = plan.aim.anchor
    if anchor is not None and contradicts(frame, object_by_id(plan.scene, anchor).cloud.points):
        return False
    return shows(frame, transform(plan.goal, plan.shape.surface))


def _number_of(scene: Scene, number: int, expected: Floats, taken: set[int | None]) -> int | None:
    """Whatever lies where it should; else wherever tracking says that it went."""
    distances = {
        thing.id: float(length(thing.centre - expected))
        for thing in scene.objects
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
