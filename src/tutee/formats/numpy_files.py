"""NPY and NPZ files. A header is checked against the data's size before any is read."""

import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from tutee.errors import BadInput
from tutee.formats.files import check_complete, check_count
from tutee.formats.points import RawPoints, as_floats, color_bytes, from_fields
from tutee.geometry.arrays import Floats, length

POINT_KEYS = ("points", "xyz", "cloud", "pc")
COLOR_KEYS = ("colors", "color", "rgb", "colours", "colour")
_MOST_COLUMNS = 9
_MOST_ITEM_BYTES = 256


def read_arrays(path: Path, wanted: tuple[str, ...]) -> dict[str, Floats]:
    """The wanted arrays of an NPZ. An NPY, or an NPZ's only array, goes by the name ""."""
    if path.suffix.lower() == ".npy":
        with path.open("rb") as file:
            return {"": _read_array(path, file, path.stat().st_size)}
    arrays = {}
    with zipfile.ZipFile(path) as archive:
        members = {Path(member.filename).stem: member for member in archive.infolist()}
        for name, member in members.items():
            if name in wanted or len(members) == 1:
                with archive.open(member) as entry:
                    key = name if name in wanted else ""
                    arrays[key] = _read_array(path, entry, member.file_size)
    return arrays


def read_numpy_points(path: Path) -> RawPoints:
    return points_in(path, read_arrays(path, (*POINT_KEYS, *COLOR_KEYS, "viewpoint")))


def first_of(arrays: Mapping[str, Floats], keys: tuple[str, ...]) -> Floats | None:
    return next((arrays[key] for key in keys if key in arrays), None)


def points_in(path: Path, arrays: Mapping[str, Floats]) -> RawPoints:
    table = first_of(arrays, ("", *POINT_KEYS))
    if table is None:
        raise BadInput("bad_cloud", f"{path} has no array named {' or '.join(POINT_KEYS)}.")
    if table.dtype.names:
        return from_fields(path, {name: table[name] for name in table.dtype.names})
    if table.ndim not in (2, 3) or table.shape[-1] not in (3, 6) or table.dtype.kind not in "fiu":
        raise BadInput(
            "bad_cloud",
            f"{path} holds {table.dtype} of shape {table.shape}. Points are numbers, Nx3 or "
            "HxWx3, with 6 columns if they have colour.",
        )
    xyz, colors = as_floats(table[..., :3]), first_of(arrays, COLOR_KEYS)
    if colors is None and table.shape[-1] == 6 and not _are_normals(table[..., 3:]):
        colors = table[..., 3:]
    if colors is not None and colors.shape != xyz.shape:
        raise BadInput(
            "size_mismatch", f"In {path}, colours are {colors.shape} but points {xyz.shape}."
        )
    rgb = None if colors is None else color_bytes(path, colors)
    viewpoint = as_floats(arrays["viewpoint"]) if "viewpoint" in arrays else None
    return RawPoints(xyz, rgb, viewpoint)


def _are_normals(columns: Floats) -> bool:
    return bool(np.any(columns < 0) and not np.any(np.abs(length(columns) - 1) > 0.01))


def _read_array(path: Path, file: IO[bytes], size: int) -> Floats:
    first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise BadInput("bad_file", f"{path} holds pickled objects. Save plain arrays instead.")
    if dtype.kind not in "fiuV":
        raise BadInput("bad_file", f"{path} holds {dtype}. Save real numbers instead.")
    if dtype.itemsize > _MOST_ITEM_BYTES:
        raise BadInput("too_large", f"{path} has over {_MOST_ITEM_BYTES} bytes a point.")
    columns = shape[-1] if len(shape) > 1 and 0 < shape[-1] <= _MOST_COLUMNS else 1
    check_count(path, math.prod(shape) // columns)
    check_complete(path, math.prod(shape) * dtype.itemsize, size - file.tell())
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
