"""The simulated robot's controller. Commands return at once, and run as the world steps."""

from __future__ import annotations

from typing import Any

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.limits import Limits
from tutee.sim.model import DAMPING, STIFFNESS, TIMESTEP

# External torques at which the robot stops itself, as with Franka's collision thresholds.
REFLEX_TORQUE = np.array([30.0, 30, 27, 27, 24, 21, 18])
_REFLEX_TICKS = 3
_SETTLE = 0.06  # seconds that a trajectory's last point is held before it counts as done
_FINGERS_STILL = 0.001  # metres a second
_FINGER_TIMEOUT = 2.5
_FREE_FORCE = 50.0


class Drive:
    def __init__(self, model: Any, data: Any, limits: Limits) -> None:
        self._model, self._data, self._limits = model, data, limits
        self._controls = np.empty((0, 7))  # one row for each coming step
        self._fingers_since: float | None = None
        self._overloads = 0
        self.error = ""
        self.halted = False  # whether the latest trajectory was cut short

    @property
    def moving(self) -> bool:
        return len(self._controls) > 0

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
        qpos = self._data.qpos
        return ArmState(qpos[:7].copy(), max(float(qpos[7] + qpos[8]), 0.0), self.error)

    def put(self, joints: Floats, width: float = MAX_WIDTH) -> None:
        """Appear at these joints, for setting a scene up."""
        self._data.qpos[:9] = self._data.ctrl[:] = [*joints, width / 2, width / 2]
        self._data.qvel[:9] = 0
        self._controls, self._fingers_since, self.error = self._controls[:0], None, ""

    def start(self, trajectory: Trajectory) -> None:
        if self.error:
            raise self.failure()
        times = np.arange(0, trajectory.duration + _SETTLE, TIMESTEP)
        self._command(trajectory.at(times), trajectory.at(times, 1))
        self.halted = False

    def halt(self) -> None:
        """Brake every joint together, within the acceleration limits."""
        if not self.moving or self.halted:
            return
        velocities = self.velocities
        duration = max(2 * float(np.max(np.abs(velocities) / self._limits.acceleration)), _SETTLE)
        speeds = np.linspace(1, 0, int(duration / TIMESTEP))[:, None] * velocities
        self._command(self._data.qpos[:7] + np.cumsum(speeds, axis=0) * TIMESTEP, speeds)
        self.halted = True

    def trip(self, error: str = "reflex") -> None:
        """Stop as a reflex does, and refuse trajectories until `error` is cleared."""
        self.halt()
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
        self._data.ctrl[7:] = -0.003 if force else np.clip(width, 0, MAX_WIDTH) / 2
        self._fingers_since = self._data.time

    def before_step(self) -> None:
        if len(self._controls):
            self._data.ctrl[:7], self._controls = self._controls[0], self._controls[1:]

    def after_tick(self) -> None:
        overloaded = (np.abs(self._data.qfrc_constraint[:7]) > REFLEX_TORQUE).any()
        self._overloads = self._overloads + 1 if overloaded else 0
        if self._overloads >= _REFLEX_TICKS and self.moving and not self.error:
            self.trip()
        if self._fingers_since is not None:
            elapsed = self._data.time - self._fingers_since
            still = np.abs(self._data.qvel[7:9]).max() < _FINGERS_STILL
            if (still and elapsed > 0.1) or elapsed > _FINGER_TIMEOUT:
                self._fingers_since = None

    def _command(self, positions: Floats, velocities: Floats) -> None:
        self._controls = positions + velocities * DAMPING / STIFFNESS
