"""Cluttered tables: objects apart, touching, stacked, leaning and inside one another."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from tutee.geometry.arrays import Floats, Ints, length
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_vector, transform, yaw_rotation
from tutee.geometry.sampling import sample_surface
from tutee.perception.training.oddities import ODDITIES
from tutee.shapes.generators.solids import to_mesh
from tutee.shapes.library import CATEGORIES, generate
from tutee.shapes.render import Item
from tutee.shapes.resting import resting_rotations

Rng = np.random.Generator

_CELL = 0.004
_CELLS = 400
_CLEARANCE = 0.002
# How often an object is apart from, touching, on, or leaning on the others.
_STYLES = {
    "close": (2, 2.5, 1.5, 0.5),
    "spread": (8, 1.2, 0.8, 0.1),
    "piled": (0.5, 2, 1.5, 4),
    "stacked": (1.5, 1, 6, 0.3),
}
_COMMON = {
    "box": 10.0,
    "can": 4.0,
    "bowl": 3.0,
    "mug": 3.0,
    "cup": 2.0,
    "bottle": 2.0,
    "plate": 1.5,
    "pot": 1.5,
}
_THIN = "wineglass", "wineglass", "pan", "tray", "fork", "knife", "spoon", "plate"
_surface_points: WeakKeyDictionary[Mesh, Floats] = WeakKeyDictionary()


def generated_mesh(rng: Rng, variants: range, categories: Sequence[str] = CATEGORIES) -> Mesh:
    """Packages and crockery are as common as they are on real tables."""
    odds = np.array([_COMMON.get(category, 0.6) for category in categories])
    category = str(rng.choice(categories, p=odds / odds.sum()))
    choices = variants if category in _COMMON else variants[: len(variants) // 4 + 1]
    return _stretched(category, choices[rng.integers(len(choices))])


def varied_mesh(rng: Rng, variants: range) -> Mesh:
    """Also oddities, and more of what has thin parts."""
    luck = rng.random()
    if luck > 0.3:
        return generated_mesh(rng, variants, CATEGORIES if luck > 0.41 else _THIN)
    odds = np.array([often for _, often in ODDITIES.values()])
    name = str(rng.choice(list(ODDITIES), p=odds / odds.sum()))
    return _oddity(name, variants[rng.integers(len(variants))])


def arrange(rng: Rng, count: int, draw: Callable[[Rng], Mesh], style: str = "close") -> list[Item]:
    """Drop up to `count` objects around the origin, each onto a height map of the others."""
    tops = np.zeros((_CELLS, _CELLS))
    items: list[Item] = []
    yaws: list[float] = []
    radius = rng.uniform(0.03, 0.07) * count**0.5 + (0.17 if style == "spread" else 0.03)
    ways = rng.dirichlet(_STYLES[style])
    for _ in range(3 * count):
        mesh = draw(rng)
        way = rng.choice(["apart", "touching", "on", "leaning"], p=ways) if items else "apart"
        host = int(rng.integers(len(items))) if items else 0
        if style == "stacked" and rng.random() < 0.6:  # towers, which look much like a robot
            host = len(items) - 1
        yaw = rng.uniform(0, 2 * np.pi)
        lined_up = bool(items) and rng.random() < 0.4
        if lined_up:
            yaw = yaws[host] + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.04)
        rotation = yaw_rotation(yaw) @ _stance(rng, mesh)
        if way == "leaning":
            rotation = rotation_from_vector(rng.normal(0, 0.35, 3)) @ rotation
        points = _points_on(mesh) @ rotation.T
        start = rng.uniform(-radius, radius, 2)
        if way != "apart":
            start = items[host].pose[:2, 3] + rng.normal(0, 0.012 if way == "on" else 0.04, 2)
        heading = rng.uniform(0, 2 * np.pi)
        if lined_up and way in ("on", "touching") and rng.random() < 0.4:  # with one side flush
            heading = yaws[host] + rng.integers(4) * np.pi / 2
            side = np.array([-np.sin(heading), np.cos(heading)])
            edge = transform(items[host].pose, items[host].mesh.vertices)[:, :2] @ side
            start += side * (
                edge.max() - ((points[:, :2] + start) @ side).max() + rng.normal(0, 0.005)
            )
        place = _settle(rng, tops, points, start, heading, str(way))
        if place is not None:
            cells = _cells(points[:, :2] + place[:2])
            np.maximum.at(tops, (cells[:, 0], cells[:, 1]), points[:, 2] + place[2])
            items.append(Item(mesh, make_pose(rotation, place), tuple(rng.uniform(0.1, 0.95, 3))))
            yaws.append(yaw)
        if len(items) == count:
            break
    return items


def _settle(
    rng: Rng, tops: Floats, points: Floats, start: Floats, heading: float, way: str
) -> Floats | None:
    floor = -points[:, 2].min()
    direction = np.array([np.cos(heading), np.sin(heading)])
    slide = np.arange(1 if way in ("on", "leaning") else 70)[:, None] * direction
    places = start + _CELL * slide
    coarse = points[:: 1 + len(points) // 1200] if len(places) > 1 else points
    cells = _cells(coarse[:, :2] + start)
    shifts = np.rint(slide).astype(int)
    flat = (cells @ (_CELLS, 1))[None] + (shifts @ (_CELLS, 1))[:, None]
    needed = tops.ravel().take(flat, mode="clip") - coarse[:, 2]
    heights = np.maximum(needed.max(axis=1), floor)
    if way in ("on", "leaning"):
        support = coarse[needed[0] > heights[0] - 0.006, :2]
        balanced = (
            len(support) and np.all(support.min(0) < 0.005) and np.all(support.max(0) > -0.005)
        )
        steady = balanced if way == "on" else heights[0] - floor < 0.06
        return np.append(start, heights[0]) if steady and heights[0] + floor < 0.42 else None
    free = np.flatnonzero(heights < floor + _CLEARANCE)
    if not len(free):
        return None
    chosen = free[0] if way == "touching" else free[min(int(rng.integers(8)), len(free) - 1)]
    return np.append(places[chosen], floor) if length(places[chosen]) < 0.36 else None


def _cells(places: Floats) -> Ints:
    cells: Ints = np.clip(np.rint(places / _CELL).astype(int) + _CELLS // 2, 0, _CELLS - 1)
    return cells


def _stance(rng: Rng, mesh: Mesh) -> Floats:
    if rng.random() < 0.6:
        return np.eye(3)
    rotations, odds = resting_rotations(mesh)
    rotation: Floats = rotations[rng.choice(len(odds), p=odds)]
    return rotation


@lru_cache(maxsize=400)
def _stretched(category: str, variant: int) -> Mesh:
    mesh = generate(category, variant)
    rng = np.random.default_rng(variant)
    across, up = np.exp(rng.normal(0, 0.15, 2))
    if category == "can" and rng.random() < 0.4:  # tins and tubes
        across, up = (2.2, 0.7) if rng.random() < 0.6 else (1.0, 2.0)
    scale = np.array([across, across, up])
    return Mesh(mesh.vertices * scale * min(1, 0.35 / (mesh.size * scale).max()), mesh.faces)


@lru_cache(maxsize=400)
def _oddity(name: str, variant: int) -> Mesh:
    return to_mesh(ODDITIES[name][0](np.random.default_rng([len(name), variant]))).centred()


def _points_on(mesh: Mesh) -> Floats:
    if mesh not in _surface_points:
        count = int(np.clip(mesh.area / _CELL**2, 500, 6000))
        _surface_points[mesh] = sample_surface(mesh, count, np.random.default_rng(0))[0]
    return _surface_points[mesh]
