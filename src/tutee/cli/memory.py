"""Commands on the memory as a whole."""

from pathlib import Path

import click

from tutee.cli.reply import Command, Group, Reply, open_agent, open_memory

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(cls=Command)
def undo() -> Reply:
    """Take back the latest change to the memory."""
    summary = open_memory().undo()
    return Reply(f"Undone: {summary}.", {"undone": summary})


@click.group(cls=Group)
def memory() -> None:
    """Share what was taught with another robot."""


@memory.command()
@click.argument("file", type=_FILE)
@click.argument("names", nargs=-1)
def export(file: Path, names: tuple[str, ...]) -> Reply:
    """Write everything, or the named things and what they depend on."""
    from tutee.memory.exchange import describe_items

    items = open_agent().export_memory(file, names)
    return Reply(f"Exported {describe_items(items)} to {file}.", {"exported": items})


@memory.command("import")
@click.argument("file", type=_FILE)
@click.option(
    "--on-clash",
    type=click.Choice(["refuse", "skip", "replace"]),
    default="refuse",
    show_default=True,
    help="What to do with a name that is taught otherwise here.",
)
def import_(file: Path, on_clash: str) -> Reply:
    """Add an export to the memory: all of it, or none."""
    from tutee.memory.exchange import describe_items

    items = open_agent().import_memory(file, on_clash)
    why = "" if items else ": the memory has all of its names already"
    return Reply(f"Imported {describe_items(items)}{why}.", {"imported": items})


COMMANDS = [undo, memory]
