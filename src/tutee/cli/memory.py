"""Commands on the memory as a whole."""

from pathlib import Path

import click

from tutee.cli.reply import Command, Group, Reply, open_agent, open_memory

_FILE = click.Path(dir_okay=False, path_type=Path)
_PLAN_ONLY = click.option("--plan-only", is_flag=True, help="Only name the change.")


@click.command(cls=Command)
@click.option("--change", type=int, help="Take back this very change, whatever came after it.")
@_PLAN_ONLY
def undo(change: int | None, plan_only: bool) -> Reply:
    """Take back the latest change to the memory."""
    number, summary = open_memory().undo(change, plan_only=plan_only)
    if plan_only:
        words = f"Undo would take back change {number}: {summary}."
        return Reply(words, {"would_undo": summary, "change": number})
    words = f"Undone: {summary}. `tutee redo` brings it back."
    return Reply(words, {"undone": summary, "change": number})


@click.command(cls=Command)
@_PLAN_ONLY
def redo(plan_only: bool) -> Reply:
    """Take back the latest undo."""
    number, summary = open_memory().redo(plan_only=plan_only)
    if plan_only:
        return Reply(
            f"Redo would bring back: {summary}.", {"would_redo": summary, "change": number}
        )
    return Reply(f"Redone: {summary}.", {"redone": summary, "change": number})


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


COMMANDS = [undo, redo, memory]
