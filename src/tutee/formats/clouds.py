"""Point cloud files."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tutee.errors import BadInput
from tutee.formats.files import reading, typed_path, unsupported
from tutee.formats.numpy_files import read_numpy_points
from tutee.formats.ply import read_ply_points
from tutee.formats.points import RawPoints, is_place, surrounds
from tutee.formats.units import Unit, cloud_scale
from tutee.geometry.cloud import Cloud

CLOUD_SUFFIXES = (".pcd", ".ply", ".npy", ".npz")


def read_cloud(path: Path | str, *, unit: Unit | None = None) -> Cloud:
    """The valid points of a cloud file in metres, or those of a frame in its optical frame."""
    path = typed_path(path)
    raw = read_points(path, unit) if path.suffix.lower() in CLOUD_SUFFIXES else _of_frame(path)
    valid = raw.valid()
    points, viewpoint = raw.xyz[valid], raw.viewpoint
    if viewpoint is not None and not viewpoint.any() and surrounds(points, viewpoint):
        viewpoint = None  # a writer's default, in a cloud that was moved away from its camera
    return Cloud(points, None if raw.rgb is None else raw.rgb[valid] / 255, viewpoint)


def read_points(path: Path, unit: Unit | None) -> RawPoints:
    """In metres, with at least one valid point."""
    suffix = path.suffix.lower()
    with reading(path, f"a {suffix[1:].upper()} file"), np.errstate(all="ignore"):
        if suffix == ".pcd":
            from tutee.formats.pcd import read_pcd

            raw = read_pcd(path)
        else:
            raw = read_ply_points(path) if suffix == ".ply" else read_numpy_points(path)
    return in_metres(path, raw, unit)


def in_metres(path: Path | str, raw: RawPoints, unit: Unit | None) -> RawPoints:
    points = raw.xyz[raw.valid()]
    if not len(points):
        raise BadInput("empty_cloud", f"{path} is empty: it holds no valid points.")
    if raw.viewpoint is not None and not (raw.viewpoint.shape == (3,) and is_place(raw.viewpoint)):
        raise BadInput("bad_cloud", f"The viewpoint of {path} must be three finite numbers.")
    scale = cloud_scale(path, points, unit)
    if scale == 1:
        return raw
    viewpoint = None if raw.viewpoint is None else raw.viewpoint * scale
    # A missing reading stays one: the largest float, scaled, might pass for a point.
    xyz = np.where(raw.valid()[..., None], raw.xyz, np.nan) * scale
    return replace(raw, xyz=xyz, viewpoint=viewpoint)


def _of_frame(path: Path) -> RawPoints:
    from tutee.formats.frames import is_recording, read_frame

    with reading(path, "a cloud"):
        if not is_recording(path):
            raise unsupported(path, "a cloud", "PCD, PLY, NPY, NPZ, a depth image or a ROS 2 bag")
    frame = read_frame(path)
    return RawPoints(frame.points(), frame.color, np.zeros(3))
