"""Trajectories for an arm that may have to halt: slow where it can touch, and taken up again."""

from __future__ import annotations

import numpy as np
from scipy.interpolate import CubicSpline

from tutee.geometry.arrays import Floats, length
from tutee.motion.timing import within_limits
from tutee.motion.touch import Touch
from tutee.robot.arm import Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings

# Metres a second, at most. A finger that meets a loose object has more give than a load that lands.
LANDING, REACHING = 0.012, 0.022
_HEAVY_JOINTS = slice(0, 4)
_USUAL_TURN = 2.9  # radians of those joints for each metre down, half a metre from the base
_LEAST_SHARE = 0.4  # of the creep; it kept simulated landings near the base under 16 N
_BRISK, _PER_SPEED = 0.14, 0.7  # metres a second at most, and at full speed if that is less
_ACCELERATION = 0.5  # m/s2 of the hand, at both ends of a straight motion
_SLOWING = 1.5  # metres a second for each metre, so that a slightly early contact is gentle too
_MAY_BE_EARLY = 0.012  # metres over which it slows so; with the slow part, 3 cm before a goal
_OF_THE_LIMIT = 0.93  # share of a limit that is used, as the spline overshoots between its knots
_KNOTS = 31
_RAMP = 0.7  # seconds, back up to speed


def _top_speed(settings: Settings) -> float:
    return min(_BRISK, _PER_SPEED * settings.speed)


def _creep_along(path: Floats, fastest: float, kinematics: Kinematics, settings: Settings) -> float:
    """An impact is over before any halt, and grows with the speed of the heavy joints.

    Near the base they turn several times as far for each metre, so the hand goes slower there.
    """
    before, end = kinematics.tcp(path[-2:])[:, :3, 3]
    turned = float(length((path[-1] - path[-2])[_HEAVY_JOINTS]))
    share = _USUAL_TURN * float(length(end - before)) / max(turned, 1e-9)
    return min(fastest * float(np.clip(share, _LEAST_SHARE, 1)), _top_speed(settings))


def creeping(
    path: Floats, slow: float, creep: float, kinematics: Kinematics, settings: Settings
) -> Trajectory:
    """Along a straight path, whose last `slow` metres go at the speed `creep` or less."""
    creep = _creep_along(path, creep, kinematics, settings)
    ends = kinematics.tcp(path[[0, -1]])[:, :3, 3]
    whole = max(float(length(ends[1] - ends[0])), 1e-4)
    gone = whole * (1 - np.cos(np.linspace(0, np.pi, _KNOTS))) / 2
    curve = CubicSpline(np.linspace(0, whole, len(path)), path)
    # Slowed as a whole, it would creep so slowly that this passed for a touch.
    shares = _OF_THE_LIMIT * settings.speed / (np.abs(curve(gone, 1)).max(axis=0) + 1e-9)
    top = min(_top_speed(settings), *(shares * settings.limits.velocity))
    acceleration = min(_ACCELERATION, *(shares * settings.limits.acceleration))
    before = np.maximum(whole - slow - gone, 0)
    braking = (creep + _SLOWING * np.minimum(before, _MAY_BE_EARLY)) ** 2
    braking += 2 * acceleration * np.maximum(before - _MAY_BE_EARLY, 0)
    from_ends = 2 * acceleration * np.minimum(gone, np.maximum(whole - gone, 0))
    speeds = np.sqrt(np.minimum(braking, from_ends)).clip(0, top)
    times = np.append(0, np.cumsum(2 * np.diff(gone) / (speeds[1:] + speeds[:-1])))
    return within_limits(Trajectory(times, curve(gone), curve(gone, 1) * speeds[:, None]), settings)


def feeling(
    path: Floats, slow: float, creep: float, kinematics: Kinematics, settings: Settings
) -> tuple[Trajectory, Touch]:
    """As `creeping`, with the sense of touch that expects its speed."""
    way = creeping(path, slow, creep, kinematics, settings)
    return way, Touch(way, kinematics, slow, _creep_along(path, creep, kinematics, settings))


def resumed(way: Trajectory, joints: Floats, settings: Settings) -> Trajectory:
    """The rest of the way, from where the arm has come to a halt beside it."""
    probes = way.probes()
    reached = min(probes[length(way.at(probes) - joints).argmin()], way.duration - 0.1)
    left = way.duration - reached
    ramp = min(_RAMP, 2 * left)
    times = np.linspace(0, left + ramp / 2, max(int(left / 0.05), 12))
    share = np.minimum(times / ramp, 1)
    eased, slope = share**2 * (3 - 2 * share), 6 * share * (1 - share) / ramp
    then = reached + ramp * share**3 * (1 - share / 2) + np.maximum(times - ramp, 0)
    beside = joints - way.at(np.array(reached))
    positions = way.at(then) + np.outer(1 - eased, beside)
    velocities = way.at(then, 1) * eased[:, None] - np.outer(slope, beside)
    return within_limits(Trajectory(times, positions, velocities), settings)


def bridged(path: Floats, start: Floats, end: Floats | None = None) -> Floats:
    """The path, bent over its first half to begin at `start`, and its second to finish at `end`."""
    shares = np.linspace(0, 1, 9)
    even = CubicSpline(np.linspace(0, 1, len(path)), path)(shares)
    early = (1 + np.cos(np.pi * np.minimum(2 * shares, 1)))[:, None] / 2
    bent: Floats = even + early * (start - path[0])
    return bent if end is None else bent + early[::-1] * (end - path[-1])
