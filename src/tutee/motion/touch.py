"""Feeling a slow, straight motion for the moment that something holds the hand back."""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from tutee.geometry.arrays import Floats, unit
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.kinematics import Kinematics

# Newtons above the motion's own baseline, which takes out the load's weight and the bias.
_FIRM = 3.0  # counts if the hand has slowed as well
_HARD = 7.0  # counts in any direction; the reflex is at 20
_NOW, _JUST_BEFORE, _BASELINE = 0.04, 0.12, 1.2  # seconds back, of the force's three windows
_STALLED_OVER = 0.0015  # metres not gone, with no force to go by; near its base that is 9 N
# With no force to go by, a load that is gripped lightly gives way before the arm stalls. Then it
# pries the fingers apart, or steers the hand aside. Free motion shows under half of either.
_PRIED, _STEERED = 0.001, 0.002
_LONGEST_UNWATCHED = 0.065  # metres at a motion's end, at most, in which no frame is waited for
# Metres or seconds before a stall counts, since joint friction holds the hand back at first.
_UNDER_WAY, _SLOW_TO_START = 0.003, 0.7


class Touch:
    """Give it each state of the arm. The last `slow` metres go at `slowest` metres a second."""

    def __init__(
        self, way: Trajectory, kinematics: Kinematics, slow: float, slowest: float
    ) -> None:
        self._kinematics, self._slowest = kinematics, slowest
        self._slow = slow
        self._expected_within = min(slow + 0.01, _LONGEST_UNWATCHED)
        self.restart(way)

    def restart(self, way: Trajectory) -> None:
        start, end = self._kinematics.tcp(way.positions[[0, -1]])[:, :3, 3]
        self._direction, self._end = unit(end - start), end
        self._duration = way.duration
        self._times: list[float] = []
        self._left: list[float] = []
        self._forces: list[Floats] = []
        self._free: tuple[float, Floats] | None = None  # width and place, as the slow part began
        self.felt = False

    @property
    def imminent(self) -> bool:
        """Waiting for a frame would now let a contact grow into a reflex."""
        return bool(self._left) and self._left[-1] < self._expected_within

    def __call__(self, state: ArmState) -> bool:
        if self._times and state.stamp <= self._times[-1]:
            return self.felt
        self._times.append(state.stamp)
        tcp = self._kinematics.tcp(state.joints)[:3, 3]
        self._left.append(float((self._end - tcp) @ self._direction))
        if state.force is None:
            self.felt = self._stalled() or self._gave_way(state.width, tcp)
        else:
            self._forces.append(state.force)
            self.felt = self._pushed_back()
        return self.felt

    def _pushed_back(self) -> bool:
        now, just_before, first = (self._since(ago) for ago in (_NOW, _JUST_BEFORE, _BASELINE))
        if not just_before:
            return False
        force = np.mean(self._forces[now:], axis=0)
        rise = force - np.median(self._forces[min(first, just_before - 1) : just_before], axis=0)
        if np.linalg.norm(rise) > _HARD:
            return True
        # What gives way slowly, such as a hand or a sponge, would creep into the baseline.
        if (self._forces[0] - force) @ self._direction > _HARD:
            return True
        return bool(-rise @ self._direction > _FIRM and self._speed(_NOW) < 0.6 * self._slowest)

    def _stalled(self) -> bool:
        elapsed = self._times[-1] - self._times[0]
        under_way = self._left[0] - self._left[-1] > _UNDER_WAY or elapsed > _SLOW_TO_START
        if not under_way or self._left[-1] < 2 * _UNDER_WAY or elapsed > self._duration:
            return False
        return self._speed(_STALLED_OVER / self._slowest) < 0.2 * self._slowest

    def _gave_way(self, width: float, tcp: Floats) -> bool:
        if self._left[-1] > self._slow:
            return False
        then, there = self._free = self._free or (width, tcp)
        aside = np.cross(tcp - there, self._direction)
        return width - then > _PRIED or bool(np.linalg.norm(aside) > _STEERED)

    def _since(self, ago: float) -> int:
        return bisect_left(self._times, self._times[-1] - ago)

    def _speed(self, over: float) -> float:
        first = min(self._since(over), len(self._times) - 2)
        return (self._left[first] - self._left[-1]) / (self._times[-1] - self._times[first])
