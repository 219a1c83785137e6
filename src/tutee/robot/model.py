"""One value for each kind of arm: its links, limits, hand, inverse kinematics and reach."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import frankik
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.robot.description import joint_origin
from tutee.robot.hand import Hand
from tutee.robot.limits import FR3, PANDA, Joints, Limits

_SEVENTHS = 56  # angles of the last joint that are tried, since the arm has one joint to spare


@dataclass(frozen=True)
class Reach:
    """In metres. Whether a pose is truly reached is for inverse kinematics to say."""

    possible: tuple[float, float] = (0.28, 0.8)  # of a place on the table, from the base's axis
    easy: tuple[float, float] = (0.36, 0.7)  # where most grasps work
    wrist: float = 0.8  # from the shoulder


@dataclass(frozen=True)
class RobotModel:
    """`Settings.model` is the cell's own, with its limits and its fingers."""

    limits: Limits
    hand: Hand = field(default_factory=Hand)
    reach: Reach = Reach()
    torque: Joints = (87, 87, 87, 87, 12, 12, 12)

    @property
    def name(self) -> str:
        return self.limits.arm

    @cached_property
    def joint_origins(self) -> Floats:
        """7x4x4: `parent_from_child` with each joint at zero. Both arms have the same chain."""
        return np.array([joint_origin(f"joint{number}") for number in range(1, 8)])

    @cached_property
    def link7_from_hand(self) -> Floats:
        pose: Floats = joint_origin("joint8") @ joint_origin("hand_joint")
        return pose

    def inverse(self, base_from_flange: Floats, near: Floats, margin: float) -> Floats:
        """Nx7 joints that may reach the pose, the last of them this far from its ends."""
        sevenths = np.linspace(
            self.limits.lower[6] + margin, self.limits.upper[6] - margin, _SEVENTHS
        )
        found = np.concatenate([frankik.ik_full(base_from_flange, near, one) for one in sevenths])
        if self.name != "fr3":
            return found
        # frankik's ranges for the FR3 are far narrower than the arm's, except at the sixth joint.
        more = np.concatenate(
            [frankik.ik_full(base_from_flange, near, one, is_fr3=True) for one in sevenths]
        )
        return np.concatenate([found, more[more[:, 5] > PANDA.upper[5]]])


MODELS = {limits.arm: RobotModel(limits) for limits in (PANDA, FR3)}
