"""What pick-and-place asks of the other stages, which may run in other processes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.goals.facts import Fact
from tutee.grasping.grasp import Grasp
from tutee.motion.step import Step
from tutee.world.world import World


@dataclass(frozen=True, eq=False)
class Places:
    """Different from one another, and the best first."""

    motions: Floats  # Nx4x4, each a rigid motion of the object in the world frame
    scores: Floats  # how likely the relation then holds
    costs: Floats

    def __len__(self) -> int:
        return len(self.costs)

    def select(self, which: Mask) -> Places:
        return Places(*(column[which] for column in vars(self).values()))

    @staticmethod
    def joined(parts: Sequence[Places]) -> Places:
        return Places(
            *map(np.concatenate, zip(*(vars(one).values() for one in parts), strict=True))
        )


class Stages(Protocol):
    def expect(self, world: World, step: Step) -> None:
        """Places and grasps may be asked for next, so stages in other processes can begin."""
        return

    def judge(self, world: World, facts: Sequence[Fact]) -> list[float]:
        """Concept inference: how likely each fact holds."""
        ...

    def places(self, world: World, step: Step) -> Places:
        """Goal generation: where the object can be left so that the step's facts hold."""
        ...

    def stops(self, world: World, step: Step) -> Places:
        """Goal generation: where the object can be put down to take another grasp."""
        ...

    def grasps(self, world: World, object_id: int) -> list[Grasp]:
        """Grasp planning, the best first."""
        ...
