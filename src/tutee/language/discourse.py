"""What surrounds a description: the sentence so far, and its own part in it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from tutee.goals.facts import Fact
from tutee.language.meaning import Doubt


@dataclass(frozen=True)
class Discourse:
    """What the sentence has said so far, for "it", "the other" and "the red one"."""

    named: tuple[int, ...] = ()
    moved: tuple[int, ...] = ()
    topic: tuple[int, ...] = ()  # "it" or "them"
    last: Fact | None = None  # whose anchor "it" may be instead
    vacated: int | None = None  # from which something was just taken
    nouns: tuple[tuple[frozenset[str], bool], ...] = ()  # the latest first; whether each moves
    supports: dict[int, int | None] = field(default_factory=dict)  # where things are to go
    doubts: tuple[Doubt, ...] = ()
    lenient: bool = False  # taken strictly, the sentence fits no object, or several


@dataclass(frozen=True)
class Role:
    """How a description is used."""

    moves: bool = False
    others: Collection[int] = ()  # of the same fact, and so meant only if nothing else fits
    holders: Collection[int] = ()  # into which it goes, and so not "the biggest thing"
    subject: int | None = None  # for "the nearest", "the same colour" and "itself"
    among: Collection[int] | None = None
    cost: Callable[[int], float] = lambda _: 0.0  # where any will do
