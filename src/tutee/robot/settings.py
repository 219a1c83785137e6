"""Everything about a cell that bounds how its arm moves."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.poses import make_pose, transform
from tutee.robot.hand import Hand
from tutee.robot.limits import PANDA, READY, Joints, Limits
from tutee.robot.model import MODELS, RobotModel


@dataclass(frozen=True)
class Box:
    """Aligned with the world's axes."""

    low: tuple[float, float, float]
    high: tuple[float, float, float]

    def __post_init__(self) -> None:
        if not all(low < high for low, high in zip(self.low, self.high, strict=True)):
            raise BadInput("bad_settings", f"A box's {self.low} must lie below its {self.high}.")

    def contains(self, points: Floats, margin: float = 0.0) -> Mask:
        low, high = np.subtract(self.low, margin), np.add(self.high, margin)
        return np.asarray(((points >= low) & (points <= high)).all(axis=-1))


@dataclass(frozen=True)
class Settings:
    """The defaults are those for hardware."""

    limits: Limits = PANDA
    speed: float = 0.2  # share of the velocity and acceleration limits
    workspace: Box = Box((-0.55, -0.85, 0.0), (1.0, 0.85, 1.3))  # holds every moving link
    obstacles: tuple[Box, ...] = ()
    look_joints: Joints = READY  # out of a fixed camera's way, or aiming one on the wrist
    finger_extension: float = 0.0  # how much longer the fingers are than Franka's
    base_height: float = 0.0  # of the base above the table, as on a mounting plate
    grip_force: float = 60.0  # newtons
    attempts: int = 3
    longest_drop: float = 0.0  # inside a container that is too narrow for the hand
    glimpse_period: float = 0.1  # seconds between looks during a motion; more only if fenced in
    extra_looks: int = 2  # the most that a camera on the wrist is moved for, before one grasp
    viewer: tuple[float, float] = (1.2, 0.0)  # where the person stands, for left and right
    # Of a camera on the wrist, in its optical frame. This holds a RealSense D435, whichever of its
    # lenses is the origin. None if it takes no room, as in some simulators.
    camera_body: Box | None = Box((-0.08, -0.015, -0.03), (0.08, 0.015, 0.003))
    wrist_camera: tuple[float, ...] | None = field(default=None, repr=False)  # set by `carrying`
    mount: tuple[float, ...] | None = field(default=None, repr=False)  # set by `mounted`

    def __post_init__(self) -> None:
        joints, limits = self.look_joints, self.limits
        rules = {
            "speed must be above 0 and at most 1": 0 < self.speed <= 1,
            "grip_force must be from 30 to 70 N": 30 <= self.grip_force <= 70,
            "finger_extension must be from -0.01 to 0.1 m": -0.01 <= self.finger_extension <= 0.1,
            "longest_drop must be from 0 to 0.3 m": 0 <= self.longest_drop <= 0.3,
            "glimpse_period must be from 0.1 to 10 s": 0.1 <= self.glimpse_period <= 10,
            "attempts must be at least 1": self.attempts >= 1,
            "look_joints must be seven angles within the joint limits": len(joints) == 7
            and all(a < q < b for a, q, b in zip(limits.lower, joints, limits.upper, strict=True)),
        }
        for rule, kept in rules.items():
            if not kept:
                raise BadInput("bad_settings", f"The setting {rule}.")

    @cached_property
    def model(self) -> RobotModel:
        """Of the arm whose `limits` these are."""
        camera: tuple[float, ...] = ()
        if self.wrist_camera and (body := self.camera_body):
            corners = np.array([*product(*zip(body.low, body.high, strict=True))])
            camera = tuple(transform(np.reshape(self.wrist_camera, (4, 4)), corners).flat)
        hand = Hand(self.finger_extension, camera)
        return replace(MODELS[self.limits.arm], limits=self.limits, hand=hand)

    @property
    def world_from_base(self) -> Floats:
        """As measured, or else level and `base_height` above the origin."""
        if self.mount is None:
            return make_pose(position=(0, 0, self.base_height))
        return np.reshape(self.mount, (4, 4))

    def mounted(self, world_from_base: Floats | None) -> Settings:
        """With the base where a frame measured it. None, as from a recording, changes nothing."""
        if world_from_base is None:
            return self
        return replace(self, mount=tuple(world_from_base.ravel().tolist()))

    def carrying(self, hand_from_camera: Floats | None) -> Settings:
        """With a camera at this pose in the TCP frame. None changes nothing."""
        if hand_from_camera is None:
            return self
        return replace(self, wrist_camera=tuple(hand_from_camera.round(4).ravel().tolist()))
