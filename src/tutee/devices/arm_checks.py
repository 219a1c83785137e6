"""What a user's arm gets wrong. Each check returns what it found, or raises with the fix."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from tutee.devices.arm import OwnArm
from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.motion.checks import ARRIVED, check_trajectory
from tutee.motion.supervised_arm import EMPTY, FINGER_TOLERANCE
from tutee.motion.timing import along
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings

# Radians. Each differs, so that swapped joints show, and each is well above `ARRIVED`.
_NUDGES = np.array([0.2, 0.1, 0.08, 0.14, 0.12, 0.16, 0.18])
_FURTHER = 2.5  # factor on those, which takes the hand from the ready pose into a camera's view
_SECONDS, _SPEED = 1.5, 0.1  # of that motion: the least time, and the largest share of full speed
# Metres. The hand moves by more than a camera's noise, and either up or far above the objects.
_LEAST_MOVE, _LEAST_RISE, _ABOVE_ALL = 0.06, 0.03, 0.3
_SLOWEST_STATE = 0.05  # seconds; a touch is judged on readings 0.04 s apart
_MOST_BIAS = 15.0  # newtons; the reflex is at 20
_MOST_LAG = 0.4  # seconds; the watch allows for 0.3
_HALF_OPEN = 0.03  # metres to which the fingers close in their check


class ArmChecks:
    def __init__(self, arm: OwnArm, settings: Settings) -> None:
        self._arm, self._settings = arm, replace(settings, speed=min(settings.speed, _SPEED))
        self._way: Trajectory | None = None

    def state(self) -> str:
        quickest = min(self._timed_state() for _ in range(5))
        state = self._arm.state()
        if state.error:
            raise CannotDo("robot_error", f"The robot reports an error ({state.error}). Clear it.")
        if quickest > _SLOWEST_STATE and not self._arm.simulated:
            raise _bad(f"`state` takes {quickest:.2f} s. Return the latest reading, at once.")
        if state.force is not None and (bias := length(state.force)) > _MOST_BIAS:
            raise _bad(f"The force is {bias:.0f} N at rest. Leave out the hand's own weight.")
        felt = "no force, so a touch is felt by a stall" if state.force is None else "a force"
        angles = ", ".join(f"{angle:.2f}" for angle in state.joints)
        return f"A {self._settings.limits.arm} at [{angles}]. It reports {felt}."

    def clock(self) -> str:
        started, before = time.monotonic(), self._arm.state().stamp
        waited = passed = 0.0
        while not passed:  # a stamp that never changes fails in `state`
            self._arm.wait(0.3)
            waited, passed = waited + 0.3, self._arm.state().stamp - before
        true = waited if self._arm.simulated else time.monotonic() - started
        if not 0 < passed < 5 * true:
            raise _bad(
                f"In {true:.1f} s the state's stamp went on by {passed:.3g}. Give seconds, or "
                "leave the stamp out."
            )
        return "Its stamps are in seconds."

    def plan(self, in_view: Callable[[Floats], Floats]) -> str:
        """Chooses a small motion of every joint, and says what will happen.

        `in_view` counts the cameras that would see each of Nx3 places of the hand.
        """
        state, kinematics = self._arm.state(), Kinematics(self._settings)
        nudges = _NUDGES * np.array(list(product((1, -1), repeat=7)))
        ends = state.joints + np.vstack([nudges, _FURTHER * nudges])
        here, places = kinematics.tcp(state.joints)[:3, 3], kinematics.tcp(ends)[:, :3, 3]
        moves, rises = length(places - here), places[:, 2] - here[2]
        clear = ((rises > _LEAST_RISE) | (places[:, 2] > _ABOVE_ALL)) & (moves > _LEAST_MOVE)
        order = np.lexsort([moves, np.arange(len(ends)) >= len(nudges), -in_view(places)])
        for index in order[clear[order]]:
            way = self._between(state.joints, ends[index])
            with suppress(CannotDo):
                check_trajectory(way, state, self._settings)
                self._way = way
                return (
                    "The fingers, which must be empty, would open and close. Then the hand would "
                    f"move {100 * moves[index]:.0f} cm, slowly, to {100 * places[index, 2]:.0f} cm "
                    "above the table, and back. No camera watches this: clear the way, and keep a "
                    "hand on the stop button."
                )
        raise CannotDo("no_path", "The arm has no room for a test. Put it in its ready pose.")

    def fingers(self) -> str:
        for width in (MAX_WIDTH, _HALF_OPEN):
            self._arm.move_fingers(width)
            if abs((reached := self._arm.state().width) - width) < FINGER_TOLERANCE:
                continue
            self._arm.wait(1.0)
            if abs((later := self._arm.state().width) - width) < FINGER_TOLERANCE:
                raise _bad("`move_fingers` returned before the fingers were there. Wait for them.")
            halved = min(abs(later - width / 2), abs(later - 2 * width)) < FINGER_TOLERANCE
            raise _bad(
                f"Sent to {1000 * width:.0f} mm, the fingers report {1000 * reached:.0f} mm. "
                + (
                    "A width is the whole gap, in `state` and `move_fingers` alike, and not one "
                    "finger's half of it."
                    if halved
                    else "Give the gap in metres, and home the hand."
                )
            )
        return "They go to the width that is asked for."

    def grasp(self) -> str:
        try:
            self._arm.grasp(self._settings.grip_force)
            width = self._arm.state().width
        except CannotDo as error:
            raise _bad(f"{error.message} Closing on nothing must be no error.") from error
        finally:
            self._arm.move_fingers(MAX_WIDTH)
        if width > EMPTY:
            raise _bad(
                f"After `grasp`, the empty fingers are {1000 * width:.0f} mm apart, so a miss "
                "would pass for a hold. Close them fully, and return only when they have stopped."
            )
        return "Empty fingers close fully."

    def following(self) -> str:
        way, seen = self._way, list[ArmState]()
        assert way
        check_trajectory(way, self._arm.state(), self._settings)

        def strays() -> bool:
            seen.append(state := self._arm.state())
            return bool(np.abs(self._shares(state.joints) - 0.5).max() > 1.5)

        self._arm.follow(way, watch=strays)
        errors = np.abs((joints := self._arm.state().joints) - way.positions[-1])
        if errors.max() > ARRIVED:
            number = int(errors.argmax())
            asked, went = (
                end[number] - way.positions[0, number] for end in (way.positions[-1], joints)
            )
            raise _bad(
                f"Joint {number + 1} was sent {asked:+.2f} rad, and reports {went:+.2f}. Follow "
                "the positions, which are absolute, in radians, and in the state's order."
            )
        shares = np.array([self._shares(state.joints).mean() for state in seen])
        if not ((shares > 0.1) & (shares < 0.9)).any():
            raise _bad("The joints jump to the end. `state` must be current while the arm moves.")
        lag = seen[int((shares > 0.5).argmax())].stamp - seen[0].stamp - way.duration / 2
        if abs(lag) > _MOST_LAG:
            raise _bad(
                f"The arm was halfway {abs(lag):.1f} s too {'late' if lag > 0 else 'early'}. Keep "
                "to the trajectory's times: `trajectory.at(seconds)` gives the joints."
            )
        return f"It keeps to a trajectory's times, and ends within {errors.max():.3f} rad."

    def halting(self) -> str:
        """On the way back, which it then completes."""
        assert self._way
        start = self._way.positions[0]

        def back() -> Trajectory:
            way = self._between((state := self._arm.state()).joints, start)
            check_trajectory(way, state, self._settings)
            return way

        def left() -> float:
            return float(self._shares(self._arm.state().joints).mean())

        self._arm.follow(back(), watch=lambda: left() < 0.8)
        self._arm.wait(0.3)
        if left() < 0.2:
            raise _bad("The arm went on to the end after `halt`. It must give up the trajectory.")
        self._arm.follow(back())
        if left() > 0.2:
            raise _bad("After `halt`, the arm did not follow the next trajectory.")
        return "It halts on the way, and takes the next trajectory."

    def _between(self, start: Floats, end: Floats) -> Trajectory:
        return along(np.array([start, end]), self._settings, least_duration=_SECONDS)

    def _shares(self, joints: Floats) -> Floats:
        """How much of the test motion each joint has done."""
        assert self._way
        start, end = self._way.positions[[0, -1]]
        shares: Floats = (joints - start) / (end - start)
        return shares

    def _timed_state(self) -> float:
        started = time.monotonic()
        self._arm.state()
        return time.monotonic() - started


def _bad(words: str) -> BadInput:
    return BadInput("bad_arm", words)
