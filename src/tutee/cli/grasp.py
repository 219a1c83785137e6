"""`tutee grasp`."""

from __future__ import annotations

import re
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.cli.pictures import picture_option, plan_drawer
from tutee.cli.reply import Command, Group, Reply, open_agent, open_memory
from tutee.cli.source import with_moving_source, with_source
from tutee.cli.words import OBJECT_HELP
from tutee.errors import BadInput

if TYPE_CHECKING:
    from tutee.agent.cell import Cell

_NUMBERS = re.compile(r"[-+]?[\d.][-+\d.,eE]*")


class _CommandWithPose(Command):
    """Lets the numbers of `--pose` be separate words."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--pose" in args:
            start = args.index("--pose") + 1
            words = list(takewhile(_NUMBERS.fullmatch, args[start:]))
            if words and not re.search(r",.", words[0]):
                args = [*args[:start], " ".join(words), *args[start + len(words) :]]
        return super().parse_args(ctx, args)


@click.group(cls=Group, epilog=OBJECT_HELP)
def grasp() -> None:
    """Teach how to hold things, and try it."""


@grasp.command(cls=_CommandWithPose)
@click.argument("reference", metavar="OBJECT")
@click.option(
    "--pose",
    metavar="X,Y,Z,ROLL,PITCH,YAW",
    help="The point between the fingertips, in metres and degrees; from above, ROLL is 180. "
    "Also X,Y,Z,QX,QY,QZ,QW or a 4x4 matrix. Without it, you guide the arm by hand.",
)
@click.option("--affordance", help="File it under this one. Default: the recognised or a new one.")
@with_source
def teach(cell: Cell, reference: str, pose: str | None, affordance: str | None) -> Reply:
    """Show how to hold an object, and others of its affordance."""
    agent = open_agent()
    if pose is not None:
        taught = agent.teach_grasp(cell.look(), reference, pose, affordance)
    elif cell.simulation or cell.arm is None:
        raise BadInput("bad_usage", "Only a real arm can be guided by hand. Give --pose.")
    else:
        taught = agent.teach_grasp_by_hand(cell, reference, _wait_for_guide, affordance)
    return Reply(
        f"Learned grasp {taught.id} for the affordance {taught.affordance}.", asdict(taught)
    )


@grasp.command("try")
@click.argument("reference", metavar="OBJECT")
@click.option("--plan-only", is_flag=True, help="Plan, and move nothing.")
@picture_option
@with_moving_source
def try_(cell: Cell, reference: str, plan_only: bool, picture: Path | None) -> Reply:
    """Lift an object 10 cm and hold it, by a taught grasp if one fits."""
    done = open_agent().try_grasp(
        cell, reference, plan_only=plan_only, on_plan=plan_drawer(picture)
    )
    plan = done.plan
    if plan.grasp is None:
        return Reply("The arm would first back off, to see the table. Nothing moved.")
    how = f"object {plan.step.moving} with {'a taught' if plan.grasp.taught else 'its own'} grasp"
    words = f"The arm holds {how}." if done.picks else f"The arm would lift {how}. Nothing moved."
    if not plan.reach_checked:
        words += " Reach is unchecked: the frame has no calibration."
    fields = {
        "object": plan.step.moving,
        "grasp": vars(plan.grasp),
        "taught": plan.grasp.taught,
        "held": done.picks > 0,
        "picks": done.picks,
        "reach": "checked" if plan.reach_checked else "unchecked",
    }
    return Reply(words, fields)


@grasp.command("list")
def list_() -> Reply:
    """List the taught grasps."""
    return _listing()


@grasp.command()
@click.argument("which", metavar="NUMBER|AFFORDANCE")
def forget(which: str) -> Reply:
    """Forget one grasp, or all of an affordance's."""
    open_agent().forget_grasp(which)
    return Reply(f"Forgot {which}. `tutee undo` brings it back.", _listing().fields)


def _wait_for_guide() -> None:
    click.prompt(
        "Guide the open hand around the object without moving it, then press Enter",
        default="",
        show_default=False,
        err=True,
    )


def _listing() -> Reply:
    from tutee.grasping.records import list_grasps

    grasps = list_grasps(open_memory())
    lines = [
        f"{one.id}: {one.affordance}, {one.width * 1000:.0f} mm wide, "
        f"{one.tilt_deg:.0f} degrees from above"
        for one in grasps
    ]
    return Reply(
        "\n".join(lines) or "No taught grasps yet. Teach one with `tutee grasp teach`.",
        {"grasps": [{"name": one.affordance, **asdict(one)} for one in grasps]},
    )


COMMANDS = [grasp]
