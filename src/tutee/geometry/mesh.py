"""A triangle mesh."""

from __future__ import annotations

from dataclasses import dataclass

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.poses import transform


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats  # Vx3, metres
    faces: Ints  # Fx3

    @property
    def size(self) -> Floats:
        extent: Floats = self.vertices.max(axis=0) - self.vertices.min(axis=0)
        return extent

    @property
    def centre(self) -> Floats:
        """The centre of its axis-aligned box."""
        centre: Floats = (self.vertices.max(axis=0) + self.vertices.min(axis=0)) / 2
        return centre

    def centred(self) -> Mesh:
        """In the object's frame, whose origin is the centre of its box."""
        return Mesh(self.vertices - self.centre, self.faces)

    def transformed(self, new_from_old: Floats) -> Mesh:
        return Mesh(transform(new_from_old, self.vertices), self.faces)
