"""Which plane is the table: the one that things stand on, and that is neither floor nor wall."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Mask, dot
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, make_pose, rotation_from_axes, transform
from tutee.perception.planes import Grid, Plane, find_planes, grow_plane

TALLEST_OBJECT = 0.6
_LOWEST_TABLE = 0.3  # above the floor; a flat surface any lower is the top of an object
_FURNITURE_AREA = 0.09  # square metres: more than any face of a cereal box
_WALL_AREA = 0.2
_PARALLEL = 0.96
_CALIBRATION_SLACK = 0.03
_CALIBRATION_TILT = np.radians(5)


@dataclass(frozen=True, eq=False)
class Table:
    """Its frame has z up, the origin under the camera, and x the way that the camera looks."""

    table_from_camera: Floats
    outline: Floats  # Kx2, convex, anticlockwise
    # Depth cameras bend planes by millimetres, so a pixel's height is the camera's height plus
    # its depth times this quadratic in its ray: 1, x, y, xx, xy, yy.
    surface: Floats
    noise: float  # the deviation of heights, per metre of depth
    distance: float  # the typical depth of its pixels
    color: Floats  # RGB, 0..255
    walls: Floats  # Kx4 planes in the optical frame

    def margins(self, places: Floats) -> Floats:
        """How far Nx2 places lie inside the outline; negative outside."""
        return margins_within(self.outline, places)


def find_table(frame: Frame) -> Table:
    grid = Grid.of(frame.depth, frame.intrinsics)
    pose = frame.world_from_camera
    if pose is None:
        planes = list(find_planes(grid))
        plane = _choose(grid, planes)
    else:
        plane = calibrated_plane(grid, pose)
        # Only walls are still wanted.
        upright = (np.abs(grid.normals @ plane.normal) < 0.5) & grid.normals.any(axis=1)
        planes = list(find_planes(grid.only(upright), fewest=len(upright) // 30))
    table_from_camera = _frame_of(plane)
    points = grid.points[plane.cells].astype(float)
    surface, noise = _fit_surface(plane, points)
    color = np.zeros(3)
    if frame.color is not None:
        pixels = frame.color[:: grid.step, :: grid.step].reshape(-1, 3)
        color = np.median(pixels[plane.cells][::8], axis=0)
    # Cells at the rim have no normal, but belong to the table.
    rim = cv2.dilate(grid.image(plane.cells), np.ones((5, 5), np.uint8)).ravel() > 0
    rim &= np.abs(plane.heights(grid.points)) < grid.tolerances
    walls = [
        (*other.normal, other.distance)
        for other in planes
        if other.area > _WALL_AREA and abs(other.normal @ plane.normal) < 0.5
    ]
    return Table(
        table_from_camera,
        _outline(table_from_camera, grid.points[rim]),
        surface,
        noise,
        float(np.median(points[:, 2])),
        color,
        np.array(walls, float).reshape(-1, 4),
    )


def _no_table(cause: str) -> CannotDo:
    return CannotDo(
        "no_table", f"No table is in view: {cause}. Point the camera at the table, 0.3 to 2 m away."
    )


def calibrated_plane(grid: Grid, world_from_camera: Floats) -> Plane:
    heights = transform(world_from_camera, grid.points)[:, 2]
    level = np.flatnonzero(grid.normals @ world_from_camera[2, :3] > 0.9)
    near = level[np.abs(heights[level]) < _CALIBRATION_SLACK + 0.01]
    if len(near) >= max(30, len(level) // 20):
        # The lower quartile is the table even where flat things cover most of it.
        members = near[np.abs(heights[near] - np.percentile(heights[near], 25)) < 0.006]
        plane = grow_plane(grid, members if len(members) > 3 else near, level)
        tilt, offset = _disagreement(plane, world_from_camera)
        if plane.cells.sum() > 9 and tilt < _CALIBRATION_TILT and abs(offset) < _CALIBRATION_SLACK:
            return plane
    tilt, offset = _disagreement(_choose(grid, list(find_planes(grid))), world_from_camera)
    raise CannotDo(
        "bad_calibration",
        f"By the camera's calibration, the surface in view lies at z = {offset:.3f} m and tilts "
        f"by {np.degrees(tilt):.0f} degrees, but the table must be level at z = 0. Point the "
        "camera at the table, or calibrate it again.",
    )


def _disagreement(plane: Plane, world_from_camera: Floats) -> tuple[float, float]:
    tilt = np.arccos(np.clip(plane.normal @ world_from_camera[2, :3], -1, 1))
    return float(tilt), float(transform(world_from_camera, plane.centre)[2])


def _choose(grid: Grid, planes: list[Plane]) -> Plane:
    seen = grid.points[:, 2] > 0
    if not planes:
        raise _no_table("the frame has no flat surface" if seen.any() else "the frame has no depth")
    large = [
        plane
        for plane in planes
        if plane.area > _FURNITURE_AREA
        or plane.cells.mean() > 0.15
        or any(_stands_over(plane, floor) for floor in planes)
    ]
    if not large:
        raise _no_table("no flat surface is large enough")
    if len(large) == 1:
        return large[0]
    clutter = seen.copy()
    for plane in large:
        clutter &= np.abs(plane.heights(grid.points)) > 1.5 * grid.tolerances
    return max(large, key=lambda plane: _merit(grid, plane, large, clutter))


def _merit(grid: Grid, plane: Plane, planes: list[Plane], clutter: Mask) -> float:
    merit = (_load(grid, plane, clutter) + 0.003) * float(plane.cells.mean()) ** 0.5
    for other in planes:
        if _stands_over(other, plane):
            merit *= 0.002  # the floor
        elif _stands_over(plane, other):
            merit *= 3  # a floor shows which way is down
        elif _rise(plane, other) > 0 and other.area > plane.area:
            merit *= 0.002  # a tray or a box
    # Most cameras are roughly upright, and see a table's normal point up the image or at them.
    _, down, ahead = plane.normal
    prior = 1.0 if down < -0.3 else 0.3 if ahead < -0.95 and down < 0.1 else 0.08
    return float(merit * prior)


def _rise(upper: Plane, lower: Plane) -> float:
    """Zero unless they are parallel."""
    return float(lower.heights(upper.centre)) if upper.normal @ lower.normal > _PARALLEL else 0.0


def _stands_over(table: Plane, floor: Plane) -> bool:
    """Whether it is too high, for its size, to be the top of an object."""
    rise = _rise(table, floor)
    is_broad, is_high = table.area > _FURNITURE_AREA, table.area > 0.03 and rise > 0.45
    return rise > _LOWEST_TABLE and (is_broad or is_high)


def _load(grid: Grid, plane: Plane, clutter: Mask) -> float:
    """The share of the image that is covered by things that could stand on the plane."""
    pose = _frame_of(plane)
    points = transform(pose, grid.points[clutter])
    over = margins_within(_outline(pose, grid.points[plane.cells]), points[:, :2]) > 0.01
    over &= (points[:, 2] > 0) & (points[:, 2] < _LOWEST_TABLE)
    # Things on the table are also in front of the wall, but few of them are close to it.
    return float(np.exp(-points[over, 2] / 0.1).sum() / len(clutter))


def _frame_of(plane: Plane) -> Floats:
    up = plane.normal.astype(float)
    ahead = (0.0, -1.0, 0.0) if up[2] < -0.94 else (0.0, 0.0, 1.0)
    return invert(make_pose(rotation_from_axes(up, np.array(ahead)), -plane.distance * up))


def _outline(table_from_camera: Floats, points: Floats) -> Floats:
    places = transform(table_from_camera, points)[:, :2].astype(np.float32)
    corners = cv2.approxPolyDP(cv2.convexHull(places), 0.003, closed=True)
    outline: Floats = corners[:, 0].astype(float)
    return outline


def margins_within(outline: Floats, places: Floats) -> Floats:
    """How far Nx2 places lie inside a convex outline; negative outside."""
    sides = np.roll(outline, -1, axis=0) - outline
    inward = sides[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*sides.T), 1e-9)[:, None]
    margins: Floats = (inward @ places.T - dot(inward, outline)[:, None]).min(axis=0)
    return margins


def _fit_surface(plane: Plane, points: Floats) -> tuple[Floats, float]:
    x, y = points[:, 0] / points[:, 2], points[:, 1] / points[:, 2]
    terms = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    errors = plane.heights(points) / points[:, 2]
    stiffness = np.diag([1e-6, 1e-6, 1e-6, 0.02, 0.02, 0.02])
    bend = np.array([np.median(errors), 0, 0, 0, 0, 0])
    for _ in range(3):
        misses = np.abs(errors - terms @ bend)
        noise = 1.48 * float(np.median(misses))
        kept = misses <= 3 * noise + 1e-5
        bend = np.linalg.solve(terms[kept].T @ terms[kept] + stiffness, errors[kept] @ terms[kept])
    flat = np.array([*plane.normal[[2, 0, 1]], 0, 0, 0])
    return flat - bend, noise
