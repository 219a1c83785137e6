"""Reading and wording what several commands speak of: objects, relations, forgotten names."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tutee.cli.reply import open_agent
from tutee.names import folded

if TYPE_CHECKING:
    from tutee.objects.learner import Answer

OBJECT_HELP = (
    "An OBJECT is a taught category such as mug, a number from `tutee look`, a point of the "
    'table such as @0.5,-0.1, a phrase such as "the red one", or `this` as you point.'
)


def _two_or_more(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> tuple[str, ...]:
    if len(words) < 2:
        raise click.UsageError("Expected OBJECT RELATION [OBJECT], such as: mug near can.")
    return words


relation_argument = click.argument(
    "words", nargs=-1, metavar="OBJECT RELATION [OBJECT]", callback=_two_or_more
)


def in_words(reference: str, number: int) -> str:
    """The object, as the user named it."""
    words = folded(reference)
    if " and " in words or words.startswith(("the ", "a ", "an ")):
        return words
    return f"object {number}" if words.isdecimal() or "@" in words else f"the {words}"


def answer_in_words(answer: Answer, command: str) -> str:
    if answer.category:
        return f"{answer.category} (confidence {answer.confidence:.2f})"
    if answer.best:
        return f"Unknown. The most alike is {answer.best}."
    return f"Unknown. Nothing is taught yet to compare it with: use `tutee {command} teach`."


def forget_and_tell(kind: str, name: str) -> str:
    open_agent().forget(kind, name)
    return f"Forgot {name}. `tutee undo` brings it back."
