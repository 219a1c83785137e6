"""`tutee reasons`."""

import click

from tutee.cli.reply import Command, Reply
from tutee.reasons import REASONS


@click.command(cls=Command)
def reasons() -> Reply:
    """List the reasons for which a command can fail, with their meanings."""
    lines = [f"{reason:24} {meaning}" for reason, meaning in sorted(REASONS.items())]
    return Reply("\n".join(lines), {"reasons": REASONS})


COMMANDS = [reasons]
