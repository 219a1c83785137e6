"""Failures that a user can act on: a stable reason, and a message that says what to do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

_MOST_CHOICES_LISTED = 30


class TuteeError(Exception):
    """`details` are extra fields for the JSON reply."""

    exit_status = 1

    def __init__(self, reason: str, message: str, **details: Any) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message


class CannotDo(TuteeError):
    """The request is sound, but could not be carried out."""


class BadInput(TuteeError, ValueError):
    """The request, or a file that it names, is wrong."""

    exit_status = 2


class Unknown(BadInput):
    """A name that is none of the valid ones. Its reason is `unknown_<kind>`."""

    def __init__(self, kind: str, name: str, known: Iterable[str], advice: str = "") -> None:
        choices = sorted(known)
        sentences = [f"Unknown {kind.replace('_', ' ')} {name!r}."]
        sentences += [f"Did you mean {close!r}?" for close in get_close_matches(name, choices, 1)]
        listed = ", ".join(choices[:_MOST_CHOICES_LISTED]) or "none yet"
        if len(choices) > _MOST_CHOICES_LISTED:
            listed += f" and {len(choices) - _MOST_CHOICES_LISTED} more"
        sentences += [f"Known: {listed}.", advice]
        super().__init__(f"unknown_{kind}", " ".join(sentences).strip(), known=choices)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional part."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise CannotDo(
            "missing_extra",
            f"This needs {error.name}. In tutee's folder, run: pip install '.[{extra}]'",
        ) from error
