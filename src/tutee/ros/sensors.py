"""A real cell's camera and joints, read straight from its drivers, with no stack running."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.formats.handeye import read_mounting, write_mounting
from tutee.formats.profile import FROM_TF
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.fit import Calibration, calibrate
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.mask import robot_mask
from tutee.ros.calls import PATIENCE
from tutee.ros.cell import settings_from
from tutee.ros.devices.camera import RosCamera
from tutee.ros.devices.franka import open_arm
from tutee.ros.devices.franka_types import STAND_INS, STATE_TYPES
from tutee.ros.devices.joints import JointStates
from tutee.ros.graph import describe
from tutee.ros.runtime import NodeRuntime

_STILL = 0.004  # radians
_ANOTHER_POSE = 0.1  # metres between the hand's places
_LONGEST_WAIT = 120.0
_LONGEST_SILENCE = 1800.0


@contextmanager
def open_sensors(robot: str, namespace: str = "") -> Iterator[Sensors]:
    graph = describe([], namespace=namespace, robot=robot)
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

    def recover(self) -> None:
        self.find_driver()
        open_arm(self.runtime).recover()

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

    def calibrate(
        self, views: int, rest: float, say: Callable[[str], None]
    ) -> tuple[Calibration, Path, Path | None]:
        """Writes the profile's calibration file. Also returns it, and where its forerunner went."""
        parameters = self.runtime.parameters
        path, on_wrist = Path(parameters["calibration"]), False
        if parameters["calibration"] == FROM_TF:
            raise BadInput(
                "no_calibration_file",
                "This profile takes the camera's pose from tf. Name a file as its `calibration`, "
                "or write a profile with `tutee profile init`.",
            )
        with suppress(CannotDo, BadInput):  # a missing or damaged file is what this mends
            on_wrist = read_mounting(path).on_wrist
        if on_wrist:
            raise BadInput(
                "wrist_camera", f"{path} is of a camera on the wrist. Use easy_handeye2."
            )
        sightings, optical = self._guided_sightings(views, rest, say)
        found = calibrate(sightings, self.kinematics)
        pose = invert(self.camera.mount.world_from_base) @ found.world_from_camera
        return found, path, write_mounting(path, parameters["base_frame"], optical, pose)

    def _guided_sightings(
        self, count: int, rest: float, say: Callable[[str], None]
    ) -> tuple[list[Sighting], str]:
        """One whenever the arm has rested in a new pose, and the optical frame's name.

        A person moves it: nothing may plan a motion before there is a calibration.
        """
        sightings: list[Sighting] = []
        _, optical = self.camera.read()
        resting, since = self.joints.state(), time.monotonic()
        deadline = since + _LONGEST_WAIT
        say(f"Guide the arm through {count} poses. After each, let go and step out of view.")
        while len(sightings) < count:
            time.sleep(0.05)
            asked = time.monotonic()
            state, now = self._through_silence(say), time.monotonic()
            deadline += now - asked
            if now > deadline:
                raise CannotDo(
                    "too_few_views",
                    f"The arm came to rest in no new pose for {_LONGEST_WAIT:g} s. Move its hand "
                    f"at least {100 * _ANOTHER_POSE:g} cm from every earlier place.",
                )
            if np.abs(state.joints - resting.joints).max() > _STILL:
                resting, since = state, now
            poses = np.array([state.joints, *(one.state.joints for one in sightings)])
            here, *earlier = self.kinematics.tcp(poses)[:, :3, 3]
            if now - since < rest or any(
                np.linalg.norm(here - at) < _ANOTHER_POSE for at in earlier
            ):
                continue
            frame, _ = self.camera.read()
            self.joints.expire()
            if np.abs(self._through_silence(say).joints - state.joints).max() <= _STILL:
                sightings.append(Sighting(frame, state))
                deadline = now + _LONGEST_WAIT
                say(f"\aView {len(sightings)} of {count} is taken.")
        return sightings, optical

    def _through_silence(self, say: Callable[[str], None]) -> ArmState:
        """On a reflex, franka_ros2's joint states stop until it has recovered."""
        with suppress(CannotDo):
            return self.joints.state()
        say(
            "\aThe joint states have stopped, as they do after a reflex. The views are kept. In "
            "another shell, run `tutee recover --robot PROFILE`, and switch to guiding again."
        )
        return self.joints.state(patience=_LONGEST_SILENCE)
