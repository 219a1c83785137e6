"""One pick-and-place, as it is asked for."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.goals.facts import Fact, Spot


@dataclass(frozen=True, eq=False)
class Step:
    """Move one object so that all of the facts hold. It may have any role in each.

    With no facts it is put on the table, out of the way, or with `hold` just lifted.
    """

    moving: int
    facts: tuple[Fact, ...] = ()
    hold: bool = False  # keep it in the hand, in the air
    caveats: tuple[str, ...] = ()  # for the user
    liked: Floats | None = None  # x, y of its centre, and maybe a turn, as a job's plan has them
    # Nx3 points where later steps will put things. The object must not stand in their way.
    reserved: Floats = field(default_factory=lambda: np.empty((0, 3)))
    # Between the steps of a job, the arm only gets out of the cameras' way.
    has_next: bool = False
    follows: bool = False  # the one before it has just succeeded

    @property
    def lifts(self) -> bool:
        return self.hold and not self.facts

    @property
    def objects(self) -> tuple[int, ...]:
        """The moving one, and then each other that the facts name."""
        named = (one for fact in self.facts for one in fact.objects)
        return tuple(dict.fromkeys([self.moving, *named]))

    @property
    def anchor(self) -> int | None:
        """The first other object that the facts name."""
        return next(iter(self.objects[1:]), None)

    @property
    def spot(self) -> Spot | None:
        anchors = (anchor for fact in self.facts for anchor in fact.anchors)
        return next((anchor for anchor in anchors if isinstance(anchor, Spot)), None)
