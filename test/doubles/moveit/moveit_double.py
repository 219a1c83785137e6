"""What both doubles stand on: MoveIt's rules for a scene, a planner that knows only that scene,
and execution through a real FollowJointTrajectory client.

A file named by MOVEIT_FAULT makes the next plans crash, or fail with the error codes in it.
"""

import os
import threading
from pathlib import Path

import numpy as np
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from sensor_msgs.msg import JointState

from tutee.geometry.hulls import surface_points
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, transform
from tutee.motion.planner import BuiltInPlanner
from tutee.motion.space import Space
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.ros import convert
from tutee.ros.calls import ActionCaller
from tutee.ros.inbox import Inbox, best_effort
from tutee.ros.runtime import NodeRuntime
from tutee.world.terrain import CELL, Terrain


class Scene:
    def __init__(self, prefix, fat_hand=False):
        self.prefix, self.objects, self.attached, self._fat_hand = prefix, {}, {}, fat_hand

    def change(self, body):
        if body.operation == body.REMOVE:
            return self.objects.pop(body.id, None) is not None
        if known := body.header.frame_id == f"{self.prefix}link0":
            self.objects[body.id] = body
        return known

    def attach(self, attachment):
        body = attachment.object
        if body.operation == body.REMOVE:
            if found := self.attached.pop(body.id, None):
                self.objects[body.id] = found.object
            return found is not None
        if known := attachment.link_name == body.header.frame_id == f"{self.prefix}hand":
            assert f"{self.prefix}leftfinger" in attachment.touch_links
            self.attached[body.id] = attachment
        return known

    def plan(self, start, goal, attached):
        """An error code and a JointTrajectory, whose joints are in an order of MoveIt's own."""
        fault = Path(os.environ.get("MOVEIT_FAULT", "no fault"))
        if fault.exists():
            text, *rest = fault.read_text().split()
            fault.write_text(" ".join(rest)) if rest else fault.unlink()
            return os._exit(139) if text == "crash" else (int(text), None)
        if any(body.meshes for body in self.objects.values()):
            return -10, None  # a load that was detached and left in the world touches the hand
        names = [f"{self.prefix}joint{number}" for number in range(1, 8)]
        ends = [np.array([state[name] for name in names]) for state in (start, goal)]
        space = self._space(2 * start[f"{self.prefix}finger_joint1"], attached)
        # multipanda_ros2's hand has a capsule of 5 cm radius, 10 cm long, between the fingertips.
        axis = np.outer(np.linspace(-0.05, 0.05, 11), (0, 1, 0))
        codes = -26, -27  # Humble's, where Jazzy would say -10 of the start
        for end, code in zip(ends, codes, strict=True) if self._fat_hand else ():
            points = transform(
                space.kinematics.tcp(end), axis
            ) + space.settings.base_height * np.array([0, 0, -1])
            for low, high in self._boxes():
                if np.linalg.norm(points - np.clip(points, low, high), axis=1).min() < 0.05:
                    return code, None
        way = BuiltInPlanner().plan(*ends, space)
        if way is None:
            return 99999, None
        reordered = type(way)(way.times, way.positions[:, ::-1], way.velocities[:, ::-1])
        return 1, convert.trajectory_message(reordered, names[::-1])

    def _boxes(self):
        return [
            convert.xyz(pose.position) + np.outer((-0.5, 0.5), shape.dimensions)
            for body in self.objects.values()
            for shape, pose in zip(body.primitives, body.primitive_poses, strict=True)
        ]

    def _space(self, opening, attached):
        boxes = self._boxes()
        table = min(boxes, key=lambda box: box[0, 2])[1, 2]
        tops = [np.zeros((0, 3))]
        for low, high in boxes:
            if table + 0.001 < high[2] < 1:
                x, y = (np.arange(low[i] + CELL / 2, high[i], CELL) for i in (0, 1))
                tops.append(np.stack(np.meshgrid(x, y, high[2] - table), -1).reshape(-1, 3))
        settings = Settings(base_height=-table)
        kinematics, load = Kinematics(settings), None
        for attachment in attached.values():
            mesh = attachment.object.meshes[0]
            vertices = np.array([convert.xyz(vertex) for vertex in mesh.vertices])
            faces = np.array([triangle.vertex_indices for triangle in mesh.triangles])
            load = surface_points(Mesh(vertices, faces), 0.01)
            load = transform(invert(kinematics.hand_from_tcp), load)
        return Space(
            Terrain({0: np.vstack(tops)}, np.zeros(2)), settings, kinematics, opening, load
        )


class Execution:
    """As TrajectoryExecutionManager: it checks the start, and a stop before then is lost."""

    def __init__(self, action, namespace, tolerance=0.01, clock=None):
        """With a `clock`, it takes no joint states that are old by that one."""
        self._tolerance, self._clock = tolerance, clock
        runtime = NodeRuntime("moveit_double", namespace=namespace or "/")
        self._controller = ActionCaller(runtime, FollowJointTrajectory, action, "driver")
        self._joints = Inbox(runtime, JointState, "joint_states", best_effort(1))
        self._stop = threading.Event()
        runtime.start()
        # The real one connects as it starts, and not within the time that its first motion has.
        for _ in range(2000):
            if self._controller.peer.ready() and self._joints.take():
                break
            self._stop.wait(0.005)

    def run(self, path):
        self._joints.take()
        while not (heard := self._joints.take()):
            threading.Event().wait(0.005)
        here = dict(zip(heard[-1].name, heard[-1].position, strict=True))
        first = zip(path.joint_names, path.points[0].positions, strict=True)
        old = self._clock and convert.seconds_from(heard[-1].header.stamp) < self._clock() - 60
        off = any(abs(here[name] - position) > self._tolerance for name, position in first)
        if self._tolerance and (old or off):
            return "ABORTED"
        self._stop = threading.Event()
        outcome = self._controller.run(FollowJointTrajectory.Goal(trajectory=path), self._stop)
        names = {GoalStatus.STATUS_SUCCEEDED: "SUCCEEDED", GoalStatus.STATUS_CANCELED: "PREEMPTED"}
        return names.get(outcome and outcome.status, "ABORTED")

    def stop_execution(self, auto_clear=True):
        self._stop.set()
