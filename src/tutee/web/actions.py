"""What the page may ask for, and how it is answered."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar, cast

from pydantic import validate_call

from tutee.errors import TuteeError

Method = TypeVar("Method", bound=Callable[..., Any])

# In place of advice that names a command.
_ADVICE = {
    "bad_calibration": "Ask whoever set up the robot to calibrate the camera.",
    "cannot_tell": "Check by eye, or improve the concept.",
    "hand_full": "Move it somewhere, or let go of it.",
    "no_calibration": "Ask whoever set up the robot to calibrate the camera.",
    "node_missing": "Ask whoever set up the robot to start it.",
    "object_lost": "Check the table.",
    "reflex": "Clear its way, then reset it.",
    "robot_error": "Clear its way, then reset it.",
    "unknown_category": "Name an object under Objects, or say 'the red one'.",
    "unknown_concept": "Teach the word under Concepts.",
}
_PLAINER = {
    "plan_expired": "The plan waited too long, so nothing moved. Ask again.",
    "no_such_object": "That object is no longer in view. Click it again.",
}


class Manner(Enum):
    PLAIN = auto()
    QUIET = auto()  # the page asks by itself, so the latest notice stays
    REQUEST = auto()  # it may move the arm, and goes on after the page has its reply


@dataclass(frozen=True)
class Notice:
    words: str
    ok: bool = True
    undoable: bool = False
    change: int | None = None  # the one that its Undo takes back; the page's state fills it in


def action(manner: Manner = Manner.PLAIN) -> Callable[[Method], Method]:
    """Lets the page call a method, with its arguments checked. It may return a `Notice`."""

    def mark(method: Method) -> Method:
        checked: Any = validate_call(method)
        checked.manner = manner
        return cast(Method, checked)

    return mark


def without_commands(error: TuteeError) -> str:
    """Its message, for someone who has no terminal."""
    plainer = {} if "phrase" in error.details else _PLAINER  # it was typed, and not clicked
    sentences = re.split(r"(?<=[.?]) ", plainer.get(error.reason, error.message))
    kept = [sentence for sentence in sentences if not re.search(r"`tutee | --\w", sentence)]
    if len(kept) < len(sentences) and error.reason in _ADVICE:
        kept.append(_ADVICE[error.reason])
    return " ".join(kept or sentences)
