"""A stored item: JSON and named arrays. Neither encoding can carry code."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError

if TYPE_CHECKING:
    from tutee.geometry.arrays import Floats

# Only what a teacher gave is a record. Models are rebuilt, and nothing about the cell is stored.
KINDS = ("affordance", "category", "concept", "grasp", "region", "task")
Item = tuple[str, str]  # kind and name
# Keys of a record's JSON that mean the same in all kinds.
NEEDS = "needs"  # the items that it is of no use without
ALSO = "also"  # second names

_MARK = b"CRC:"
# safetensors of nothing. It spares most commands the time to import NumPy.
_NO_ARRAYS = (8).to_bytes(8, "little") + b"{}      "


class Damaged(Exception):
    """What is in the file is not what was written."""


@dataclass(frozen=True, eq=False)
class Payload:
    data: Mapping[str, Any] = field(default_factory=dict)
    arrays: Mapping[str, Floats] = field(default_factory=dict)

    def encode(self) -> tuple[str, bytes]:
        """SQLite does not notice changed bytes within a value, so a checksum leads the arrays."""
        data = json.dumps(self.data, allow_nan=False)
        arrays = save_arrays(self.arrays) if self.arrays else _NO_ARRAYS
        return data, _checksum(data, arrays) + arrays

    @staticmethod
    def decode(data: str, arrays: bytes | None) -> Payload:
        try:
            stored = _NO_ARRAYS if arrays is None else bytes(_verified(data, arrays))
            return Payload({**json.loads(data)}, {} if stored == _NO_ARRAYS else _load(stored))
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise Damaged("a record cannot be read") from error


@dataclass(frozen=True, eq=False)
class Record:
    """One thing that a teacher gave, such as (`concept`, `near`, `answer`)."""

    id: int  # grows with time, and is never used again
    kind: str
    name: str
    part: str
    data: Mapping[str, Any]
    arrays: Mapping[str, Floats]


def save_arrays(arrays: Mapping[str, Floats], header: dict[str, str] | None = None) -> bytes:
    import numpy as np
    from safetensors.numpy import save

    # It writes an array's buffer as it lies, whatever its strides.
    return bytes(save({key: np.asarray(each, order="C") for key, each in arrays.items()}, header))


def check_encoded(data: object, arrays: object) -> None:
    """Raises `Damaged` as `Payload.decode` would, but sooner."""
    if not (isinstance(data, str) and isinstance(arrays, bytes)):
        raise Damaged("a record cannot be read")
    if arrays.startswith(_MARK):
        _verified(data, arrays)
    else:
        Payload.decode(data, arrays)


def _load(stored: bytes) -> dict[str, Floats]:
    from safetensors.numpy import load

    return dict(load(stored))


def _checksum(data: str, arrays: bytes | memoryview) -> bytes:
    return _MARK + zlib.crc32(arrays, zlib.crc32(bytes(data, "utf-8"))).to_bytes(4, "little")


def _verified(data: str, stored: bytes) -> memoryview:
    """The safetensors. Format 1 allows them without a checksum too."""
    view = memoryview(stored)
    if view[:4] != _MARK:
        return view
    if view[:8] != _checksum(data, view[8:]):
        raise Damaged("a record's checksum is wrong")
    return view[8:]
