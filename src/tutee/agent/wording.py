"""Phrases that the command line and the page share."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def left_without(tasks: Sequence[str]) -> list[str]:
    """A sentence for each task that needs what was just forgotten."""
    return [f"The task {task!r} needs it." for task in tasks]
