"""Aims, shapes and plans as messages, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tutee_ros import msg

from tutee.motion.plans import Plan
from tutee.motion.routes import Pick, Put
from tutee.motion.stages import Aim
from tutee.ros import convert
from tutee.world.shape import Shape


def aim_message(aim: Aim) -> Any:
    return msg.Aim(
        moving=int(aim.moving),
        relation=aim.relation,
        anchor=int(aim.anchor or 0),
        region=[convert.body_message(aim.region)] if aim.region else [],
        spot=convert.packed(aim.spot, "d"),
        hold=aim.hold,
        caveats=list(aim.caveats),
    )


def aim_from(message: Any) -> Aim:
    return Aim(
        message.moving,
        message.relation,
        message.anchor or None,
        next(map(convert.body_from, message.region), None),
        tuple(message.spot) or None,
        message.hold,
        tuple(message.caveats),
    )


def shape_message(shape: Shape) -> Any:
    return msg.Shape(
        surface=convert.packed(shape.surface, "d"),
        corners=convert.packed(shape.corners, "d"),
        centre_of_mass=convert.point_message(shape.centre_of_mass),
    )


def shape_from(message: Any) -> Shape:
    surface, corners = convert.rows(message.surface), convert.rows(message.corners)
    return Shape(surface, corners, convert.xyz(message.centre_of_mass))


def plan_message(plan: Plan, base_frame: str, joints: Sequence[str]) -> Any:
    def legs(part: Pick | Put | None) -> list[Any]:
        trajectories = vars(part).values() if part else ()
        return [convert.trajectory_message(leg, joints) for leg in trajectories if leg]

    return msg.Plan(
        scene=convert.scene_message(plan.scene, base_frame),
        aim=aim_message(plan.aim),
        shape=shape_message(plan.shape),
        score=float(plan.score),
        goal=[] if plan.goal is None else [convert.pose_message(plan.goal)],
        grasp=[convert.grasp_message(plan.grasp)] if plan.grasp else [],
        pick=legs(plan.pick),
        put=legs(plan.put),
        halfway=plan.halfway,
    )


def plan_from(message: Any) -> Plan:
    return Plan(
        convert.scene_from(message.scene),
        aim_from(message.aim),
        shape_from(message.shape),
        message.score,
        next(map(convert.pose_from, message.goal), None),
        next(map(convert.grasp_from, message.grasp), None),
        Pick(*map(convert.trajectory_from, message.pick)) if message.pick else None,
        Put(*map(convert.trajectory_from, message.put)) if message.put else None,
        message.halfway,
    )
