"""What every trajectory must pass before it is sent, whichever planner made it."""

from __future__ import annotations

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform
from tutee.motion.space import robot_points, within_bounds
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import CONTROL_PERIOD
from tutee.robot.settings import Settings

ARRIVED = 0.05  # radians; with the drivers' gains, a load and joint friction leave up to 0.04
_ROUNDING = 1.02
_JOINT_STEP = 0.03  # between the poses checked against the workspace
_AT_REST = 0.02


def check_trajectory(
    trajectory: Trajectory, state: ArmState, settings: Settings, load: Floats | None = None
) -> None:
    """It is checked between its knots too. `load` are points on a held object, in the TCP frame."""
    times, limits = trajectory.times, settings.limits
    knots = (times, trajectory.positions, trajectory.velocities)
    if (
        len(times) < 2
        or any(part.shape != (len(times), 7) for part in knots[1:])
        or not all(np.isfinite(part).all() for part in knots)
        or times[0] != 0
        or (np.diff(times) <= 0).any()
    ):
        raise _unsafe("is malformed")
    if np.abs(trajectory.positions[0] - state.joints).max() > ARRIVED:
        raise CannotDo("arm_moved", "The arm is not where the plan starts. Plan again.")
    if np.abs(trajectory.velocities[[0, -1]]).max() > _AT_REST:
        raise _unsafe("does not start and end at rest")

    probes = trajectory.probes()
    positions, velocities, accelerations = (trajectory.at(probes, order) for order in range(3))
    # The acceleration steps at each knot, and at both ends, within one of the robot's periods.
    steps = np.diff(accelerations, axis=0, prepend=0, append=0)
    periods = np.maximum(np.diff(probes, prepend=0, append=times[-1]), CONTROL_PERIOD)
    allowed = _ROUNDING * settings.speed
    broken = {
        "range": (positions < limits.lower) | (positions > limits.upper),
        "velocity": np.abs(velocities) > allowed * np.array(limits.velocity),
        "acceleration": np.abs(accelerations) > allowed * np.array(limits.acceleration),
        "jerk": np.abs(steps) > periods[:, None] * np.array(limits.jerk),
    }
    for limit, where in broken.items():
        if where.any():
            raise _unsafe(f"exceeds the {limit} of joint {where.any(axis=0).argmax() + 1}")

    travelled = length(np.diff(positions, axis=0)).sum()
    joints = trajectory.path(np.linspace(0, 1, int(travelled / _JOINT_STEP) + 2))
    kinematics = Kinematics(settings)
    points = robot_points(kinematics, joints, state.width)
    if load is not None:
        # Where it lies is the scene's business; it must not be carried through a wall.
        carried = np.maximum(transform(kinematics.tcp(joints), load), (-np.inf, -np.inf, 0))
        points = np.concatenate([points, carried], axis=1)
    if not within_bounds(points, settings, margin=0.015).all():
        raise _unsafe("leaves the workspace, or meets the table or a fixed obstacle")


def _unsafe(fault: str) -> CannotDo:
    return CannotDo(
        "unsafe_trajectory", f"The planned motion {fault}, so it was not sent. Check the planner."
    )
