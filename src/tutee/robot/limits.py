"""What the joints and the hand may do, from franka_description and libfranka."""

from __future__ import annotations

from dataclasses import dataclass

Joints = tuple[float, ...]

READY: Joints = (0.0, -0.785, 0.0, -2.356, 0.0, 1.571, 0.785)
CONTROL_PERIOD = 0.001  # seconds; the robot takes its derivatives over this
TORQUE: Joints = (87, 87, 87, 87, 12, 12, 12)


@dataclass(frozen=True)
class Limits:
    lower: Joints
    upper: Joints
    velocity: Joints
    acceleration: Joints
    jerk: Joints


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
)
