"""`tutee place`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tutee.cli.pictures import picture_option, plan_drawer
from tutee.cli.reply import Reply, SignedCommand, open_agent
from tutee.cli.source import with_moving_source
from tutee.cli.words import OBJECT_HELP, in_words, relation_argument

if TYPE_CHECKING:
    from tutee.agent.cell import Cell
    from tutee.motion.executor import Placement


@click.command(cls=SignedCommand, epilog=OBJECT_HELP)
@relation_argument
@click.option("--hold", is_flag=True, help="Keep it there in the hand, in the air.")
@click.option("--plan-only", is_flag=True, help="Plan, and move nothing.")
@picture_option
@with_moving_source
def place(
    cell: Cell, words: tuple[str, ...], hold: bool, plan_only: bool, picture: Path | None
) -> Reply:
    """Move an object so that a relation holds.

    \b
    tutee place mug near can --sim scene.yaml
    tutee place 2 "near and not front" @0.5,-0.1 --sim scene.yaml
    tutee place bottle upright --sim scene.yaml
    tutee place mug at 0.5,-0.1 --sim scene.yaml
    """
    agent = open_agent()
    moving, relation, anchor = agent.read_step(words)
    done = agent.place(
        cell, moving, relation, anchor, hold=hold, plan_only=plan_only, on_plan=plan_drawer(picture)
    )
    step = done.plan.step
    subject = in_words(moving, step.moving).capitalize()
    other = in_words(anchor, step.anchor) if anchor and step.anchor else anchor
    asked = " ".join(f"{relation} {other or ''}".split())
    return Reply(" ".join([_words(done, subject, asked), *step.caveats]), _fields(done))


def _words(done: Placement, subject: str, asked: str) -> str:
    import numpy as np

    from tutee.geometry.poses import rotation_angle

    plan = done.plan
    if not plan.moves and not done.picks:
        return f"{subject} is already {asked} (score {done.score:.2f}). Nothing was moved."
    if done.world is not None:
        held = ", held in the air" if plan.step.hold else ""
        return f"{subject} is now {asked}{held} (score {done.score:.2f}, seen afterwards)."
    if plan.goal is None:
        return "The arm would first back off, to see the table. Nothing was moved."
    x, y, _ = plan.shape.moved(plan.goal).centre
    turn = np.degrees(rotation_angle(plan.goal))
    why = "to take another grasp" if plan.halfway else f"to be {asked} (score {plan.score:.2f})"
    rest = f" It would rest {plan.rests_on}." if plan.rests_on else ""
    reach = "" if plan.reach_checked else " Reach is unchecked: the frame has no calibration."
    return (
        f"{subject} would go to {x:.2f},{y:.2f}, turned by {turn:.0f} degrees, {why}.{rest} "
        f"Nothing was moved.{reach}"
    )


def _fields(done: Placement) -> dict[str, Any]:
    import numpy as np

    plan = done.plan
    return {
        "object": plan.step.moving,
        "anchor": plan.step.anchor,
        "goal": np.eye(4) if plan.goal is None else plan.goal,
        "grasp": plan.grasp and vars(plan.grasp),
        "score": done.score,
        "moved": done.picks > 0 or (plan.moves and done.world is not None),
        "picks": done.picks,
        "caveats": plan.step.caveats,
        "rests_on": plan.rests_on,
        "regrasp": plan.halfway,
        "reach": "checked" if plan.reach_checked else "unchecked",
    }


COMMANDS = [place]
