"""The simulated robot's joint states, frames and description."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from geometry_msgs.msg import Vector3, WrenchStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from tutee.geometry.poses import invert, make_pose
from tutee.robot.description import joint_origin, urdf
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.ros import convert
from tutee.ros.runtime import LATCHED, NodeRuntime
from tutee.sim.physics import Physics


def description(settings: Settings, base: str) -> str:
    """A URDF with this arm's names and ranges. MoveIt plans within the ranges that it finds."""
    robot, limits = urdf(), settings.limits
    for at, (lower, upper) in enumerate(zip(limits.lower, limits.upper, strict=True), 1):
        joint = robot.findall(f"joint[@name='panda_joint{at}']")[0]
        joint.findall("limit")[0].attrib |= {"lower": str(lower), "upper": str(upper)}
        for softer in joint.findall("safety_controller"):
            joint.remove(softer)
    for element in robot.iter():
        for key, value in element.items():
            renamed = re.sub("^panda_", base.removesuffix("link0"), value)
            element.set(key, f"file://{value}" if key == "filename" else renamed)
    return ElementTree.tostring(robot, "unicode")


class RobotPublisher:
    def __init__(self, runtime: NodeRuntime, world: Physics) -> None:
        parameters, node = runtime.parameters, runtime.node
        self._world, self._kinematics = world, Kinematics(world.settings)
        self._base = parameters["base_frame"]
        self._prefix = self._base.removesuffix("link0")
        finger = parameters["gripper.joint"]
        self._names = [*parameters["arm.joints"], finger, f"{finger.removesuffix('1')}2"]
        self._joints = node.create_publisher(JointState, parameters["arm.joint_states"][0], 5)
        topic = parameters["arm.wrench"]
        self._wrenches = topic and node.create_publisher(WrenchStamped, topic, 1)
        self._links = node.create_publisher(TFMessage, "/tf", 10)
        described = String(data=description(world.settings, self._base))
        node.create_publisher(String, "robot_description", LATCHED).publish(described)

    def publish_joints(self, now: float) -> None:
        with self._world.lock:
            state, velocities = self._world.drive.state(), self._world.drive.velocities
        if self._wrenches and state.force is not None:
            felt = WrenchStamped(header=convert.header(self._base, now))
            felt.wrench.force = convert.point_message(state.force, Vector3)
            self._wrenches.publish(felt)
        message = JointState(
            header=convert.header("", now),
            name=self._names,
            position=convert.packed([*state.joints, state.width / 2, state.width / 2], "d"),
            velocity=convert.packed([*velocities, 0, 0], "d"),
        )
        self._joints.publish(message)

    def publish_links(self, now: float) -> None:
        state = self._world.drive.state()
        poses = self._kinematics.links(state.joints)
        chain = [
            (f"link{at}", f"link{at + 1}", invert(poses[at]) @ poses[at + 1]) for at in range(7)
        ]
        slides = make_pose(position=[(0, side * state.width / 2, 0) for side in (1, -1)])
        chain += [
            ("link7", "link8", joint_origin("joint8")),
            ("link8", "hand", joint_origin("hand_joint")),
            ("hand", "hand_tcp", self._kinematics.hand_from_tcp),
            ("hand", "leftfinger", joint_origin("finger_joint1") @ slides[0]),
            ("hand", "rightfinger", joint_origin("finger_joint2") @ slides[1]),
        ]
        links = [
            convert.transform_message(self._prefix + parent, self._prefix + child, pose, now)
            for parent, child, pose in chain
        ]
        self._links.publish(TFMessage(transforms=links))
