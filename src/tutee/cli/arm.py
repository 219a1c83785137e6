"""Commands to the running stack's arm."""

from __future__ import annotations

import click

from tutee.cli.reply import Command, Reply, open_sensors, open_stack, root_option
from tutee.cli.source import confirmation, yes_option


@click.command(cls=Command)
def stop() -> Reply:
    """Halt the arm. The hand stays as it is. This is no emergency stop."""
    from tutee.ros.hotline import stop_at_once
    from tutee.ros.workspace import namespace_from

    namespace = namespace_from(root_option("namespace") or "")
    return Reply(stop_at_once(namespace) or open_stack().stop())


@click.command(cls=Command)
@click.option("--robot", metavar="PROFILE", help="Ask this cell's driver itself, as no stack runs.")
def recover(robot: str | None) -> Reply:
    """Let the robot move again after a reflex or guiding. First clear its way."""
    if robot:
        with open_sensors(robot) as sensors:
            sensors.recover()
        return Reply("The robot may move again.")
    return Reply(open_stack().command("recover").message)


@click.command(cls=Command)
@click.option("--plan-only", is_flag=True, help="Plan, and move nothing.")
@yes_option
def home(plan_only: bool, yes: bool) -> Reply:
    """Move the arm to where it looks from, with whatever it holds."""
    rig = open_stack().cell.rig
    rig.ask = confirmation(yes)
    return Reply(rig.go_home(plan_only=plan_only))


@click.command(cls=Command)
def release() -> Reply:
    """Open the hand where it is. What it holds will fall."""
    return Reply(open_stack().command("release").message)


COMMANDS = [stop, recover, home, release]
