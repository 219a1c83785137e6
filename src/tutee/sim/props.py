"""The objects of a simulated table: shape, mass and starting pose."""

from __future__ import annotations

import colorsys
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.errors import BadInput
from tutee.formats.meshes import read_mesh
from tutee.formats.scene_file import ObjectEntry, Triple
from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull, volume_and_centroid
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, transform, yaw_rotation
from tutee.shapes.library import Library
from tutee.shapes.resting import resting_height

_MATERIAL_DENSITY = 1500.0  # kg/m3, between plastic and china, for thin things
_BULK_DENSITY = 600.0  # kg/m3, of a filled package, over its hull
_MASS_RANGE = (0.015, 0.8)  # kg


@dataclass(frozen=True, eq=False)
class Prop:
    name: str
    mesh: Mesh  # in its file's frame
    pose: Floats  # world from mesh, at the start
    mass: float
    color: tuple[float, float, float]
    category: str = ""
    depth: bool = True  # whether a camera gets any from it


def make_prop(
    name: str,
    mesh: Mesh,
    at: Floats | list[float] | tuple[float, ...],
    rotation: Floats | None = None,
    *,
    mass: float | None = None,
    color: tuple[float, float, float] | None = None,
    category: str = "",
    depth: bool = True,
) -> Prop:
    """`at` is the x and y of its box's centre, and optionally the height of its lowest point."""
    turn = np.eye(3) if rotation is None else rotation
    x, y, _ = turn @ mesh.centre
    height = resting_height(mesh, turn) + (at[2] if len(at) > 2 else 0.0)
    color = color or colorsys.hsv_to_rgb(zlib.crc32(name.encode()) % 360 / 360, 0.65, 0.85)
    pose = make_pose(turn, (at[0] - x, at[1] - y, height))
    return Prop(name, mesh, pose, mass or likely_mass(mesh), color, category, depth)


def likely_mass(mesh: Mesh) -> float:
    solid = abs(volume_and_centroid(mesh)[0])
    bulk = volume_and_centroid(convex_hull(mesh.vertices))[0]
    return float(np.clip(min(_MATERIAL_DENSITY * solid, _BULK_DENSITY * bulk), *_MASS_RANGE))


def prop_from_entry(entry: ObjectEntry, folder: Path) -> Prop:
    if entry.mesh:
        mesh = read_mesh(folder / Path(entry.mesh).expanduser(), unit=entry.unit)
        if len(mesh.vertices) < 4 or mesh.size.min() < 1e-4:
            raise BadInput("bad_scene", f"The mesh of {entry.name!r} is flat. Give it a thickness.")
    else:
        library = Library()
        mesh = library.mesh(library.chosen([str(entry.category)])[0], entry.seed)
    tilt = Rotation.from_euler("xyz", entry.rpy_deg, degrees=True).as_matrix()
    return make_prop(
        entry.name,
        mesh,
        entry.at,
        yaw_rotation(np.radians(entry.yaw_deg)) @ tilt,
        mass=entry.mass,
        color=color_of(entry.color),
        category=entry.category or "",
        depth=entry.depth,
    )


def moved_entry(
    entry: ObjectEntry, mesh: Mesh, pose: Floats, old_folder: Path, new_folder: Path
) -> ObjectEntry:
    """The entry that puts the object at `pose`, for a scene file in another folder."""
    x, y, _ = transform(pose, mesh.centre)
    lowest = max(pose[2, 3] - resting_height(mesh, pose[:3, :3]), 0.0)
    turn = pose[:3, :3]
    yaw = np.arctan2(turn[1, 0], turn[0, 0])
    tilt = yaw_rotation(-yaw) @ turn
    roll, pitch = np.arctan2(-tilt[1, 2], tilt[1, 1]), np.arctan2(-tilt[2, 0], tilt[0, 0])
    changes = {
        "at": (np.round([x, y, lowest], 4) + 0.0).tolist(),
        "rpy_deg": tuple((np.degrees([roll, pitch, 0]).round(2) + 0.0).tolist()),
        "yaw_deg": round(float(np.degrees(yaw)), 2),
    }
    if entry.mesh:
        file = (old_folder / Path(entry.mesh).expanduser()).resolve()
        changes["mesh"] = os.path.relpath(file, new_folder.resolve())
    return entry.model_copy(update=changes)


def color_of(name: str | Triple | None) -> Triple | None:
    if not isinstance(name, str):
        return name
    from PIL import ImageColor

    try:
        red, green, blue = ImageColor.getrgb(name)[:3]
    except ValueError as error:
        raise BadInput(
            "bad_scene", f'{name!r} is no color. Write red, "#ff8800" or [1, 0.5, 0].'
        ) from error
    return red / 255, green / 255, blue / 255
