"""A cell made of a user's own cameras and arm, with no ROS."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tutee.agent.cell import Cell
from tutee.devices.arm import Arm, OwnArm
from tutee.devices.camera import OwnCamera
from tutee.errors import BadInput
from tutee.geometry.camera import Camera, Frame
from tutee.motion.confirmed_arm import Agrees, ConfirmedArm, ask_the_terminal
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.fit import Calibration, calibrate
from tutee.perception.segmentation import readable_frame
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.world.eyes import CameraEyes

Confirm = Agrees | bool | None


def open_cell(
    cameras: Sequence[Camera], arm: Arm, settings: Settings | None = None, confirm: Confirm = None
) -> Cell:
    """The first fixed camera watches while the arm moves.

    `confirm` is told each motion in words, and answers whether it may go ahead. With True the
    terminal is asked, and with False nobody. By default the terminal is, unless the arm simulates.
    """
    driver = OwnArm(arm, settings)
    settings, agrees = driver.settings, who_agrees(confirm, driver)
    if not listed(cameras):
        raise BadInput("bad_camera", "A cell needs a camera.")
    checked = [OwnCamera(camera, lambda: driver.state().stamp) for camera in cameras]
    driver.state()  # which says what is wrong with it, before anything relies on it
    eyes = CameraEyes(checked, driver.state, settings)
    rig = ConfirmedArm(driver, eyes, settings)
    rig.agrees = agrees
    return Cell(eyes, settings, rig, confirm=rig.confirm if agrees else None)


def locate_camera(
    views: Sequence[tuple[Frame, ArmState]], settings: Settings | None = None
) -> Calibration:
    """A fixed camera's pose, from four or more frames of the arm at rest, each with its state."""
    sightings = [
        Sighting(readable_frame(frame), replace(state, joints=np.array(state.joints, float)))
        for frame, state in views
    ]
    return calibrate(sightings, Kinematics(settings or Settings()))


def listed(cameras: Sequence[Camera]) -> Sequence[Camera]:
    if not isinstance(cameras, Sequence):
        raise BadInput("bad_camera", "Give the cameras in a list, as in cameras=[camera].")
    return cameras


def who_agrees(confirm: Confirm, arm: OwnArm) -> Agrees | None:
    if confirm is False or (confirm is None and arm.simulated):
        return None
    if confirm is True or confirm is None:
        return ask_the_terminal
    if not callable(confirm):
        raise BadInput("bad_usage", "`confirm` must be True, False or a function.")
    return confirm
