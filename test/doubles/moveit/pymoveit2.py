"""A test double of what pymoveit2 4.2 and 5.0 share, with a driver's move_group behind it."""

import threading
from concurrent.futures import Future
from enum import Enum
from types import SimpleNamespace

from moveit_double import Execution, Scene
from moveit_msgs import msg
from moveit_msgs.srv import ApplyPlanningScene
from std_msgs.msg import String

MoveIt2State = Enum("MoveIt2State", "IDLE REQUESTING EXECUTING")


def _done(result):
    future = Future()
    future.set_result(result)
    return future


class MoveIt2:
    def __init__(self, node, joint_names, base_link_name, end_effector_name, group_name="arm"):
        prefix = base_link_name.removesuffix("link0")
        self._known_group, self._names = group_name == f"{prefix}arm", joint_names
        self._scene, self._state, self._code = Scene(prefix, fat_hand=True), MoveIt2State.IDLE, None
        action = f"{prefix}arm_controller/follow_joint_trajectory"
        self._runner = Execution(action, node.get_namespace())
        # As 4.2 has it, the stop goes to an absolute topic. move_group listens on a relative one.
        self._stops = node.create_publisher(String, "/trajectory_execution_event", 1)
        self._heard = (
            self._stops.topic_name
            == f"{node.get_namespace().rstrip('/')}/trajectory_execution_event"
        )
        request = SimpleNamespace(start_state=msg.RobotState())
        self.__move_action_goal = SimpleNamespace(request=request)
        self._apply_planning_scene_service = SimpleNamespace(
            wait_for_service=lambda timeout_sec: True, call_async=self._apply
        )
        self._execute_trajectory_action_client = SimpleNamespace(
            wait_for_server=lambda timeout_sec: True, server_is_ready=lambda: True
        )

    def _apply(self, request):
        scene = request.scene
        assert scene.is_diff and scene.robot_state.is_diff, "this would wipe the lab's own scene"
        for attachment in scene.robot_state.attached_collision_objects:
            self._scene.attach(attachment)
        changed = [self._scene.change(body) for body in scene.world.collision_objects]
        return _done(ApplyPlanningScene.Response(success=all(changed)))

    def plan_async(self, *, joint_positions, start_joint_state):
        assert 0 < self.max_velocity <= 1 and 0 < self.max_acceleration <= 1
        kept = self.__move_action_goal.request.start_state.is_diff
        start = dict(zip(start_joint_state.name, start_joint_state.position, strict=True))
        goal = dict(zip(self._names, joint_positions, strict=True))
        code, path = self._scene.plan(start, goal, self._scene.attached if kept else {})
        response = SimpleNamespace(
            error_code=msg.MoveItErrorCodes(val=code if self._known_group else -15),
            trajectory=msg.RobotTrajectory(joint_trajectory=path),
        )
        return _done(SimpleNamespace(motion_plan_response=response))

    def execute(self, joint_trajectory):
        def run():
            status = self._runner.run(joint_trajectory)
            self._code = msg.MoveItErrorCodes(val={"SUCCEEDED": 1, "PREEMPTED": -7}.get(status, -4))
            self._state = MoveIt2State.IDLE

        self._state, self._code = MoveIt2State.EXECUTING, None
        threading.Thread(target=run, daemon=True).start()

    def query_state(self):
        return self._state

    def cancel_execution(self):
        if self._heard:
            self._runner.stop_execution()

    def get_last_execution_error_code(self):
        return self._code
