"""ROS 2 sensor messages as frames. They may come from rclpy or from a bag; neither is imported."""

import io
import struct
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.errors import BadInput
from tutee.formats.camera_files import Region, from_ros, windowed
from tutee.formats.files import check_count
from tutee.formats.images import assemble_frame, decode_image
from tutee.formats.point_files import in_metres
from tutee.formats.points import RawPoints, from_fields
from tutee.formats.projection import view_of_points
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.camera import Frame
from tutee.geometry.poses import make_pose

DEPTH_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4", "64FC1": "f8"}
# The number of channels, and which are red, green and blue.
COLOR_ENCODINGS = {
    "rgb8": (3, [0, 1, 2]),
    "bgr8": (3, [2, 1, 0]),
    "rgba8": (4, [0, 1, 2]),
    "bgra8": (4, [2, 1, 0]),
    "mono8": (1, [0, 0, 0]),
}
_FIELD_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), 1))
_WANTED_FIELDS = ("x", "y", "z", "rgb", "rgba", "r", "g", "b")


def stamp_of(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


def pose_of(transform: Any) -> Floats:
    """A geometry_msgs/Transform as a matrix."""
    turn, shift = transform.rotation, transform.translation
    quaternion = np.array([turn.x, turn.y, turn.z, turn.w])
    if not abs(np.linalg.norm(quaternion) - 1) < 0.05:
        raise BadInput(
            "bad_transform", f"A transform's quaternion {quaternion} is not of length 1."
        )
    return make_pose(Rotation.from_quat(quaternion).as_matrix(), (shift.x, shift.y, shift.z))


def encoding_of(image: Any) -> str:
    """Of an Image, or of what a CompressedImage was made from."""
    if hasattr(image, "encoding"):
        return str(image.encoding)
    original, compressed, _ = image.format.partition(";")
    return str(original) if compressed else "rgb8"


def frame_from_images(topic: str, depth: Any, info: Any, color: Any | None = None) -> Frame:
    """From Image or CompressedImage messages and the depth's CameraInfo; it has no calibration."""
    matrix, distortion = np.asarray(info.k), info.d
    if "rect" in topic:  # already undistorted, with P as its camera matrix
        projection, distortion = np.reshape(info.p, (3, 4)), ()
        matrix = projection[:, :3] if projection.any() else matrix
    camera = from_ros(topic, info.width, info.height, matrix, info.distortion_model, distortion)
    readings = _depth_pixels(topic, depth)
    region = Region(*(getattr(info.roi, key) for key in Region._fields))
    camera = windowed(camera, readings.shape, region, info.binning_x, info.binning_y)
    unit = 1.0 if readings.dtype.kind == "f" else 0.001  # REP 118
    camera = replace(camera, depth_unit_m=unit, stamp=stamp_of(depth))
    pixels = None if color is None else _color_pixels(topic, color)
    return assemble_frame(topic, readings, pixels, camera)


def frame_from_cloud(topic: str, cloud: Any) -> tuple[Frame, Floats]:
    """From a PointCloud2. Also gives the optical frame's pose in the message's own frame."""
    with np.errstate(all="ignore"):
        raw = in_metres(topic, points_of(topic, cloud), None)
        frame, cloud_from_camera = view_of_points(topic, raw)
    return replace(frame, stamp=stamp_of(cloud)), cloud_from_camera


def points_of(topic: str, cloud: Any) -> RawPoints:
    """`is_dense` is ignored: drivers set it on clouds that have invalid points."""
    check_count(topic, cloud.width * cloud.height)
    _check_rows(topic, cloud, "row_step", cloud.width * cloud.point_step)
    fields = {}
    for field in cloud.fields:
        if field.name not in _WANTED_FIELDS:
            continue
        kind = _FIELD_TYPES.get(field.datatype)
        if kind is None or field.offset + np.dtype(kind).itemsize > cloud.point_step:
            raise BadInput(
                "bad_message", f"The field {field.name} of {topic} does not fit in its point_step."
            )
        shape, strides = (cloud.height, cloud.width), (cloud.row_step, cloud.point_step)
        column = _strided(cloud, kind, shape, strides, field.offset)
        fields[field.name] = column if min(shape) > 1 else column.ravel()
    return from_fields(topic, fields, np.zeros(3))


def _check_rows(topic: str, message: Any, step_name: str, row_bytes: int) -> None:
    step, held = getattr(message, step_name), len(message.data)
    if step < row_bytes or held != step * message.height:
        raise BadInput(
            "bad_message",
            f"The {step_name} of {topic}, {step}, contradicts its data: {message.height} rows of "
            f"at least {row_bytes} bytes, in {held} bytes. Check the driver that publishes it.",
        )


def _strided(
    message: Any, kind: str, shape: tuple[int, ...], strides: tuple[int, ...], offset: int = 0
) -> Floats:
    if not len(message.data):
        return np.empty(shape, kind)
    dtype = np.dtype((">" if message.is_bigendian else "<") + kind)
    data = np.frombuffer(message.data, np.uint8)
    return np.ndarray(shape, dtype, data, offset, strides).astype(kind)


def _image_pixels(topic: str, image: Any, kind: str, channels: int) -> Floats:
    check_count(topic, image.width * image.height, "pixels")
    size = np.dtype(kind).itemsize
    _check_rows(topic, image, "step", image.width * channels * size)
    shape = image.height, image.width, channels
    return _strided(image, kind, shape, (image.step, channels * size, size))


def _depth_pixels(topic: str, image: Any) -> Floats:
    encoding = encoding_of(image)
    if encoding not in DEPTH_ENCODINGS:
        raise BadInput("bad_depth", f"{topic} is {encoding}, but depth is 16UC1 or 32FC1.")
    if hasattr(image, "encoding"):
        return _image_pixels(topic, image, DEPTH_ENCODINGS[encoding], 1)
    if "rvl" in image.format or "jpeg" in image.format:
        raise BadInput("bad_depth", f"{topic} is {image.format!r}. Record it raw or as PNG.")
    # compressedDepth puts 12 bytes before the PNG, and stores floats as inverse depth.
    data = bytes(image.data)
    levels = decode_image(topic, io.BytesIO(data[12 * ("compressedDepth" in image.format) :]))
    if encoding != "32FC1":
        return levels
    scale, offset = struct.unpack_from("<2f", data, 4)
    return np.where(levels > 0, scale / (levels - offset), 0)


def _color_pixels(topic: str, image: Any) -> Ints:
    if not hasattr(image, "encoding"):
        return decode_image(topic, io.BytesIO(bytes(image.data)), "RGB")
    if image.encoding not in COLOR_ENCODINGS:
        raise BadInput(
            "bad_message",
            f"The colour beside {topic} is {image.encoding}. Use {', '.join(COLOR_ENCODINGS)}.",
        )
    channels, order = COLOR_ENCODINGS[image.encoding]
    return np.ascontiguousarray(_image_pixels(topic, image, "u1", channels)[..., order])
