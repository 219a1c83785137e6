"""What is in a room besides its objects: furniture, robots and people, built of a few solids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tutee.geometry.arrays import Floats, unit
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, yaw_rotation
from tutee.perception.grouping.network import Kind
from tutee.robot.description import LINKS, skin
from tutee.robot.kinematics import HAND, Kinematics
from tutee.robot.limits import READY
from tutee.robot.settings import Settings
from tutee.shapes.generators.solids import Rng, block, column, ellipsoid, to_mesh
from tutee.shapes.render import Item

_CUBE = to_mesh(block([1, 1, 1], 0.0))
_DRUM = to_mesh(column([(0, 1, 1), (1, 1, 1)]))
_BALL = to_mesh(ellipsoid((1, 1, 1)))


@dataclass(frozen=True, eq=False)
class Body:
    kind: Kind
    parts: Sequence[Item]  # their poses may stretch them

    def moved(self, motion: Floats) -> "Body":
        return Body(self.kind, [replace(part, pose=motion @ part.pose) for part in self.parts])


@dataclass(frozen=True, eq=False)
class Furniture:
    bodies: list[Body]
    half: Floats  # of its footprint
    place: ArrayLike  # where things stand in or on it


def box(low: ArrayLike, high: ArrayLike) -> Item:
    size = np.subtract(high, low)
    return Item(_CUBE, make_pose(np.diag(size), np.add(low, size * (0.5, 0.5, 0))))


def drum(foot: ArrayLike, radius: float, height: float) -> Item:
    return Item(_DRUM, make_pose(np.diag([radius, radius, height]), foot))


def ball(centre: ArrayLike, radii: ArrayLike) -> Item:
    return Item(_BALL, make_pose(np.eye(3) * np.asarray(radii), centre))


def limbs(joints: Sequence[ArrayLike], radii: ArrayLike) -> list[Item]:
    """Rods from joint to joint, with round ends."""
    parts = []
    each = np.broadcast_to(radii, len(joints) - 1)
    for (start, end), radius in zip(pairwise(np.array(joints)), each, strict=True):
        across = radius * np.linalg.svd([end - start])[2][1:]
        parts.append(Item(_DRUM, make_pose(np.vstack([across, end - start]).T, start)))
        parts.append(ball(end, radius))
    return parts


def bin_walls(rng: Rng, half: Floats, floor: float | None) -> tuple[Item, Floats]:
    """A tote, a carton or a hopper round a floor of this half size, and its outer half size.

    With a `floor` height, the floor is part of it.
    """
    height = rng.uniform(0.05, 0.26)
    flare = height * (rng.uniform(0.4, 1.5) if rng.random() < 0.3 else rng.uniform(0, 0.25))
    fillet = min(rng.choice([0.001, 0.015, 0.05]), 0.6 * height, 0.6 * half.min())
    lip, skirt = rng.uniform(0.004, 0.03), rng.uniform(0.005, 0.03)
    level = floor or 0.0
    profile = [
        (-1.5 * fillet, level), (-0.6 * fillet, level + 0.2 * fillet), (0, level + fillet),
        (flare, height), (flare + lip, height), (flare + lip, height - skirt),
        (flare + 0.004, height - skirt), (0.004, 0 if floor else -0.05),
    ]  # fmt: skip
    corner = rng.uniform(0.001, 0.03)
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, 3)).ravel() * np.pi / 2
    signs = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 3, axis=0)
    arcs = corner * np.column_stack([np.cos(turns), np.sin(turns)])
    rings = [np.insert(signs * (half + out - corner) + arcs, 2, z, axis=1) for out, z in profile]
    if floor:
        rings.insert(0, rings[0] * (0, 0, 1))
    here = np.arange(12 * len(rings)).reshape(-1, 12)
    beside = np.roll(here, 1, axis=1)
    halves = (here[:-1], beside[:-1], beside[1:]), (here[:-1], beside[1:], here[1:])
    faces = np.vstack([np.stack(corners, axis=-1).reshape(-1, 3) for corners in halves])
    return Item(Mesh(np.vstack(rings), faces.astype(np.int32)), make_pose()), half + flare + lip


def furniture(rng: Rng, least: Floats) -> Furniture:
    """About the origin, with room for things of half size `least` in or on it."""
    form = rng.choice(["bin", "cabinet", "shelf", "slab"], p=(0.32, 0.41, 0.1, 0.17))
    smallest = (0.115, 0.1) if form == "cabinet" else (0.175, 0.125)
    half = rng.permutation(smallest + rng.exponential(0.03, 2))
    half = np.maximum(half, least + rng.uniform(0, 0.03, 2))
    x, y = half
    if form == "bin":
        level = rng.uniform(0.003, 0.015)
        walls, outer = bin_walls(rng, half, level)
        return Furniture([Body(Kind.FIXED, [walls])], outer, (0, 0, level))
    if form == "slab":  # a platform, a hot plate or scales
        level = rng.uniform(0.025, 0.14)
        parts = [box((-x, -y, 0), (x, y, level))]
        if rng.random() < 0.4:
            parts.append(drum((0, 0, level), 0.7 * half.min(), 0.006))
            parts.append(drum((x - 0.025, y - 0.025, level), 0.02, 0.025))
        return Furniture([Body(Kind.FIXED, parts)], half, (0, 0, level))
    height = rng.triangular(0.18, 0.22, 0.5)
    if form == "shelf":
        board, post = rng.uniform(0.008, 0.02), rng.choice([0.02, 2 * x])
        parts = [box((-x, -y, z - board), (x, y, z)) for z in (height, 0.4 * height)]
        for side in (-y, y - board):
            parts += [
                box((at, side, 0), (at + post, side + board, height)) for at in (-x, x - post)
            ]
        return Furniture([Body(Kind.FIXED, parts)], half, (0, 0, height))
    return _cabinet(rng, half, height, least)


def _cabinet(rng: Rng, half: Floats, height: float, least: Floats) -> Furniture:
    """With drawers or a door toward +x. An open drawer is a body of its own."""
    (x, y), count = half, int(rng.integers(1, 4))
    pieces, opened = [[box((-x, -y, 0), (x, y, height))]], rng.integers(count + 1)
    out, place, wide = 0.0, np.array([0, 0, height]), rng.uniform(0.03, 0.08)
    for index, (low, high) in enumerate(pairwise(np.linspace(0.01, height - 0.01, count + 1))):
        front, side, middle, parts = x + 0.004, y - 0.012, (low + high) / 2, pieces[0]
        if index == opened and count > 1:
            out = rng.uniform(0.07, 0.17)
            if least.max() < 0.09 and rng.random() < 0.7:
                out = max(out, 2 * least.max())
                place = np.array([x + out / 2, 0, low + 0.008])
            front += out
            pieces.append(parts := [box((x, -side, low), (front, side, low + 0.008))])
            parts += [box((x, at - 0.004, low), (front, at, high - 0.015)) for at in (-side, side)]
        parts.append(box((front - 0.008, -side, low + 0.003), (front, side, high - 0.003)))
        grip = [(0, -wide), (0.03, -wide), (0.03, wide), (0, wide)]
        parts += limbs([(front + dx, dy, middle) for dx, dy in grip], rng.uniform(0.004, 0.009))
    turns = rng.integers(4) if abs(x - y) < 0.03 else 2 * rng.integers(2)
    turn = make_pose(yaw_rotation(turns * np.pi / 2))
    bodies = [Body(Kind.FIXED, parts).moved(turn) for parts in pieces]
    return Furniture(bodies, half + out * np.roll((1, 0), turns), turn[:3, :3] @ place)


def robot(rng: Rng) -> Body:
    """Its base is at the origin, and it reaches along +x."""
    parts = _panda(rng) if rng.random() < 0.45 else _other_arm(rng)
    if rng.random() < 0.5:  # a mounting plate
        half = rng.uniform(0.09, 0.16)
        parts.append(box((-half - 0.04, -half, -0.02), (half, half, rng.uniform(0.005, 0.04))))
    for _ in range(rng.integers(3)):  # cables
        steps = rng.normal((-0.03, 0, -0.04), (0.04, 0.05, 0.02), (4, 3))
        path = np.cumsum([(-0.03, 0, rng.uniform(0.05, 0.4)), *steps], axis=0)
        parts += limbs(list(np.maximum(path, (-9, -9, 0.006))), rng.uniform(0.004, 0.01))
    return Body(Kind.NOTHING, parts)


def _panda(rng: Rng) -> list[Item]:
    while True:
        joints = READY + rng.normal((0, 0.4, 0, 0, 0, 0.3, 0), (0.6, 0.5, 0.3, 0.4, 0.3, 0.4, 1))
        links = _kinematics().links(joints)
        if links[2:, 2, 3].min() > 0.22:
            break
    parts = [Item(_coarse_skin(link), pose) for link, pose in zip(LINKS, links, strict=True)]
    fingers = [box((-0.01, y - 0.01, 0.06), (0.01, y + 0.01, 0.112)) for y in (-0.04, 0.04)]
    return parts + [replace(finger, pose=links[HAND] @ finger.pose) for finger in fingers]


def _other_arm(rng: Rng) -> list[Item]:
    radius = rng.uniform(0.04, 0.09)
    elbow = rng.uniform((-0.3, -0.25, 0.38), (0.25, 0.25, 0.75))
    wrist = rng.uniform((0.25, -0.3, 0.3), (0.6, 0.3, 0.65))
    joints: list[ArrayLike] = [(0, 0, -0.02), (0, 0, rng.uniform(0.12, 0.35)), elbow, wrist]
    parts = [drum((0, 0, -0.1), radius * rng.uniform(1, 1.5), rng.uniform(0.12, 0.25))]
    parts += [ball(joint, radius * rng.uniform(0.8, 1.3, 3)) for joint in joints[1:]]
    return parts + limbs(joints, radius * np.array([1, 0.85, 0.7])) + gripper(rng, wrist)


def gripper(rng: Rng, wrist: Floats) -> list[Item]:
    """It hangs down from the wrist by 20 cm at most."""
    palm = wrist - (0, 0, rng.uniform(0.06, 0.12))
    half = rng.uniform((0.02, 0.035, 0.02), (0.04, 0.1, 0.04))
    parts = [*limbs([wrist, palm], rng.uniform(0.025, 0.045)), box(palm - half, palm + half)]
    for y in (-0.03, 0.03):
        parts += limbs([palm + np.array([0, y, 0]), palm + np.array([0, y, -0.08])], 0.009)
    return parts


def person(rng: Rng, reach: float) -> Body:
    """Stands or sits at the origin, with hands up to `reach` along +x."""
    top = rng.uniform(0.25, 0.7)
    parts = [ball((0, 0, top - 0.3), (0.13, 0.2, 0.4)), ball((0.02, 0, top + 0.2), 0.1)]
    for side in (-1, 1):
        shoulder = np.array([0, 0.19 * side, top])
        wrist = np.array([0.05, 0.27 * side, top - 0.55])
        if rng.random() < 0.7:
            height = rng.choice([0.022, rng.uniform(0.04, 0.3)])
            wrist = np.array([rng.uniform(0.5, 1) * reach, rng.normal(0.14 * side, 0.08), height])
        elbow = (shoulder + wrist) / 2 + (-0.05, 0.07 * side, -0.1)
        elbow[2] = max(elbow[2], wrist[2] + 0.02)
        ahead = unit((wrist - elbow) * (1, 1, 0.1))
        across = np.array([-ahead[1], ahead[0], 0])
        parts += limbs([shoulder, elbow, wrist], rng.uniform(0.85, 1.2) * np.array([0.046, 0.031]))
        parts.append(ball(wrist + 0.05 * ahead, (0.047, 0.047, 0.02)))
        for spread in np.linspace(-0.03, 0.03, 4):
            root = wrist + 0.07 * ahead + spread * across
            tip = root + rng.uniform(0.04, 0.09) * ahead + spread * rng.random() * across
            parts += limbs([root, tip - (0, 0, 0.012)], 0.009)
    return Body(Kind.NOTHING, parts)


@cache
def _kinematics() -> Kinematics:
    return Kinematics(Settings())


@cache
def _coarse_skin(link: str) -> Mesh:
    """Vertices within a centimetre become one, which makes it ten times as quick to draw."""
    mesh = skin(link)
    cells = np.rint(mesh.vertices / 0.01)
    _, first, which = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    faces = np.unique(np.sort(which.ravel()[mesh.faces]), axis=0)
    return Mesh(mesh.vertices[first], faces[np.diff(faces).all(axis=1)].astype(np.int32))
