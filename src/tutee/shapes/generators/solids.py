"""The few solids that all generated objects are made of. They combine with `+` and `-`."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import manifold3d
import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from tutee.geometry.arrays import Floats, unit
from tutee.geometry.mesh import Mesh

Solid: TypeAlias = Any  # manifold3d.Manifold, which has no annotations
Rng: TypeAlias = np.random.Generator
Knots: TypeAlias = Sequence[Sequence[float]] | Floats

_SEGMENTS = 28


def smooth(knots: Knots, count: int = 14) -> Floats:
    """A curve through the knots that does not overshoot them."""
    curve: Floats = PchipInterpolator(np.linspace(0, 1, len(knots)), knots)(
        np.linspace(0, 1, count)
    )
    return curve


def plate_of(outline: Knots, thickness: float) -> Solid:
    """An outline in xy, standing on z = 0."""
    return _section(outline).extrude(thickness)


def lathe(profile: Knots) -> Solid:
    """A closed outline of (radius, z), turned about z."""
    return _section(profile).revolve(_SEGMENTS)


def vessel(outside: Knots, wall: float, floor: float, hollow_foot: float = 0.0) -> Solid:
    """An open container whose outside, as (radius, z), runs from the foot up to the rim."""
    outer = np.asarray(outside, float)
    along = unit(np.gradient(outer, axis=0))
    inner = outer + wall * along[:, ::-1] * (-1, 1)
    floor_z = hollow_foot + floor
    inner = np.maximum(inner, (wall, floor_z))[::-1]
    foot = [(0, hollow_foot), (0.85 * outer[0, 0], hollow_foot), (0.88 * outer[0, 0], 0)]
    return lathe([*foot, *outer, *inner, (0, floor_z)])


def sweep(
    stations: Knots, squareness: ArrayLike = 2.0, side: ArrayLike = (0, 1, 0), segments: int = 12
) -> Solid:
    """A bar through stations of (x, y, z, half width along `side`, half thickness).

    Its section is an ellipse at squareness 2, and nearly a rectangle at 10.
    """
    table = np.asarray(stations, float)
    path = table[:, :3]
    tangent = unit(np.gradient(path, axis=0))
    up = unit(np.cross(tangent, np.asarray(side, float)))
    across = np.cross(up, tangent)
    angles = np.linspace(0, 2 * np.pi, segments, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    power = 2 / np.broadcast_to(np.asarray(squareness, float), len(path))[:, None, None]
    ring = np.sign(circle.round(9)) * np.abs(circle) ** power * table[:, None, 3:]
    skin = path[:, None] + ring[..., :1] * across[:, None] + ring[..., 1:] * up[:, None]
    vertices = np.concatenate([skin.reshape(-1, 3), path[[0, -1]]])

    here = np.arange(len(path) * segments).reshape(-1, segments)
    beside = np.roll(here, -1, axis=1)
    first, last = np.full(segments, here.size), np.full(segments, here.size + 1)
    triangles = [
        (here[:-1], beside[:-1], beside[1:]),
        (here[:-1], beside[1:], here[1:]),
        (first, beside[0], here[0]),
        (last, here[-1], beside[-1]),
    ]
    faces = np.concatenate([np.stack(corners, axis=-1).reshape(-1, 3) for corners in triangles])
    return manifold3d.Manifold(manifold3d.Mesh64(vertices, faces.astype(np.uint64)))


def column(levels: Knots, squareness: ArrayLike = 2.0) -> Solid:
    """A vertical sweep through levels of (z, half size in x, half size in y)."""
    stations = [(0, 0, z, half_y, half_x) for z, half_x, half_y in levels]
    return sweep(stations, squareness, segments=_SEGMENTS)


def block(size: Sequence[float], rounding: float = 0.001) -> Solid:
    """A box that stands on z = 0, with chamfered edges."""
    half = np.asarray(size) / 2
    signs = np.array(np.meshgrid(*[(-1, 1)] * 3)).reshape(3, 8).T
    inset = min(rounding, 0.6 * half.min()) * (1 - np.eye(3))
    corners = (signs[:, None] * (half - inset)).reshape(-1, 3)
    return hull(corners + np.array([0, 0, half[2]]))


def hull(points: Knots) -> Solid:
    return manifold3d.Manifold.hull_points(np.asarray(points, float))


def ellipsoid(radii: Sequence[float], centre: Sequence[float] = (0, 0, 0)) -> Solid:
    return manifold3d.Manifold.sphere(1.0, _SEGMENTS).scale(radii).translate(centre)


def bent(solid: Solid, heights: Knots) -> Solid:
    """Lift each point by a curve of (x, lift)."""
    xs, lifts = np.transpose(heights)
    curve = PchipInterpolator(xs, lifts)

    def lift(points: Floats) -> Floats:
        lifted: Floats = points + curve(np.clip(points[:, :1], xs[0], xs[-1])) * (0, 0, 1)
        return lifted

    return solid.warp_batch(lift)


def to_mesh(solid: Solid) -> Mesh:
    mesh = solid.to_mesh64()
    return Mesh(np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int32))


def _section(outline: Knots) -> Any:
    return manifold3d.CrossSection.even_odd([np.array(outline, float, order="C")])
