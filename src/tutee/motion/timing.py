"""From a path to a trajectory: smooth, at rest at both ends, and within the limits."""

from __future__ import annotations

import numpy as np
from scipy.interpolate import CubicSpline

from tutee.geometry.arrays import Floats, length
from tutee.robot.arm import Trajectory
from tutee.robot.settings import Settings

_KNOTS = 41
_SHORTEST = 0.15  # seconds
_HEADROOM = 1.03  # the spline between the knots may peak a little higher


def along(path: Floats, settings: Settings, *, least_duration: float = 0.0) -> Trajectory:
    """Through every row of `path` without stopping, so the rows must lie on a smooth curve."""
    steps = np.maximum(length(np.diff(path, axis=0)), 1e-9)
    curve = CubicSpline(np.append(0, np.cumsum(steps)) / steps.sum(), path)
    phase = np.linspace(0, 1, _KNOTS)
    progress = phase**3 * (10 - 15 * phase + 6 * phase**2)  # minimum jerk
    rate = 30 * (phase * (1 - phase)) ** 2
    unit = Trajectory(phase, curve(progress), curve(progress, 1) * rate[:, None])
    limits, probes = settings.limits, np.linspace(0, 1, 4 * _KNOTS - 3)
    probes = np.append(probes, phase[1:] - 1e-9)  # the acceleration jumps at a knot
    for_velocity = np.max(np.abs(unit.velocities) / limits.velocity) / settings.speed
    for_acceleration = np.max(np.abs(unit.at(probes, 2)) / limits.acceleration) / settings.speed
    duration = _HEADROOM * max(for_velocity, np.sqrt(for_acceleration), least_duration, _SHORTEST)
    return Trajectory(phase * duration, unit.positions, unit.velocities / duration)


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
