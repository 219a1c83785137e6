"""The driver's own move_group, by pymoveit2 4.2 or 5.0.

Three of its private members are used, which both releases have. Its public calls would change the
scene with no acknowledgement, and would plan as if the hand were empty.
"""

from __future__ import annotations

import threading
import time
from typing import Any

import rclpy
from moveit_msgs.srv import ApplyPlanningScene
from pymoveit2 import MoveIt2, MoveIt2State
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import JointState

from tutee.ros.moveit import codes, messages
from tutee.ros.moveit.setup import PLANNING_TIME, Setup

_PATIENCE = 5.0
_STOPS = "trajectory_execution_event"


class Backend:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        # 4.2 publishes its stop on an absolute topic, which would miss a move_group in a namespace.
        rclpy.init(args=["--ros-args", "-r", f"/{_STOPS}:={_STOPS}"])
        node = rclpy.create_node("tutee_move_group_client", namespace=setup.namespace)
        self._client = client = MoveIt2(
            node=node,
            joint_names=list(setup.joints),
            base_link_name=setup.base,
            end_effector_name=setup.link("hand"),
            group_name=setup.group,
        )
        client.max_velocity = client.max_acceleration = float(setup.speed)
        client.allowed_planning_time, client.num_planning_attempts = PLANNING_TIME, 1
        # A start state that is no diff clears whatever is attached.
        client._MoveIt2__move_action_goal.request.start_state.is_diff = True
        self._scene_service = client._apply_planning_scene_service
        self._execution = client._execute_trajectory_action_client
        self._loaded = True  # an earlier worker may have left its load
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        threading.Thread(target=executor.spin, daemon=True).start()

    def plan(
        self, start: dict[str, float], goal: dict[str, float], scene: dict[str, Any]
    ) -> tuple[int, Any]:
        setup, load = self._setup, scene["load"]
        if not self._scene_service.wait_for_service(timeout_sec=_PATIENCE):
            return codes.COMMUNICATION_FAILURE, None
        if self._loaded:
            detachment = messages.detachment(setup)
            self._apply([detachment], [detachment.object])  # which fails if there was none
        self._loaded = bool(load)
        attached = [messages.attachment(load, setup)] if load else []
        applied = self._apply(attached, [messages.obstacles(scene["boxes"], setup)])
        if not (applied and applied.success):
            return codes.INVALID_SCENE if applied else codes.COMMUNICATION_FAILURE, None
        asked = self._client.plan_async(
            joint_positions=[goal[joint] for joint in setup.joints],
            start_joint_state=JointState(name=list(start), position=list(start.values())),
        )
        reply = _result(asked, PLANNING_TIME + 2 * _PATIENCE)
        if reply is None:
            return codes.COMMUNICATION_FAILURE, None
        response = reply.motion_plan_response
        return response.error_code.val, response.trajectory.joint_trajectory

    def execute(self, path: Any) -> int:
        # Without a server, 4.2 would keep its lock for ever.
        if not self._execution.wait_for_server(timeout_sec=_PATIENCE):
            return codes.COMMUNICATION_FAILURE
        self._client.execute(path)
        while self._client.query_state() != MoveIt2State.IDLE:
            if not self._execution.server_is_ready():
                return codes.COMMUNICATION_FAILURE
            time.sleep(0.01)
        code = self._client.get_last_execution_error_code()
        return codes.COMMUNICATION_FAILURE if code is None else int(code.val)

    def stop(self) -> None:
        if self._client.query_state() == MoveIt2State.EXECUTING:
            self._client.cancel_execution()

    def _apply(self, attached: list[Any], objects: list[Any]) -> Any:
        request = ApplyPlanningScene.Request()
        request.scene.is_diff = request.scene.robot_state.is_diff = True
        request.scene.robot_state.attached_collision_objects = attached
        request.scene.world.collision_objects = objects
        return _result(self._scene_service.call_async(request), _PATIENCE)


def _result(future: Any, seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while future is not None and time.monotonic() < deadline:
        if future.done():
            return future.result()
        time.sleep(0.002)
    return None
