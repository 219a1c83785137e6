"""ROS 2 sensor messages and bags, made without ROS."""

import io

import numpy as np
from PIL import Image
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from tutee.geometry.camera import Intrinsics

STORE = get_typestore(Stores.ROS2_JAZZY)
LENS = Intrinsics.from_fov(240, 180)
DEPTH = "/camera/aligned_depth_to_color/image_raw"
INFO = "/camera/aligned_depth_to_color/camera_info"


def message(kind, *fields):
    return STORE.types[kind.replace("/", "/msg/")](*fields)


def header(time=10.0, frame_id="optical"):
    stamp = message("builtin_interfaces/Time", int(time), round(time % 1 * 1e9))
    return message("std_msgs/Header", stamp, frame_id)


def padded(array, padding):
    rows = np.ascontiguousarray(array).reshape(len(array), -1).view(np.uint8)
    return np.pad(rows, ((0, 0), (0, padding)), constant_values=255)


def image(pixels, encoding, **where):
    rows, big = padded(pixels, 6), int(pixels.dtype.byteorder == ">")
    fields = *pixels.shape[:2], encoding, big, rows.shape[1], rows.ravel()
    return message("sensor_msgs/Image", header(**where), *fields)


def compressed(pixels, words, prefix=b""):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    data = np.frombuffer(prefix + file.getvalue(), np.uint8)
    return message("sensor_msgs/CompressedImage", header(), words, data)


def info(lens=LENS):
    matrix = np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1])
    region = message("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    model = "plumb_bob", np.zeros(5), matrix, np.eye(3).ravel(), np.zeros(12)
    return message(
        "sensor_msgs/CameraInfo", header(), lens.height, lens.width, *model, 0, 0, region
    )


def cloud(points, color, order="<"):
    layout = {"names": ["xyz", "rgb"], "offsets": [0, 16], "itemsize": 20}
    records = np.zeros(points.shape[:2], layout | {"formats": [f"{order}3f4", f"{order}u4"]})
    records["xyz"], records["rgb"] = points, color @ (1 << 16, 1 << 8, 1) | 0xFF000000
    offsets = {"x": 0, "y": 4, "z": 8, "rgb": 16}
    fields = [message("sensor_msgs/PointField", name, at, 7, 1) for name, at in offsets.items()]
    rows = padded(records, 12)
    layout = order == ">", 20, rows.shape[1], rows.ravel(), True
    return message("sensor_msgs/PointCloud2", header(), *records.shape, fields, *layout)


def shift(time, parent, child, x):
    vector = message("geometry_msgs/Vector3", x, 0.0, 0.0)
    pose = message(
        "geometry_msgs/Transform", vector, message("geometry_msgs/Quaternion", 0, 0, 0, 1)
    )
    link = message("geometry_msgs/TransformStamped", header(time, parent), child, pose)
    return message("tf2_msgs/TFMessage", [link])


def record(path, messages, storage=StoragePlugin.SQLITE3):
    with Writer(path, version=9, storage_plugin=storage) as writer:
        links = {}
        for index, (topic, content) in enumerate(messages):
            kind = content.__msgtype__
            if topic not in links:
                links[topic] = writer.add_connection(topic, kind, typestore=STORE)
            writer.write(links[topic], 10**10 + index, STORE.serialize_cdr(content, kind))
    return path


def millimetres(frame, dtype="<u2"):
    return np.rint(frame.depth * 1000).astype(dtype)
