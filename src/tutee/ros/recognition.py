"""Which robot and camera are running, by the names of the topics that are published."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tutee.errors import BadInput, CannotDo

_ROBOT = re.compile(r"(.*)/(panda|fr3|franka)_(?:arm_controller|gripper)/")
_GRIPPER = re.compile(r".*/(\w+)/grasp/_action/status")
# Each camera's depth as it is aligned with its colour, and that colour.
_CAMERAS = {
    "realsense": ("aligned_depth_to_color", "color"),
    "azure_kinect": ("depth_to_rgb", "rgb"),
}


@dataclass(frozen=True)
class Drivers:
    robot: str
    camera: str
    names: dict[str, str | list[str]]  # as a profile has them


def recognise(topics: Iterable[str], namespace: str = "/", camera: str = "") -> Drivers:
    """`camera` is a part of its topics' names, by which one of several is chosen."""
    topics, here = sorted(topics), namespace.rstrip("/")
    robot, (model, prefix) = _robot(topics, here), _camera(topics, camera)
    depth, color = _CAMERAS[model]
    names: dict[str, str | list[str]] = {
        "camera.depth": f"{prefix}/{depth}/image_raw",
        "camera.info": f"{prefix}/{depth}/camera_info",
        "camera.color": f"{prefix}/{color}/image_raw",
    }
    for match in filter(None, map(_GRIPPER.fullmatch, topics)):
        if match[0].startswith(f"{here}/{match[1]}/"):
            names["gripper.node"] = match[1]
            names["arm.joint_states"] = ["franka/joint_states", f"{match[1]}/joint_states"]
    return Drivers(robot, model, names)


def _robot(topics: list[str], here: str) -> str:
    found = {
        (match[1], "panda" if match[2] == "panda" else "fr3")
        for match in filter(None, map(_ROBOT.match, topics))
    }
    robots = {robot for place, robot in found if place == here}
    if len(robots) > 1:
        raise CannotDo("two_drivers", "A Panda's and an FR3's drivers both run. End one of them.")
    if robots:
        return robots.pop()
    if found:
        places = " or ".join(sorted({place or "/" for place, _ in found}))
        raise CannotDo(
            "driver_missing",
            f"The robot's driver is in another namespace. Run: tutee --namespace {places} setup",
        )
    raise CannotDo(
        "driver_missing",
        "No robot's driver was found. Start it as docs/real-arm.md shows, on this host and with "
        "this shell's ROS_DOMAIN_ID.",
    )


def _camera(topics: list[str], wanted: str) -> tuple[str, str]:
    """Its model, and what its topics' names begin with."""
    found = {
        topic: (model, topic.removesuffix(end))
        for model, (depth, _) in _CAMERAS.items()
        for topic in topics
        if topic.endswith(end := f"/{depth}/image_raw")
    }
    chosen = [camera for topic, camera in found.items() if wanted in topic]
    if len(chosen) == 1:
        return chosen[0]
    if found:
        raise BadInput(
            "bad_usage", f"Choose a fixed camera with --camera, by a part of: {', '.join(found)}."
        )
    if any(topic.endswith("/depth/image_rect_raw") for topic in topics):
        raise CannotDo(
            "no_camera", "Start the RealSense's driver again, with align_depth.enable:=true."
        )
    raise CannotDo(
        "no_camera",
        "No RealSense and no Azure Kinect was found. Start the camera's driver. For another "
        "camera, write a profile with `tutee profile init`, and give its topics under `names`.",
    )
