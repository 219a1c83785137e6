"""Commands to the running stack's arm."""

from __future__ import annotations

import click

from tutee.cli.reply import Command, Reply, open_stack
from tutee.cli.source import confirmation, yes_option


@click.command(cls=Command)
def stop() -> Reply:
    """Halt the arm. The hand stays as it is. This is no emergency stop."""
    return Reply(open_stack().stop())


@click.command(cls=Command)
def recover() -> Reply:
    """Let the robot move again after a reflex. First clear its way."""
    return Reply(open_stack().command("recover").message)


@click.command(cls=Command)
@click.option("--plan-only", is_flag=True, help="Plan, and move nothing.")
@yes_option
def home(plan_only: bool, yes: bool) -> Reply:
    """Move the arm to where it looks from, with whatever it holds."""
    stack = open_stack()
    stack.rig.confirm = confirmation(yes)
    return Reply(stack.rig.go_home(plan_only=plan_only))


@click.command(cls=Command)
def release() -> Reply:
    """Open the hand where it is. What it holds will fall."""
    return Reply(open_stack().command("release").message)


COMMANDS = [stop, recover, home, release]
