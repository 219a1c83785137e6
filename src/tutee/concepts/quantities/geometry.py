"""The axes, offsets and heights of many states, from which quantities are computed."""

from functools import cached_property

import numpy as np

from tutee.concepts.arrangements import ROLES, Arrangements
from tutee.geometry.arrays import Floats, dot, length
from tutee.geometry.boxes import footprint_areas
from tutee.geometry.hollow import Skin


class Geometry:
    """A body is `moving`, `anchor` or `second`; a frame is one of those, or `world`."""

    def __init__(self, states: Arrangements) -> None:
        self.states = states
        self._roles = dict(zip(ROLES, states.roles, strict=False))
        self._skins: dict[str, Skin] = {}

    def rotation(self, frame: str) -> Floats:
        return np.eye(3) if frame == "world" else self.pose(frame)[..., :3, :3]

    def pose(self, body: str) -> Floats:
        return self._roles[body].pose

    def size(self, body: str) -> Floats:
        return self._roles[body].size

    def skin(self, body: str) -> Skin:
        if body not in self._skins:
            self._skins[body] = self._roles[body].world_skin()
        return self._skins[body]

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
        offset: Floats = self.states.moving.pose[..., :3, 3] - self.states.anchor.pose[..., :3, 3]
        return offset

    @cached_property
    def distance(self) -> Floats:
        return length(self.offset)

    @cached_property
    def footprints(self) -> tuple[Floats, Floats, Floats]:
        """The areas of the two shadows on the table, and of what they share."""
        moving, anchor = self.states.moving, self.states.anchor
        return footprint_areas(moving.pose, moving.size, anchor.pose, anchor.size)

    @cached_property
    def gap(self) -> Floats:
        return self.skin("anchor").gap(self.skin("moving"))
