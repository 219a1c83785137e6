"""The one description of the stack. `tutee up` reads it, and so do the launch files.

They run in ROS's Python, which lacks tutee, and so get it as JSON from this module's `main`.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tutee.errors import TuteeError, Unknown
from tutee.formats.profile import CAMERA_PARTS
from tutee.ros import cell
from tutee.ros.overrides import read_parameters, within
from tutee.ros.parameters import check, check_any, defaults, typed_parameter
from tutee.ros.workspace import (
    GLIMPSES,
    NODES,
    SIMULATOR,
    STACK,
    discovery_environment,
    namespace_from,
    share,
)

READY_PIPE = "TUTEE_READY_PIPE"
# The nodes work side by side, and one's idle BLAS threads would spin on another's core.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Graph:
    nodes: list[str]
    namespace: str
    parameters: dict[str, Any]  # as they were checked. No node reads a file itself
    remappings: list[tuple[str, str]]
    environment: dict[str, str]
    own: dict[str, dict[str, Any]] = field(default_factory=dict)  # for each node, all of its own

    def ros_arguments(self, node: str = "") -> list[str]:
        options = [("-r", f"__ns:={self.namespace}")]
        options += [("-r", f"{old}:={new}") for old, new in self.remappings]
        options += [
            ("-p", f"{name}:={json.dumps(value, ensure_ascii=False)}")
            for name, value in self.own.get(node, self.parameters).items()
            if value != []  # which ROS cannot read, and is the default of each list that may be
        ]
        return [word for option in options for word in option]


def chosen_nodes(
    only: Sequence[str] = (), without: Sequence[str] = (), *, real: bool = False
) -> list[str]:
    """A `real` cell gets the simulator only if that is named."""
    for name in (*only, *without):
        if name not in NODES:
            raise Unknown("node", name, NODES)
    return [
        name
        for name in NODES
        if name in (only or (STACK if real else NODES)) and name not in without
    ]


def describe(
    nodes: Sequence[str] = NODES,
    *,
    namespace: str = "",
    files: Sequence[Path] = (),
    parameters: Mapping[str, Any] = {},
    discovery: str | None = None,
    robot: str | None = None,
) -> Graph:
    """Checks all that the nodes will be given, and readies the memory for a new run.

    Only a stack that has its own simulator, and no `robot` profile, moves fast, unconfirmed and by
    simulated time. The files and the parameters may tighten the profile, and never loosen it.
    """
    namespace = namespace_from(namespace)
    environment = {**_ONE_THREAD, **discovery_environment(discovery)}
    simulated = SIMULATOR in nodes and "execution" in nodes
    files = [*([share("config", "sim.yaml")] if simulated and not robot else []), *files]
    entries = [entry for file in files for entry in read_parameters(file)]
    given = {name: check_any(name, value) for name, value in parameters.items()}
    base: dict[str, Any] = {"camera.glimpse": GLIMPSES} if SIMULATOR in nodes else {}
    if robot:
        from tutee.formats.profile import read_profile

        profile = {"arm.imitated": SIMULATOR in nodes, **read_profile(robot).parameters()}
        base |= {name: check(name, value) for name, value in profile.items()}

    def resolved(node: str) -> dict[str, Any]:
        filed = {one.name: one.value for one in entries if one.applies(namespace, node)}
        changes = filed | given
        values = base | (within(defaults() | base, changes) if robot else changes)
        cell.settings_from(defaults() | values)
        cell.cameras_from(defaults() | values)
        return values | {"memory": str(cell.memory_folder(values.get("memory", "")))}

    common, own = resolved(""), {node: resolved(node) for node in nodes}
    if scene_name := own.get(SIMULATOR, {}).get("simulator.scene"):
        from tutee.formats.config import read_config
        from tutee.formats.scene_file import SceneFile

        content = read_config(scene := Path(scene_name).expanduser(), SceneFile)
        viewer = content.viewer
        for values in (common, *own.values()):
            values["simulator.scene"] = str(scene.absolute())
            values |= {"viewer": list(viewer)} if viewer else {}
            if len(content.cameras) > 1 and not values.get("other_cameras.depth"):
                values |= _simulated_cameras(len(content.cameras))
    if "segmentation" in nodes:
        cell.begin_run(Path(own["segmentation"]["memory"]), namespace, new_world=simulated)
    # Simulations in different namespaces must not share their time and their frames.
    apart = simulated and namespace != "/"
    remappings = [(f"/{name}", name) for name in ("clock", "tf", "tf_static") if apart]
    return Graph(list(nodes), namespace, common, remappings, environment, own)


def _simulated_cameras(count: int) -> dict[str, list[str]]:
    """Those after the main one get a RealSense's topics, under camera/camera2 and so on."""
    names = [f"camera/camera{number}" for number in range(2, count + 1)]
    return {
        f"other_cameras.{part}": [defaults()[usual].replace("camera/camera", one) for one in names]
        for part, usual in CAMERA_PARTS.items()
    }


def _isaac_gym(given: Mapping[str, str]) -> dict[str, str]:
    """The nodes' variables for it. It draws once now, so that its absence ends the launch."""
    from tutee.agent.health import check_renderer

    named = {f"TUTEE_ISAAC_GYM_{key.upper()}": given.get(key) for key in ("python", "folder")}
    variables = {"TUTEE_RENDERER": "isaac_gym", **{k: v for k, v in named.items() if v}}
    os.environ.update(variables)
    check_renderer()
    return variables


def main(arguments: Sequence[str]) -> int:
    """Takes a launch file's arguments as NAME=VALUE; an empty value is the default."""
    given = {name: value for name, _, value in (one.partition("=") for one in arguments) if value}
    parameters = {"simulator.scene": given.get("scene"), "memory": given.get("memory")}
    try:
        parameters.update([typed_parameter(f"use_sim_time={given.get('use_sim_time', '')}")])
        graph = describe(
            chosen_nodes(
                given.get("nodes", "").replace(",", " ").split(),
                real="robot" in given and "scene" not in given,
            ),
            namespace=given.get("namespace", ""),
            files=[Path(given["params_file"])] if "params_file" in given else [],
            parameters={name: value for name, value in parameters.items() if value is not None},
            discovery=given.get("discovery"),
            robot=given.get("robot"),
        )
        if given.get("renderer") == "isaac_gym":
            graph.environment.update(_isaac_gym(given))
    except TuteeError as error:
        print(f"{error.message} [{error.reason}]", file=sys.stderr)
        return error.exit_status
    arguments_of = {node: graph.ros_arguments(node) for node in ("rviz2", *graph.nodes)}
    frame = (defaults() | graph.parameters)["base_frame"]
    print(json.dumps({**asdict(graph), "ros_arguments": arguments_of, "base_frame": frame}))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
