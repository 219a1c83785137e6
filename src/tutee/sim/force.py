"""The robot's estimate of what pushes on it, and the reflex that this estimate trips."""

from __future__ import annotations

from typing import Any

import mujoco
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.robot.description import LINKS
from tutee.sim.model import TICK, TIMESTEP

# The collision thresholds that multipanda_ros2 sets: Nm by joint, and N along each axis.
REFLEX_TORQUE = np.array([20.0, 20, 18, 18, 16, 14, 12])
REFLEX_FORCE = 20.0

_LAG = 0.02  # seconds, of the estimate's low-pass filter
_OFFSET, _SWING = 1.5, 2.0  # newtons of bias: at most so much fixed, and so much with the pose
_WAVINESS = 0.8  # how fast the bias varies, for each radian of each joint
_NOISE, _NOISE_MOVING = 0.15, 0.8  # newtons at rest, and more for each rad/s of the fastest joint
_UNTOUCHED = 0.01  # Nm; with less in every joint, nothing touches the arm
_NEAR_SINGULAR = 1e-5 * np.eye(6)  # damping, which keeps the force finite at a singularity


class ForceEstimate:
    """Found from the joints' external torques, as the real one is. A load's weight is part of it.

    The real torque sensors sit after the gears, so the joints' friction is not.
    """

    def __init__(self, model: Any, data: Any, seed: int) -> None:
        self._model, self._data = model, data
        self._base, self._hand = model.body(LINKS[0]).id, model.body(LINKS[-1]).id
        self._has_friction = bool(model.dof_frictionloss[:7].any())
        rng = np.random.default_rng([seed, 1])
        self._offset = rng.uniform(-_OFFSET, _OFFSET, 3)
        self._waves, self._phases = rng.normal(0, _WAVINESS, (3, 7)), rng.uniform(0, 2 * np.pi, 3)
        self._noise = rng.standard_normal((4099, 3))  # by tick: reading twice averages nothing
        self.clear()

    def clear(self) -> None:
        self._torques, self._summed = np.zeros(7), np.zeros(7)

    def after_step(self) -> None:
        data = self._data
        self._summed = self._summed + data.qfrc_constraint[:7]
        if self._has_friction:  # its rows follow those of the equality constraints
            self._summed -= data.efc_force[data.ne : data.ne + 7]

    def after_tick(self) -> None:
        mean, self._summed = self._summed * (TIMESTEP / TICK), np.zeros(7)
        self._torques = self._torques + (mean - self._torques) * (TICK / (TICK + _LAG))

    def read(self) -> Floats:
        """Newtons on the hand, in the base's axes."""
        spread = _NOISE + _NOISE_MOVING * np.abs(self._data.qvel[:7]).max()
        noise = self._noise[round(self._data.time / TICK) % len(self._noise)]
        force: Floats = self._biased() + spread * noise
        return force

    def overloaded(self) -> bool:
        torques = np.abs(self._torques)
        if torques.max() < _UNTOUCHED:
            return False
        return bool((torques > REFLEX_TORQUE).any() or np.abs(self._biased()).max() > REFLEX_FORCE)

    def _biased(self) -> Floats:
        model, data = self._model, self._data
        jacobian = np.empty((6, model.nv))
        mujoco.mj_jacBody(model, data, jacobian[:3], jacobian[3:], self._hand)
        arm = jacobian[:, :7]
        wrench = np.linalg.solve(arm @ arm.T + _NEAR_SINGULAR, arm @ self._torques)
        bias = self._offset + _SWING * np.sin(self._waves @ data.qpos[:7] + self._phases)
        force: Floats = wrench[:3] @ data.xmat[self._base].reshape(3, 3) + bias
        return force
