"""The Franka drivers' message types. Both call their differing packages franka_msgs."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from tutee.errors import CannotDo

STAND_INS = "tutee_standins"
STATE_TYPES = {
    "multipanda_ros2": "franka_msgs/msg/FrankaState",
    "franka_ros2": "franka_msgs/msg/FrankaRobotState",
}


def driver_type(name: str, *, imitated: bool) -> Any:
    """`name` is as ROS prints it. The simulator's imitations speak stand-ins."""
    package, kind, title = name.split("/")
    try:
        return getattr(import_module(f"{STAND_INS if imitated else package}.{kind}"), title)
    except (ImportError, AttributeError) as error:
        advice = "Source the workspace of the driver that the profile's robot needs."
        raise CannotDo(
            "no_driver_messages",
            f"{name} cannot be imported. {'Run `make ros`.' if imitated else advice}",
        ) from error
