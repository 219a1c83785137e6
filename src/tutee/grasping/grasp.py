"""A grasp: where the hand goes, and how wide."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tutee.geometry.arrays import Floats, Mask, length
from tutee.robot.hand import MAX_WIDTH

APPROACH_LENGTH = 0.10  # the hand's way in is clear for this far
_ALIKE_DISTANCE = 0.02  # Two grasps within this many metres, and this angle, count as one.
_ALIKE_COSINE = np.cos(np.radians(20))


@dataclass(frozen=True, eq=False)
class Grasp:
    world_from_tcp: Floats  # 4x4; +z is the approach, and the fingers slide along y
    width: float  # expected between the fingers once they hold
    score: float  # 0..1; higher is likelier to hold
    taught: bool = False
    opening: float = MAX_WIDTH  # between the fingers on the way in and out; wider may collide

    def flipped(self) -> Grasp:
        """The same grasp with the fingers swapped, which the wrist may reach more easily."""
        return replace(self, world_from_tcp=self.world_from_tcp @ np.diag([-1.0, -1.0, 1.0, 1.0]))

    def resembles(self, other: Grasp) -> bool:
        return bool(alike(self.world_from_tcp, other.world_from_tcp))


def alike(pose: Floats, others: Floats) -> Mask:
    """Which hand poses hold the same place from the same side, either way round."""
    near = length(others[..., :3, 3] - pose[:3, 3]) < _ALIKE_DISTANCE
    parallel = others[..., :3, 2] @ pose[:3, 2] > _ALIKE_COSINE
    same: Mask = near & parallel & (np.abs(others[..., :3, 1] @ pose[:3, 1]) > _ALIKE_COSINE)
    return same
