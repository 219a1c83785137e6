"""The simulated camera's topics."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Empty
from tf2_msgs.msg import TFMessage

from tutee.geometry.poses import make_pose
from tutee.ros import convert
from tutee.ros.runtime import LATCHED, NodeRuntime
from tutee.ros.workspace import GLIMPSES
from tutee.sim.simulation import Simulation


class CameraDriver:
    """Rendering is dear, so it renders only for listeners, and at once for a new one."""

    def __init__(
        self, runtime: NodeRuntime, simulation: Simulation, now: Callable[[], float]
    ) -> None:
        self._runtime, self._camera, self._now = runtime, simulation.camera, now
        parameters, node = runtime.parameters, runtime.node
        self._frame = parameters["simulator.camera_frame"]
        self._period = 1 / parameters["simulator.frame_rate"]
        self._publishers = {
            part: node.create_publisher(kind, parameters[f"camera.{part}"], 2)
            for part, kind in (("info", CameraInfo), ("color", Image), ("depth", Image))
            if parameters[f"camera.{part}"]
        }
        pose = make_pose(position=(0, 0, parameters["table_height"])) @ self._camera.calibrated
        link = convert.transform_message(parameters["base_frame"], self._frame, pose, 0.0)
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
            TFMessage(transforms=[link])
        )
        self._quick = {
            "info": node.create_publisher(CameraInfo, f"{GLIMPSES}/camera_info", 2),
            "depth": node.create_publisher(Image, f"{GLIMPSES}/depth", 2),
        }
        self._triggered = threading.Event()
        node.create_subscription(Empty, f"{GLIMPSES}/trigger", lambda _: self._triggered.set(), 1)
        self._camera.capture()  # the first takes seconds, which no listener should wait for
        runtime.spawn(self._run)

    def _run(self) -> None:
        listeners, due = 0, 0.0
        while not self._runtime.closing.is_set():
            if self._triggered.wait(0.004):
                self._triggered.clear()
                self._publish(self._quick, coarse=True)
            before = listeners
            listeners = sum(one.get_subscription_count() for one in self._publishers.values())
            if listeners > before or (listeners and time.monotonic() > due):
                due = time.monotonic() + self._period
                self._publish(self._publishers)
                listeners = sum(one.get_subscription_count() for one in self._publishers.values())

    def _publish(self, publishers: dict[str, Any], coarse: bool = False) -> None:
        header = convert.header(self._frame, self._now())
        frame = self._camera.expose(coarse=coarse)
        lens = frame.intrinsics
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        messages = {
            "info": CameraInfo(
                width=lens.width,
                height=lens.height,
                distortion_model="plumb_bob",
                d=[0.0] * 5,
                k=matrix.ravel(),
                r=np.eye(3).ravel(),
                p=np.pad(matrix, ((0, 0), (0, 1))).ravel(),
            ),
            "depth": convert.image_message(np.rint(frame.depth * 1000).astype("<u2"), "16UC1"),
        }
        if frame.color is not None:
            messages["color"] = convert.image_message(frame.color, "rgb8")
        for part, publisher in publishers.items():
            messages[part].header = header
            publisher.publish(messages[part])
