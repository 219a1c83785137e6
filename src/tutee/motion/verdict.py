"""Whether a placement worked, by what the camera sees afterwards and by nothing else."""

from __future__ import annotations

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.geometry.arrays import length
from tutee.geometry.poses import invert
from tutee.motion.plans import Plan
from tutee.motion.stages import Stages
from tutee.motion.supervised_arm import SupervisedArm
from tutee.world.evidence import contradicts, shows
from tutee.world.shape import Shape
from tutee.world.world import World

# The share of an object that a view must confirm: to judge it, and to say that it has fallen.
_SEEN, _SEEN_WELL = 0.15, 0.6
_PLAIN = 0.98  # score above which a tipped object's way up is not doubted
_LID = 0.012  # the most that a lid lies below its rim
_DEEP = 0.03  # metres; so deep a hollow shows in any good view, unless it no longer opens upward
_SHIFTED = 0.02  # metres; another object that moved this far is reported
_LOWER, _LOWER_SHARE = 0.02, 0.3  # a top that has sunk by both has fallen over


def verdict_on_placed(world: World, plan: Plan, stages: Stages) -> float:
    """The least score of the step's facts in this later world. Fails unless all plainly hold."""
    assert plan.goal is not None
    step = plan.step
    for number in step.objects:
        if number not in world.entities:
            raise CannotDo(
                "object_lost", f"Object {number} is no longer in view. Check with `tutee look`."
            )
    if not is_seen(world, step.moving):
        raise _hidden(step.moving)
    require_standing(world, plan)
    if plan.tips and _sunk(world, plan.step.moving, plan.shape.moved(plan.goal)):
        raise CannotDo("not_achieved", "The object fell over as it was let go. Ask again.")
    score = _require_facts(world, plan, stages)
    _require_known_way_up(world, plan)
    return score


def is_seen(world: World, number: int) -> bool:
    """Well enough to be judged."""
    return number in world.entities and world.entity(number).evidence >= _SEEN


def require_standing(world: World, plan: Plan) -> None:
    """What was to stay the same way up must not have fallen over, wherever it now is."""
    number = plan.step.moving
    if plan.tips or plan.halfway or plan.drop:
        return
    was, now = plan.world.entity(number), world.entity(number)
    vessel = was.hollow is not None and was.hollow.depth > _DEEP
    spilt = vessel and now.evidence > _SEEN_WELL and now.hollow is None
    if spilt or _sunk(world, number, plan.shape):
        raise CannotDo("toppled", f"Object {number} has fallen over. Stand it up again.")


def verdict_on_held(rig: SupervisedArm, plan: Plan, stages: Stages) -> float:
    """The same for an object that stays in the hand."""
    frame, held = rig.glance(), rig.require_held()
    world = plan.world.moved(held.thing.id, rig.tcp() @ invert(held.grasp.world_from_tcp))
    others = plan.step.objects[1:]
    if any(contradicts(frame, world.entity(one).cloud.points) for one in others):
        raise CannotDo("scene_changed", "An object moved after the plan was made. Ask again.")
    surface = world.entity(held.thing.id).shape.surface
    if not shows(frame, surface):
        if contradicts(frame, surface):
            raise CannotDo("not_achieved", "The object does not hang as planned. Ask again.")
        raise _hidden(held.thing.id)
    return _require_facts(world, plan, stages)


def bystanders_moved(world: World, plan: Plan) -> list[str]:
    """A sentence for each other object that is not where it was."""
    riders = {plan.step.moving, *plan.world.contents_of(plan.step.moving)}
    return [
        f"Object {was.id} has moved too."
        for was in plan.world.objects
        if was.id not in riders and was.id in world.entities
        if length(world.entity(was.id).centre - was.centre) > _SHIFTED
        and any(contradicts(view.frame, was.cloud.points) for view in world.views)
    ]


def _require_facts(world: World, plan: Plan, stages: Stages) -> float:
    score = min(stages.judge(world, plan.step.facts), default=1.0)
    if score <= SURE:
        raise CannotDo(
            "not_achieved",
            f"The object was moved, but was not seen to be as asked (score {score:.2f}). "
            "Ask again.",
            score=score,
        )
    return score


def _sunk(world: World, number: int, meant: Shape) -> bool:
    """Whether it stands far less tall than it should."""
    entity, height = world.entity(number), float(np.ptp(meant.corners[:, 2]))
    seen = float(np.quantile(entity.cloud.points[:, 2], 0.995)) - entity.shape.base
    return entity.evidence > _SEEN_WELL and height - seen > max(_LOWER, _LOWER_SHARE * height)


def _require_known_way_up(world: World, plan: Plan) -> None:
    """A flat, closed top is taken for a lid, though a can or a cup on its head has one too.

    That is a fair guess for what a person stood there. For what the robot stood there, only the
    view from before can say which end is up.
    """
    step = plan.step
    if not plan.tips or any(fact.anchors for fact in step.facts) or plan.score > _PLAIN:
        return
    if _flat_topped(world.entity(step.moving).shape):
        raise CannotDo(
            "cannot_tell",
            f"Object {step.moving} was turned onto an end, but the camera cannot tell its top from "
            "its bottom. Check by eye that it is the right way up.",
        )


def _flat_topped(shape: Shape) -> bool:
    heights, radii = shape.surface[:, 2], length((shape.surface - shape.centre)[:, :2])
    middle = heights[radii < 0.6 * radii.max()]
    return len(middle) > 0 and bool(np.quantile(heights, 0.99) - np.median(middle) < _LID)


def _hidden(number: int) -> CannotDo:
    return CannotDo(
        "cannot_tell",
        f"Object {number} was moved, but is now hidden from the camera. Check it by eye.",
    )
