"""A triangle mesh."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Ints, length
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

    @property
    def area(self) -> float:
        return float(length(self.area_vectors()).sum())

    def area_vectors(self) -> Floats:
        """Each face's normal as it is wound, times its area."""
        a, b, c = self.vertices[self.faces].swapaxes(0, 1)
        return np.cross(b - a, c - a) / 2

    def centred(self) -> Mesh:
        """In the object's frame, whose origin is the centre of its box."""
        return Mesh(self.vertices - self.centre, self.faces)

    def transformed(self, new_from_old: Floats) -> Mesh:
        return Mesh(transform(new_from_old, self.vertices), self.faces)
