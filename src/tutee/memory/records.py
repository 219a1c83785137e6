"""A stored item: JSON and named arrays. Neither encoding can carry code."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import safetensors.numpy

from tutee.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Payload:
    data: Mapping[str, Any] = field(default_factory=dict)
    arrays: Mapping[str, Floats] = field(default_factory=dict)

    def encode(self) -> tuple[str, bytes]:
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        return json.dumps(self.data, allow_nan=False), safetensors.numpy.save(arrays)

    @staticmethod
    def decode(data: str, arrays: bytes | None) -> Payload:
        return Payload(json.loads(data), {} if arrays is None else safetensors.numpy.load(arrays))


@dataclass(frozen=True, eq=False)
class Record:
    """One thing that a teacher gave, such as (`concept`, `near`, `answer`)."""

    id: int  # grows with time, and is never used again
    kind: str
    name: str
    part: str
    data: Mapping[str, Any]
    arrays: Mapping[str, Floats]
