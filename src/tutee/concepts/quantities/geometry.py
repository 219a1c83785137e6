"""The axes, offsets and heights of many states, from which quantities are computed."""

from functools import cached_property

import numpy as np

from tutee.concepts.pairs import Pairs
from tutee.geometry.arrays import Floats, dot, length
from tutee.geometry.boxes import footprint_areas


class PairGeometry:
    """A body is `moving` or `anchor`; a frame is one of those, or `world`."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs

    def rotation(self, frame: str) -> Floats:
        return np.eye(3) if frame == "world" else self.pose(frame)[..., :3, :3]

    def pose(self, body: str) -> Floats:
        return self.pairs.moving_pose if body == "moving" else self.pairs.anchor_pose

    def size(self, body: str) -> Floats:
        return self.pairs.moving_size if body == "moving" else self.pairs.anchor_size

    def vector(self, name: str) -> Floats:
        """`offset`, or an axis such as `anchor.x`, in the world."""
        if name == "offset":
            return self.offset
        frame, axis = name.split(".")
        return self.rotation(frame)[..., "xyz".index(axis)]

    def seen_from(self, frame: str, name: str) -> Floats:
        return dot(np.swapaxes(self.rotation(frame), -1, -2), self.vector(name)[..., None, :])

    def tallness(self, body: str) -> Floats:
        return dot(np.abs(self.rotation(body)[..., 2, :]), self.size(body))

    def level(self, body: str, side: int) -> Floats:
        """The height of its top (1) or its bottom (-1)."""
        height: Floats = self.pose(body)[..., 2, 3] + side * self.tallness(body) / 2
        return height

    @cached_property
    def offset(self) -> Floats:
        offset: Floats = self.pairs.moving_pose[..., :3, 3] - self.pairs.anchor_pose[..., :3, 3]
        return offset

    @cached_property
    def distance(self) -> Floats:
        return length(self.offset)

    @cached_property
    def footprints(self) -> tuple[Floats, Floats, Floats]:
        """The areas of the two shadows on the table, and of what they share."""
        return footprint_areas(*self.pairs.parts)
