"""The example camera, on librealsense's software device, which is fed the simulator's images."""

import threading
from contextlib import closing, contextmanager
from importlib import import_module
from itertools import count

import numpy as np
import pyrealsense2 as rs
import pytest
from own_devices import devices
from placing_tables import block

import tutee

UNIT = 0.0001  # a D405's, so that a reader that takes millimetres for granted fails


def add_stream(sensor, lens, kind, layout, size):
    stream, optics = rs.video_stream(), rs.intrinsics()
    optics.width, optics.height, optics.model = lens.width, lens.height, rs.distortion.none
    optics.fx, optics.fy, optics.ppx, optics.ppy = lens.fx, lens.fy, lens.cx, lens.cy
    stream.type, stream.fmt, stream.bpp, stream.uid, stream.fps = kind, layout, size, size, 30
    stream.width, stream.height, stream.intrinsics = lens.width, lens.height, optics
    return sensor.add_video_stream(stream).as_video_stream_profile()


def send(sensor, profile, pixels, number):
    frame = rs.software_video_frame()
    frame.pixels, frame.stride, frame.bpp = pixels, pixels.strides[0], pixels.strides[1]
    frame.timestamp, frame.frame_number = number * 1000 / 30, number
    frame.domain, frame.profile = rs.timestamp_domain.hardware_clock, profile
    frame.depth_units = UNIT
    sensor.on_video_frame(frame)


@contextmanager
def software_device(shown):
    """Streams this frame, and gives its context."""
    device, context, over = rs.software_device(), rs.context(), threading.Event()
    depth, color = device.add_sensor("Depth"), device.add_sensor("Color")
    lens = shown.intrinsics
    depths = add_stream(depth, lens, rs.stream.depth, rs.format.z16, 2)
    colors = add_stream(color, lens, rs.stream.color, rs.format.rgb8, 3)
    depth.add_read_only_option(rs.option.depth_units, UNIT)
    same_place = rs.extrinsics()
    same_place.rotation, same_place.translation = np.eye(3).ravel().tolist(), [0.0] * 3
    depths.register_extrinsics_to(colors, same_place)
    device.register_info(rs.camera_info.serial_number, "software")
    device.create_matcher(rs.matchers.default)
    # librealsense forgets an added device at once, unless something keeps the news of it.
    news = []
    context.set_devices_changed_callback(lambda change: news.append(change.get_new_devices()))
    device.add_to(context)

    def stream():
        for number in count(1):
            if over.wait(1 / 30):
                break
            send(depth, depths, np.rint(shown.depth / UNIT).astype(np.uint16), number)
            send(color, colors, np.ascontiguousarray(shown.color), number)

    (thread := threading.Thread(target=stream)).start()
    try:
        yield context
    finally:
        over.set()
        thread.join()


def test_it_conforms_and_a_cell_sees_through_it():
    _, simulated, arm = devices(block("block", (0.5, -0.1), color=(0.8, 0.1, 0.1)))
    shown = simulated.capture()
    pose, lens = shown.world_from_camera, shown.intrinsics
    example = import_module("realsense_camera").RealSense
    with (
        software_device(shown) as context,
        closing(example(pose, "software", (lens.width, lens.height), context)) as camera,
    ):
        report = tutee.check_cell([camera], arm, confirm=lambda _: False, color="red")
        assert [one.check for one in report.findings if not one.ok] == ["motion"], report
        (seen,) = tutee.open_cell([camera], arm).look().objects
    assert seen.cloud.points.mean(axis=0)[:2] == pytest.approx((0.5, -0.1), abs=0.02)
