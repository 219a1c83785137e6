"""Objects as posed boxes: the low-dimensional description that concepts are taught on."""

from __future__ import annotations

from dataclasses import dataclass

from tutee.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Body:
    """The origin is the centre of the box; z is up as it normally stands, and x is its front."""

    pose: Floats  # 4x4 world from object
    size: Floats  # 3, the box's full extents
    category: str = ""


@dataclass(frozen=True, eq=False)
class State:
    moving: Body
    anchor: Body
