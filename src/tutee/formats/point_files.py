"""The points of a PCD, PLY or NumPy file, in metres."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tutee.errors import BadInput
from tutee.formats.files import reading
from tutee.formats.numpy_files import read_numpy_points
from tutee.formats.ply import read_ply_points
from tutee.formats.points import RawPoints, is_place
from tutee.formats.units import Unit, cloud_scale

CLOUD_SUFFIXES = (".pcd", ".ply", ".npy", ".npz")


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
