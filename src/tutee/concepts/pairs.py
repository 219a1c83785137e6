"""Many states at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.bodies import Body, State


@dataclass(frozen=True, eq=False)
class Pairs:
    """Poses are (..., 4, 4) and sizes (..., 3). The leading axes broadcast."""

    moving_pose: Floats
    moving_size: Floats
    anchor_pose: Floats
    anchor_size: Floats

    @staticmethod
    def of(states: Sequence[State]) -> Pairs:
        parts = [(*_checked(state.moving), *_checked(state.anchor)) for state in states]
        return Pairs(*map(np.stack, zip(*parts, strict=True)))

    @staticmethod
    def join(*several: Pairs) -> Pairs:
        return Pairs(*map(np.concatenate, zip(*(pairs.parts for pairs in several), strict=True)))

    @property
    def parts(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.moving_pose, self.moving_size, self.anchor_pose, self.anchor_size

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(self.moving_pose.shape[:-2], self.anchor_pose.shape[:-2])

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, which: Ints | slice) -> Pairs:
        return Pairs(*(part[which] for part in self.parts))

    def state(self, index: int, moving_category: str = "", anchor_category: str = "") -> State:
        """Holds copies, so that a teacher function cannot disturb the lesson."""
        moving_pose, moving_size, anchor_pose, anchor_size = (p[index].copy() for p in self.parts)
        return State(
            Body(moving_pose, moving_size, moving_category),
            Body(anchor_pose, anchor_size, anchor_category),
        )


def _checked(body: Body) -> tuple[Floats, Floats]:
    pose, size = np.asarray(body.pose, float), np.asarray(body.size, float)
    if pose.shape != (4, 4) or size.shape != (3,) or not np.isfinite(pose.sum() + size.sum()):
        raise BadInput("bad_state", "A Body needs a finite 4x4 pose and three sizes, in metres.")
    return pose, size
