"""PCD files. The header is checked against the file's size before any data is read."""

import struct
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from pypcd4 import Encoding, MetaData, PointCloud

from tutee.errors import BadInput
from tutee.formats.files import check_complete, check_count
from tutee.formats.points import RawPoints, from_fields
from tutee.geometry.arrays import Floats

_MOST_HEADER_LINES = 200
_MOST_VALUES_A_POINT = 4096
_LZF_BEST_RATIO = 88  # a 3-byte reference stands for at most 264 bytes


def read_pcd(path: Path) -> RawPoints:
    with path.open("rb") as file:
        header = _read_header(path, file)
        held = path.stat().st_size - file.tell()
        dtype = header.build_dtype()
        if header.data == Encoding.ASCII:
            check_complete(path, 2 * len(dtype) * header.points - 1, held, "bytes or more")
            fields = _read_text(path, file, dtype, header.points)
        else:
            if header.data == Encoding.BINARY:
                check_complete(path, header.points * dtype.itemsize, held)
                records = np.fromfile(file, dtype, header.points)
            else:
                _check_compressed(path, file, header.points * dtype.itemsize, held)
                file.seek(0)
                records = PointCloud.from_fileobj(file).pc_data
            fields = {name: records[name] for name in dtype.names}
    if header.width > 1 and header.height > 1:
        fields = {name: part.reshape(header.height, header.width) for name, part in fields.items()}
    return from_fields(path, fields, np.array(header.viewpoint[:3]))


def _read_header(path: Path, file: BinaryIO) -> Any:
    entries: dict[str, list[str]] = {}
    for _ in range(_MOST_HEADER_LINES):
        words = file.readline(4096).decode("utf-8-sig", "replace").split()
        if words and not words[0].startswith("#"):
            entries[words[0].upper()] = words[1:]
        if "DATA" in entries:
            break
    for key in ("FIELDS", "SIZE", "TYPE", "DATA"):
        if not entries.get(key):
            raise ValueError(f"its header has no {key} line")
    # Older versions of the format differ only in leaving these lines out.
    entries.pop("VERSION", None)
    entries.setdefault("COUNT", ["1"] * len(entries["FIELDS"]))
    entries.setdefault("WIDTH", entries.get("POINTS", ["0"]))
    cells = int(entries["WIDTH"][0]) * int(entries.get("HEIGHT", ["1"])[0])
    entries.setdefault("POINTS", [str(cells)])
    header = MetaData.parse_header([" ".join([key, *words]) for key, words in entries.items()])
    check_count(path, header.points)
    if header.points != cells:
        raise ValueError(f"POINTS is {header.points}, but WIDTH times HEIGHT is {cells}")
    if not len(header.fields) == len(header.size) == len(header.type) == len(header.count):
        raise ValueError("FIELDS, SIZE, TYPE and COUNT differ in length")
    if sum(header.count) > _MOST_VALUES_A_POINT:
        raise BadInput("too_large", f"{path} has over {_MOST_VALUES_A_POINT} values a point.")
    return header


def _check_compressed(path: Path, file: BinaryIO, expected: int, held: int) -> None:
    check_complete(path, 8, held)
    packed, unpacked = struct.unpack("<II", file.read(8))
    check_complete(path, packed, held - 8)
    check_complete(path, expected, min(unpacked, packed * _LZF_BEST_RATIO))
    if unpacked != expected:
        raise ValueError("it holds more data than its header declares")


def _read_text(path: Path, file: BinaryIO, dtype: Any, count: int) -> dict[str, Floats]:
    # pypcd4 takes single spaces only, and reads a colour written as an integer as a float.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about blank lines
        table = np.loadtxt(file, ndmin=2, max_rows=count + 1)
    check_complete(path, count, len(table), "points")
    if len(table) > count:
        raise ValueError(f"it holds more than the {count} points that its header declares")
    if count == 0:
        table = np.empty((0, len(dtype)))
    if table.shape[1] != len(dtype):
        raise ValueError(f"its rows have {table.shape[1]} values, for {len(dtype)} fields")
    fields = {}
    for name, column in zip(dtype.names, table.T, strict=True):
        if name not in ("rgb", "rgba"):
            fields[name] = column.astype(dtype[name])
        elif np.all((column == np.rint(column)) & (np.abs(column) < 2**32)):
            fields[name] = column.astype(np.int64)
        else:
            fields[name] = column.astype(np.float32)
    return fields
