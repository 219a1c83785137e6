"""A plan as the page draws it, before anything moves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.motion.plans import Plan
from tutee.robot.kinematics import Kinematics
from tutee.web.arm import hand_items
from tutee.web.shapes import GREEN, PURPLE, View, item
from tutee.web.table import SeenTable, foot_of

if TYPE_CHECKING:
    from tutee.jobs.planner import PlannedStep

_POINTS_A_LEG = 24


def plan_drawing(table: SeenTable, plan: Plan, number: int | None) -> View:
    """`number` counts the step within a job of several."""
    kinematics, step = Kinematics(table.cell.settings), plan.step
    items, goals = [], []
    if plan.grasp and (plan.pick or not plan.put):
        hand, width = plan.grasp.world_from_tcp, plan.grasp.opening
        items = hand_items(kinematics, hand, width, PURPLE, glass=0.4)
    if plan.goal is not None:
        where = table.words.say(plan.rests_on or "in the air")
        words = f"{f'{number}.' if number else 'goal:'} {where}"
        goals.append(_goal(table, step.moving, plan.goal, words))
    legs = [leg.at(np.linspace(0, leg.duration, _POINTS_A_LEG)) for leg in plan.trajectories]
    return {
        "items": items,
        "goals": goals,
        "path": kinematics.tcp(np.vstack(legs))[:, :3, 3] if legs else [],
        "roles": dict.fromkeys(step.objects, "anchor") | {step.moving: "moving"},
    }


def later_goals(table: SeenTable, steps: Sequence[PlannedStep], first: int) -> list[View]:
    """Roughly where these steps will put their objects. They are counted from `first` on."""
    return [
        _goal(table, moving, planned.goal, f"{number}. {table.name_of(moving)}", later=True)
        for number, planned in enumerate(steps, first)
        if planned.goal is not None and (moving := planned.step.moving) in table.scene.entities
    ]


def _goal(table: SeenTable, number: int, motion: Floats, words: str, later: bool = False) -> View:
    then = table.scene.moved(number, motion)
    look = {"glass": 0.45} if later else {}
    return {
        "words": words,
        "later": later,
        "item": item(table.surface_of(number), GREEN, motion, tint=0.85, **look),
        "centre": then.entity(number).shape.centre,
        "foot": foot_of(then.entity(number)),
        "support": None if later else then.support_of(number),
    }
