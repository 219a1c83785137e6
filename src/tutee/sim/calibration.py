"""Views of the simulated arm for a calibration, as a person would pose it."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, make_pose, rotation_angle, yaw_rotation
from tutee.perception.calibration.figure import Sighting, arm_items
from tutee.perception.calibration.fit import Calibration, calibrate
from tutee.robot.arm import ArmState
from tutee.robot.description import FINGERS, LINKS
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.kinematics import Kinematics
from tutee.shapes.render import render
from tutee.shapes.sensor import add_sensor_noise
from tutee.sim.simulation import Simulation

_HAND_BETWEEN = (0.3, -0.35, 0.15), (0.65, 0.35, 0.45)
_JOINT_NOISE = 0.001  # radians between the joints as they are and as they are reported


def rehearse(simulation: Simulation, views: int, seed: int = 0) -> tuple[Calibration, float, float]:
    """A calibration, and its true errors of position and angle."""
    sightings = posed_sightings(simulation, views, seed)
    found = calibrate(sightings, Kinematics(simulation.world.settings))
    miss = invert(simulation.camera.world_from_camera) @ found.world_from_camera
    return found, float(np.linalg.norm(miss[:3, 3])), float(rotation_angle(miss))


def posed_sightings(simulation: Simulation, count: int, seed: int = 0) -> list[Sighting]:
    world, camera, rng = simulation.world, simulation.camera, np.random.default_rng(seed)
    kinematics = Kinematics(world.settings)
    surroundings = world.items()[: -len(LINKS) - len(FINGERS)]
    drawn = rng.normal(
        (0, -0.1, 0, -2.1, 0, 2.0, 0.8), (0.5, 0.4, 0.4, 0.4, 0.5, 0.4, 0.8), (900, 7)
    )
    hands = kinematics.tcp(drawn)[:, :3, 3]
    over_table = ((hands > _HAND_BETWEEN[0]) & (hands < _HAND_BETWEEN[1])).all(axis=1)
    sightings = []
    for joints in drawn[over_table & kinematics.within_limits(drawn)][:count]:
        items = [*surroundings, *arm_items(kinematics, ArmState(joints, MAX_WIDTH))]
        depth = render(items, camera.intrinsics, camera.world_from_camera).depth
        frame = Frame(add_sensor_noise(depth, rng, camera.entry.noise), camera.intrinsics)
        sightings.append(Sighting(frame, ArmState(rng.normal(joints, _JOINT_NOISE), MAX_WIDTH)))
    return sightings


def hover(simulation: Simulation, place: Floats, yaw: float = 0.0) -> None:
    """Set the arm, at once, with its hand pointing down at this place."""
    world = simulation.world
    pose = make_pose(yaw_rotation(yaw) @ np.diag([1.0, -1, -1]), place)
    with world.lock:
        world.drive.put(Kinematics(world.settings).solutions(pose, world.drive.state().joints)[0])
    world.step()


def hand_error(simulation: Simulation, frame: Frame) -> float:
    """How far the fingertips are from where the robot takes them to be, among what it sees."""
    world = simulation.world
    joints, settings = world.drive.state().joints, world.settings
    assert frame.world_from_camera is not None
    believed = Kinematics(settings.mounted(frame.world_from_base)).tcp(joints)
    true = world.world_from_nominal @ Kinematics(settings).tcp(joints)
    true = frame.world_from_camera @ invert(simulation.camera.world_from_camera) @ true
    return float(np.linalg.norm((believed - true)[:3, 3]))
