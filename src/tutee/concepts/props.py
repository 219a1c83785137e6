"""The objects that a lesson shows: from the library, or from the user's own table."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.spatial import ConvexHull

from tutee.concepts.answers import OwnObject
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import Body
from tutee.geometry.hollow import Skin, skin_of
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose, transform
from tutee.perception.shape.estimate import estimate_shape
from tutee.shapes.generators.solids import hull, to_mesh
from tutee.shapes.library import generate
from tutee.shapes.resting import resting_height, resting_rotations
from tutee.shapes.views import resting_rotation

RESTS = 6
FIRST_OWN_VARIANT = 100_000
OPEN = 0.008  # metres from floor to rim
_NO_TOP = {"ball", "lemon"}
_NO_FRONT = {
    "apple",
    "ball",
    "bottle",
    "bowl",
    "can",
    "candle",
    "cup",
    "pear",
    "plate",
    "wineglass",
}
_CONTAINERS = {"bowl", "cup", "mug", "open_box", "pan", "plate", "pot", "tray"}
_STEMMED = {"wineglass"}  # its hull takes in the foot, and so says nothing of the walls
_LEVEL_BAND = 0.003  # metres from its top or bottom within which a surface counts as level
_SURFACE_SAMPLES = 2500


@dataclass(frozen=True, eq=False)
class Prop:
    category: str
    variant: int
    mesh: Mesh  # this and the skin are in the object's frame
    skin: Floats
    rests: Floats  # RESTSx4x4: how it may lie on the table, at the origin
    tops: Floats  # for each rest, x, y, z and radius of the level patch at its top
    feet: Floats  # likewise, at its bottom
    hollow: bool

    @property
    def has_front(self) -> bool:
        return self.category not in _NO_FRONT

    @property
    def has_top(self) -> bool:
        return self.category not in _NO_TOP


@lru_cache(maxsize=512)
def library_prop(category: str, variant: int, mesh: Mesh) -> Prop:
    rng = np.random.default_rng([zlib.crc32(category.encode()), variant])
    areas = np.linalg.norm(mesh.area_vectors(), axis=1)
    faces = rng.choice(mesh.faces, _SURFACE_SAMPLES, p=areas / areas.sum())
    inner = (rng.dirichlet(np.ones(3), (len(faces), 1)) @ mesh.vertices[faces])[:, 0]
    skin = skin_of(np.vstack([mesh.vertices[:: len(mesh.vertices) // 1000 + 1], inner]))
    turns = [np.eye(3), *(resting_rotation(mesh, rng) for _ in range(RESTS - 1))]
    return _prop(category, variant, mesh, skin, turns)


def with_usual_shape(body: Body) -> Body:
    """A mere box that is said to be a bowl or the like gets the shape of one."""
    if body.skin is not None or body.category not in _CONTAINERS:
        return body
    prop = library_prop(body.category, 0, generate(body.category))
    return replace(body, skin=prop.skin * body.size / prop.mesh.size)


def own_prop(thing: OwnObject, index: int) -> Prop:
    """Its hidden side is filled in, so that it can be shown turned."""
    estimate = estimate_shape(thing.cloud, on_table=True)
    skin, object_from_world = estimate.skin, invert(estimate.best.pose)
    middle = skin.rim.mean(axis=0)
    behind = (2 * middle - skin.body)[:, :2]
    outside = [thing.cloud.points, skin.outer, np.column_stack([behind, skin.body[:, 2]])]
    solid = hull(np.vstack(outside))
    if skin.depth > OPEN:
        well = np.vstack([skin.rim + np.array([0, 0, 0.01]), skin.body, outside[2]])
        well[:, :2] = middle[:2] + 0.9 * (well[:, :2] - middle[:2])
        well[:, 2] = well[:, 2].clip(min=max(skin.floor_height, skin.bottom + 0.003))
        solid -= hull(well)
    mesh = to_mesh(solid).transformed(object_from_world)
    own_skin = transform(object_from_world, skin.points) - mesh.centre
    rotations, odds = resting_rotations(mesh)
    turns = [estimate.best.pose[:3, :3]] * (RESTS - 2)
    turns += list(np.random.default_rng(index).choice(rotations, 2, p=odds))
    return _prop(thing.name, FIRST_OWN_VARIANT + index, mesh.centred(), own_skin, turns)


def _prop(category: str, variant: int, mesh: Mesh, skin: Floats, turns: list[Floats]) -> Prop:
    rests = make_pose(turns, [(0, 0, resting_height(mesh, turn)) for turn in turns])
    placed = transform(rests, mesh.vertices)
    tops, feet = (np.array([_patch(each, side) for each in placed]) for side in (1, -1))
    hollow = bool(Skin(skin).moved(rests[0]).depth > OPEN) and category not in _STEMMED
    return Prop(category, variant, mesh, skin.astype(np.float32), rests, tops, feet, hollow)


def _patch(vertices: Floats, side: int) -> Floats:
    heights = side * vertices[:, 2]
    level = vertices[heights > heights.max() - _LEVEL_BAND, :2]
    middle, radius = (level.min(axis=0) + level.max(axis=0)) / 2, 0.0
    if len(level) > 3:
        sides = ConvexHull(level, qhull_options="QJ").equations
        radius = max(-(sides[:, :2] @ middle + sides[:, 2]).max(), 0.0)
    return np.array([*middle, side * heights.max(), radius])
