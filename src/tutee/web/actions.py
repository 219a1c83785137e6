"""What the page may ask for, and how it is answered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar, cast

from pydantic import ConfigDict, validate_call

from tutee.web.shapes import View

Method = TypeVar("Method", bound=Callable[..., Any])


class Manner(Enum):
    PLAIN = auto()
    QUIET = auto()  # the page asks by itself, so the latest notice stays
    REQUEST = auto()  # it may move the arm, and goes on after the page has its reply


class Upload:
    """A file from the browser. No JSON can stand in for one."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content


@dataclass(frozen=True)
class Offer:
    """A button of a notice."""

    words: str
    action: str = "dismiss"
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    words: str
    ok: bool = True
    undoable: bool = False  # it gets an offer to take back the change that was just made
    offers: Sequence[Offer] = ()
    asks: bool = False  # nothing has happened yet, and the last offer leaves it so
    steps: Sequence[View] = ()


def question(words: str, *offers: Offer, otherwise: str = "Cancel") -> Notice:
    return Notice(words, offers=(*offers, Offer(otherwise)), asks=True)


def undo_offer(change: int | None) -> Offer:
    return Offer("Undo", "knowledge/undo", {"change": change})


def action(manner: Manner = Manner.PLAIN) -> Callable[[Method], Method]:
    """Lets the page call a method, with its arguments checked. It may return a `Notice`."""

    def mark(method: Method) -> Method:
        checked: Any = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(method)
        checked.manner = manner
        return cast(Method, checked)

    return mark
