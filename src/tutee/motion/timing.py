"""From a path to a trajectory: smooth, at rest at both ends, and within the limits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import ruckig
from scipy.interpolate import CubicSpline

from tutee.geometry.arrays import Floats, length
from tutee.robot.arm import Trajectory
from tutee.robot.settings import Settings

_KNOTS = 41
_SHORTEST = 0.15  # seconds, of any motion
_RAMP = 0.3  # seconds to full acceleration; at the robot's own 2 ms, a load would be shaken loose
_FULL_RAMP_FROM = 0.35  # speed setting of a laden simulated arm; a slower one keeps the same jerk
_HEADROOM = 1.01  # factor on a motion's time, to stay just within the limits
_BRAKING_SHARE = 0.8  # of the speed allowed near a joint's end; the arm overshoots its set point
_CREEP = 0.05  # rad/s, at which a joint leaves the very end of its range
_BLEND_KNOTS = 17
_CLOSEST_KNOTS = 0.004  # least seconds between two knots


def along(path: Floats, settings: Settings, *, least_duration: float = 0.0) -> Trajectory:
    """Through every row of `path` without stopping, so the rows must lie on a smooth curve."""
    steps = np.maximum(length(np.diff(path, axis=0)), 1e-9)
    curve = CubicSpline(np.append(0, np.cumsum(steps)) / steps.sum(), path)
    velocity = settings.speed * np.array(settings.limits.velocity)
    acceleration = settings.speed * np.array(settings.limits.acceleration)
    slopes = np.maximum(np.abs(curve(np.linspace(0, 1, _KNOTS), 1)).max(axis=0), 1e-4)
    ramp = _RAMP * min(settings.speed / _FULL_RAMP_FROM, 1.0)
    times, progress, rate = _progress(min(velocity / slopes), min(acceleration / slopes), ramp)
    way = Trajectory(times, curve(progress), curve(progress, 1) * rate[:, None])
    # Bends add acceleration, and so does the spline that a controller lays through the knots.
    return within_limits(way, settings, least_duration)


def within_limits(way: Trajectory, settings: Settings, least_duration: float = 0.0) -> Trajectory:
    """Slowed as far as need be."""
    shortest = max(least_duration, _SHORTEST)
    stretch = _HEADROOM * max(_haste(way, settings), shortest / way.duration, 1.0)
    return Trajectory(way.times * stretch, way.positions, way.velocities / stretch)


def _haste(way: Trajectory, settings: Settings) -> float:
    """How many times longer it must take to keep the limits, whichever way it is followed."""
    limits = settings.limits
    positions, velocities, accelerations = (way.at(way.probes(), order) for order in range(3))
    velocity = settings.speed * np.array(limits.velocity)
    if limits.braking:
        nearer_end = _BRAKING_SHARE * np.minimum(*limits.speeds_at(positions))
        velocity = np.minimum(velocity, np.maximum(nearer_end, _CREEP))
    acceleration = settings.speed * np.array(limits.acceleration)
    return float(
        max(
            np.max(np.abs(velocities) / velocity),
            np.max(np.abs(accelerations) / acceleration) ** 0.5,
            np.max(np.abs(way.jerks()) / limits.jerk) ** 0.5,  # a step at a knot, so no cube root
        )
    )


def _progress(velocity: float, acceleration: float, ramp: float) -> tuple[Floats, Floats, Floats]:
    """Times, places and rates of the quickest move from 0 to 1, with its jerk limited.

    Never give Ruckig waypoints: it sends those to a cloud service.
    """
    move, profile = ruckig.InputParameter(1), ruckig.Trajectory(1)
    move.current_position, move.target_position = [0.0], [1.0]
    move.max_velocity, move.max_acceleration = [velocity], [acceleration]
    move.max_jerk = [acceleration / ramp]
    ruckig.Ruckig(1).calculate(move, profile)
    # Closer together at the ends, where the acceleration changes.
    times = profile.duration * (1 - np.cos(np.linspace(0, np.pi, _KNOTS))) / 2
    places, rates, _ = np.array([profile.at_time(time) for time in times])[..., 0].T
    return times, places, rates


def through(
    corners: Floats, settings: Settings, clear: Callable[[Floats], bool] | None = None
) -> Trajectory:
    """Straight in joint space. It halts at a corner unless a way round it is `clear`."""
    legs = [along(corners[i : i + 2], settings) for i in range(len(corners) - 1)]
    return joined(legs) if clear is None else blended(legs, settings, clear)


def blended(
    legs: list[Trajectory], settings: Settings, clear: Callable[[Floats], bool]
) -> Trajectory:
    """As `joined`, but round each corner where the Nx7 joints of a way round it are `clear`."""
    way = legs[0]
    for before, leg in pairwise(legs):
        blends = _blends(way, leg, min(_ramp(before), _ramp(leg)), settings)
        ways = (blend for blend, rounded in blends if clear(rounded))
        way = next(ways, None) or joined([way, leg])
    return way


def _ramp(leg: Trajectory) -> float:
    """The seconds in which it gathers speed, and likewise loses it."""
    speeds = length(leg.velocities)
    return float(leg.times[np.argmax(speeds > 0.99 * speeds.max())])


def _blends(
    way: Trajectory, leg: Trajectory, longest: float, settings: Settings
) -> Iterator[tuple[Trajectory, Floats]]:
    """The next leg starts while the last one brakes, and both motions add up. Widest first."""
    for overlap in longest * np.array([0.98, 0.8, 0.6, 0.4]):
        start, times = way.duration - overlap, np.linspace(0, overlap, _BLEND_KNOTS)
        positions = way.at(start + times) + leg.at(times) - leg.positions[0]
        velocities = way.at(start + times, 1) + leg.at(times, 1)
        before, after = way.times < start - _CLOSEST_KNOTS, leg.times > overlap + _CLOSEST_KNOTS
        blend = Trajectory(
            np.concatenate([way.times[before], start + times, start + leg.times[after]]),
            np.concatenate([way.positions[before], positions, leg.positions[after]]),
            np.concatenate([way.velocities[before], velocities, leg.velocities[after]]),
        )
        if _haste(blend, settings) <= 1:
            yield blend, positions


def joined(legs: list[Trajectory]) -> Trajectory:
    """Each must start at rest where the one before it ends."""
    starts = np.cumsum([0.0, *(leg.duration for leg in legs)])
    return Trajectory(
        np.concatenate([[0.0], *(leg.times[1:] + t for leg, t in zip(legs, starts, strict=False))]),
        np.concatenate([legs[0].positions[:1], *(leg.positions[1:] for leg in legs)]),
        np.concatenate([np.zeros((1, 7)), *(leg.velocities[1:] for leg in legs)]),
    )
