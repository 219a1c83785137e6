"""What parameter files say, and how far they and typed parameters may depart from a profile."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tutee.errors import BadInput
from tutee.ros.parameters import check_any, flattened
from tutee.ros.workspace import NODES


def _inside(box: list[float], bound: list[float]) -> bool:
    return all(map(operator.ge, box[:3], bound[:3])) and all(map(operator.le, box[3:], bound[3:]))


# Whether a value is as safe as the profile's.
_AS_SAFE: dict[str, Callable[[Any, Any], bool]] = {
    "workspace": _inside,
    **dict.fromkeys(
        ("speed", "grip_force", "longest_drop", "attempts", "plan_lifetime", "arm.max_age"),
        operator.le,
    ),
    **dict.fromkeys(("confirm", "arm.driver", "arm.model", "arm.imitated"), operator.eq),
    # These say where the limits lie, and where the arm is within them.
    **dict.fromkeys(("table_height", "finger_extension", "base_frame", "arm.joints"), operator.eq),
}


@dataclass(frozen=True)
class Entry:
    nodes: str  # a node's name, in which * stands for any one part and ** for any number
    name: str
    value: Any

    def applies(self, namespace: str, node: str) -> bool:
        """A bare name means that node in any namespace."""
        parts = self.nodes.strip("/").split("/")
        wildcards = {"**": "(/[^/]*)*", "*": "/[^/]*"}
        pattern = "".join(wildcards.get(part) or f"/{re.escape(part)}" for part in parts)
        return self.nodes == node or bool(re.fullmatch(pattern, f"{namespace.rstrip('/')}/{node}"))


def read_parameters(file: Path) -> list[Entry]:
    """A later entry wins. ROS would ignore a misspelt name, and the arm run on the default."""
    from tutee.formats.config import read_mapping

    entries = []
    for path, value in flattened(read_mapping(file)):
        nodes, found, name = path.partition(".ros__parameters.")
        nodes = nodes.replace(".", "/")
        if not found or nodes.rpartition("/")[2] not in ("**", "*", *NODES):
            raise BadInput(
                "bad_parameter",
                f"In {file}, put {path} under `/**:` or a node's name, then `ros__parameters:`.",
            )
        entries.append(Entry(nodes, name, check_any(name, value)))
    _require_ros_reads(file)
    return sorted(entries, key=lambda entry: not entry.nodes.endswith("*"))


def within(profile: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, if none loosens the profile. Obstacles are added to the profile's."""
    for name in changes.keys() & _AS_SAFE.keys():
        if not _AS_SAFE[name](changes[name], profile[name]):
            raise BadInput(
                "bad_parameter",
                f"Under this profile {name} is {profile[name]}, and no parameter or file may "
                f"loosen that to {changes[name]}. A cell's limits are set in its profile alone.",
            )
    return {**changes, "obstacles": profile["obstacles"] + changes.get("obstacles", [])}


def _require_ros_reads(file: Path) -> None:
    """So that a file that works here works with `ros2 run` too. This starts no DDS."""
    from rclpy.context import Context

    try:
        (context := Context()).init(
            ["tutee", "--ros-args", "--params-file", str(file)], initialize_logging=False
        )
    except RuntimeError as error:
        cause = re.sub(r".*Error: |, at \S+:\d+", "", " ".join(str(error).split()))
        raise BadInput(
            "bad_parameter",
            f"ROS cannot read {file}: {cause}. It takes no aliases, and no list that mixes kinds "
            "of values: write 0.0 for 0 beside other numbers with a point.",
        ) from error
    context.shutdown()
