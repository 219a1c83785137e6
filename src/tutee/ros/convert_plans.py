"""Goals, steps and plans as messages, and back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from tutee_ros import msg

from tutee.errors import BadInput
from tutee.goals.facts import Anchor, Fact, Goal, Region, Spot, Tabletop
from tutee.motion.intent import intent
from tutee.motion.plans import Plan
from tutee.motion.step import Step
from tutee.robot.arm import Trajectory
from tutee.ros import convert
from tutee.ros.convert_world import shape_from, shape_message, world_from, world_message
from tutee.ros.rest import fields_but, rest_from, rest_message
from tutee.world.world import World


def goal_message(facts: Sequence[Fact], held: int | None = None) -> Any:
    return msg.Goal(
        facts=[
            msg.Fact(
                relation=fact.relation,
                subject=int(fact.subject),
                anchors=[_anchor_message(anchor) for anchor in fact.anchors],
            )
            for fact in facts
        ],
        held=int(held or 0),
    )


def goal_from(message: Any) -> Goal:
    choices: dict[int, dict[int, list[Fact]]] = defaultdict(lambda: defaultdict(list))
    for one in message.facts:
        fact = Fact(one.relation, one.subject, tuple(map(_anchor_from, one.anchors)))
        choices[one.choice][one.choice and one.option].append(fact)
    return Goal(
        tuple(choices.pop(0, {0: []})[0]),
        tuple(tuple(Goal(tuple(facts)) for facts in each.values()) for each in choices.values()),
        message.held or None,
    )


def step_message(step: Step) -> Any:
    return msg.Step(
        moving=int(step.moving),
        goal=goal_message(step.facts, step.moving if step.hold else None),
        caveats=list(step.caveats),
        rest=rest_message(fields_but(step, "moving", "facts", "hold", "caveats")),
    )


def step_from(message: Any) -> Step:
    goal = goal_from(message.goal)
    if goal.choices:
        raise BadInput("bad_goal", "One step has no choices. Send such a goal to teacher/do.")
    asked = message.moving, goal.facts, goal.held is not None, tuple(message.caveats)
    return Step(*asked, **rest_from(message.rest))


def plan_message(
    plan: Plan, base_frame: str, joints: Sequence[str], known: World | None = None
) -> Any:
    """A world that is `known` to the receiver is left out.

    The fields from `score` on are for other programs: `plan_from` reads them from `rest`.
    """

    def legs(part: object) -> list[Any]:
        found = [leg for leg in vars(part).values() if isinstance(leg, Trajectory)] if part else []
        return [convert.trajectory_message(leg, joints) for leg in found]

    return msg.Plan(
        scene=msg.Scene() if plan.world is known else world_message(plan.world, base_frame),
        step=step_message(plan.step),
        shape=shape_message(plan.shape),
        score=float(plan.score),
        goal=[] if plan.goal is None else [convert.pose_message(plan.goal)],
        grasp=[convert.grasp_message(plan.grasp)] if plan.grasp else [],
        pick=legs(plan.pick),
        put=legs(plan.put),
        halfway=plan.halfway,
        words=intent(plan),
        rest=rest_message(fields_but(plan, "world", "step", "shape")),
    )


def plan_from(message: Any, known: World | None = None) -> Plan:
    world = known if known and not message.scene.width else world_from(message.scene)
    parts = step_from(message.step), shape_from(message.shape)
    return Plan(world, *parts, **rest_from(message.rest))


def _anchor_message(anchor: Anchor) -> Any:
    if isinstance(anchor, Tabletop):
        return msg.Anchor(kind=msg.Anchor.TABLE)
    if isinstance(anchor, Spot | Region):
        sides = {key: one if key == "name" else float(one) for key, one in asdict(anchor).items()}
        kind = msg.Anchor.SPOT if isinstance(anchor, Spot) else msg.Anchor.REGION
        return msg.Anchor(kind=kind, **sides)
    return msg.Anchor(object=int(anchor))


def _anchor_from(one: Any) -> Anchor:
    anchors: dict[int, Anchor] = {
        one.OBJECT: one.object,
        one.SPOT: Spot(one.x, one.y),
        one.REGION: Region(one.name, one.x, one.y, one.width, one.height, one.yaw_deg),
        one.TABLE: Tabletop(),
    }
    if one.kind not in anchors:
        raise BadInput("bad_goal", f"An anchor's kind is from 0 to 3, not {one.kind}.")
    return anchors[one.kind]
