"""A cell whose drivers the simulator plays, in this process and on a DDS domain of its own."""

import os
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from ros_graph import eventually

from tutee.errors import CannotDo
from tutee.motion.space import Space
from tutee.motion.timing import along
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import READY
from tutee.ros.cell import settings_from
from tutee.ros.graph import describe
from tutee.ros.moveit.choice import open_motion
from tutee.ros.nodes.simulator import Simulator
from tutee.ros.runtime import NodeRuntime
from tutee.world.terrain import Terrain

DOUBLES = str(Path(__file__).with_name("doubles") / "moveit")
_DOMAINS = cycle(range(50, 100))  # a closed node's actions linger until they are collected
SCENE = "objects:\n  - {name: can, category: can, at: [0.5, -0.2]}\n"


@contextmanager
def apart(planner, folder):
    """The environment for it, with MoveIt's double if that planner needs one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROS_DOMAIN_ID", str(next(_DOMAINS)))
        patch.setenv("TUTEE_MEMORY", str(folder / "memory"))
        patch.setenv("MOVEIT_FAULT", str(folder / "fault"))
        if planner != "built_in":
            patch.syspath_prepend(DOUBLES)
            patch.setenv("PYTHONPATH", DOUBLES, prepend=os.pathsep)
            patch.setenv("ROS_DISTRO", os.environ.get("ROS_DISTRO", "").replace("humble", "jazzy"))
        yield


@contextmanager
def started(name, arguments, build):
    runtime = NodeRuntime(name, ["--ros-args", *arguments])
    try:
        built = build(runtime)
        runtime.start()
        yield built
    finally:
        runtime.close()


def arguments_for(robot, folder, **parameters):
    (folder / "scene.yaml").write_text(SCENE)
    parameters["simulator.scene"] = str(folder / "scene.yaml")
    return describe(["simulator"], robot=str(robot), parameters=parameters).ros_arguments()


@contextmanager
def imitated(robot, planner, folder, *, real_moveit=False):
    with apart("built_in" if real_moveit else planner, folder):
        fast = {"use_sim_time": True, "simulator.pace": 5.0}
        arguments = arguments_for(robot, folder, planner=planner, **fast)
        with (
            started("simulator", arguments, Simulator) as simulator,
            started("caller", arguments, lambda own: Cell(own, simulator, folder)) as cell,
        ):
            yield cell


class Cell:
    long = 100  # seconds of a motion that is meant to be interrupted

    def __init__(self, runtime, simulator, folder):
        self.runtime, self.world, self.fault = runtime, simulator.simulation.world, folder / "fault"
        self.settings = settings_from(runtime.parameters)
        self.kinematics, self.home = Kinematics(self.settings), np.array(READY)
        self.arm, self.planner = open_motion(runtime, self.settings)
        self.name = runtime.parameters["planner"]

    def reset(self):
        if self.world.drive.error or self.arm._error:
            self.arm.recover()
        self.put(self.home)
        return self

    def put(self, joints):
        with self.world.lock:
            self.world.drive.put(joints)
        eventually(self.is_still)  # it may still be settling, and MoveIt refuses a moved start
        self.arm.wait(0.2)
        self.arm._joints.expire()

    def joints(self):
        with self.world.lock:
            return self.world.drive.state().joints

    def space(self, points=(), load=None):
        terrain = Terrain({1: np.reshape(points, (-1, 3))}, np.zeros(2))
        return Space(terrain, self.settings, self.kinematics, 0.04, load)

    def sweep(self, seconds):
        """A turn of the base by a radian."""
        ends = np.array([self.home, self.home + np.eye(7)[0]])
        return along(ends, self.settings, least_duration=seconds)

    def interrupted(self, interruption, stop=None):
        """The reason for which a long motion fails, when this happens soon after it starts."""

        def when_moving():
            if self.world.drive.moving and abs(self.joints()[0]) > 0.01:
                self.world.watchers.remove(when_moving)
                interruption()

        self.world.watchers.append(when_moving)
        with pytest.raises(CannotDo) as failure:
            self.arm.follow(self.sweep(self.long), stop)
        return failure.value.reason

    def is_still(self):
        def after(seconds):
            until = self.world.time + seconds
            while self.world.time < until:
                self.runtime.closing.wait(0.01)
            return self.joints()

        return np.abs(after(0.3) - after(1.0)).max() < 0.002 and not self.world.drive.moving
