"""A RealSense as a `tutee.Camera`, through `pip install pyrealsense2`."""

import numpy as np
import pyrealsense2 as rs

import tutee


class RealSense:
    """`world_from_camera` is the 4x4 pose of the colour camera's optical frame."""

    def __init__(self, world_from_camera=None, serial=None, size=(640, 480), context=None):
        self.world_from_camera = world_from_camera
        config = rs.config()
        if serial:
            config.enable_device(serial)
        config.enable_stream(rs.stream.depth, *size, rs.format.z16, 30)
        config.enable_stream(rs.stream.color, *size, rs.format.rgb8, 30)
        self._pipeline, self._align = (
            rs.pipeline(context or rs.context()),
            rs.align(rs.stream.color),
        )
        self._pipeline.start(config)

    def capture(self):
        # One set of frames may have waited in the queue, and the next was already on its way.
        self._pipeline.poll_for_frames()
        self._pipeline.wait_for_frames()
        frames = self._align.process(self._pipeline.wait_for_frames())
        depth, color = frames.get_depth_frame(), frames.get_color_frame()
        lens = color.profile.as_video_stream_profile().intrinsics
        return tutee.Frame(
            # The unit is a millimetre on most models, but a tenth of one on a D405.
            depth=np.asarray(depth.get_data()) * np.float32(depth.get_units()),
            intrinsics=tutee.Intrinsics(
                lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy
            ),
            color=np.array(color.get_data()),
            world_from_camera=self.world_from_camera,
            stamp=depth.get_timestamp() / 1000,
        )

    def close(self):
        self._pipeline.stop()
