"""Geometry and pictures for the page, which fetches each once, by its name.

A shape is two uint32 (its numbers of vertices and triangles), the vertices as float32, the
triangles as uint32, and if it has colours three bytes a vertex. All are little-endian. Without
triangles it is drawn as dots.
"""

from __future__ import annotations

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from PIL import Image

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.mesh import Mesh

View = dict[str, Any]  # what the page is sent, as JSON
Color = Sequence[float]

GREEN, PURPLE = (0.13, 0.62, 0.32), (0.45, 0.34, 0.82)
_LARGEST_PICTURE = 960, 960


@dataclass(frozen=True, eq=False)
class Shape:
    """It can be fetched for as long as its geometry, or a view of it, is in use."""

    name: str
    content: bytes
    media_type: str


shapes_by_name: WeakValueDictionary[str, Shape] = WeakValueDictionary()
_packed: WeakKeyDictionary[Mesh, Shape] = WeakKeyDictionary()


def item(
    geometry: Mesh | Shape, color: Color = GREEN, pose: Floats | None = None, **look: float
) -> View:
    """`look` gives its opacity as `glass`, or the share of `color` in its own colours as `tint`."""
    if isinstance(geometry, Mesh):
        if geometry not in _packed:
            _packed[geometry] = shape_of(geometry)
        geometry = _packed[geometry]
    pose = np.eye(4) if pose is None else pose
    return {"shape": geometry, "color": color, "pose": pose.ravel(), **look}


def shape_of(mesh: Mesh, colors: Floats | None = None) -> Shape:
    parts = (
        np.array([len(mesh.vertices), len(mesh.faces)], "<u4"),
        mesh.vertices.astype("<f4"),
        mesh.faces.astype("<u4"),
        (255 * (np.empty(0) if colors is None else colors)).astype("u1"),
    )
    return _named(b"".join(part.tobytes() for part in parts), "application/octet-stream")


def picture(pixels: Ints) -> Shape:
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail(_LARGEST_PICTURE)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    image.save(file, "JPEG", quality=88)
    return _named(file.getvalue(), "image/jpeg")


def plain(value: Any) -> Any:
    """What `json` cannot write by itself."""
    return value.name if isinstance(value, Shape) else np.round(value, 5).tolist()


def _named(content: bytes, media_type: str) -> Shape:
    shape = Shape(hashlib.sha256(content).hexdigest()[:24], content, media_type)
    return shapes_by_name.setdefault(shape.name, shape)
