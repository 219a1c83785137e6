"""Frames of a ROS 2 bag, with the camera's pose at the first if the bag has it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_typestore

from tutee.errors import BadInput, CannotDo, Unknown
from tutee.formats.bag_files import open_bag
from tutee.formats.files import reading
from tutee.formats.messages import (
    COLOR_ENCODINGS,
    DEPTH_ENCODINGS,
    encoding_of,
    frame_from_cloud,
    frame_from_images,
    pose_of,
    stamp_of,
)
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.history import TransformHistory

_IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_CLOUD = "sensor_msgs/msg/PointCloud2"
_INFO = "sensor_msgs/msg/CameraInfo"
_TRANSFORMS = "tf2_msgs/msg/TFMessage"
_ALIGNED = ("aligned", "depth_to_rgb", "registered")
_WINDOW_NS = 5_000_000_000  # around the first frame, in which its companions are sought
_COLOR_WINDOW_NS = 1_000_000_000
_BETWEEN_GLIMPSES = 0.15  # seconds
_MOST_EMPTY = 100  # images of one topic that are passed over


def read_bag(path: Path, topic: str | None) -> Frame:
    """`path` is the bag's folder, or one of its .mcap or .db3 files."""
    with reading(path, "a ROS 2 bag"), open_bag(path) as reader:
        bag = _Bag(reader)
        topic, *others = [topic] if topic else _cameras(path, bag)
        if others:
            raise _ambiguous(path, [topic, *others], "Record one, or pass its `topic`.")
        if topic not in bag.first:
            raise Unknown("topic", topic, bag.first)
        return _first_frame(path, bag, topic)


def read_cameras(path: Path) -> list[Frame]:
    """The first frame of each camera. Several must each have their pose in the bag."""
    with reading(path, "a ROS 2 bag"), open_bag(path) as reader:
        bag = _Bag(reader)
        topics = _cameras(path, bag)
        frames = [_first_frame(path, bag, topic) for topic in topics]
    if len(frames) > 1 and any(frame.world_from_camera is None for frame in frames):
        raise _ambiguous(path, topics, "Record one, or also /tf and /tf_static with their poses.")
    return frames


def read_glimpses(path: Path) -> Iterator[tuple[Frame, Callable[[], Frame], bool]]:
    """A few a second, of its first camera, which is taken to stand still. See `read_film`."""
    with reading(path, "a ROS 2 bag"), open_bag(path) as reader:
        bag = _Bag(reader)
        topic = _cameras(path, bag)[0]
        pose, due = _first_located(path, bag, topic)[2], -math.inf
        for (arrival, message), (_, later) in pairwise(chain(bag.messages(topic), [(0, None)])):
            if stamp_of(message) >= due or later is None:
                due = stamp_of(message) + _BETWEEN_GLIMPSES
                whole = partial(_frame, path, bag, topic, arrival, message, pose)
                yield whole(colored=False).coarse(), whole, later is None


def _ambiguous(path: Path, topics: list[str], advice: str) -> BadInput:
    return BadInput("ambiguous_frame", f"{path} has several cameras: {', '.join(topics)}. {advice}")


def _first_frame(path: Path, bag: _Bag, topic: str) -> Frame:
    return _frame(path, bag, topic, *_first_located(path, bag, topic))


def _frame(
    path: Path,
    bag: _Bag,
    topic: str,
    arrival: int,
    message: Any,
    world_from_message: Floats | None,
    colored: bool = True,
) -> Frame:
    if bag.types[topic] == _CLOUD:
        frame, message_from_camera = frame_from_cloud(topic, message)
    else:
        info = _info_of(bag, topic)
        if info is None:
            raise BadInput(
                "missing_intrinsics",
                f"{path} has no camera intrinsics for {topic}. Record its camera_info too.",
            )
        color = _color_of(bag, arrival, message) if colored else None
        frame = frame_from_images(topic, message, info, color)
        message_from_camera = np.eye(4)
    if world_from_message is None:
        return frame
    return replace(frame, world_from_camera=world_from_message @ message_from_camera)


@cache
def _typestore() -> Any:
    return get_typestore(Stores.LATEST)  # the messages read here are alike in all distributions


