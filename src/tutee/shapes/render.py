"""Depth, ids and shaded colour by ray casting on the CPU, with no display."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from tutee.geometry.arrays import Floats, Ints, dot, unit
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, transform

_BACKGROUND = (0.95, 0.96, 0.97)
_TO_LIGHT = unit(np.array([-0.35, -0.6, -0.7]))  # in the optical frame: over the left shoulder


@dataclass(frozen=True, eq=False)
class Item:
    mesh: Mesh
    pose: Floats  # world from mesh
    color: Sequence[float] = (0.7, 0.7, 0.7)


@dataclass(frozen=True, eq=False)
class Rendering:
    depth: Floats  # HxW float32 metres along z; 0 where nothing was hit
    ids: Ints  # HxW index into the items; -1 where nothing was hit
    normals: Floats  # HxWx3 in the optical frame, of either sign
    item_colors: Floats

    @property
    def color(self) -> Ints:
        """HxWx3 uint8."""
        light = np.where(self.ids < 0, 1.0, 0.4 + 0.6 * np.abs(dot(self.normals, _TO_LIGHT)))
        palette = 255 * np.vstack([self.item_colors, _BACKGROUND]).astype(np.float32)
        shaded: Ints = (palette[self.ids] * light[..., None]).astype(np.uint8)
        return shaded


def render(items: Sequence[Item], intrinsics: Intrinsics, world_from_camera: Floats) -> Rendering:
    directions = intrinsics.rays()
    depth = np.full(directions.shape[:2], np.inf, np.float32)
    ids = np.full(depth.shape, -1, np.int32)
    normals = np.zeros_like(directions)
    for index, item in enumerate(items):
        caster, corners = _caster(item.mesh)
        mesh_from_camera = invert(item.pose) @ world_from_camera
        window = _window(transform(invert(mesh_from_camera), corners), intrinsics)
        if not depth[window].size:
            continue
        turn = mesh_from_camera[:3, :3].astype(np.float32)
        rays = np.empty((*depth[window].shape, 6), np.float32)
        rays[..., :3], rays[..., 3:] = mesh_from_camera[:3, 3], directions[window] @ turn.T
        hits = caster.cast_rays(rays, nthreads=1)
        distance = hits["t_hit"].numpy()
        nearer = distance < depth[window]
        np.copyto(depth[window], distance, where=nearer)
        np.copyto(ids[window], index, where=nearer)
        np.copyto(
            normals[window], hits["primitive_normals"].numpy() @ turn, where=nearer[..., None]
        )
    depth[ids < 0] = 0
    return Rendering(depth, ids, normals, np.reshape([item.color for item in items], (-1, 3)))


@lru_cache(maxsize=400)  # Open3D crashes when about a thousand casters are alive
def _caster(mesh: Mesh) -> tuple[Any, Floats]:
    """Built once a mesh, with its box's corners: rays move into the mesh's frame."""
    import open3d

    caster = open3d.t.geometry.RaycastingScene(nthreads=1)
    caster.add_triangles(
        open3d.core.Tensor(np.ascontiguousarray(mesh.vertices, np.float32)),
        open3d.core.Tensor(np.ascontiguousarray(mesh.faces, np.uint32)),
    )
    return caster, mesh.centre + mesh.size * np.array([*product((-0.5, 0.5), repeat=3)])


def _window(corners_camera: Floats, intrinsics: Intrinsics) -> tuple[slice, slice]:
    """The rows and columns that a box can cover."""
    if corners_camera[:, 2].max() <= 0:
        return slice(0), slice(0)
    if corners_camera[:, 2].min() <= 1e-3:
        return slice(None), slice(None)
    pixels = intrinsics.project(corners_camera)
    left, top = np.maximum(np.floor(pixels.min(axis=0)), 0).astype(int)
    right, bottom = np.maximum(np.ceil(pixels.max(axis=0)) + 1, 0).astype(int)
    return slice(top, bottom), slice(left, right)
