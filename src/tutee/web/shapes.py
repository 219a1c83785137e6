"""Geometry for the page, which fetches each shape once, by its name.

A shape is two uint32 (its numbers of vertices and triangles), the vertices as float32, the
triangles as uint32, and for a coloured cloud three bytes a vertex. All are little-endian.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud
from tutee.geometry.hulls import one_per_cell
from tutee.geometry.mesh import Mesh

View = dict[str, Any]  # what the page is sent, as JSON
Color = Sequence[float]

GREEN, PURPLE = (0.13, 0.62, 0.32), (0.45, 0.34, 0.82)
_CLOUD_CELL = 0.002
_BRIGHTENING = 0.7  # an exponent; a camera's colours look murky on a light page


@dataclass(frozen=True, eq=False)
class Shape:
    """It can be fetched for as long as its geometry, or a view of it, is in use."""

    name: str
    content: bytes


shapes_by_name: WeakValueDictionary[str, Shape] = WeakValueDictionary()
_packed: WeakKeyDictionary[Mesh | Cloud, Shape] = WeakKeyDictionary()


def item(geometry: Mesh | Cloud, color: Color, pose: Floats | None = None, **look: float) -> View:
    """`look` gives a mesh's opacity as `glass`, or its colour's share in a cloud's as `tint`."""
    if geometry not in _packed:
        content = _pack(geometry)
        shape = Shape(hashlib.sha256(content).hexdigest()[:24], content)
        _packed[geometry] = shapes_by_name.setdefault(shape.name, shape)
    pose = np.eye(4) if pose is None else pose
    return {"shape": _packed[geometry], "color": color, "pose": pose.ravel(), **look}


def plain(value: Any) -> Any:
    """What `json` cannot write by itself."""
    return value.name if isinstance(value, Shape) else np.round(value, 5).tolist()


def _pack(geometry: Mesh | Cloud) -> bytes:
    faces, colors = np.empty((0, 3), int), np.empty((0, 3))
    if isinstance(geometry, Mesh):
        vertices, faces = geometry.vertices, geometry.faces
    else:
        cloud = geometry.select(one_per_cell(geometry.points, _CLOUD_CELL))
        vertices, colors = cloud.points, colors if cloud.colors is None else cloud.colors
    parts = (
        np.array([len(vertices), len(faces)], "<u4"),
        vertices.astype("<f4"),
        faces.astype("<u4"),
        (255 * colors**_BRIGHTENING).astype("u1"),
    )
    return b"".join(part.tobytes() for part in parts)
