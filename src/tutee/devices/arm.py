"""The arm that a user writes, and the watching and stopping that tutee does around it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from tutee.devices.calling import call, require_methods
from tutee.errors import BadInput, CannotDo, Unknown
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.limits import PANDA
from tutee.robot.model import MODELS
from tutee.robot.settings import Settings

_TICK = 0.01  # seconds between two readings; a touch must be felt within a few of them
_STILL, _STILL_FOR = 0.01, 0.05  # rad/s, as the trajectory controller has it; seconds
_LONGEST_SWING = 1.5  # seconds after a halt or a trajectory's end
_LONGEST_SILENCE = 3.0  # seconds without a new state, or without a frame while the arm moves
_SLACK = 0.3  # radians past a joint's range, or more than any real reading; degrees are far past


class Arm(Protocol):
    """A Panda or an FR3 with Franka's hand, in metres, radians, newtons and seconds.

    No two calls overlap. These are optional:

    - `model`: "panda", which is the default, or "fr3".
    - `recover()` clears an error, such as a reflex.
    - `simulate(seconds)`, for a simulator, lets at least that much of its time pass.
    """

    def state(self) -> ArmState:
        """The latest measurement, at once, also while the arm moves."""
        ...

    def start(self, trajectory: Trajectory) -> None:
        """Set off along it, and return without waiting. At its end, hold still."""
        ...

    def halt(self) -> None:
        """Give up the trajectory, brake, and hold still. The fingers stay as they are."""
        ...

    def move_fingers(self, width: float) -> None:
        """Go to this gap between the fingers, and return when they are there."""
        ...

    def grasp(self, force: float) -> None:
        """Close on whatever is there, even nothing, return when shut, and keep pressing."""
        ...


class OwnArm:
    """An `Arm` as a `Driver`. Its `settings` are the given ones, with its model's limits."""

    def __init__(self, arm: Arm, settings: Settings | None = None) -> None:
        require_methods(arm, Arm)
        self._arm, self.simulated = arm, hasattr(arm, "simulate")
        name = str(getattr(arm, "model", "panda")).casefold()
        if name not in MODELS:
            raise Unknown("arm", name, MODELS)
        self.settings = settings or Settings()
        if self.settings.limits == PANDA:
            self.settings = replace(self.settings, limits=MODELS[name].limits)
        self._turn = threading.RLock()
        self._opened, self._simulated_for = time.monotonic(), 0.0
        self._stamp, self._stamped_at = -np.inf, 0.0

    def state(self) -> ArmState:
        state = self._checked(self._call("state"))
        elapsed = self._elapsed()
        stamp = state.stamp or elapsed
        if stamp != self._stamp:
            self._stamp, self._stamped_at = stamp, elapsed
        elif elapsed - self._stamped_at > _LONGEST_SILENCE and not state.error:
            raise CannotDo(
                "stale_joints",
                f"The arm's state has had the same stamp for {_LONGEST_SILENCE:g} s. Check that "
                "it is still connected, and that `state` gives a new reading each time.",
            )
        return replace(state, stamp=stamp)

    def follow(
        self,
        trajectory: Trajectory,
        stop: threading.Event | None = None,
        watch: Callable[[], bool] | None = None,
    ) -> None:
        stop, arrived = stop or threading.Event(), False
        if stop.is_set():
            raise _stopped()
        try:
            arrived = self._run(trajectory, stop, watch or (lambda: False))
        finally:
            if not arrived:
                self._call("halt")
                self._come_to_rest()
        if error := self.state().error:
            raise CannotDo(
                "reflex",
                f"The robot aborted the motion ({error}). Clear its way, then `cell.recover()`.",
                cause=error,
            )
        if stop.is_set():
            raise _stopped()

    def move_fingers(self, width: float) -> None:
        self._call("move_fingers", float(width))

    def grasp(self, force: float) -> None:
        self._call("grasp", float(force))

    def wait(self, seconds: float) -> None:
        if self.simulated:
            self._call("simulate", float(seconds))
            self._simulated_for += seconds
        else:
            time.sleep(seconds)

    def recover(self) -> None:
        if not hasattr(self._arm, "recover"):
            raise CannotDo("not_recovered", "This arm has no `recover`. Clear the error by hand.")
        self._call("recover")

    def _run(self, way: Trajectory, stop: threading.Event, watch: Callable[[], bool]) -> bool:
        """Whether it came to rest at the end, by itself."""
        before = self.state()
        self._call("start", way)
        state = began = self.state()
        gone, whole = (np.abs(q - before.joints).max() for q in (began.joints, way.positions[-1]))
        if began.stamp - before.stamp > 0.9 * way.duration > 0.5 and gone > 0.9 * whole > 0.01:
            raise BadInput(
                "bad_arm",
                "The arm's `start` returned only when the motion was over, so nothing could watch "
                "or stop it. Follow the trajectory in a thread or a process.",
            )
        rest = _Rest()
        with self._guarded(stop) as guard:
            while not (stop.is_set() or state.error or guard.halted or watch()):
                guard.watched = time.monotonic()
                late = state.stamp - began.stamp - way.duration
                if late > _LONGEST_SWING or (late >= 0 and rest.reached(state)):
                    return late <= _LONGEST_SWING
                self.wait(_TICK)
                state = self.state()
        if guard.halted and not stop.is_set():
            raise CannotDo(
                "no_camera", f"No frame came for {_LONGEST_SILENCE:g} s, so the arm was halted."
            )
        return False

    @contextmanager
    def _guarded(self, stop: threading.Event) -> Iterator[_Guard]:
        """A real arm moves on while the camera is waited for, so another thread heeds the stop."""
        guard = _Guard(stop, lambda: self._call("halt"))
        if self.simulated:
            yield guard
            return
        guard.start()
        try:
            yield guard
        finally:
            guard.over.set()
            guard.join()

    def _come_to_rest(self) -> None:
        rest, state = _Rest(), self.state()
        until = state.stamp + 2 * _LONGEST_SWING
        while not (state.error or rest.reached(state)):
            if state.stamp > until:
                raise BadInput(
                    "bad_arm", "The arm still moves after `halt`. Press its stop button."
                )
            self.wait(_TICK)
            state = self.state()

    def _checked(self, state: Any) -> ArmState:
        if not isinstance(state, ArmState):
            raise _bad_state(f"is a {type(state).__name__}. Return a tutee.ArmState")
        try:
            joints, width, stamp = np.array(state.joints, float), float(state.width), state.stamp
            force = None if state.force is None else np.array(state.force, float)
            numbers = (joints, width, stamp, 0 if force is None else force)
            finite = all(np.isfinite(part).all() for part in numbers)
        except (TypeError, ValueError):
            finite = False
        if not finite:
            raise _bad_state("holds something that is no finite number")
        if joints.shape != (7,):
            raise _bad_state(f"has {joints.size} joints. Give the arm's seven, without the fingers")
        limits = self.settings.limits
        outside = np.maximum(limits.lower - joints, joints - limits.upper)
        if outside.max() > _SLACK:
            number = int(outside.argmax())
            raise _bad_state(
                f"has joint {number + 1} at {joints[number]:.2f}, outside the range of the model "
                f"{limits.arm!r}. Give radians, from the base outwards"
            )
        if not -0.005 < width < 1.1 * MAX_WIDTH:
            raise _bad_state(f"has a width of {width:g}. Give the gap in metres, from 0 to 0.08")
        if force is not None and force.shape != (3,):
            raise _bad_state(f"has a force of {force.size} numbers. Give x, y and z, or None")
        return ArmState(joints, max(width, 0.0), str(state.error or ""), force, float(stamp))

    def _elapsed(self) -> float:
        return self._simulated_for if self.simulated else time.monotonic() - self._opened

    def _call(self, method: str, *arguments: Any) -> Any:
        with self._turn:
            return call(self._arm, method, *arguments)


class _Guard(threading.Thread):
    """Halts the arm on a stop, or when nobody has watched it for too long."""

    def __init__(self, stop: threading.Event, halt: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self._asked, self._halt = stop, halt
        self.watched, self.halted, self.over = time.monotonic(), False, threading.Event()

    def run(self) -> None:
        while not self.over.wait(_TICK / 2):
            if self._asked.is_set() or time.monotonic() > self.watched + _LONGEST_SILENCE:
                self.halted = True
                self._halt()
                break


class _Rest:
    """Give it each state."""

    def __init__(self) -> None:
        self._earlier: ArmState | None = None

    def reached(self, state: ArmState) -> bool:
        earlier = self._earlier = self._earlier or state
        seconds = state.stamp - earlier.stamp
        if seconds < 0.99 * _STILL_FOR:
            return False
        self._earlier = state
        return bool(np.abs(state.joints - earlier.joints).max() < _STILL * seconds)


def _bad_state(fault: str) -> BadInput:
    return BadInput("bad_arm", f"The arm's state {fault}.")


def _stopped() -> CannotDo:
    return CannotDo("stopped", "The arm was stopped.")
