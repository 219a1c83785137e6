"""The large planes of a frame, found on a coarse grid of its pixels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask, dot, length
from tutee.geometry.camera import Intrinsics
from tutee.geometry.compiled import compiled

_GRID_POINTS = 4800
MOST_PLANES = 8
_HYPOTHESES = 32
_FEWEST_CELLS = 40
_SAME_DIRECTION = 0.87  # the cosine of 30 degrees: normals of single cells are noisy


@dataclass(frozen=True, eq=False)
class Grid:
    """One row for each cell, in the optical frame; zero where there is no reading."""

    shape: tuple[int, int]
    step: int
    points: Floats
    normals: Floats  # toward the camera; zero where too few neighbours have a reading
    areas: Floats
    tolerances: Floats  # how far noise may put a point from its plane

    @staticmethod
    def of(depth: Floats, intrinsics: Intrinsics) -> Grid:
        step = max(1, round((depth.size / _GRID_POINTS) ** 0.5))
        z = depth[::step, ::step]
        x = z * ((np.arange(z.shape[1]) * step - intrinsics.cx) / intrinsics.fx)
        y = z * ((np.arange(z.shape[0]) * step - intrinsics.cy) / intrinsics.fy)[:, None]
        points = np.stack([x, y, z], axis=-1, dtype=np.float32)
        across, down = _slopes(points), _slopes(points.swapaxes(0, 1)).swapaxes(0, 1)
        normals = np.cross(down.reshape(-1, 3), across.reshape(-1, 3))
        areas = length(normals)
        normals /= np.maximum(areas, 1e-12)[:, None]
        tolerances = 0.004 + 0.004 * z.ravel() ** 2
        return Grid(z.shape, step, points.reshape(-1, 3), normals, areas, tolerances)

    def only(self, cells: Mask) -> Grid:
        return replace(self, normals=self.normals * cells[:, None])

    def image(self, cells: Mask) -> Mask:
        return cells.reshape(self.shape).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Plane:
    normal: Floats  # toward the camera
    distance: float  # from the camera
    centre: Floats
    cells: Mask
    area: float  # of what is seen

    def heights(self, points: Floats) -> Floats:
        heights: Floats = points @ self.normal + self.distance
        return heights

    def axes(self) -> Floats:
        """Rows of x, the way that the camera looks along it, y, and z, its normal."""
        up = x, y, z = self.normal.astype(float)
        ahead = y * up - (0, 1, 0) if z < -0.94 else (0, 0, 1) - z * up
        ahead = u, v, w = ahead / np.sqrt(ahead @ ahead)
        return np.array([ahead, (y * w - z * v, z * u - x * w, x * v - y * u), up])


def outline_of(places: Floats) -> Floats:
    """Kx2, convex and anticlockwise, around Nx2 places."""
    corners = cv2.approxPolyDP(cv2.convexHull(places.astype(np.float32)), 0.003, closed=True)
    outline: Floats = corners[:, 0].astype(float)
    return outline


def margins_within(outline: Floats, places: Floats) -> Floats:
    """How far Nx2 places lie inside the outline; negative outside."""
    sides = np.roll(outline, -1, axis=0) - outline
    inward = sides[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*sides.T), 1e-9)[:, None]
    insets: Floats = (inward @ places.T - dot(inward, outline)[:, None]).min(axis=0)
    return insets


def _slopes(points: Floats) -> Floats:
    """The mean step along the rows around each cell. Holes, as a white cloth has, are left out."""
    read = points[..., 2] > 0
    steps = np.zeros((*read.shape, 4), np.float32)
    steps[:, 1:, :3], steps[:, 1:, 3] = points[:, 1:] - points[:, :-1], 1
    steps[:, 1:] *= (read[:, 1:] & read[:, :-1])[..., None]
    kernels = np.array([(0, 1, 1), (1, 2, 1)], np.float32)
    sums = cv2.sepFilter2D(steps, -1, *kernels, borderType=cv2.BORDER_CONSTANT)
    slopes: Floats = (
        sums[..., :3] * ((read & (sums[..., 3] > 1.5)) / (sums[..., 3] + 1e-6))[..., None]
    )
    return slopes


def find_planes(grid: Grid, fewest: int = _FEWEST_CELLS) -> Iterator[Plane]:
    """Roughly largest first. The same grid gives the same planes."""
    free = np.flatnonzero(dot(grid.normals, grid.normals) > 0)
    fewest = max(fewest, len(free) // 60)
    rng = np.random.default_rng(0)
    for _ in range(MOST_PLANES):
        if len(free) < fewest:
            return
        seeds = rng.choice(free, _HYPOTHESES)
        voters = free[:: 1 + len(free) // 500]
        normals = grid.normals[seeds].T
        offsets = grid.points[voters] @ normals - dot(grid.points[seeds], grid.normals[seeds])
        votes = np.abs(offsets) < 2 * grid.tolerances[voters, None]
        votes &= grid.normals[voters] @ normals > _SAME_DIRECTION
        members = voters[votes[:, votes.sum(axis=0).argmax()]]
        if len(members) * len(free) < 0.4 * fewest * len(voters) or len(members) < 4:
            return
        plane = grow_plane(grid, members, free)
        if np.count_nonzero(plane.cells) >= fewest:
            yield plane
        free = free[np.abs(plane.heights(grid.points[free])) > 1.5 * grid.tolerances[free]]


def grow_plane(grid: Grid, members: Ints, free: Ints) -> Plane:
    """Refit a plane through the `members` until it holds all `free` cells that lie on it."""
    for slack in (1.5, 1.0, 1.0):
        centre, scatter = _moments(grid.points, grid.tolerances, members)
        normal = np.linalg.eigh(scatter)[1][:, 0].copy()
        normal *= -1 if normal @ centre > 0 else 1
        members = _on_plane(
            grid.points, grid.normals, slack * grid.tolerances, free, normal, centre
        )
        if not len(members):
            break
    cells = np.zeros(len(grid.points), bool)
    cells[members] = True
    # Specks where the plane happens to cut through something else are no part of it.
    bridged = cv2.dilate(grid.image(cells), np.ones((3, 3), np.uint8))
    bridged &= grid.image(cells | (grid.areas == 0))
    pieces = cv2.connectedComponents(bridged)[1].ravel()
    sizes = np.bincount(pieces, cells)
    cells &= (sizes >= 0.03 * sizes.max())[pieces]
    return Plane(normal, float(-centre @ normal), centre, cells, float(grid.areas[cells].sum()))


@compiled
def _moments(points: Floats, tolerances: Floats, members: Ints) -> tuple[Floats, Floats]:
    """The centre and scatter. Far points are the noisy ones, and count less."""
    centre, scatter, total = np.zeros(3), np.zeros((3, 3)), 0.0
    for i in members:
        weight = 1.0 / tolerances[i] ** 2
        total += weight
        for j in range(3):
            centre[j] += weight * points[i, j]
            for k in range(3):
                scatter[j, k] += weight * points[i, j] * points[i, k]
    for j in range(3):
        for k in range(3):
            scatter[j, k] -= centre[j] * centre[k] / total
    return centre / total, scatter


@compiled
def _on_plane(
    points: Floats, normals: Floats, tolerances: Floats, free: Ints, normal: Floats, centre: Floats
) -> Ints:
    members, count = np.empty_like(free), 0
    for i in free:
        height = agreement = 0.0
        for k in range(3):
            height += (points[i, k] - centre[k]) * normal[k]
            agreement += normals[i, k] * normal[k]
        members[count] = i
        count += abs(height) < tolerances[i] and agreement > _SAME_DIRECTION
    return members[:count]
