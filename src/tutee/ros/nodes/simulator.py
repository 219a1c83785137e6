"""A simulated table, camera and Franka, on the topics and actions of the real ones."""

from __future__ import annotations

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from tutee.errors import BadInput
from tutee.formats.messages import pose_of
from tutee.ros import convert
from tutee.ros.cell import cameras_from, settings_from, world_frame
from tutee.ros.runtime import NodeRuntime
from tutee.ros.sim.camera import CameraDriver
from tutee.ros.sim.clock import Watcher
from tutee.ros.sim.controllers import ArmController, GripperController
from tutee.ros.sim.franka import IMITATIONS
from tutee.ros.sim.robot import RobotPublisher
from tutee.ros.workspace import share
from tutee.sim.physics import TICK
from tutee.sim.simulation import Simulation

_ROUND = 0.02  # seconds on the wall's clock
_AT_REST = 0.003  # metres or radians a second
_ROUNDS_A_TICK = {True: 2, False: 12}  # each /clock message wakes every node; idle, few will do


class Simulator:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._runtime, parameters, node = runtime, runtime.parameters, runtime.node
        self._own_clock = node.get_parameter("use_sim_time").value
        if parameters["simulator.pace"] != 1 and not self._own_clock:
            raise BadInput("bad_parameter", "A simulator.pace other than 1 needs use_sim_time.")
        scene = Path(parameters["simulator.scene"] or share("config", "scene.yaml"))
        simulation = Simulation.load(scene, settings_from(parameters), parameters["simulator.seed"])
        self.simulation = simulation
        self._world, self._base = simulation.world, world_frame(parameters)
        self._robot = RobotPublisher(runtime, self._world)
        cameras = sorted(simulation.cameras, key=lambda camera: camera.entry.wrist)
        for number, camera in enumerate(cameras[: len(cameras_from(parameters))]):
            CameraDriver(runtime, camera, number, self._now, self._robot.publish_links)
        self._publish_joints = self._robot.publish_joints
        if imitation := IMITATIONS.get(parameters["arm.driver"]):
            self._publish_joints = imitation(runtime, self._world).publish_joints
        else:
            ArmController(runtime, self._world)
            GripperController(runtime, self._world)
        self._clock = node.create_publisher(Clock, "/clock", 1)
        # For scoring, and for playing a person who moves things. No other node uses them.
        self._truth = node.create_publisher(TFMessage, "~/true_poses", 1)
        node.create_subscription(TFMessage, "~/put", self._put, 10)
        self._referee, self._watcher = simulation.referee, Watcher(runtime, self._world)
        node.create_service(Trigger, "~/referee", self._rule)
        parameters.allow_changes()
        runtime.spawn(self._run)

    def _now(self) -> float:
        return self._world.time if self._own_clock else self._runtime.now()

    def _run(self) -> None:
        """On a slow machine the world slows down; it never hurries to catch up."""
        world, due, rounds, owed = self._world, time.monotonic(), 0, 0.0
        while not self._runtime.closing.wait(due - time.monotonic()):
            due = max(due + _ROUND, time.monotonic() - _ROUND)
            owed += _ROUND * self._pace()
            while owed > TICK / 2:
                if self._own_clock and self._watcher.behind():
                    self._publish_joints(world.time)
                    if not self._watcher.catches_up(_ROUND):
                        owed = 0.0
                        break
                world.step(TICK)
                owed -= TICK
                with world.lock:
                    if owed > TICK and self._idle():
                        world.data.time += owed  # nothing would have happened in it
                        owed = 0.0
            self._publish_joints(now := self._now())
            rounds += 1
            if rounds >= _ROUNDS_A_TICK[world.drive.moving]:
                rounds = 0
                self._clock.publish(Clock(clock=convert.time_message(world.time)))
                self._robot.publish_links(now)
                self._publish_truth(now)

    def _pace(self) -> float:
        """A watcher counts the time from before its goal arrives, so that time must stay short."""
        pace: float = self._runtime.parameters["simulator.pace"] if self._own_clock else 1.0
        return min(pace, 1.0) if self._watcher.present and not self._world.drive.moving else pace

    def _idle(self) -> bool:
        world = self._world
        busy = world.drive.moving or world.drive.fingers_moving or world.person.pose is not None
        return not (busy or self._watcher.present) and np.abs(world.data.qvel).max() < _AT_REST

    def _rule(self, _: Any, reply: Any) -> Any:
        """On all since the last call."""
        reply.success, reply.message = True, json.dumps(self._referee.ruling())
        self._referee.restart()
        return reply

    def _publish_truth(self, now: float) -> None:
        if self._truth.get_subscription_count():
            poses = self._world.true_poses().items()
            links = [convert.transform_message(self._base, *named, now) for named in poses]
            self._truth.publish(TFMessage(transforms=links))

    def _put(self, message: Any) -> None:
        for link in message.transforms:
            if link.child_frame_id in self._world.true_poses():
                self._world.put(link.child_frame_id, pose_of(link.transform))
            else:
                self._runtime.log.warning(f"The scene has no {link.child_frame_id!r}.")


start = Simulator
