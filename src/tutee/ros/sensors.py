"""A real cell's camera, joints and controllers, straight from its drivers, with no stack."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import numpy as np
from tutee_ros.srv import Command

from tutee.errors import BadInput, CannotDo
from tutee.formats.profile import camera_parameters, read_profile
from tutee.geometry.camera import Frame
from tutee.robot.kinematics import Kinematics
from tutee.robot.mask import robot_mask
from tutee.ros.calls import PATIENCE, Caller
from tutee.ros.cell import cameras_from, settings_from
from tutee.ros.devices.arm import RosArm
from tutee.ros.devices.camera import RosCamera
from tutee.ros.devices.controller_manager import ControllerManager
from tutee.ros.devices.franka import open_arm
from tutee.ros.devices.franka_mode import RobotMode
from tutee.ros.devices.franka_types import STAND_INS, STATE_TYPES
from tutee.ros.devices.joints import JointStates
from tutee.ros.graph import describe
from tutee.ros.parameters import defaults
from tutee.ros.runtime import ALIVE, NodeRuntime

GUIDING = (
    "The arm would become free to guide by hand. Hold it as it does, since it drifts if Desk has "
    "the wrong load. Do not press the buttons at its flange."
)


@contextmanager
def open_sensors(robot: str, namespace: str = "", camera: int | None = 1) -> Iterator[Sensors]:
    """With one of the profile's cameras, counted from 1. None keeps them all."""
    cameras = cameras_from(defaults() | read_profile(robot).parameters())
    if camera and camera > len(cameras):
        raise BadInput("bad_usage", f"The profile has {len(cameras)} camera(s), not {camera}.")
    chosen = camera_parameters([cameras[camera - 1]]) if camera else {}
    graph = describe([], namespace=namespace, robot=robot, parameters=chosen)
    runtime = NodeRuntime(f"tutee_setup_{os.getpid()}", ["--ros-args", *graph.ros_arguments()])
    try:
        sensors = Sensors(runtime)
        runtime.start()
        yield sensors
    finally:
        runtime.close()


class Sensors:
    def __init__(self, runtime: NodeRuntime) -> None:
        self.runtime, self.kinematics = runtime, Kinematics(settings_from(runtime.parameters))
        self.camera, self.joints = RosCamera(runtime), JointStates(runtime)
        self._state_topic = runtime.parameters["arm.state"]
        self._state_type = STATE_TYPES[runtime.parameters["arm.driver"]]

    def find_driver(self) -> tuple[bool, bool]:
        """Whether the simulator plays the robot's driver, and whether any driver is there."""
        node, parameters = self.runtime.node, self.runtime.parameters
        topic, deadline = node.resolve_topic_name(self._state_topic), time.monotonic() + PATIENCE
        while not (offers := node.get_publishers_info_by_topic(topic)):
            if time.monotonic() > deadline:
                return False, False
            time.sleep(0.05)
        kind = offers[0].topic_type
        if kind.partition("/")[2] != self._state_type.partition("/")[2]:
            raise CannotDo(
                "wrong_driver", f"{topic} is a {kind}: another driver runs. Correct `robot`."
            )
        parameters.declared["arm.imitated"] = imitated = kind.startswith(STAND_INS)
        return imitated, True

    @cached_property
    def mode(self) -> RobotMode:
        return RobotMode(self.runtime, imitated=self.find_driver()[0])

    def recover(self) -> None:
        """From whatever state the driver is in, to the arm holding itself."""
        if self.runtime.parameters["arm.driver"] == "multipanda_ros2":
            self._manager.start_broadcaster()
        self._arm.recover()
        if self.runtime.node.count_publishers(f"execution/{ALIVE}"):  # it keeps its own error
            Caller(self.runtime, Command, "execution/recover").send()(6 * PATIENCE)

    def guide(self) -> None:
        self.recover()
        self._manager.guide()
        self.mode.expire()

    def hold(self) -> None:
        """After guiding. It clears no error."""
        self._manager.activate()
        self._manager.require_active()

    @cached_property
    def _manager(self) -> ControllerManager:
        return ControllerManager(self.runtime, imitated=self.find_driver()[0])

    @cached_property
    def _arm(self) -> RosArm:
        self.find_driver()
        return open_arm(self.runtime)

    def frame(self, say: Callable[[str], None]) -> Frame:
        """With as much as the cell has so far: its pose, and the robot's pixels blanked."""
        frame, optical = self.camera.read()
        try:
            pose = self.camera.mount.world_from(optical, frame.stamp)
            frame = replace(frame, world_from_camera=pose)
            mask = robot_mask(frame, self.kinematics, self.joints.state())
        except CannotDo as lack:
            say(f"{lack.message} So the arm stays in this frame.")
            return frame
        return replace(frame, depth=np.where(mask, 0, frame.depth))
