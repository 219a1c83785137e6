"""Mesh files."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from tutee.errors import BadInput
from tutee.formats.files import check_complete, check_count, reading, typed_path, unsupported
from tutee.formats.ply import load_ply
from tutee.formats.points import is_place
from tutee.formats.units import Unit, mesh_scale
from tutee.geometry.mesh import Mesh

MESH_SUFFIXES = (".ply", ".obj", ".stl", ".glb")
_MOST_BYTES = 1_000_000_000
_SMALLEST_SIZE = 1e-6  # in the file's own unit; a smaller mesh is refused


def read_mesh(path: Path | str, *, unit: Unit | None = None) -> Mesh:
    """All triangles of the file, in metres and in the file's own frame."""
    path = typed_path(path)
    suffix = path.suffix.lower()
    with reading(path, f"a {suffix[1:].upper()} mesh"), np.errstate(all="ignore"):
        if suffix not in MESH_SUFFIXES:
            raise unsupported(path, "a mesh", "PLY, OBJ, STL or GLB")
        if path.stat().st_size > _MOST_BYTES:
            raise BadInput("too_large", f"{path} is over the limit of 1 GB. Decimate it.")
        loaded = _load(path, suffix)
        vertices, faces = np.array(loaded.vertices, float), np.array(loaded.faces, np.int64)
        if not len(faces):
            raise BadInput("empty_mesh", f"{path} holds no faces: it is not a mesh, or is cut off.")
        if faces.shape[1:] != (3,) or vertices.shape[1:] != (3,):
            raise ValueError("it holds no triangles in space")
        if faces.min() < 0 or faces.max() >= len(vertices):
            raise ValueError("a face names a vertex that it does not hold")
        if not is_place(vertices).all():
            raise ValueError("a vertex is not finite")
    # A stray vertex that no face uses would inflate the object's box.
    used = np.bincount(faces.ravel(), minlength=len(vertices)) > 0
    mesh = Mesh(vertices[used], (np.cumsum(used) - 1)[faces])
    if mesh.size.max() < _SMALLEST_SIZE:
        raise BadInput("empty_mesh", f"{path} has no size: its vertices are all at one place.")
    return Mesh(mesh.vertices * mesh_scale(path, float(mesh.size.max()), unit), mesh.faces)


def _load(path: Path, suffix: str) -> Any:
    import trimesh

    if suffix == ".ply":
        content = load_ply(path)
        return trimesh.Trimesh(content.get("vertices"), content.get("faces"), process=False)
    _check_length(path, suffix)
    if suffix == ".obj":
        with path.open(encoding="utf-8-sig", errors="replace") as text:
            return trimesh.load_mesh(text, "obj", process=False, skip_materials=True)
    # STL repeats each vertex for every face; merging restores the surface.
    return trimesh.load_mesh(path, suffix[1:], process=suffix == ".stl", skip_materials=True)


def _check_length(path: Path, suffix: str) -> None:
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(512)
        file.seek(max(size - 512, 0))
        end = file.read()
    if suffix == ".obj":
        last = end.strip().rpartition(b"\n")[2].split()
        if last[:1] == [b"f"] and len(last) < 4:
            raise ValueError("its last face is incomplete")
    elif suffix == ".glb":
        _check_glb(path, size)
    elif b"\0" in start:
        (faces,) = struct.unpack_from("<I", start, 80)
        check_count(path, faces, "faces")
        check_complete(path, 84 + 50 * faces, size)
    elif b"endsolid" not in end.lower():
        raise ValueError("it has no endsolid line")


def _check_glb(path: Path, size: int) -> None:
    with path.open("rb") as file:
        magic, _, length, json_length, _ = struct.unpack("<4s4I", file.read(20))
        if magic != b"glTF":
            raise ValueError("it does not start with glTF")
        check_complete(path, max(length, json_length), size)
        content = json.loads(file.read(json_length))
    if "KHR_draco_mesh_compression" in content.get("extensionsRequired", ()):
        raise unsupported(path, "a mesh", "a GLB without Draco compression")
    # An array with no data behind it is allocated as zeros, however long it claims to be.
    counts = [array["count"] for array in content.get("accessors", ()) if "bufferView" not in array]
    check_complete(path, sum(counts), size, "values or more")
    if any("uri" in buffer for buffer in content.get("buffers", ())):
        raise unsupported(path, "a mesh", "a GLB that holds its own data")
