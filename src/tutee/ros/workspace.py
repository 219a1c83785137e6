"""The built workspace, its nodes, and how far DDS may reach. It imports ROS only to find a file."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from tutee.errors import BadInput, CannotDo, Unknown

PACKAGE = "tutee_ros"
SIMULATOR = "simulator"
STACK = (
    "segmentation",
    "concept_inference",
    "goal_generation",
    "grasp_planning",
    "execution",
    "teacher",
)
NODES = (SIMULATOR, *STACK)
GLIMPSES = f"{SIMULATOR}/glimpse"
RANGES = ("localhost", "subnet")


def built() -> bool:
    return bool(find_spec("rclpy") and find_spec(PACKAGE))


def share(*parts: str) -> Path:
    """A file that tutee_ros installed."""
    if not built():
        raise CannotDo(
            "no_ros",
            f"ROS or {PACKAGE} is not in this shell's environment. In tutee's folder, run "
            "`make ros` once, and `source install/setup.bash` in each shell.",
        )
    from ament_index_python import get_package_share_directory

    return Path(get_package_share_directory(PACKAGE), *parts)


def namespace_from(typed: str) -> str:
    namespace = "/" + (typed or os.environ.get("TUTEE_NAMESPACE", "")).strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", namespace, re.ASCII):
        raise BadInput("bad_namespace", f"{namespace!r} is no namespace. Write it as /left_arm.")
    return namespace


def discovery_environment(asked: str | None = None) -> dict[str, str]:
    """What keeps DDS on this host, unless the user asked for more.

    ROS's own setup files choose the whole subnet, so their variables are no sign of a wish.
    Static peers are one, since only a user sets them.
    """
    reach = asked or os.environ.get("TUTEE_DISCOVERY") or "localhost"
    if reach not in RANGES:
        raise Unknown("discovery", reach, RANGES)
    local = reach == "localhost" and not os.environ.get("ROS_STATIC_PEERS")
    variables = {"TUTEE_DISCOVERY": reach, "ROS_AUTOMATIC_DISCOVERY_RANGE": reach.upper()}
    if os.environ.get("ROS_DISTRO") == "humble":
        variables["ROS_LOCALHOST_ONLY"] = str(int(reach == "localhost"))
    profile = share("config", "fastdds-local.xml" if local else "fastdds-network.xml")
    given = Path(os.environ.get("FASTRTPS_DEFAULT_PROFILES_FILE") or profile)
    variables["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(
        profile if given.parent == profile.parent else given
    )
    return variables
