"""A depth camera's topics as a `Camera`."""

from __future__ import annotations

import threading
import time
from typing import Any

from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Empty

from tutee.errors import CannotDo
from tutee.formats.messages import frame_from_images, stamp_of
from tutee.geometry.camera import Camera, Frame
from tutee.ros.cell import cameras_from
from tutee.ros.devices.clock import check_clock
from tutee.ros.devices.mount import Mount
from tutee.ros.inbox import Inbox, as_published
from tutee.ros.runtime import NodeRuntime

_SAME_MOMENT = 0.1  # seconds between a depth image and its colour
_LINGER = 2.0  # seconds after a glimpse for which its topics stay subscribed
_TRIGGER_EVERY = 0.25  # seconds, since a first one may come before the camera listens


class RosCamera(Camera):
    """It subscribes only while frames are wanted, so an idle stack moves no images."""

    def __init__(self, runtime: NodeRuntime, number: int = 0) -> None:
        self._runtime, self.mount = runtime, Mount(runtime, number)
        self._parameters = "other_cameras" if number else "camera"
        self._timeout = runtime.parameters["camera.timeout"]
        named = cameras_from(runtime.parameters)[number]
        self._topics = {part: named[part] for part in ("info", "color", "depth") if named[part]}
        self._quick = {part: self._topics[part] for part in ("info", "depth")}
        self._trigger = None
        if (source := runtime.parameters["camera.glimpse"]) and not number:
            self._quick = {"info": f"{source}/camera_info", "depth": f"{source}/depth"}
            self._trigger = runtime.node.create_publisher(Empty, f"{source}/trigger", 1)
        self._lingering: dict[str, Inbox] = {}
        self._glimpsed, self._lock = 0.0, threading.Lock()
        runtime.each_second.append(self._stop_lingering)

    def capture(self) -> Frame:
        return self.mount.located(*self.read())

    def glimpse(self) -> Frame:
        with self._lock:
            self._lingering = self._lingering or self._subscribed(self._quick)
            for inbox in self._lingering.values():
                inbox.take()
            try:
                parts = self._fresh_messages(self._lingering, self._trigger)
            finally:
                self._glimpsed = time.monotonic()
        depth = parts["depth"]
        frame = frame_from_images(self._quick["depth"], depth, parts["info"]).coarse()
        return self.mount.located(frame, depth.header.frame_id)

    def read(self) -> tuple[Frame, str]:
        """A frame without its pose, and the name of its optical frame."""
        inboxes = self._subscribed(self._topics)
        try:
            parts = self._fresh_messages(inboxes)
        finally:
            for inbox in inboxes.values():
                inbox.close()
        depth = parts["depth"]
        frame = frame_from_images(self._topics["depth"], depth, parts["info"], parts.get("color"))
        return frame, depth.header.frame_id

    def problem(self) -> str:
        node = self._runtime.node
        for part, topic in self._topics.items():
            if not node.count_publishers(name := self._as_named(topic)):
                how = " with align_depth.enable:=true" if "aligned_depth" in name else ""
                return (
                    f"Nothing publishes {name}. Start the camera's driver{how}, or correct the "
                    f"parameter {self._parameters}.{part}."
                )
        return ""

    def _as_named(self, topic: str) -> str:
        """A D405's driver calls its colour image_rect_raw, in all but its latest versions."""
        node = self._runtime.node
        name: str = node.resolve_topic_name(topic)
        other = name.replace("/color/image_raw", "/color/image_rect_raw")
        return other if node.count_publishers(other) and not node.count_publishers(name) else name

    def _stop_lingering(self) -> None:
        if self._lock.acquire(blocking=False):
            while self._lingering and time.monotonic() > self._glimpsed + _LINGER:
                self._lingering.popitem()[1].close()
            self._lock.release()

    def _subscribed(self, topics: dict[str, str]) -> dict[str, Inbox]:
        runtime, deadline = self._runtime, time.monotonic() + self._timeout
        while problem := self.problem():
            if time.monotonic() > deadline or runtime.closing.wait(0.02):
                raise CannotDo("no_camera", problem)
        return {
            part: Inbox(
                runtime,
                CameraInfo if part == "info" else Image,
                self._as_named(topic),
                as_published(runtime, self._as_named(topic), 2),
            )
            for part, topic in topics.items()
        }

    def _fresh_messages(self, inboxes: dict[str, Inbox], trigger: Any = None) -> dict[str, Any]:
        runtime, asked = self._runtime, self._runtime.now()
        deadline, again = time.monotonic() + self._timeout, 0.0
        heard: dict[str, list[Any]] = {part: [] for part in inboxes}
        while not (parts := self._matched(heard, asked)):
            if trigger and time.monotonic() > again:
                trigger.publish(Empty())
                again = time.monotonic() + _TRIGGER_EVERY
            if time.monotonic() > deadline or runtime.closing.wait(0.002):
                raise self._failure(heard, inboxes)
            asked = min(asked, runtime.now())  # a restarted simulation's clock begins again
            for part, inbox in inboxes.items():
                heard[part] = [*heard[part], *inbox.take()][-4:]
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

    def _failure(self, heard: dict[str, list[Any]], inboxes: dict[str, Inbox]) -> CannotDo:
        for part, messages in heard.items():
            if not messages:
                return CannotDo(
                    "no_camera",
                    f"Nothing came on {inboxes[part].topic} within {self._timeout:g} s. Check the "
                    "camera's cable and driver.",
                )
        part = min(heard.keys() - {"info"}, key=lambda one: (stamp_of(heard[one][-1]), one))
        age = self._runtime.now() - stamp_of(heard[part][-1])
        return CannotDo(
            "stale_frame",
            f"The newest image on {inboxes[part].topic} is {age:.1f} s old. Restart the camera's "
            "driver, or synchronise its clock with this machine's.",
        )
