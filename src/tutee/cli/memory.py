"""Commands on the memory as a whole."""

import click

from tutee.cli.reply import Command, Reply, open_memory


@click.command(cls=Command)
def undo() -> Reply:
    """Take back the latest change to the memory."""
    summary = open_memory().undo()
    return Reply(f"Undone: {summary}.", {"undone": summary})


COMMANDS = [undo]
