"""What the joints and the hand may do, from franka_description and libfranka."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats

Joints = tuple[float, ...]

READY: Joints = (0.0, -0.785, 0.0, -2.356, 0.0, 1.571, 0.785)  # the `ready` pose of MoveIt's Panda
CONTROL_PERIOD = 0.001  # seconds; the robot takes its derivatives over this


@dataclass(frozen=True)
class Braking:
    """Towards an end of its range, a joint must be slow enough to halt before it."""

    lower: Joints
    upper: Joints
    deceleration: Joints
    offset: Joints  # of the speed


@dataclass(frozen=True)
class Limits:
    lower: Joints
    upper: Joints
    velocity: Joints
    acceleration: Joints
    jerk: Joints
    braking: Braking | None = None
    arm: str = "panda"  # whose they are

    def speeds_at(self, positions: Floats) -> tuple[Floats, Floats]:
        """The most that the robot lets each joint do there: downwards, and upwards."""
        top = np.broadcast_to(self.velocity, positions.shape)
        if (brake := self.braking) is None:
            return top, top
        rooms = np.maximum([positions - brake.lower, brake.upper - positions], 0)
        down, up = np.clip(np.sqrt(2 * rooms * brake.deceleration) - brake.offset, 0, top)
        return down, up


PANDA = Limits(
    lower=(-2.8973, -1.7628, -2.8973, -3.0718, -2.8973, -0.0175, -2.8973),
    upper=(2.8973, 1.7628, 2.8973, -0.0698, 2.8973, 3.7525, 2.8973),
    velocity=(2.175, 2.175, 2.175, 2.175, 2.61, 2.61, 2.61),
    acceleration=(15, 7.5, 10, 12.5, 15, 20, 20),
    jerk=(7500, 3750, 5000, 6250, 7500, 10000, 10000),
)
FR3 = Limits(
    lower=(-2.7437, -1.7837, -2.9007, -3.0421, -2.8065, 0.5445, -3.0159),
    upper=(2.7437, 1.7837, 2.9007, -0.1518, 2.8065, 4.5169, 3.0159),
    velocity=(2.62, 2.62, 2.62, 2.62, 5.26, 4.18, 5.26),
    acceleration=(10,) * 7,
    jerk=(5000,) * 7,
    braking=Braking(
        lower=(-2.7501, -1.7918, -2.9065, -3.0481, -2.8101, 0.54092, -3.0196),
        upper=(2.7501, 1.7918, 2.9065, -0.1458, 2.8101, 4.5205, 3.0196),
        deceleration=(6.0, 2.585, 3.5, 4.0, 17.0, 5.5, 17.0),
        offset=(0.3, 0.2, 0.2, 0.3, 0.35, 0.35, 0.35),
    ),
    arm="fr3",
)
