"""A cell of the shell's real packages, with our simulator for whatever they leave out."""

import os
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from real_nodes import models, move_group, ros2_control
from real_packages import CONTROL, DRIVERS_ROBOT
from real_table import MockedFranka
from ros_cells import SCENE, Cell, apart, started
from ros_graph import eventually

from tutee.formats.config import write_yaml
from tutee.robot.arm import Trajectory
from tutee.ros.cell import settings_from
from tutee.ros.graph import describe
from tutee.ros.moveit.choice import setup_from
from tutee.ros.nodes.simulator import Simulator
from tutee.ros.parameters import defaults

_MESSAGES = str(Path(__file__).with_name("doubles") / "franka")
# Mock hardware has no franka_robot_state_broadcaster, and its joints need no merging for MoveIt.
_MOCKED_NAMES = {
    "panda": {"arm.joint_states": ["joint_states", "panda_gripper/joint_states"]},
    "fr3": {
        "arm.joint_states": ["joint_states", "franka_gripper/joint_states"],
        "arm.controllers": ["joint_state_broadcaster"],
    },
}


@contextmanager
def drivers(robot, planner, folder):
    """Yields a profile for them, the arguments of a node that has it, and what plays the table."""
    (folder / "scene.yaml").write_text(SCENE)
    profile = folder / "cell.yaml"
    names = _MOCKED_NAMES[robot] if CONTROL else {}
    write_yaml(profile, {"robot": robot, "planner": planner, "names": names})
    with apart("built_in", folder), pytest.MonkeyPatch.context() as patch, ExitStack() as running:
        if CONTROL and not DRIVERS_ROBOT:
            patch.syspath_prepend(_MESSAGES)
            patch.setenv("PYTHONPATH", _MESSAGES, prepend=os.pathsep)
        scene = {"simulator.scene": str(folder / "scene.yaml")}
        graph = describe([] if CONTROL else ["simulator"], robot=str(profile), parameters=scene)
        for name, value in graph.environment.items():
            patch.setenv(name, value)
        values = defaults() | graph.parameters
        settings = settings_from(values)
        urdf, srdf = models(settings, values["base_frame"])
        setup = replace(setup_from(values, settings, planner, "/"), urdf=urdf)
        if CONTROL:
            running.enter_context(ros2_control(folder, setup, values["arm.hardware"]))
        if planner == "move_group":
            running.enter_context(move_group(folder, setup, srdf))
        arguments, build = graph.ros_arguments(), MockedFranka if CONTROL else Simulator
        played = running.enter_context(started("simulator", arguments, build))
        yield profile, arguments, played


@contextmanager
def real(robot, planner, folder):
    kind = ControlledCell if CONTROL else Cell
    with (
        drivers(robot, planner, folder) as (_, arguments, played),
        started("caller", arguments, lambda runtime: kind(runtime, played, folder)) as cell,
    ):
        cell.long = 20
        yield cell


class ControlledCell(Cell):
    def __init__(self, runtime, table, folder):
        super().__init__(runtime, table, folder)
        self._table = table

    def joints(self):
        """The controller's, since a reflex stops only the simulated arm that follows them."""
        return np.array(self._table.reported)

    def is_still(self):
        def after(seconds):
            time.sleep(seconds)
            self.arm._joints.expire()
            return self.arm._joints.state().joints

        return np.abs(after(0.1) - after(0.5)).max() < 0.002

    def put(self, joints):
        """Only the controller can move this arm."""
        here = self.joints()
        ends = np.array([0.0, 0.2 + np.abs(joints - here).max()])
        way = Trajectory(ends, np.array([here, joints]), np.zeros((2, 7)))
        self.arm._send_directly(way, here, None, lambda: None)
        eventually(lambda: np.abs(self.world.drive.state().joints - joints).max() < 0.005)
