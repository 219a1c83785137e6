"""The one description of the stack. `tutee up` reads it, and so do the launch files.

They run in ROS's Python, which lacks tutee, and so get it as JSON from this module's `main`.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tutee.errors import BadInput, TuteeError, Unknown
from tutee.ros import cell
from tutee.ros.parameters import check, defaults, flattened, typed_parameter
from tutee.ros.workspace import discovery_environment, namespace_from, share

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
READY_PIPE = "TUTEE_READY_PIPE"
# The nodes work side by side, and one's idle BLAS threads would spin on another's core.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Graph:
    nodes: list[str]
    namespace: str
    parameter_files: list[str]  # a later one overrides an earlier one
    parameters: dict[str, Any]  # these override the files
    remappings: list[tuple[str, str]]
    environment: dict[str, str]

    def ros_arguments(self) -> list[str]:
        options = [("-r", f"__ns:={self.namespace}")]
        options += [("-r", f"{old}:={new}") for old, new in self.remappings]
        options += [("--params-file", file) for file in self.parameter_files]
        options += [
            ("-p", f"{name}:={json.dumps(value, ensure_ascii=False)}")
            for name, value in self.parameters.items()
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
    simulated time. The files and the parameters override the profile.
    """
    namespace = namespace_from(namespace)
    environment = {**_ONE_THREAD, **discovery_environment(discovery)}
    simulated = SIMULATOR in nodes and "execution" in nodes
    files = [*([share("config", "sim.yaml")] if simulated and not robot else []), *files]
    given = {name: _checked(name, value) for name, value in parameters.items()}
    filed = {name: value for file in files for name, value in _read(file).items()}
    if robot:
        from tutee.formats.profile import read_profile

        profile = {"arm.imitated": SIMULATOR in nodes, **read_profile(robot).parameters()}
        given = {**{k: check(k, v) for k, v in profile.items() if k not in filed}, **given}
    values = {**defaults(), **filed, **given}
    cell.settings_from(values)
    given["memory"] = str(memory := cell.memory_folder(values["memory"]))
    if SIMULATOR in nodes and values["simulator.scene"]:
        from tutee.formats.config import read_config
        from tutee.formats.scene_file import SceneFile

        read_config(scene := Path(values["simulator.scene"]).expanduser(), SceneFile)
        given["simulator.scene"] = str(scene.absolute())
    if "segmentation" in nodes:
        cell.begin_run(memory, namespace, new_world=simulated)
    # Simulations in different namespaces must not share their time and their frames.
    apart = simulated and namespace != "/"
    remappings = [(f"/{name}", name) for name in ("clock", "tf", "tf_static") if apart]
    paths = [str(file.absolute()) for file in files]
    return Graph(list(nodes), namespace, paths, given, remappings, environment)


def _checked(name: str, value: Any) -> Any:
    if name != "use_sim_time":
        return check(name, value)
    if not isinstance(value, bool):
        raise BadInput("bad_parameter", f"use_sim_time must be true or false, not {value!r}.")
    return value


def _read(file: Path) -> dict[str, Any]:
    """ROS itself would ignore a misspelt name, and the arm would run on the default."""
    from tutee.formats.config import read_mapping

    values = {}
    for path, value in flattened(read_mapping(file)):
        node, found, name = path.partition(".ros__parameters.")
        if not found or node.replace(".", "/").rpartition("/")[2] not in ("**", "*", *NODES):
            raise BadInput(
                "bad_parameter",
                f"In {file}, put {path} under `/**:` or a node's name, then `ros__parameters:`.",
            )
        values[name] = _checked(name, value)
    return values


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
    print(json.dumps({**asdict(graph), "ros_arguments": graph.ros_arguments()}))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
