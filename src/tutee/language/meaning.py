"""What a sentence comes to on one table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutee.goals.facts import Goal
    from tutee.world.world import World


@dataclass(frozen=True)
class Doubt:
    """An object that "every cup" may or may not include."""

    object: int
    included: bool  # in the goal
    words: str  # a whole sentence, for the user


@dataclass(frozen=True)
class Question:
    """A phrase that fits several objects, where one is wanted."""

    phrase: str
    candidates: dict[int, str]  # each object's number, and words that tell it from the others
    of_objects: bool = True  # else the candidates are numbered readings of a clause

    @property
    def words(self) -> str:
        return (
            f"Which is {self.phrase!r}?" if self.of_objects else f"What does {self.phrase!r} mean?"
        )


# Answers with one of the candidates, or with None to have the sentence refused.
Which = Callable[[Question], int | None]


@dataclass(frozen=True, eq=False)
class Meaning:
    """Its objects are settled. A swap's or a row's places depend on the table at their turn."""

    understood: str
    # To be reached one after another. Each is called with the world as it is, or is imagined
    # to be, when its turn comes, and its goal is then kept until it is reached.
    stages: tuple[Callable[[World], Goal], ...]
    names: dict[int, str]  # of every object, such as "the red cup (3)"
    unsure: tuple[Doubt, ...] = ()
    world: World | None = None  # in which it was understood
