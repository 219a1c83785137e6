"""Trying a grasp in physics, for benchmarks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, make_pose, rotation_angle, transform, yaw_rotation
from tutee.motion.timing import along
from tutee.robot.kinematics import Kinematics
from tutee.sim.devices import SimArm
from tutee.sim.physics import Physics

_APPROACH = 0.08  # metres of the straight way in
_LIFT = 0.1  # metres straight up
_LIFTED = 0.05  # the rise of the box's centre; a long object may tilt in the hand


@dataclass(frozen=True)
class GraspTrial:
    reachable: bool
    held: bool = False
    disturbance: float = 0.0  # how far any other prop moved
    rise: float = 0.0  # of its lowest point
    turn: float = 0.0  # radians


def try_grasp(world: Physics, name: str, world_from_tcp: Floats, opening: float) -> GraspTrial:
    """Appear before the grasp, go in, close, lift 10 cm and hold. The world is left as it was."""
    paths = grasp_paths(world, world_from_tcp)
    if paths is None:
        return GraspTrial(reachable=False)
    arm, before = SimArm(world), world.true_bodies()
    with world.rehearsal():
        world.drive.put(paths[0][0], opening)
        try:
            arm.follow(along(paths[0], world.settings))
            arm.grasp(world.settings.grip_force)
            arm.follow(along(paths[1], world.settings, least_duration=0.5))
            arm.wait(0.4)
        except CannotDo:
            return GraspTrial(reachable=True)
        after = world.true_bodies()
    shifts = {other: after[other].pose[:3, 3] - before[other].pose[:3, 3] for other in before}
    held = bool(shifts.pop(name)[2] > _LIFTED)
    disturbance = max((float(length(shift)) for shift in shifts.values()), default=0.0)
    corners = next(prop.mesh for prop in world.props if prop.name == name).centred().vertices
    start, end = before[name].pose, after[name].pose
    rise = transform(end, corners)[:, 2].min() - transform(start, corners)[:, 2].min()
    return GraspTrial(True, held, disturbance, rise, float(rotation_angle(end @ invert(start))))


def grasp_paths(world: Physics, world_from_tcp: Floats) -> tuple[Floats, Floats] | None:
    """The joints of the way in and of the way up; None if it is out of reach."""
    kinematics = Kinematics(world.settings)
    for pose in (world_from_tcp, world_from_tcp @ make_pose(yaw_rotation(np.pi))):
        solutions = kinematics.solutions(pose, np.array(world.settings.look_joints))
        off_the_table = kinematics.links(solutions)[:, 4:7, 2, 3].min(axis=1) > 0.09
        for joints in solutions[off_the_table][:4]:
            back = kinematics.line(joints, -_APPROACH * pose[:3, 2])
            up = kinematics.line(joints, np.array([0, 0, _LIFT]))
            if back is not None and up is not None:
                return back[::-1], up
    return None
