"""Which of ROS's real packages this shell has."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

from ament_index_python import get_packages_with_prefixes

from tutee.errors import CannotDo
from tutee.ros.devices.franka_types import STATE_TYPES, driver_type
from tutee.ros.moveit.installed import installed_planners

PREFIXES = get_packages_with_prefixes()
_CONTROL = (
    "controller_manager",
    "joint_state_broadcaster",
    "joint_trajectory_controller",
    "robot_state_publisher",
)
_REPORTED = (
    "rclpy",
    "ros2launch",
    "tf2_ros",
    *_CONTROL,
    "moveit_py",
    "moveit_ros_move_group",
    "franka_msgs",
    "franka_description",
)


def has(*packages):
    return all(package in PREFIXES for package in packages)


def program(package, name):
    return Path(PREFIXES[package], "lib", package, name)


def shared(package, path):
    return Path(PREFIXES[package], "share", package, path)


def _drivers_robot():
    """Both drivers call their packages alike, so a shell has one of them at most."""
    for robot, driver in (("panda", "multipanda_ros2"), ("fr3", "franka_ros2")):
        with suppress(CannotDo):
            driver_type(STATE_TYPES[driver], imitated=False)
            return robot
    return None


CONTROL = has(*_CONTROL)
DRIVERS_ROBOT = _drivers_robot() if has("franka_msgs") else None
ROBOTS = [DRIVERS_ROBOT] if DRIVERS_ROBOT else ["panda", "fr3"]
_SERVED = {"moveit_py": True, "move_group": has("moveit_ros_move_group"), "built_in": CONTROL}
PLANNERS = [planner for planner in installed_planners() if _SERVED[planner]]
CELLS = [(robot, planner) for robot in ROBOTS for planner in PLANNERS]


def report():
    versions = {
        name: ElementTree.parse(shared(name, "package.xml")).findtext("version")
        for name in _REPORTED
        if has(name)
    }
    if "move_group" in PLANNERS:
        versions["pymoveit2"] = getattr(import_module("pymoveit2"), "__version__", "")
    absent = [name for name in _REPORTED if not has(name)]
    return [
        f"real: {', '.join(f'{name} {version}' for name, version in versions.items())}",
        f"absent, so imitated or left out: {', '.join(absent) or 'nothing'}",
    ]
