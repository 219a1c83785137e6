"""The simulated arm's and gripper's actions, which behave as the drivers' do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory, GripperCommand
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from std_srvs.srv import Trigger

from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.ros.convert import trajectory_from
from tutee.ros.runtime import NodeRuntime
from tutee.sim.physics import Physics

_POLL = 0.005
_ARRIVED = 0.002


def serve_goals(
    runtime: NodeRuntime,
    kind: Any,
    name: str,
    work: Callable[[Any], tuple[bool, Any]],
    accepts: Callable[[Any], bool] = lambda _: True,
) -> None:
    """`work` takes the goal's handle, and returns whether it succeeded and the result."""

    async def execute(handle: Any) -> Any:
        succeeded, result = await runtime.in_thread(lambda: work(handle))
        failed = handle.canceled if handle.is_cancel_requested else handle.abort
        (handle.succeed if succeeded else failed)()
        return result

    ActionServer(
        runtime.node,
        kind,
        name,
        execute,
        goal_callback=lambda goal: GoalResponse.ACCEPT if accepts(goal) else GoalResponse.REJECT,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
        callback_group=runtime.group,
    )


class ArmController:
    """As joint_trajectory_controller: a bad goal is rejected, and a new one replaces the old."""

    def __init__(self, runtime: NodeRuntime, world: Physics) -> None:
        self._runtime, self._world, parameters = runtime, world, runtime.parameters
        self._names = parameters["arm.joints"]
        self._current: Any = None
        serve_goals(
            runtime, FollowJointTrajectory, parameters["arm.action"], self._follow, self._accepts
        )
        self._offer_recovery()
        runtime.node.create_service(Trigger, "~/reflex", self._trip)

    def _offer_recovery(self) -> None:
        name = self._runtime.parameters["arm.recovery"]
        self._runtime.node.create_service(Trigger, name, self._recover)

    def _active(self) -> bool:
        return not self._world.drive.error

    def _accepts(self, goal: Any) -> bool:
        names, points = goal.trajectory.joint_names, goal.trajectory.points
        sound = sorted(names) == sorted(self._names) and all(
            len(point.positions) == 7 and len(point.velocities) in (0, 7) for point in points
        )
        if not (self._active() and sound and points):
            return False
        path = trajectory_from(goal.trajectory)
        finite = np.isfinite([path.positions, path.velocities]).all()
        at_rest = np.abs(path.velocities[-1]).max() <= np.finfo(np.float32).eps
        return bool(finite and at_rest and path.times[-1] > 0 and (np.diff(path.times) > 0).all())

    def _follow(self, handle: Any) -> tuple[bool, Any]:
        drive, result = self._world.drive, FollowJointTrajectory.Result
        with self._world.lock:
            self._current = handle
            if not (drive.error or handle.is_cancel_requested):
                drive.start(self._from_here(handle.request.trajectory))
        while drive.moving and self._current is handle and not self._runtime.closing.wait(_POLL):
            if handle.is_cancel_requested or not self._active():
                with self._world.lock:
                    drive.halt()
                if not drive.error:
                    return False, result()  # at once, while the arm still swings
        if drive.error:
            return False, result(
                error_code=result.PATH_TOLERANCE_VIOLATED, error_string=drive.error
            )
        if self._current is not handle or drive.moving:
            return False, result(error_code=result.INVALID_GOAL, error_string="replaced or ended")
        return not handle.is_cancel_requested, result()

    def _from_here(self, message: Any) -> Trajectory:
        path, drive = trajectory_from(message), self._world.drive
        order = [message.joint_names.index(name) for name in self._names]
        positions, velocities = path.positions[:, order], path.velocities[:, order]
        if path.times[0] <= 0:
            return Trajectory(path.times, positions, velocities)
        return Trajectory(
            np.append(0, path.times),
            np.vstack([drive.state().joints, positions]),
            np.vstack([drive.velocities, velocities]),
        )

    def _recover(self, _: Any, reply: Any) -> Any:
        self._world.drive.error, reply.success = "", True
        return reply

    def _trip(self, _: Any, reply: Any) -> Any:
        with self._world.lock:
            self._world.drive.trip()
        reply.success = True
        return reply


class GripperController:
    """As franka_gripper's: a goal's position is half the opening, and a result's all of it."""

    def __init__(self, runtime: NodeRuntime, world: Physics) -> None:
        self._runtime, self._world = runtime, world
        serve_goals(runtime, GripperCommand, runtime.parameters["gripper.action"], self._command)

    def _command(self, handle: Any) -> tuple[bool, Any]:
        command, drive = handle.request.command, self._world.drive
        width = 2 * command.position
        if possible := 0 <= width <= MAX_WIDTH:
            with self._world.lock:
                grips = command.max_effort > 0 and width < drive.state().width
                drive.start_fingers(width, command.max_effort if grips else None)
            while drive.fingers_moving and not self._runtime.closing.wait(_POLL):
                pass
        reached = drive.state().width
        arrived = abs(reached - width) < _ARRIVED
        result = GripperCommand.Result(position=reached, reached_goal=arrived, stalled=not arrived)
        return possible, result
