"""What every trajectory must pass before it is sent, whichever planner made it."""

from __future__ import annotations

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.motion.space import keeps_bounds, placed, within_bounds
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings

ARRIVED = 0.05  # radians; with the drivers' gains, a load and joint friction leave up to 0.04
_ROUNDING = 1.02  # factor by which a trajectory may pass the speed setting, for rounding
_JOINT_STEP = 0.03  # radians between the poses that are checked against the workspace
_AT_REST = 0.02  # rad/s that a joint may have at either end of a trajectory
_FROM_FIXTURES = 0.015  # metres kept from fixed obstacles; the planner keeps more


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
    allowed = _ROUNDING * settings.speed
    down, up = limits.speeds_at(positions)
    broken = {
        "range": (positions < limits.lower) | (positions > limits.upper),
        "velocity": np.abs(velocities) > allowed * np.array(limits.velocity),
        "speed near the end of the range": (velocities < -down - 1e-6) | (velocities > up + 1e-6),
        "acceleration": np.abs(accelerations) > allowed * np.array(limits.acceleration),
        "jerk": np.abs(trajectory.jerks()) > limits.jerk,
    }
    for limit, where in broken.items():
        if where.any():
            raise _unsafe(f"exceeds the {limit} of joint {where.any(axis=0).argmax() + 1}")

    travelled = length(np.diff(positions, axis=0)).sum()
    joints = trajectory.path(np.linspace(0, 1, int(travelled / _JOINT_STEP) + 2))
    kinematics = Kinematics(settings)
    within = keeps_bounds(kinematics, joints, state.width, settings, _FROM_FIXTURES)
    if within and load is not None:
        # Where it lies is the scene's business; it must not be carried through a wall.
        carried = placed(kinematics.tcp(joints), load)
        carried[..., 2] = np.maximum(carried[..., 2], 0)
        within = bool(within_bounds(carried, settings, _FROM_FIXTURES).all())
    if not within:
        raise _unsafe("leaves the workspace, or meets the table or a fixed obstacle")


def _unsafe(fault: str) -> CannotDo:
    return CannotDo(
        "unsafe_trajectory", f"The planned motion {fault}, so it was not sent. Check the planner."
    )
