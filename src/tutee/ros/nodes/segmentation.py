"""Turns the camera's frames into numbered objects."""

from __future__ import annotations

import threading
from functools import partial
from typing import Any

from tutee_ros import msg, srv

from tutee.errors import CannotDo
from tutee.formats.files import write_whole
from tutee.robot.arm import ArmState
from tutee.ros import cell, convert, markers
from tutee.ros.convert_world import frame_message, world_message
from tutee.ros.devices.camera import RosCamera
from tutee.ros.devices.joints import JointStates
from tutee.ros.runtime import Fields, NodeRuntime
from tutee.world.eyes import CameraEyes
from tutee.world.tracking import Tracker


class Segmentation:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._base, self._canvas = cell.world_frame(runtime.parameters), markers.Canvas(runtime)
        count = len(cell.cameras_from(runtime.parameters))
        cameras = [RosCamera(runtime, number) for number in range(count)]
        camera, joints = cameras[0], JointStates(runtime)
        camera.mount.publish_table()
        runtime.checks += [*(one.problem for one in cameras), joints.problem]
        # After a restart, an old number must be refused, and never mean another object.
        self._file = cell.own_state_file(runtime, cell.NUMBER_FILE)
        self._last = int(self._file.read_bytes() or 0) if self._file.exists() else 0
        settings = cell.settings_from(runtime.parameters)
        self._eyes = CameraEyes(
            cameras, partial(_state, joints, camera), settings, Tracker(after=self._last)
        )
        self._lock = threading.Lock()
        self._scenes = runtime.node.create_publisher(msg.Scene, "~/scene", 1)
        runtime.serve(srv.Observe, "~/observe", self.observe)
        runtime.serve(srv.Moved, "~/moved", self.moved)

    def observe(self, request: Any) -> Fields:
        held = convert.rows(request.held) if len(request.held) else None
        with self._lock:
            if not request.segment:
                frame = (self._eyes.glimpse if request.coarse else self._eyes.glance)(held)
                return {"scene": frame_message(frame, self._base, color=False)}
            scene = self._eyes.look(held)
            if (last := max((thing.id for thing in scene.objects), default=0)) > self._last:
                self._last = last
                write_whole(self._file, str(last).encode())
        message = world_message(scene, self._base)
        if self._scenes.get_subscription_count():
            self._scenes.publish(message)
        self._canvas.show(lambda: markers.objects(scene))
        return {"scene": message}

    def moved(self, request: Any) -> Fields:
        with self._lock:
            self._eyes.moved(request.id, convert.pose_from(request.motion))
        return {}


def _state(joints: JointStates, camera: RosCamera) -> ArmState:
    try:
        return joints.state()
    except CannotDo:
        camera.read()  # someone who asks to look is told of the camera's fault first
        raise


start = Segmentation
