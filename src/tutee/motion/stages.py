"""What pick-and-place asks of the other stages, which may run in other processes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.bodies import Body
from tutee.grasping.grasp import Grasp
from tutee.motion.shape import Shape
from tutee.perception.scene import Scene


@dataclass(frozen=True, eq=False)
class Aim:
    """An object's number, and either a relation or a spot."""

    moving: int
    relation: str = ""
    anchor: int | None = None
    region: Body | None = None  # in place of an anchor
    spot: tuple[float, float] | None = None
    hold: bool = False  # keep it in the hand, in the air
    caveats: tuple[str, ...] = ()  # for the user


@dataclass(frozen=True, eq=False)
class Goals:
    """Different from one another, and the best first."""

    motions: Floats  # Nx4x4, each a rigid motion of the object in the world frame
    scores: Floats  # how likely the relation then holds
    costs: Floats

    def __len__(self) -> int:
        return len(self.costs)

    def select(self, which: Mask) -> Goals:
        return Goals(*(column[which] for column in vars(self).values()))

    @staticmethod
    def joined(parts: Sequence[Goals]) -> Goals:
        return Goals(*map(np.concatenate, zip(*(vars(one).values() for one in parts), strict=True)))


class Stages(Protocol):
    def expect(self, scene: Scene, aim: Aim) -> None:
        """Goals and grasps may be asked for next, so stages in other processes can begin."""
        return

    def judge(self, scene: Scene, aim: Aim) -> float:
        """Concept inference: how likely the aim holds in this scene."""
        ...

    def goals(self, scene: Scene, aim: Aim, shape: Shape) -> Goals:
        """Goal generation. The shape is given, since the object may by now be in the hand."""
        ...

    def stops(self, scene: Scene, object_id: int, shape: Shape) -> Goals:
        """Goal generation: where the object can be put down to take another grasp."""
        ...

    def grasps(self, scene: Scene, object_id: int) -> list[Grasp]:
        """Grasp planning, the best first."""
        ...
