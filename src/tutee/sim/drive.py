"""The simulated robot's controller. Commands return at once, and run as the world steps."""

from __future__ import annotations

from typing import Any

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.hand import GRASP_SPEED, MAX_WIDTH, MOVE_SPEED
from tutee.sim.force import ForceEstimate
from tutee.sim.model import DAMPING, STIFFNESS, TIMESTEP

_STILL = 0.01  # rad/s; once every joint is slower, the trajectory controller reports success
_LONGEST_SETTLING = 1.5  # seconds
_FINGERS_STILL = 0.001  # metres a second
_FINGER_TIMEOUT = 2.5  # seconds, after which a finger motion counts as over
_FREE_FORCE = 50.0  # newtons, at most, of fingers that move without grasping


class Drive:
    """A spring and a damper on each joint, about a set point that follows the trajectory."""

    def __init__(self, model: Any, data: Any, seed: int = 0) -> None:
        self._model, self._data = model, data
        self.force = ForceEstimate(model, data, seed)
        self._controls = np.empty((0, 7))  # one row for each coming step
        self._settle_by: float | None = None
        self._fingers_since: float | None = None
        self.trajectory: Trajectory | None = None  # that is being followed
        self.error = ""
        self.reflexes = 0

    @property
    def moving(self) -> bool:
        """From the start of a trajectory until the joints are still, after its end or a halt."""
        return self._settle_by is not None

    @property
    def fingers_moving(self) -> bool:
        return self._fingers_since is not None

    @property
    def gripping(self) -> bool:
        return bool(self._data.ctrl[7] < 0)

    @property
    def velocities(self) -> Floats:
        velocities: Floats = self._data.qvel[:7].copy()
        return velocities

    def state(self) -> ArmState:
        qpos, time = self._data.qpos, float(self._data.time)
        width = max(float(qpos[7] + qpos[8]), 0.0)
        return ArmState(qpos[:7].copy(), width, self.error, self.force.read(), time)

    def put(self, joints: Floats, width: float = MAX_WIDTH) -> None:
        """Appear at these joints, for setting a scene up."""
        self._data.qpos[:9] = self._data.ctrl[:] = [*joints, width / 2, width / 2]
        self._data.qvel[:9] = 0
        self._controls, self.trajectory, self._settle_by = self._controls[:0], None, None
        self._fingers_since, self.error = None, ""
        self.force.clear()

    def start(self, trajectory: Trajectory) -> None:
        if self.error:
            raise self.failure()
        times = np.arange(0, trajectory.duration, TIMESTEP)
        # MuJoCo's servo damps towards rest; this lead makes it damp towards the wanted speed.
        led = trajectory.at(times) + trajectory.at(times, 1) * DAMPING / STIFFNESS
        self._controls, self.trajectory = np.vstack([led, trajectory.positions[-1]]), trajectory
        self._settle_by = self._data.time + trajectory.duration + _LONGEST_SETTLING

    def halt(self) -> None:
        """As the trajectory controller on a cancel: at once, the set point is where the joints are.

        So a moving arm swings a little past that point, and a loaded one sags anew.
        """
        if self.trajectory is not None:
            self._hold()

    def trip(self, error: str = "reflex") -> None:
        """Stop as a reflex does, and refuse trajectories until `error` is cleared."""
        if not self.error:
            self._hold()
            self.reflexes += 1
        self.error = error

    def failure(self) -> CannotDo:
        return CannotDo(
            "reflex",
            "The arm met an unexpected force and stopped. Clear its way, then `tutee recover`.",
        )

    def start_fingers(self, width: float, force: float | None = None) -> None:
        """With a force they close past `width` until something stops them, and keep pressing."""
        limit = force or _FREE_FORCE
        self._model.actuator_forcerange[7:] = -limit, limit
        # The drag of the hand's screw drive is what holds each finger to half of that speed.
        self._model.dof_damping[7:9] = 2 * limit / (GRASP_SPEED if force else MOVE_SPEED)
        self._data.ctrl[7:] = -0.003 if force else np.clip(width, 0, MAX_WIDTH) / 2
        self._fingers_since = self._data.time

    def before_step(self) -> None:
        if len(self._controls):
            self._data.ctrl[:7], self._controls = self._controls[0], self._controls[1:]

    def after_tick(self) -> None:
        self.force.after_tick()
        if not self.error and self.force.overloaded():
            self.trip()
        if self._settle_by is not None and not len(self._controls):
            still = np.abs(self._data.qvel[:7]).max() < _STILL
            if still or self._data.time > self._settle_by:
                self.trajectory = self._settle_by = None
        if self._fingers_since is not None:
            elapsed = self._data.time - self._fingers_since
            still = np.abs(self._data.qvel[7:9]).max() < _FINGERS_STILL
            if (still and elapsed > 0.1) or elapsed > _FINGER_TIMEOUT:
                self._fingers_since = None

    def _hold(self) -> None:
        self._data.ctrl[:7] = self._data.qpos[:7]
        self._controls, self.trajectory = self._controls[:0], None
        self._settle_by = self._data.time + _LONGEST_SETTLING
