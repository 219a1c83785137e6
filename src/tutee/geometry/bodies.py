"""Objects as posed boxes: the low-dimensional description that concepts are taught on."""

from __future__ import annotations

from dataclasses import dataclass, field

from tutee.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Body:
    """The origin is the centre of the box; z is up as it normally stands, and x is its front."""

    pose: Floats  # 4x4 world from object
    size: Floats  # 3, the box's full extents
    category: str = ""
    skin: Floats | None = field(default=None, repr=False)  # in its own frame; see hollow.py


@dataclass(frozen=True, eq=False)
class State:
    moving: Body
    anchor: Body
    second: Body | None = None  # the other anchor, for a concept of three objects

    @property
    def bodies(self) -> tuple[Body, ...]:
        return self.moving, self.anchor, *([] if self.second is None else [self.second])
