"""A simulated table and camera, whose arm follows the joints that a real controller reports."""

import numpy as np
from sensor_msgs.msg import JointState

from tutee.robot.arm import Trajectory
from tutee.ros import convert
from tutee.ros.cell import settings_from
from tutee.ros.devices.franka_mode import MOVE, REFLEX
from tutee.ros.devices.franka_types import driver_type
from tutee.ros.inbox import Inbox, best_effort
from tutee.ros.sim.camera import CameraDriver
from tutee.ros.sim.controllers import serve_goals
from tutee.ros.sim.franka import FrankaHand, StatePublisher
from tutee.sim.physics import TICK
from tutee.sim.simulation import Simulation

_ROUND = 0.02  # seconds, and also how far the table's time lies behind
_MOST_BEHIND = 0.15


class Table:
    def __init__(self, runtime):
        self.runtime, parameters = runtime, runtime.parameters
        self.simulation = Simulation.load(parameters["simulator.scene"], settings_from(parameters))
        self.world, self._names = self.simulation.world, parameters["arm.joints"]
        self._inbox = Inbox(runtime, JointState, parameters["arm.joint_states"][0], best_effort(1))
        self.reported, self.each_round = self.world.drive.state().joints, []
        self._shown = runtime.now()  # the moment that the table has got to
        CameraDriver(runtime, self.simulation.camera, 0, lambda: self._shown, lambda _: None)
        runtime.spawn(self._run)

    def _run(self):
        reached, readings = self.runtime.now(), []
        while not self.runtime.closing.wait(_ROUND):
            for message in self._inbox.take():
                angles = dict(zip(message.name, message.position, strict=True))
                stamp = convert.seconds_from(message.header.stamp)
                self.reported = [angles[name] for name in self._names]
                if not readings:
                    with self.world.lock:
                        self.world.drive.put(self.reported)
                readings = [*readings[-20:], (stamp, self.reported)]
            # On a busy machine it skips time, so that its camera never shows an old arm.
            reached = max(reached, self.runtime.now() - _MOST_BEHIND)
            times = np.arange(reached, self.runtime.now() - _ROUND, TICK)
            if readings and len(times) > 1:
                stamps, joints = map(np.array, zip(*readings, strict=True))
                path = np.column_stack([np.interp(times, stamps, one) for one in joints.T])
                self._follow(times - reached, path)
                reached = self._shown = times[-1]
            for chore in self.each_round:
                chore()

    def _follow(self, times, path):
        world = self.world
        with world.lock:
            if not world.drive.error and np.abs(path - world.data.ctrl[:7]).max() > 1e-6:
                world.drive.start(Trajectory(times, path, np.gradient(path, times, axis=0)))
        world.step(times[-1])


class MockedFranka(Table):
    """With what mock hardware lacks: the hand, the robot's mode and force, and recovery."""

    def __init__(self, runtime):
        super().__init__(runtime)
        parameters, node = runtime.parameters, runtime.node
        FrankaHand(runtime, self.world)
        self._states = StatePublisher(runtime)
        self._fingers = node.create_publisher(JointState, parameters["arm.joint_states"][-1], 5)
        if parameters["arm.driver"] == "franka_ros2":
            kind = driver_type("franka_msgs/action/ErrorRecovery", imitated=False)
            serve_goals(runtime, kind, parameters["arm.recovery"], lambda _: self._cleared(kind))
        else:
            kind = driver_type("franka_msgs/srv/ErrorRecovery", imitated=False)
            node.create_service(kind, parameters["arm.recovery"], self._recover)
        self.each_round.append(self._publish)

    def _publish(self):
        with self.world.lock:
            state, now = self.world.drive.state(), self.runtime.now()
        self._states.publish(now, REFLEX if state.error else MOVE, state.force)
        name, position = [self.runtime.parameters["gripper.joint"]], [state.width / 2]
        header = convert.header("", now)
        self._fingers.publish(JointState(header=header, name=name, position=position))

    def _cleared(self, kind):
        self.world.drive.error = ""
        return True, kind.Result()

    def _recover(self, _, reply):
        self.world.drive.error, reply.success = "", True
        return reply
