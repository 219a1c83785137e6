"""The surface that things stand on: its frame, outline, bend and noise, and the walls around it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.poses import make_pose, transform
from tutee.perception.planes import Grid, Plane, find_planes, grow_plane, margins_within, outline_of
from tutee.perception.table_choice import choose_table

TALLEST_OBJECT = 0.6  # metres over the table
_WALL_AREA = 0.2  # square metres
# How far the seen table may be from the calibrated one: in metres of height, and in tilt.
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
    table_from_camera = make_pose(plane.axes(), (0, 0, plane.distance))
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
        outline_of(transform(table_from_camera, grid.points[rim])[:, :2]),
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
    if not planes:
        seen = grid.points[:, 2] > 0
        raise _no_table("the frame has no flat surface" if seen.any() else "the frame has no depth")
    return choose_table(grid, planes)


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
