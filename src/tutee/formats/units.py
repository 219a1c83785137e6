"""Files rarely state their unit of length. It is inferred only where one unit alone makes sense."""

from pathlib import Path
from typing import Literal

import numpy as np

from tutee.errors import BadInput, Unknown
from tutee.geometry.arrays import Floats, length

Unit = Literal["m", "cm", "mm"]

_METRES_PER = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_SAMPLES = 20_000
_FARTHEST_NEAR_MM = 1500  # beyond it, a finer unit is likelier than so distant a table


def mesh_scale(path: Path, size: float, unit: Unit | None) -> float:
    """Metres per unit, for an object whose longest side is `size`."""
    return _stated(unit) if unit else _inferred(path, size, 2.5, (60.0, 2500.0))


def cloud_scale(path: Path | str, points: Floats, unit: Unit | None) -> float:
    """Metres per unit, for valid Nx3 points of an object or a scene."""
    if unit:
        return _stated(unit)
    sample = points[:: 1 + len(points) // _SAMPLES].astype(float)
    extent = float(np.ptp(np.percentile(sample, (2, 98), axis=0), axis=0).max())
    if extent < 2.5:
        return 1.0
    return _inferred(path, max(extent, float(np.median(length(sample)))), 15.0, (250.0, 15_000.0))


def depth_scale(source: Path | str, readings: Floats) -> float:
    """Metres per unit, for the valid readings of a depth image."""
    near, typical = np.percentile(readings[:: 1 + len(readings) // _SAMPLES], (5, 50))
    is_float = readings.dtype.kind == "f"
    if is_float and typical <= 15:
        return 1.0
    if 150 <= typical <= 4000:
        if is_float or near <= _FARTHEST_NEAR_MM:
            return 0.001
        raise BadInput(
            "unknown_unit",
            f"The unit of {source} is unclear: in millimetres, almost nothing is nearer than "
            f"{near / 1000:.1f} m. Give `depth_unit_m` in the intrinsics file: 0.001 for "
            "millimetres, 0.00025 for quarter millimetres (L515), 0.0001 for tenths (D405).",
        )
    raise BadInput(
        "unknown_unit",
        f"The typical depth in {source} is {typical:.4g}, which is a table's distance neither in "
        "metres nor in millimetres. Give `depth_unit_m` in the intrinsics file.",
    )


def _stated(unit: str) -> float:
    if unit not in _METRES_PER:
        raise Unknown("unit", unit, _METRES_PER)
    return _METRES_PER[unit]


def _inferred(
    path: Path | str, span: float, most_metres: float, millimetres: tuple[float, float]
) -> float:
    if span <= most_metres:
        return 1.0
    if millimetres[0] <= span <= millimetres[1]:
        return 0.001
    raise BadInput(
        "unknown_unit",
        f"{path} spans {span:.4g} units: too large for metres. It may be in millimetres or "
        "centimetres. State its unit (`unit`: mm, cm or m), or save it in metres.",
    )
