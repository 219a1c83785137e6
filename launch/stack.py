"""What the launch files share: the nodes, as `tutee up` starts them."""

import json
import subprocess
from pathlib import Path

from ament_index_python import get_package_prefix, get_package_share_directory
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from launch import LaunchDescription

PACKAGE = "tutee_ros"
BAD_SET_UP = 2  # the exit status of a node that no restart would help
ARGUMENTS = {
    "memory": "The memory's folder. Default: $TUTEE_MEMORY, then your data folder.",
    "namespace": "Of every node.",
    "params_file": "Parameters that override config/defaults.yaml.",
    "use_sim_time": "Default: true for the simulator's own robot, else false.",
    "nodes": "Start only these, with commas between them.",
    "discovery": "localhost (the default) or subnet, where anyone can move the arm.",
    "rviz": "true also starts RViz.",
}


def start(context, names, fixed):
    given = {name: context.launch_configurations[name] for name in names}
    program = Path(get_package_prefix(PACKAGE), "lib", PACKAGE, "describe")
    words = [f"{name}={value}" for name, value in {**given, **fixed}.items()]
    described = subprocess.run([program, *words], capture_output=True, text=True, check=False)
    if described.returncode:
        raise RuntimeError(described.stderr.strip())
    graph = json.loads(described.stdout)

    def shared(node):
        return {
            "ros_arguments": graph["ros_arguments"][node],
            "additional_env": graph["environment"],
        }

    def give_up(event, _):
        return Shutdown(reason="a node could not start") if event.returncode == BAD_SET_UP else None

    nodes = [
        Node(
            package=PACKAGE,
            executable=name,
            output="screen",
            respawn=True,
            respawn_delay=1.0,
            on_exit=give_up,
            **shared(name),
        )
        for name in graph["nodes"]
    ]
    if given["rviz"].lower() == "true":
        view = Path(get_package_share_directory(PACKAGE), "config", "tutee.rviz")
        options = ["-d", str(view), "-f", graph["base_frame"]]
        nodes.append(
            Node(package="rviz2", executable="rviz2", arguments=options, **shared("rviz2"))
        )
    return nodes


def description(own_arguments, required=(), **fixed):
    arguments = {**own_arguments, **ARGUMENTS}
    declared = [
        DeclareLaunchArgument(
            name, default_value=None if name in required else "", description=words
        )
        for name, words in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start, args=[arguments, fixed])])
