"""Points as a file or a message holds them, before invalid ones are dropped."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Ints, Mask

_FARTHEST = 1e9  # a larger coordinate is no reading, in any unit


@dataclass(frozen=True, eq=False)
class RawPoints:
    xyz: Floats  # HxWx3 if organised, otherwise Nx3
    rgb: Ints | None = None  # the same shape, uint8
    viewpoint: Floats | None = None
    from_sensor: bool = True  # False for the vertices of a mesh

    def valid(self) -> Mask:
        """Cameras mark a missing reading with NaN, infinity, the largest float or the origin."""
        finite = is_place(self.xyz)
        if not self.from_sensor:
            return finite
        x, y, z = np.moveaxis(self.xyz, -1, 0)
        valid: Mask = finite & ((x != 0) | (y != 0) | (z != 0))
        lone_zero = np.count_nonzero(finite) - np.count_nonzero(valid) == 1
        return finite if lone_zero and surrounds(self.xyz[valid], np.zeros(3)) else valid


def is_place(xyz: Floats) -> Mask:
    x, y, z = np.moveaxis(np.abs(xyz) < _FARTHEST, -1, 0)
    near: Mask = x & y & z
    return near


def surrounds(points: Floats, place: Floats) -> bool:
    """Whether `place` is in the box of the points, where no camera that saw them could be."""
    return len(points) > 0 and all(
        axis.min() <= at <= axis.max() for axis, at in zip(points.T, place, strict=True)
    )


def from_fields(
    source: Path | str, fields: Mapping[str, Floats], viewpoint: Floats | None = None
) -> RawPoints:
    """Gather named columns, each N or HxW."""
    if not {"x", "y", "z"} <= fields.keys():
        raise BadInput(
            "bad_cloud", f"{source} has no x, y and z fields, only: {', '.join(fields) or 'none'}."
        )
    xyz = np.stack([fields[axis] for axis in "xyz"], axis=-1)
    return RawPoints(as_floats(xyz), _colors(source, fields), viewpoint)


def as_floats(values: Floats) -> Floats:
    return values.astype(np.result_type(values.dtype, np.float32), copy=False)


def color_bytes(source: Path | str, colors: Floats) -> Ints:
    """Colours of 8 or 16 bits, or floats in 0..1 or 0..255, as 8 bits."""
    if colors.dtype == np.uint8 or not colors.size:
        return colors.astype(np.uint8, copy=False)
    colors = np.nan_to_num(colors)
    if colors.dtype == np.uint16 and colors.max() > 255:
        return (colors >> 8).astype(np.uint8)
    if colors.min() < 0 or colors.max() > 255:
        raise BadInput("bad_cloud", f"The colours of {source} lie neither in 0..1 nor in 0..255.")
    fractions = colors.dtype.kind == "f" and colors.max() <= 1 + 1e-6
    levels: Ints = np.rint(colors * 255 if fractions else colors).astype(np.uint8)
    return levels


def _colors(source: Path | str, fields: Mapping[str, Floats]) -> Ints | None:
    for name in ("rgb", "rgba"):
        if name in fields:
            return _unpack(fields[name])
    for names in (("red", "green", "blue"), ("r", "g", "b")):
        if set(names) <= fields.keys():
            return color_bytes(source, np.stack([fields[name] for name in names], axis=-1))
    return None


def _unpack(packed: Floats) -> Ints:
    """0xAARRGGBB, as an integer or in the bits of a float."""
    if packed.dtype.kind == "f" and packed.dtype.itemsize == 4:
        packed = packed.view(packed.dtype.str.replace("f", "u"))
    elif packed.dtype.kind == "f":
        packed = packed.astype(np.float32).view(np.uint32)
    bits = packed.astype(np.uint32, copy=False)
    return np.stack([(bits >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)
