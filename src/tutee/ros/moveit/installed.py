"""Which ROS and which planners this shell's environment has."""

import os
from importlib import import_module
from importlib.util import find_spec

from tutee.errors import CannotDo
from tutee.ros.workspace import share

_HOW_TO_GET = {
    "moveit_py": "It is released for Jazzy: sudo apt install ros-jazzy-moveit ros-jazzy-moveit-py.",
    "move_group": "Install its client: sudo apt install ros-$ROS_DISTRO-pymoveit2.",
}
# MoveIt loads these by name as it starts, so nothing else shows that one is missing.
_PLUGINS = {
    "moveit_planners_ompl": "planner",
    "moveit_simple_controller_manager": "link to the controller",
}


def installed_planners() -> list[str]:
    """The preferred one first. Humble's unreleased moveit_py has other signatures."""
    found = {
        "moveit_py": find_spec("moveit") and os.environ.get("ROS_DISTRO") != "humble",
        "move_group": find_spec("pymoveit2"),
    }
    return [
        *(name for name, present in found.items() if present and find_spec("moveit_msgs")),
        "built_in",
    ]


def ros_summary() -> str:
    """Its absence is no fault: everything but --ros and a real arm works without it."""
    try:
        share()
    except CannotDo as absence:
        return f"Not in use. {absence.message}"
    for package in ("rclpy", "control_msgs.action", "tf2_msgs.msg"):
        try:
            import_module(package)
        except ImportError as error:
            raise CannotDo(
                "no_ros", f"{package} does not load ({error}). In tutee's folder, run: make ros"
            ) from error
    distribution = os.environ.get("ROS_DISTRO") or "Jazzy's wheels"
    return f"{distribution}. Planners: {', '.join(installed_planners())}."


def require_plugins() -> None:
    """Where MoveIt itself is installed: a `move_group` may run on another machine."""
    from ament_index_python import get_resources

    packages = get_resources("packages")
    missing = [name for name in _PLUGINS if name not in packages]
    if missing and "moveit_ros_planning" in packages:
        debs = " ".join(f"ros-$ROS_DISTRO-{name.replace('_', '-')}" for name in missing)
        raise CannotDo(
            "no_moveit",
            f"MoveIt lacks its {' and its '.join(_PLUGINS[name] for name in missing)}. Run `sudo "
            f"apt install {debs}`, and start the robot's driver again.",
        )


def resolve_planner(asked: str) -> str:
    planners = installed_planners()
    if asked == "auto":
        return planners[0]
    if asked not in planners:
        raise CannotDo(
            "no_moveit",
            f"The planner {asked} is not installed. {_HOW_TO_GET[asked]} Or choose built_in.",
        )
    return asked
