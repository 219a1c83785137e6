"""Facts, and goals made of them. An object is its number in the world."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutee.geometry.bodies import Body

AT = "at"  # the one relation that is no concept
ON, IN = "on", "in"
_THICKNESS = 0.005  # metres, of the flat box that stands for a region


@dataclass(frozen=True)
class Spot:
    """A point of the table, for `at`."""

    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.x:g},{self.y:g}"


@dataclass(frozen=True)
class Region:
    """A named patch of the table. Its front is its x axis, along which it measures `width`."""

    name: str
    x: float
    y: float
    width: float
    height: float
    yaw_deg: float = 0.0

    def __str__(self) -> str:
        return self.name

    @property
    def body(self) -> Body:
        import numpy as np  # which the commands for PDDL do without

        from tutee.geometry.bodies import Body
        from tutee.geometry.poses import make_pose, yaw_rotation

        pose = make_pose(yaw_rotation(math.radians(self.yaw_deg)), (self.x, self.y, 0.0))
        return Body(pose, np.array([self.width, self.height, _THICKNESS]), "region")


@dataclass(frozen=True)
class Tabletop:
    """The table itself, for `on`."""

    def __str__(self) -> str:
        return "the table"


Anchor = int | Spot | Region | Tabletop


@dataclass(frozen=True)
class Fact:
    """`relation` is `at`, a concept, or a chain of concepts with and, or and not."""

    relation: str
    subject: int
    anchors: tuple[Anchor, ...] = ()

    def __str__(self) -> str:
        return f"{self.subject} {self.relation} {' and '.join(map(str, self.anchors))}".strip()

    @property
    def objects(self) -> tuple[int, ...]:
        return self.subject, *(anchor for anchor in self.anchors if isinstance(anchor, int))


@dataclass(frozen=True)
class Goal:
    """All of its facts hold together, and for each of `choices`, one of its goals."""

    facts: tuple[Fact, ...] = ()
    choices: tuple[tuple[Goal, ...], ...] = ()
    held: int | None = None  # ends in the hand: where the facts say, or else just lifted
