"""Depth, ids and shaded colour by ray casting on the CPU, with no display."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any

import cv2
import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore import EmbreeDevice
from embreex.rtcore_scene import EmbreeScene

from tutee.geometry.arrays import Floats, Ints, unit
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh

_BACKGROUND = (0.95, 0.96, 0.97)
# In the optical frame: over the left shoulder.
_TO_LIGHT = unit(np.array([-0.35, -0.6, -0.7])).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Item:
    mesh: Mesh
    pose: Floats  # world from mesh
    color: Sequence[float] = (0.7, 0.7, 0.7)


@dataclass(frozen=True, eq=False)
class Rendering:
    depth: Floats  # HxW float32 metres along z; 0 where nothing was hit
    ids: Ints  # HxW index into the items; -1 where nothing was hit
    find_normals: Callable[[], Floats]
    item_colors: Floats

    @cached_property
    def normals(self) -> Floats:
        """HxWx3 in the optical frame, of either sign."""
        return self.find_normals()

    @property
    def color(self) -> Ints:
        """HxWx3 uint8."""
        facing = np.abs(self.normals.reshape(-1, 3) @ _TO_LIGHT).reshape(self.ids.shape)
        light = np.where(self.ids < 0, np.float32(1), 0.4 + 0.6 * facing)
        palette = 255 * np.vstack([self.item_colors, _BACKGROUND]).astype(np.float32)
        shaded: Ints = np.dstack(
            [(one.take(self.ids) * light).astype(np.uint8) for one in palette.T]
        )
        return shaded


def render(items: Sequence[Item], intrinsics: Intrinsics, world_from_camera: Floats) -> Rendering:
    return FixedView(intrinsics, world_from_camera).render(items)


@dataclass(frozen=True, eq=False)
class _Layer:
    """One item alone."""

    window: tuple[slice, slice]
    distance: Floats
    mesh_normals: Floats  # of any length, and anything at all where nothing was hit
    mesh_from_camera: Floats  # a rotation

    @cached_property
    def normals(self) -> Floats:
        turned = _turned(self.mesh_normals, self.mesh_from_camera.T)
        with np.errstate(all="ignore"):
            normals: Floats = turned / np.sqrt(np.einsum("ijk,ijk->ij", turned, turned))[..., None]
        return normals


class FixedView:
    """A camera that stays where it is, and casts rays only at what moved since its last picture."""

    def __init__(self, intrinsics: Intrinsics, world_from_camera: Floats) -> None:
        self._intrinsics, self._world_from_camera = intrinsics, world_from_camera.copy()
        self._directions = intrinsics.rays()
        self._layers: dict[tuple[Mesh, bytes], _Layer | None] = {}

    def stands_at(self, world_from_camera: Floats) -> bool:
        return bool((self._world_from_camera == world_from_camera).all())

    def render(self, items: Sequence[Item]) -> Rendering:
        depth = np.full(self._directions.shape[:2], np.inf, np.float32)
        ids = np.full(depth.shape, -1, np.int32)
        before, layers, drawn = self._layers, {}, []
        for index, item in enumerate(items):
            key = item.mesh, item.pose.tobytes()
            layers[key] = layer = before[key] if key in before else self._cast(item)
            if layer:
                nearer = layer.distance < depth[layer.window]
                np.copyto(depth[layer.window], layer.distance, where=nearer)
                np.copyto(ids[layer.window], index, where=nearer)
                drawn.append((layer, nearer))
        self._layers = layers
        depth[ids < 0] = 0

        def find_normals() -> Floats:
            normals = np.zeros_like(self._directions)
            for layer, nearer in drawn:
                cv2.copyTo(layer.normals, nearer.view(np.uint8), normals[layer.window])
            return normals

        colors = np.reshape([item.color for item in items], (-1, 3))
        return Rendering(depth, ids, find_normals, colors)

    def _cast(self, item: Item) -> _Layer | None:
        caster, corners = _caster(item.mesh)
        turn = item.pose[:3, :3].T @ self._world_from_camera[:3, :3]
        eye = (self._world_from_camera[:3, 3] - item.pose[:3, 3]) @ item.pose[:3, :3]
        window = _window((corners - eye) @ turn, self._intrinsics)
        directions = self._directions[window]
        if not directions.size:
            return None
        rays = _turned(directions, turn).reshape(-1, 3)
        hits = caster.run(np.tile(eye.astype(np.float32), (len(rays), 1)), rays, output=True)
        distance = np.where(hits["primID"] < 0, np.float32(np.inf), hits["tfar"])
        shape = directions.shape
        return _Layer(window, distance.reshape(shape[:2]), hits["Ng"].reshape(shape), turn)


def _turned(image: Floats, rotation: Floats) -> Floats:
    turned: Floats = cv2.transform(image, np.ascontiguousarray(rotation))
    return turned


@cache
def _device() -> Any:
    return EmbreeDevice()


@lru_cache(maxsize=400)
def _caster(mesh: Mesh) -> tuple[Any, Floats]:
    """Built once a mesh, with its box's corners: rays move into the mesh's frame."""
    caster = EmbreeScene(_device())
    TriangleMesh(caster, mesh.vertices.astype(np.float32), mesh.faces.astype(np.int32))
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
