"""What a sentence says, before any table is looked at."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tutee.goals.facts import Spot, Tabletop

AMID = "in or on"  # "in the middle of" one object; of two, it is "between"


@dataclass(frozen=True)
class Kind:
    """A noun. Without categories it is any object; "one" first tries the noun before it."""

    categories: frozenset[str] | None = None
    plural: bool | None = False  # None for a name such as "scissors"
    borrows: bool = False


@dataclass(frozen=True)
class Patch:
    """A taught region."""

    name: str


@dataclass(frozen=True)
class Pronoun:
    word: Literal["it", "them", "that", "itself", "me", "robot"]


@dataclass(frozen=True)
class Pile:
    """The objects that are stacked."""


@dataclass(frozen=True)
class Section:
    """A drawer, a shelf or the like. It needs its `whole`; `level` is top, middle or bottom."""

    whole: Description | None = None
    level: str | None = None


@dataclass(frozen=True)
class Several:
    members: tuple[Description, ...]
    either: bool = False  # joined by "or"


Amount: TypeAlias = Literal["the", "any", "every", "each"]
Head: TypeAlias = Kind | int | Spot | Patch | Tabletop | Pronoun | Pile | Section | Several


@dataclass(frozen=True)
class Description:
    """Such as "two of the red cups on the tray". As its head, a spot means the object there."""

    text: str = field(compare=False)
    head: Head
    amount: Amount = "the"
    count: int | None = None
    tests: tuple[Test, ...] = ()

    @property
    def demonstrative(self) -> str | None:
        """Its first word, if that may go with a pointing hand."""
        first = next(iter(self.text.casefold().split()), "")
        return first if first in ("this", "that") else None

    @property
    def plural(self) -> bool:
        if self.count is not None:
            return self.count > 1
        if isinstance(self.head, Kind) and self.head.plural:
            return True
        many = isinstance(self.head, Several | Pile) or self.head == Pronoun("them")
        return many or self.amount in ("every", "each")


@dataclass(frozen=True)
class Colored:
    color: str | None  # None: that of the object which is placed


@dataclass(frozen=True)
class OfCategory:
    """A property that was taught for these categories, such as "fragile"."""

    categories: frozenset[str]


@dataclass(frozen=True)
class Related:
    """`relation` is a chain of concepts. With `converse`, the anchor is its subject: "under"."""

    relation: str
    anchor: Description | None = None
    anchors: int = 1
    converse: bool = False


@dataclass(frozen=True)
class Rank:
    """The `nth` by a measure. A `plain` word such as "big" may also mean a group."""

    measure: str
    most: bool = True
    plain: bool = False
    nth: int = 1
    anchor: Description | None = None  # from which a distance is measured


@dataclass(frozen=True)
class Within:
    """On or in it, directly or by way of others."""

    holder: Description


@dataclass(frozen=True)
class Besides:
    """Without these; by default, without those that the sentence has named so far."""

    these: Description | None = None


@dataclass(frozen=True)
class Not:
    test: Test


@dataclass(frozen=True)
class Exceeds:
    """ "Bigger than" the rank's anchor."""

    rank: Rank


@dataclass(frozen=True)
class AnyOf:
    tests: tuple[Colored | OfCategory, ...]


Test: TypeAlias = (
    Colored
    | OfCategory
    | Related
    | Rank
    | Within
    | Besides
    | Not
    | AnyOf
    | Exceeds
    | Spot
    | int
    | Literal["empty", "stacked"]
)


@dataclass(frozen=True)
class To:
    """In, on or next to it, as its shape suggests."""

    anchor: Description
    rests: bool = False  # and so not next to it


@dataclass(frozen=True)
class Side:
    """Of the table, a row or a stack; or "here" or "there". With `metres`, a way to move."""

    name: str
    metres: float | None = None
    vague: bool = False  # "to the left" is a place only after "right of the plate"


@dataclass(frozen=True)
class InPlaceOf:
    other: Description


Place: TypeAlias = Related | To | Spot | Side | InPlaceOf
Places: TypeAlias = tuple[tuple[Place, ...], ...]  # all the places of any one group


@dataclass(frozen=True)
class Order:
    """How a row or a stack is arranged, from its left or its bottom."""

    measure: str | None = None
    descending: bool | None = None  # None: as is usual
    listed: bool = False  # as the objects were named
    backwards: bool = False  # told from the right or the top
    depthwise: bool = False  # a row from front to back
    pins: tuple[tuple[Description, str], ...] = ()  # objects, each with its end or "middle"


@dataclass(frozen=True)
class Put:
    what: Description
    places: Places = ()  # none: it is taken `away`, or else lifted
    hold: bool = False
    away: Description | None = None  # from this, to anywhere on the table
    clears: bool = False  # so that there may be nothing to do
    about: Description | None = None  # the next "it" or "them", if that is not what moves
    lets_go: bool = False  # "and put it down", which may only end the move before


@dataclass(frozen=True)
class Arrange:
    what: Description
    shape: Literal["stack", "row", "together", "apart", "colors", "swap", "reverse"]
    order: Order = Order()
    places: Places = ()


Action: TypeAlias = Put | Arrange
Joint: TypeAlias = Literal["and", "stop", "then"]


@dataclass(frozen=True)
class Reading:
    """One way to read a clause. The less usual its build, the higher its cost."""

    actions: tuple[tuple[Joint, Action], ...]
    cost: int = 0


@dataclass(frozen=True)
class Clause:
    text: str
    joint: Joint  # to the clause before
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class Command:
    clauses: tuple[Clause, ...]


def members(description: Description) -> tuple[Description, ...]:
    return description.head.members if isinstance(description.head, Several) else (description,)
