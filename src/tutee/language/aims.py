"""What one action comes to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from tutee.goals.facts import Fact, Goal
from tutee.world.world import World


@dataclass(frozen=True, eq=False)
class Aim:
    words: str
    moved: tuple[int, ...]
    goal: Goal = field(default_factory=Goal)
    # More of the goal, which depends on the table at its turn: a swap's spots, a cup that appears.
    later: Callable[[World], Goal] = lambda _: Goal()
    reads_places: bool = False  # so that earlier moves of its objects must be done first
    provisional: bool = False  # it only picks up or takes away, unless more is said
    lets_go: bool = False  # which the move before has done, if it placed the object

    @property
    def facts(self) -> tuple[Fact, ...]:
        return self.goal.facts
