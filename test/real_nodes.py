"""The real nodes that a Franka driver's launch file starts, on ros2_control's mock hardware."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from xml.etree import ElementTree

from real_packages import DRIVERS_ROBOT, has, program, shared
from ros_graph import Up, eventually

from tutee.robot.limits import READY
from tutee.ros.devices.controller_manager import controller_name
from tutee.ros.moveit.setup import PIPELINE, moveit_py_parameters
from tutee.ros.sim.robot import description
from tutee.ros.workspace import STACK

# Each driver's URDF and SRDF: a package, and a file in it.
_MODELS = {
    "panda": (
        ("franka_description", "robots/panda_arm.urdf.xacro"),
        ("franka_moveit_config", "srdf/panda_arm.srdf.xacro"),
    ),
    "fr3": (
        ("franka_description", "robots/fr3/fr3.urdf.xacro"),
        ("franka_description", "robots/fr3/fr3.srdf.xacro"),
    ),
}
# As both drivers' moveit.launch.py has it.
_EXECUTION = {
    "allowed_execution_duration_scaling": 1.2,
    "allowed_goal_duration_margin": 0.5,
    "allowed_start_tolerance": 0.01,
}
# As multipanda_ros2's has it.
_ADAPTERS = (
    "AddTimeOptimalParameterization",
    "ResolveConstraintFrames",
    "FixWorkspaceBounds",
    "FixStartStateBounds",
    "FixStartStateCollision",
    "FixStartStatePathConstraints",
)
_HUMBLES_PIPELINE = {
    "planning_plugin": "ompl_interface/OMPLPlanner",
    "request_adapters": " ".join(f"default_planner_request_adapters/{one}" for one in _ADAPTERS),
    "start_state_max_bounds_error": 0.1,
}


class Launched(Up):
    """`ros2 launch`, with its log in a file."""

    def __init__(self, folder, *words):
        heeding = "env", "--default-signal=INT"  # a shell's background jobs ignore it
        self._start(folder, [*heeding, "ros2", "launch", *words], start_new_session=True)

    def wait_for(self, probe):
        eventually(lambda: probe() or self.process.poll() is not None)
        assert self.process.poll() is None, "the launch has ended"

    def end(self):
        return super().end(signal.SIGINT)  # on SIGTERM, it leaves its nodes running


class LaunchedStack(Launched):
    def __init__(self, folder, profile):
        words = f"robot:={profile}", f"memory:={folder / 'memory'}"
        super().__init__(folder, "tutee_ros", "franka.launch.py", *words)

    def wait_until_ready(self):
        self.wait_for(lambda: all(map(self.starts, STACK)))


def models(settings, base):
    """The driver's URDF and SRDF where the shell has them, and else tutee's own URDF."""
    files = _MODELS[settings.limits.arm]
    if not (DRIVERS_ROBOT and has("xacro", *(package for package, _ in files))):
        return description(settings, base), None
    commands = (["xacro", shared(*file), "hand:=true"] for file in files)
    return tuple(subprocess.check_output(command, text=True) for command in commands)


@contextmanager
def node(folder, package, name, parameters, *words):
    """`parameters` are by node name. The log is printed at the end."""
    file, log = folder / f"{name}.yaml", folder / f"{name}.log"
    nodes = {one: {"ros__parameters": values} for one, values in parameters.items()}
    file.write_text(json.dumps(nodes))
    options = ["--params-file", file] if parameters else []
    with log.open("w") as output:
        command = [program(package, name), *words, "--ros-args", *options]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        print(f"--- {name}\n{log.read_text()}")


@contextmanager
def ros2_control(folder, setup, hardware):
    urdf, controller = _on_mock_hardware(setup, hardware), controller_name(setup.action)
    kinds = {
        "joint_state_broadcaster": "joint_state_broadcaster/JointStateBroadcaster",
        controller: "joint_trajectory_controller/JointTrajectoryController",
    }
    interfaces = ["position", "velocity"]
    parameters = {
        "controller_manager": {
            "update_rate": 100,
            "robot_description": urdf,  # Humble reads this, and Jazzy the topic
            **{name: {"type": kind} for name, kind in kinds.items()},
        },
        controller: {
            "joints": list(setup.joints),
            "command_interfaces": interfaces,
            "state_interfaces": interfaces,
        },
    }
    with ExitStack() as nodes:
        publisher = "robot_state_publisher"
        nodes.enter_context(
            node(folder, publisher, publisher, {"/**": {"robot_description": urdf}})
        )
        manager = node(folder, "controller_manager", "ros2_control_node", parameters)
        manager = nodes.enter_context(manager)
        patience = "--controller-manager-timeout", "60"
        with node(folder, "controller_manager", "spawner", {}, *kinds, *patience) as spawner:
            eventually(lambda: spawner.poll() is not None or manager.poll() is not None)
            assert spawner.poll() == 0, "the controllers did not start"
        yield


@contextmanager
def move_group(folder, setup, srdf):
    parameters = moveit_py_parameters(setup)
    pipeline = parameters[PIPELINE]
    parameters |= {
        "robot_description_semantic": srdf or parameters["robot_description_semantic"],
        "planning_pipelines": [PIPELINE],
        "default_planning_pipeline": PIPELINE,
        "trajectory_execution": _EXECUTION,
        PIPELINE: _HUMBLES_PIPELINE if os.environ.get("ROS_DISTRO") == "humble" else pipeline,
    }
    del pipeline[setup.group]  # the drivers leave OMPL's step at its default
    with node(folder, "moveit_ros_move_group", "move_group", {"/**": parameters}) as process:
        log = folder / "move_group.log"
        eventually(lambda: "start planning" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, "move_group did not start"
        yield


def _on_mock_hardware(setup, hardware):
    """Each joint is at once where it was told to be."""
    robot = ElementTree.fromstring(setup.urdf)
    for own in robot.findall("ros2_control"):
        robot.remove(own)
    control = ElementTree.SubElement(robot, "ros2_control", name=hardware, type="system")
    plugin = ElementTree.SubElement(ElementTree.SubElement(control, "hardware"), "plugin")
    plugin.text = "mock_components/GenericSystem"
    for name, angle in zip(setup.joints, READY, strict=True):
        joint = ElementTree.SubElement(control, "joint", name=name)
        for interface, first in (("position", angle), ("velocity", 0.0)):
            ElementTree.SubElement(joint, "command_interface", name=interface)
            state = ElementTree.SubElement(joint, "state_interface", name=interface)
            ElementTree.SubElement(state, "param", name="initial_value").text = str(first)
    return ElementTree.tostring(robot, "unicode")
