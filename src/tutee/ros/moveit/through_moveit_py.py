"""MoveIt inside the worker, by moveit_py 2.12."""

from __future__ import annotations

import copy
import json
import tempfile
from typing import Any

from moveit.core.robot_trajectory import RobotTrajectory
from moveit.planning import MoveItPy, PlanRequestParameters
from moveit_msgs import msg

from tutee.ros.moveit import codes, messages
from tutee.ros.moveit.setup import Setup, moveit_py_parameters

_CODES = {"SUCCEEDED": codes.SUCCESS, "PREEMPTED": codes.PREEMPTED, "TIMED_OUT": codes.TIMED_OUT}


class Backend:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        # Its own `config_dict` files them under the node's bare name, and so fails in a namespace.
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
            document = {"/**": {"ros__parameters": moveit_py_parameters(setup)}}
            json.dump(document, file)  # which is YAML, with every string quoted
            file.flush()
            self._moveit = MoveItPy(
                node_name="tutee_moveit",
                name_space=setup.namespace.rstrip("/"),
                launch_params_filepaths=[file.name],
                provide_planning_service=False,  # the driver's move_group may offer it
            )
        self._arm = self._moveit.get_planning_component(setup.group)
        self._parameters = PlanRequestParameters(self._moveit, "")
        self._monitor = self._moveit.get_planning_scene_monitor()
        self._loaded = False

    def plan(
        self, start: dict[str, float], goal: dict[str, float], scene: dict[str, Any]
    ) -> tuple[int, Any]:
        setup, load = self._setup, scene["load"]
        with self._monitor.read_write() as world:
            if self._loaded:
                world.process_attached_collision_object(detachment := messages.detachment(setup))
                world.apply_collision_object(detachment.object)
            world.apply_collision_object(messages.obstacles(scene["boxes"], setup))
            self._loaded = bool(load) and world.process_attached_collision_object(
                messages.attachment(load, setup)
            )
            # Copies of the scene's own state, since a new one would not carry the load.
            states = [copy.copy(world.current_state) for _ in range(2)]
        if load and not self._loaded:
            return codes.INVALID_SCENE, None
        for state, joints in zip(states, (start, goal), strict=True):
            state.joint_positions = joints
            state.update()
        self._arm.set_start_state(robot_state=states[0])
        self._arm.set_goal_state(robot_state=states[1])
        response = self._arm.plan(single_plan_parameters=self._parameters)
        if not response:
            return response.error_code.val, None
        return codes.SUCCESS, response.trajectory.get_robot_trajectory_msg().joint_trajectory

    def execute(self, path: Any) -> int:
        trajectory = RobotTrajectory(self._moveit.get_robot_model())
        trajectory.joint_model_group_name = self._setup.group
        with self._monitor.read_only() as world:
            state = copy.copy(world.current_state)
        trajectory.set_robot_trajectory_msg(state, msg.RobotTrajectory(joint_trajectory=path))
        outcome = self._moveit.execute(trajectory, controllers=[])
        return _CODES.get(outcome.status, codes.CONTROL_FAILED)

    def stop(self) -> None:
        self._moveit.get_trajectory_execution_manager().stop_execution()
