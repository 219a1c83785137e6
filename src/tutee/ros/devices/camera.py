"""A depth camera's topics as a `Camera`."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from sensor_msgs.msg import CameraInfo, Image

from tutee.errors import CannotDo
from tutee.formats.messages import frame_from_images, stamp_of
from tutee.geometry.camera import Frame
from tutee.ros.devices.clock import check_clock
from tutee.ros.devices.mount import Mount
from tutee.ros.inbox import Inbox, as_published
from tutee.ros.runtime import NodeRuntime

_SAME_MOMENT = 0.1  # seconds between a depth image and its colour


class RosCamera:
    """It subscribes only while it waits for a frame, so an idle stack moves no images."""

    def __init__(self, runtime: NodeRuntime) -> None:
        self._runtime, self.mount = runtime, Mount(runtime)
        self._timeout = runtime.parameters["camera.timeout"]
        named = {part: runtime.parameters[f"camera.{part}"] for part in ("info", "color", "depth")}
        self._topics = {part: topic for part, topic in named.items() if topic}

    def capture(self) -> Frame:
        frame, optical = self.read()
        return replace(frame, world_from_camera=self.mount.world_from(optical, frame.stamp))

    def read(self) -> tuple[Frame, str]:
        """A frame without its pose, and the name of its optical frame."""
        parts = self._fresh_messages()
        depth = parts["depth"]
        frame = frame_from_images(self._topics["depth"], depth, parts["info"], parts.get("color"))
        return frame, depth.header.frame_id

    def problem(self) -> str:
        node = self._runtime.node
        for part, topic in self._topics.items():
            if not node.count_publishers(name := node.resolve_topic_name(topic)):
                how = " with align_depth.enable:=true" if "aligned_depth" in name else ""
                return (
                    f"Nothing publishes {name}. Start the camera's driver{how}, or correct the "
                    f"parameter camera.{part}."
                )
        return ""

    def _fresh_messages(self) -> dict[str, Any]:
        runtime, asked = self._runtime, self._runtime.now()
        deadline = time.monotonic() + self._timeout
        while problem := self.problem():
            if time.monotonic() > deadline or runtime.closing.wait(0.02):
                raise CannotDo("no_camera", problem)
        inboxes = {
            part: Inbox(
                runtime,
                CameraInfo if part == "info" else Image,
                topic,
                as_published(runtime, topic, 2),
            )
            for part, topic in self._topics.items()
        }
        heard: dict[str, list[Any]] = {part: [] for part in inboxes}
        try:
            while not (parts := self._matched(heard, asked)):
                if time.monotonic() > deadline or runtime.closing.wait(0.002):
                    raise self._failure(heard)
                asked = min(asked, runtime.now())  # a restarted simulation's clock begins again
                for part, inbox in inboxes.items():
                    heard[part] = [*heard[part], *inbox.take()][-4:]
        finally:
            for inbox in inboxes.values():
                inbox.close()
        return parts

    def _matched(self, heard: dict[str, list[Any]], asked: float) -> dict[str, Any]:
        if not all(heard.values()):
            return {}
        for depth in reversed(heard["depth"]):
            stamp = stamp_of(depth)
            check_clock(self._runtime, self._topics["depth"], stamp)
            parts = {
                part: min(messages, key=lambda message: abs(stamp_of(message) - stamp))
                for part, messages in heard.items()
            }
            apart = abs(stamp_of(parts.get("color", depth)) - stamp)
            if stamp >= asked - 1e-6 and apart < _SAME_MOMENT:
                return parts
        return {}

    def _failure(self, heard: dict[str, list[Any]]) -> CannotDo:
        for part, messages in heard.items():
            if not messages:
                return CannotDo(
                    "no_camera",
                    f"Nothing came on {self._topics[part]} within {self._timeout:g} s. Check the "
                    "camera's cable and driver.",
                )
        part = min(heard.keys() - {"info"}, key=lambda one: (stamp_of(heard[one][-1]), one))
        age = self._runtime.now() - stamp_of(heard[part][-1])
        return CannotDo(
            "stale_frame",
            f"The newest image on {self._topics[part]} is {age:.1f} s old. Restart the camera's "
            "driver, or synchronise its clock with this machine's.",
        )
