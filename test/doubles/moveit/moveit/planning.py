import atexit
import os
import time
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import yaml
from moveit_double import Execution, Scene
from moveit_msgs import msg

from moveit.core.robot_trajectory import RobotTrajectory


class MoveItPy:
    def __init__(
        self,
        node_name="moveit_py",
        name_space="",
        launch_params_filepaths=(),
        config_dict=None,
        provide_planning_service=True,
        remappings=None,
    ):
        (file,) = launch_params_filepaths
        self._parameters = given = yaml.safe_load(Path(file).read_text())["/**"]["ros__parameters"]
        for pipeline in given["planning_pipelines"]["pipeline_names"]:
            assert given[pipeline]["planning_plugins"]
        group = ElementTree.fromstring(given["robot_description_semantic"]).find("group")
        self._group, base = group.get("name"), group.find("chain").get("base_link")
        assert f'"{base}"' in given["robot_description"]
        controllers = given["moveit_simple_controller_manager"]
        (name,) = controllers["controller_names"]
        limits = given["robot_description_planning"]["joint_limits"]
        assert all(
            limits[joint]["has_acceleration_limits"] for joint in controllers[name]["joints"]
        )
        tolerance = given.get("trajectory_execution", {}).get("allowed_start_tolerance", 0.01)
        action = f"{name}/{controllers[name]['action_ns']}"
        self._execution = Execution(action, name_space, tolerance, time.time)
        self._scene = Scene(base.removesuffix("link0"))
        print("[INFO] MoveItCpp running", flush=True)
        atexit.register(os._exit, 139)

    def get_planning_component(self, planning_component_name):
        if planning_component_name != self._group:
            raise RuntimeError(f"Could not find joint model group {planning_component_name!r}")
        return _Component(self._scene)

    def get_planning_scene_monitor(self):
        def locked():
            return nullcontext(_PlanningScene(self._scene))

        return SimpleNamespace(read_only=locked, read_write=locked)

    def get_robot_model(self):
        return object()

    def get_trajectory_execution_manager(self):
        return SimpleNamespace(stop_execution=self._execution.stop_execution)

    def execute(self, robot_trajectory, controllers):
        if robot_trajectory.joint_model_group_name != self._group:
            return SimpleNamespace(status="ABORTED")
        path = robot_trajectory.get_robot_trajectory_msg().joint_trajectory
        return SimpleNamespace(status=self._execution.run(path))


class PlanRequestParameters:
    def __init__(self, moveit, namespace, /):
        given = moveit._parameters[namespace] if namespace else moveit._parameters
        assert given["plan_request_params"]["planning_pipeline"] in given


class _State:
    __slots__ = ("_attached", "joint_positions")

    def update(self, force=False, type="all"):
        pass


class _PlanningScene:
    def __init__(self, scene):
        self._scene = scene

    @property
    def current_state(self):
        state = _State()
        state._attached = dict(self._scene.attached)
        return state

    def apply_collision_object(self, collision_object_msg, color_msg=None):
        self._scene.change(collision_object_msg)

    def process_attached_collision_object(self, object):
        return self._scene.attach(object)


class _Response(SimpleNamespace):
    def __bool__(self):
        return self.error_code.val == 1


class _Component:
    def __init__(self, scene):
        self._scene = scene

    def set_start_state(self, configuration_name=None, robot_state=None):
        self._start = robot_state

    def set_goal_state(self, configuration_name=None, robot_state=None):
        self._goal = robot_state

    def plan(self, single_plan_parameters=None):
        assert isinstance(single_plan_parameters, PlanRequestParameters)
        ends = self._start.joint_positions, self._goal.joint_positions
        code, path = self._scene.plan(*ends, self._start._attached)
        message = msg.RobotTrajectory(joint_trajectory=path)
        trajectory = path and RobotTrajectory(None).set_robot_trajectory_msg(None, message)
        return _Response(error_code=msg.MoveItErrorCodes(val=code), trajectory=trajectory)
