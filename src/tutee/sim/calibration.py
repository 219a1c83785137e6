"""Views of the simulated arm for a calibration, as a person would pose it."""

from __future__ import annotations

import numpy as np

from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, rotation_angle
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
    """The arm wears its true skin here, where the simulator otherwise draws convex links."""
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
