"""LIBERO's Panda and cameras as a `tutee.Arm` and `tutee.Camera`s."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tutee.agent.cell import Cell
from tutee.agent.own_cell import open_cell
from tutee.bench.libero.process import Libero
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import invert, transform
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import PANDA
from tutee.robot.settings import Settings

FRONT, WRIST = "agentview", "robot0_eye_in_hand"
WIDTH, HEIGHT = 640, 480
MOST_STEPS = 1200
PERIOD = 0.05  # seconds in a step
_SETTLING_STEPS = 15  # objects begin in the air, and the hand half shut

# robosuite's JOINT_POSITION controller as it comes: an action of 1 sets the target 0.05 rad ahead,
# and its gains then move the joint by 0.16 rad/s.
_LARGEST_STEP, _KP = 0.05, 50.0
_LAG = 2 / math.sqrt(_KP) + PERIOD / 2  # seconds by which a joint trails its target
_LOOK_AHEAD = 0.09  # seconds; it takes as long to change speed
_STIFFER = 1.5  # factor on a joint's error, as the controller is soft
_FINGER_STEP, _WIDEST = 0.01, 0.08  # by which each step opens or closes the hand
_SHUT, _OPEN = 0.0026, 0.0775  # friction stops the fingers this short of their ends
_FINGERS_STILL = 0.0005  # in one step

SETTINGS = Settings(
    limits=replace(PANDA, velocity=(0.155,) * 7, acceleration=(1.5,) * 7),
    speed=1.0,
    finger_extension=-0.0065,  # robosuite's fingers are shorter than Franka's
    camera_body=None,
    extra_looks=0,  # at this speed, one takes a quarter of the steps
    longest_drop=0.12,  # the hand is wider than the basket
    glimpse_period=8.0,  # a frame takes as long as 20 steps, and nobody can walk in
)


class LiberoArm:
    """`after_step` is for filming."""

    def __init__(self, libero: Libero, after_step: Callable[[int], None] = lambda _: None) -> None:
        self._libero, self._after_step, self.steps = libero, after_step, 0
        self._way: Trajectory | None = None
        self._began = 0
        self._sent_width = self._wanted_width = _WIDEST
        for _ in range(_SETTLING_STEPS):
            self._send(np.zeros(7), -1)
        self._target = self._joints

    def state(self) -> ArmState:
        width = 0.0 if self._width < _SHUT else _WIDEST if self._width > _OPEN else self._width
        return ArmState(self._joints, width, stamp=self.steps * PERIOD)

    def start(self, trajectory: Trajectory) -> None:
        self._way, self._began = trajectory, self.steps

    def halt(self) -> None:
        self._way, self._target = None, self._joints

    def move_fingers(self, width: float) -> None:
        self._aim_fingers(width)
        if abs(miss := self.state().width - width) > _FINGER_STEP / 4:
            self._aim_fingers(float(np.clip(width - miss, 0, _WIDEST)))

    def grasp(self, force: float) -> None:
        self._aim_fingers(0.0)

    def simulate(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds / PERIOD - 1e-6)):
            self._step()

    def _aim_fingers(self, width: float) -> None:
        self._wanted_width = width
        while abs(self._sent_width - width) > 0.75 * _FINGER_STEP:
            self._step()
        widths = [self._width]
        while len(widths) < 3 or abs(widths[-1] - widths[-3]) > 2 * _FINGERS_STILL:
            self._step()
            widths.append(self._width)

    def _step(self) -> None:
        velocity = np.zeros(7)
        if self._way:
            now = np.array((self.steps - self._began) * PERIOD)
            self._target, velocity = self._way.at(now), self._way.at(now + _LOOK_AHEAD, 1)
        ahead = _STIFFER * (self._target - self._joints) + _LAG * velocity
        # Between two of its steps, the hand's target alternates, and the fingers take the mean.
        surplus = (self._sent_width - self._wanted_width) / _FINGER_STEP
        closing = int(np.sign(surplus)) * (abs(surplus) > 0.25)
        self._sent_width -= closing * _FINGER_STEP
        self._send(np.clip(ahead / _LARGEST_STEP, -1, 1), closing)

    def _send(self, joints: Floats, closing: int) -> None:
        if self.steps == MOST_STEPS:
            raise CannotDo("out_of_steps", f"The episode's {MOST_STEPS} steps are over.")
        self._joints, self._width = self._libero("step", [*joints.tolist(), closing])
        self.steps += 1
        self._after_step(self.steps)


@dataclass(frozen=True, eq=False)
class LiberoCamera:
    libero: Libero
    name: str
    vertical_deg: float
    world_from_camera: Floats | None = None
    hand_from_camera: Floats | None = None

    def capture(self) -> Frame:
        return self.frame(WIDTH, HEIGHT, colored=True)

    def glimpse(self) -> Frame:
        return self.frame(WIDTH // 4, HEIGHT // 4, colored=False)

    def frame(self, width: int, height: int, *, colored: bool) -> Frame:
        depth, color = self.libero("frame", self.name, width, height, colored)
        focal = height / 2 / math.tan(math.radians(self.vertical_deg) / 2)
        lens = Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)
        frame = Frame(depth, lens, color, self.world_from_camera)
        if self.hand_from_camera is None:
            return frame
        return replace(frame, hand_from_camera=self.hand_from_camera)


def cell_around(libero: Libero, arm: LiberoArm) -> Cell:
    """Set up as a lab would: with both calibrations, and the base's height over the table."""
    base_from_front, front_deg = libero("calibration", FRONT)
    base_from_wrist, wrist_deg = libero("calibration", WRIST)
    on_hand = invert(Kinematics(SETTINGS).tcp(arm.state().joints)) @ base_from_wrist
    unlevelled = LiberoCamera(libero, FRONT, front_deg, base_from_front)
    table = _commonest_height(unlevelled.capture())
    settings = replace(SETTINGS, base_height=-table, look_joints=tuple(arm.state().joints))
    cameras = [
        LiberoCamera(libero, FRONT, front_deg, settings.world_from_base @ base_from_front),
        LiberoCamera(libero, WRIST, wrist_deg, hand_from_camera=on_hand),
    ]
    return open_cell(cameras, arm, settings)


def _commonest_height(frame: Frame) -> float:
    assert frame.world_from_camera is not None
    heights = transform(frame.world_from_camera, frame.points()[::4, ::4].reshape(-1, 3))[:, 2]
    levels, counts = np.unique(heights.round(2), return_counts=True)
    return float(np.median(heights[np.abs(heights - levels[counts.argmax()]) < 0.01]))
