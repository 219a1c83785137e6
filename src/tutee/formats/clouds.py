"""A cloud, from a file of points or from a recorded frame."""

from pathlib import Path

import numpy as np

from tutee.formats.files import reading, typed_path, unsupported
from tutee.formats.point_files import CLOUD_SUFFIXES, read_points
from tutee.formats.points import RawPoints, surrounds
from tutee.formats.units import Unit
from tutee.geometry.cloud import Cloud


def read_cloud(path: Path | str, *, unit: Unit | None = None) -> Cloud:
    """The valid points of a cloud file in metres, or those of a frame in its optical frame."""
    path = typed_path(path)
    raw = read_points(path, unit) if path.suffix.lower() in CLOUD_SUFFIXES else _of_frame(path)
    valid = raw.valid()
    points, viewpoint = raw.xyz[valid], raw.viewpoint
    if viewpoint is not None and not viewpoint.any() and surrounds(points, viewpoint):
        viewpoint = None  # a writer's default, in a cloud that was moved away from its camera
    return Cloud(points, None if raw.rgb is None else raw.rgb[valid] / 255, viewpoint)


def _of_frame(path: Path) -> RawPoints:
    from tutee.formats.frames import is_recording, read_frame

    with reading(path, "a cloud"):
        if not is_recording(path):
            raise unsupported(path, "a cloud", "PCD, PLY, NPY, NPZ, a depth image or a ROS 2 bag")
    frame = read_frame(path)
    return RawPoints(frame.points(), frame.color, np.zeros(3))
