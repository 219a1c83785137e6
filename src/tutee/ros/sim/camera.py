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
from tutee.ros.cell import cameras_from
from tutee.ros.runtime import LATCHED, NodeRuntime
from tutee.ros.workspace import GLIMPSES
from tutee.sim.devices import SimCamera


class CameraDriver:
    """Rendering is dear, so it renders only for listeners, and at once for a new one."""

    def __init__(
        self,
        runtime: NodeRuntime,
        camera: SimCamera,
        number: int,
        now: Callable[[], float],
        publish_links: Callable[[float], None],
    ) -> None:
        self._runtime, self._camera, self._now = runtime, camera, now
        self._publish_links = publish_links
        parameters, node = runtime.parameters, runtime.node
        topics = cameras_from(parameters)[number]
        self._frame = parameters["simulator.camera_frame"] + (f"_{number + 1}" if number else "")
        self._period = 1 / parameters["simulator.frame_rate"]
        self._publishers = {
            part: node.create_publisher(kind, topics[part], 2)
            for part, kind in (("info", CameraInfo), ("color", Image), ("depth", Image))
            if topics[part]
        }
        parent, pose = parameters["base_frame"], camera.calibrated
        if camera.entry.wrist:
            parent = parent.removesuffix("link0") + "hand_tcp"
        else:
            pose = make_pose(position=(0, 0, parameters["table_height"])) @ pose
        link = convert.transform_message(parent, self._frame, pose, 0.0)
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
            TFMessage(transforms=[link])
        )
        self._triggered = triggered = threading.Event()
        if not number:
            self._quick = {
                "info": node.create_publisher(CameraInfo, f"{GLIMPSES}/camera_info", 2),
                "depth": node.create_publisher(Image, f"{GLIMPSES}/depth", 2),
            }
            node.create_subscription(Empty, f"{GLIMPSES}/trigger", lambda _: triggered.set(), 1)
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
        header = convert.header(self._frame, now := self._now())
        if self._camera.entry.wrist:
            self._publish_links(now)  # so that nobody waits for the pose of this very moment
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
