"""From a path to a trajectory: smooth, at rest at both ends, and within the limits."""

from __future__ import annotations

import numpy as np
import ruckig
from scipy.interpolate import CubicSpline

from tutee.geometry.arrays import Floats, length
from tutee.robot.arm import Trajectory
from tutee.robot.settings import Settings

_KNOTS = 41
_SHORTEST = 0.15  # seconds
_RAMP = 0.3  # seconds to full acceleration; at the robot's own 2 ms, a load would be shaken loose
_HEADROOM = 1.01


def along(path: Floats, settings: Settings, *, least_duration: float = 0.0) -> Trajectory:
    """Through every row of `path` without stopping, so the rows must lie on a smooth curve."""
    steps = np.maximum(length(np.diff(path, axis=0)), 1e-9)
    curve = CubicSpline(np.append(0, np.cumsum(steps)) / steps.sum(), path)
    velocity = settings.speed * np.array(settings.limits.velocity)
    acceleration = settings.speed * np.array(settings.limits.acceleration)
    slopes = np.maximum(np.abs(curve(np.linspace(0, 1, _KNOTS), 1)).max(axis=0), 1e-4)
    times, progress, rate = _progress(min(velocity / slopes), min(acceleration / slopes))
    way = Trajectory(times, curve(progress), curve(progress, 1) * rate[:, None])
    return within_limits(way, settings, least_duration)


def within_limits(way: Trajectory, settings: Settings, least_duration: float = 0.0) -> Trajectory:
    """Slowed as far as need be."""
    velocity = settings.speed * np.array(settings.limits.velocity)
    acceleration = settings.speed * np.array(settings.limits.acceleration)
    # Bends add acceleration, and so does the spline that a controller lays through the knots.
    probes = way.probes()
    stretch = _HEADROOM * max(
        np.max(np.abs(way.at(probes, 1)) / velocity),
        np.sqrt(np.max(np.abs(way.at(probes, 2)) / acceleration)),
        max(least_duration, _SHORTEST) / way.duration,
        1.0,
    )
    return Trajectory(way.times * stretch, way.positions, way.velocities / stretch)


def _progress(velocity: float, acceleration: float) -> tuple[Floats, Floats, Floats]:
    """Times, places and rates of the quickest move from 0 to 1, with its jerk limited.

    Never give Ruckig waypoints: it sends those to a cloud service.
    """
    move, profile = ruckig.InputParameter(1), ruckig.Trajectory(1)
    move.current_position, move.target_position = [0.0], [1.0]
    move.max_velocity, move.max_acceleration = [velocity], [acceleration]
    move.max_jerk = [acceleration / _RAMP]
    ruckig.Ruckig(1).calculate(move, profile)
    # Closer together at the ends, where the acceleration changes.
    times = profile.duration * (1 - np.cos(np.linspace(0, np.pi, _KNOTS))) / 2
    places, rates, _ = np.array([profile.at_time(time) for time in times])[..., 0].T
    return times, places, rates


def through(corners: Floats, settings: Settings) -> Trajectory:
    """Straight in joint space, halting at each corner so as to cut none."""
    return joined([along(corners[i : i + 2], settings) for i in range(len(corners) - 1)])


def joined(legs: list[Trajectory]) -> Trajectory:
    """Each must start at rest where the one before it ends."""
    starts = np.cumsum([0.0, *(leg.duration for leg in legs)])
    return Trajectory(
        np.concatenate([[0.0], *(leg.times[1:] + t for leg, t in zip(legs, starts, strict=False))]),
        np.concatenate([legs[0].positions[:1], *(leg.positions[1:] for leg in legs)]),
        np.concatenate([np.zeros((1, 7)), *(leg.velocities[1:] for leg in legs)]),
    )
