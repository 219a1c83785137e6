"""The arm as its driver offers it: joint states, one trajectory at a time, and the hand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Any, Protocol

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.robot.limits import CONTROL_PERIOD


@dataclass(frozen=True, eq=False)
class ArmState:
    joints: Floats  # 7, as measured
    width: float  # between the fingers
    error: str = ""  # why the driver refuses to move, such as a reflex
    # Newtons on the hand from outside, in the base's axes. Biased and noisy; None if not reported.
    force: Floats | None = None
    stamp: float = 0.0  # seconds, by the robot's clock


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Knots of a cubic spline, which is how a joint trajectory controller reads them."""

    times: Floats  # N, seconds from the start
    positions: Floats  # Nx7
    velocities: Floats  # Nx7

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def reversed(self) -> Trajectory:
        times = self.times[-1] - self.times[::-1]
        return Trajectory(times, self.positions[::-1], -self.velocities[::-1])

    def at(self, times: Floats, derivative: int = 0) -> Floats:
        values: Floats = self._spline(np.clip(times, self.times[0], self.times[-1]), derivative)
        return values

    @cached_property
    def _spline(self) -> Any:
        from scipy.interpolate import CubicHermiteSpline

        return CubicHermiteSpline(self.times, self.positions, self.velocities)

    def probes(self) -> Floats:
        """Times all along it, and just either side of each knot, where the acceleration peaks."""
        shares = np.linspace(1e-6, 1 - 1e-6, 7)
        times: Floats = (self.times[:-1, None] + np.diff(self.times)[:, None] * shares).ravel()
        return times

    def jerks(self) -> Floats:
        """The acceleration steps at each knot and at both ends, within one period of the robot."""
        probes = self.probes()
        steps = np.diff(self.at(probes, 2), axis=0, prepend=0, append=0)
        periods = np.maximum(np.diff(probes, prepend=0, append=self.duration), CONTROL_PERIOD)
        jerks: Floats = steps / periods[:, None]
        return jerks

    def path(self, shares: Floats) -> Floats:
        """The joints at these shares of the way, from 0 to 1."""
        probes = self.probes()
        travelled = np.append(0, np.cumsum(length(np.diff(self.at(probes), axis=0))))
        return self.at(np.interp(shares * travelled[-1], travelled, probes))


class Driver(Protocol):
    """Each command returns when it is over, and raises `CannotDo` if the driver aborts it.

    Returning proves nothing: callers compare `state` with what they asked for.
    """

    def state(self) -> ArmState: ...

    def follow(
        self,
        trajectory: Trajectory,
        stop: Event | None = None,
        watch: Callable[[], bool] | None = None,
    ) -> None:
        """As soon as `stop` is set, halt the joints, leave the hand, and raise `stopped`.

        `watch` is called again and again on the way, and may take a frame's time. If it returns
        true, the arm halts and this returns. If it raises, the arm halts and the error passes on.
        """
        ...

    def move_fingers(self, width: float) -> None:
        """Go to this opening without gripping."""
        ...

    def grasp(self, force: float) -> None:
        """Close on whatever is there, at any width, and keep pressing."""
        ...

    def wait(self, seconds: float) -> None:
        """Hold still, by the robot's clock."""
        ...

    def recover(self) -> None:
        """Clear an error, such as a reflex. Only a person's request may lead here."""
        ...
