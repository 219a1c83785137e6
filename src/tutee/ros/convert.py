"""The project's dataclasses as messages (`*_message`), and back (`*_from`)."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point, Pose, Quaternion, Transform, TransformStamped, Vector3
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from tutee_ros import msg

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.bodies import Body
from tutee.geometry.poses import make_pose
from tutee.grasping.grasp import Grasp
from tutee.robot.arm import Trajectory
from tutee.ros.rest import fields_but, rest_from, rest_message


def packed(values: ArrayLike | None, code: str) -> Any:
    """rclpy takes an `array` whole, and anything else number by number."""
    return array(code, b"" if values is None else np.asarray(values, code).tobytes())


def rows(values: Any, columns: int = 3) -> Floats:
    return np.array(values, float).reshape(-1, columns)


def xyz(message: Any) -> Floats:
    return np.array([message.x, message.y, message.z])


def point_message(values: ArrayLike, kind: Any = Point) -> Any:
    x, y, z = np.asarray(values, float).tolist()
    return kind(x=x, y=y, z=z)


def time_message(seconds: float, kind: Any = Time) -> Any:
    whole, nanoseconds = divmod(round(seconds * 1e9), 10**9)
    return kind(sec=whole, nanosec=nanoseconds)


def seconds_from(message: Any) -> float:
    return float(message.sec + message.nanosec * 1e-9)


def header(frame: str, seconds: float = 0.0) -> Any:
    return Header(frame_id=frame, stamp=time_message(seconds))


def pose_message(pose: Floats) -> Any:
    x, y, z, w = Rotation.from_matrix(pose[:3, :3]).as_quat().tolist()
    return Pose(position=point_message(pose[:3, 3]), orientation=Quaternion(x=x, y=y, z=z, w=w))


def pose_from(message: Any) -> Floats:
    rotation = Rotation.from_quat([*xyz(message.orientation), message.orientation.w])
    return make_pose(rotation.as_matrix(), xyz(message.position))


def transform_message(parent: str, child: str, pose: Floats, seconds: float) -> Any:
    shift, turn = point_message(pose[:3, 3], Vector3), pose_message(pose).orientation
    return TransformStamped(
        header=header(parent, seconds),
        child_frame_id=child,
        transform=Transform(translation=shift, rotation=turn),
    )


def image_message(pixels: Ints, encoding: str) -> Any:
    height, width = pixels.shape[:2]
    data = array("B", pixels.tobytes())
    return Image(height=height, width=width, encoding=encoding, step=len(data) // height, data=data)


def body_message(body: Body) -> Any:
    size = point_message(body.size, Vector3)
    return msg.Body(pose=pose_message(body.pose), size=size, category=body.category)


def body_from(message: Any) -> Body:
    return Body(pose_from(message.pose), xyz(message.size), message.category)


def grasp_message(grasp: Grasp) -> Any:
    return msg.Grasp(
        pose=pose_message(grasp.world_from_tcp),
        width=float(grasp.width),
        opening=float(grasp.opening),
        score=float(grasp.score),
        taught=bool(grasp.taught),
        rest=rest_message(
            fields_but(grasp, "world_from_tcp", "width", "opening", "score", "taught")
        ),
    )


def grasp_from(message: Any) -> Grasp:
    named = {name: getattr(message, name) for name in ("width", "opening", "score", "taught")}
    return Grasp(pose_from(message.pose), **named, **rest_from(message.rest))


def trajectory_message(trajectory: Trajectory, joints: Sequence[str]) -> Any:
    """With no time stamp, so that it starts when it arrives."""
    knots = zip(trajectory.times, trajectory.positions, trajectory.velocities, strict=True)
    points = [
        JointTrajectoryPoint(
            time_from_start=time_message(float(when), Duration),
            positions=packed(positions, "d"),
            velocities=packed(velocities, "d"),
        )
        for when, positions, velocities in knots
    ]
    return JointTrajectory(joint_names=list(joints), points=points)


def trajectory_from(message: Any) -> Trajectory:
    points = message.points
    return Trajectory(
        np.array([seconds_from(point.time_from_start) for point in points]),
        np.array([point.positions for point in points]),
        np.array([point.velocities or [0.0] * len(point.positions) for point in points]),
    )