class _Bag:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.types = {link.topic: link.msgtype for link in reader.connections if link.msgcount}
        self.first: dict[str, Any] = {}
        for topic in self.topics(*_IMAGES, _CLOUD, _INFO):
            for _, message in self.messages(topic):
                self.first[topic] = message
                break
            else:
                del self.types[topic]

    def topics(self, *types: str) -> list[str]:
        return sorted(topic for topic, kind in self.types.items() if kind in types)

    def messages(
        self, topic: str, around: int | None = None, reach: int = _WINDOW_NS
    ) -> Iterator[tuple[int, Any]]:
        """Each with its time of arrival in nanoseconds."""
        links = [link for link in self._reader.connections if link.topic == topic]
        window = (None, None) if around is None else (max(around - reach, 0), around + reach)
        empty = 0
        for link, arrival, data in self._reader.messages(links, *window):
            message = _typestore().deserialize_cdr(data, link.msgtype)
            # image_transport sends empty ones of what it cannot compress, as JPEG cannot depth.
            if link.msgtype not in _IMAGES or len(message.data):
                yield arrival, message
            elif (empty := empty + 1) > _MOST_EMPTY:
                return


def _cameras(path: Path, bag: _Bag) -> list[str]:
    depths = [
        topic
        for topic in bag.topics(*_IMAGES)
        if encoding_of(bag.first[topic]) in DEPTH_ENCODINGS
        and not {"ir", "infra1", "infra2", "confidence"} & set(topic.split("/"))
    ]
    usable = [topic for topic in depths if _info_of(bag, topic) is not None]
    usable = [topic for topic in usable if bag.types[topic] == _IMAGES[0]] or usable
    usable = [topic for topic in usable if not topic.endswith("/compressed")] or usable
    aligned = [topic for topic in usable if any(word in topic for word in _ALIGNED)]
    # A camera's topics share all but their last two parts, as in /left/camera/depth/image_rect_raw.
    covered = {topic.rsplit("/", 2)[0] for topic in aligned}
    aligned += [one for one in usable if covered and one.rsplit("/", 2)[0] not in covered | {""}]
    found = aligned or usable or bag.topics(_CLOUD) or depths[:1]
    if not found:
        others = ", ".join(sorted(bag.types)) or "nothing"
        raise BadInput(
            "no_depth",
            f"{path} holds no depth image or point cloud, only: {others}. "
            "Record the camera's depth and camera_info topics.",
        )
    return found


def _info_of(bag: _Bag, topic: str) -> Any | None:
    raw_topic = topic if bag.types[topic] == _IMAGES[0] else topic.rpartition("/")[0]
    sibling, infos = raw_topic.rpartition("/")[0] + "/camera_info", bag.topics(_INFO)
    if sibling in infos:
        return bag.first[sibling]
    frame_id = bag.first[topic].header.frame_id
    return next((bag.first[t] for t in infos if bag.first[t].header.frame_id == frame_id), None)


def _color_of(bag: _Bag, arrival: int, depth: Any) -> Any | None:
    """Only an image in the depth's own optical frame is registered to it."""
    topics = [
        topic
        for topic in bag.topics(*_IMAGES)
        if encoding_of(bag.first[topic]) in COLOR_ENCODINGS.keys() - {"mono8"}
        and bag.first[topic].header.frame_id == depth.header.frame_id
    ]
    if not topics:
        return None
    nearby = (message for _, message in bag.messages(topics[0], arrival, _COLOR_WINDOW_NS))
    return min(nearby, key=lambda color: abs(stamp_of(color) - stamp_of(depth)), default=None)


def _first_located(path: Path, bag: _Bag, topic: str) -> tuple[int, Any, Floats | None]:
    """The first message whose pose is known, or the very first if the bag has no calibration."""
    start, first = next(bag.messages(topic))
    history = TransformHistory()
    for name in bag.topics(_TRANSFORMS):
        is_static = name.endswith("tf_static")
        for _, message in bag.messages(name, None if is_static else start):
            for link in message.transforms:
                stamp = None if is_static else stamp_of(link)
                history.add(
                    link.header.frame_id, link.child_frame_id, pose_of(link.transform), stamp
                )
    bases = [frame for frame in history.frames() if frame.endswith("_link0")]
    if len(bases) != 1:
        return start, first, None
    for arrival, message in bag.messages(topic, start):
        try:
            return (
                arrival,
                message,
                history.lookup(bases[0], message.header.frame_id, stamp_of(message)),
            )
        except CannotDo as error:
            if error.reason == "no_transform":
                return start, first, None
            cause = error
    raise BadInput(cause.reason, f"{path}: {cause.message}")
