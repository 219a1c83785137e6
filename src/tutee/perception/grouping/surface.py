"""What rises above the table, sampled about every 3 mm whatever the camera's resolution."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask, length
from tutee.geometry.camera import Frame
from tutee.geometry.compiled import compiled
from tutee.perception.table import TALLEST_OBJECT, Table

_SPACING = 0.0034  # metres between samples, at the table's distance
_MOST_CELLS = 320_000
_MOST_SAMPLES = 36_000  # which take about 40 ms
_OTHER_COLOR = 0.15  # distance from the table's colour that marks a sample as no part of it
_OVERHANG = 0.2  # how far an object may reach past the table's outline


@dataclass(frozen=True, eq=False)
class Surface:
    """A cell is every `step`th pixel; a sample is a cell that is raised above the table."""

    step: int
    camera: Floats  # fx, fy, cx, cy of the cells
    table: Table
    noise: float  # the deviation of heights, per metre of depth
    depth: Floats  # of each cell
    heights: Floats  # of each cell; zero where there is no reading
    photo: Ints  # each cell's RGB; zero without colour
    index: Ints  # each cell's sample, or -1
    cells: Ints  # each sample's row and column
    points: Floats  # in the table's frame
    normals: Floats
    colors: Floats  # lightness and two chromas; zero without colour
    table_color: Floats
    has_color: bool


def raised_surface(frame: Frame, table: Table) -> Surface:
    step = round(_SPACING * frame.intrinsics.fx / table.distance)
    step = max(step, math.ceil(math.sqrt(frame.depth.size / _MOST_CELLS)))
    while len((surface := _sample(frame, table, step)).points) > _MOST_SAMPLES:
        step += 1
    return surface


def _sample(frame: Frame, table: Table, step: int) -> Surface:
    lens = frame.intrinsics
    camera = np.array([lens.fx, lens.fy, lens.cx, lens.cy]) / step
    depth = np.ascontiguousarray(frame.depth[::step, ::step])
    pose, noise = table.table_from_camera, max(table.noise, 0.0004)
    extent = np.concatenate([table.outline.min(0) - _OVERHANG, table.outline.max(0) + _OVERHANG])
    every_height, possible = _heights(depth, camera, pose, table.surface, table.walls, extent)
    heights = every_height * (possible & (every_height < TALLEST_OBJECT))
    photo = np.zeros((*depth.shape, 3), np.uint8)
    if frame.color is not None:
        photo = np.ascontiguousarray(frame.color[::step, ::step])

    # Noise lifts single cells; an object lifts its neighbours too, and some of them clearly.
    lift = np.clip(heights / (noise * depth + np.float32(1e-9)), -2, 6)
    around = cv2.blur(lift, (3, 3))
    raised = ((lift > 1.5) & (around > 1.5)) | (lift > 5)
    plain = _plainly_raised(lift, around, depth / table.distance, heights != 0)
    beside = cv2.dilate(plain.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    if frame.color is not None:
        doubtful = raised & ~beside
        tints = _opponent(photo[doubtful]) - _opponent(table.color[None])
        beside[doubtful] = length(tints * (0.4, 1, 1)) > _OTHER_COLOR
    raised &= beside
    count, blobs = cv2.connectedComponents(raised.view(np.uint8))
    flat = np.flatnonzero(raised)
    blob = blobs.ravel()[flat]
    clear = (around.ravel()[flat] > 2.8) | (lift.ravel()[flat] > 5)
    clear &= plain.ravel()[flat]
    flat = flat[(np.bincount(blob[clear], minlength=count) >= 6)[blob]]

    index = np.full(depth.shape, -1, np.int32)
    index.ravel()[flat] = np.arange(len(flat))
    cells = np.stack(np.divmod(flat, depth.shape[1]), axis=1)
    points, normals = _points_and_normals(depth, heights, cells, camera, pose)
    colors = np.zeros((len(flat), 3), np.float32)
    if frame.color is not None:
        colors = _opponent(photo.reshape(-1, 3).take(flat, axis=0))
    table_color = _opponent(table.color[None])[0] * (frame.color is not None)
    return Surface(
        step, camera, table, noise, depth, every_height, photo, index, cells, points, normals,
        colors, table_color, frame.color is not None,
    )  # fmt: skip


def _plainly_raised(lift: Floats, around: Floats, distances: Floats, read: Mask) -> Mask:
    """Too high or too steep for one of the smooth waves that a stereo camera puts on a table."""
    broad = cv2.blur(lift, (9, 9))
    steep = around - broad
    on_table = read[::3, ::3] & (np.abs(broad[::3, ::3]) < 2)
    if not on_table.any():
        return read
    waves, ripples = (1.48 * np.median(np.abs(part[::3, ::3][on_table])) for part in (broad, steep))
    # The noise grows faster than the depth.
    growth = np.maximum(distances, 1)
    high = lift > np.minimum(1.5 + 3.6 * waves * growth, 5.9)
    plain: Mask = high | ((steep > 5 * ripples * growth) & (lift > 1.5))
    return plain


def _opponent(rgb: Ints) -> Floats:
    """Shading changes the first channel alone."""
    mix = np.array([[0.2, 0.6, 0.35], [0.2, -0.6, 0.35], [0.2, 0.0, -0.7]], np.float32)
    channels: Floats = np.log((rgb.astype(np.float32) + 16) / 128) @ mix
    return channels


@compiled
def _heights(
    depth: Floats,
    camera: Floats,
    pose: Floats,
    bend: Floats,
    walls: Floats,
    extent: Floats,
) -> tuple[Floats, Mask]:
    """Also whether each cell is near enough to the table, and clear of the walls."""
    heights, inside = np.empty(depth.shape, np.float32), np.empty(depth.shape, np.bool_)
    per_column = 1 / camera[0]
    for row in range(depth.shape[0]):
        y = (row - camera[3]) / camera[1]
        constant, slope = bend[0] + y * (bend[2] + y * bend[5]), bend[1] + y * bend[4]
        for column in range(depth.shape[1]):
            z, x = depth[row, column], (column - camera[2]) * per_column
            height = pose[2, 3] + z * (constant + x * (slope + x * bend[3]))
            ahead = z * (pose[0, 0] * x + pose[0, 1] * y + pose[0, 2])
            left = z * (pose[1, 0] * x + pose[1, 1] * y + pose[1, 2])
            possible = extent[0] < ahead < extent[2] and extent[1] < left < extent[3]
            for k in range(len(walls)):
                clearance = z * (walls[k, 0] * x + walls[k, 1] * y + walls[k, 2]) + walls[k, 3]
                possible = possible and abs(clearance) > 0.005 + 0.005 * z * z
            heights[row, column], inside[row, column] = height * (z > 0), possible
    return heights, inside


@compiled
def _points_and_normals(
    depth: Floats, heights: Floats, cells: Ints, camera: Floats, pose: Floats
) -> tuple[Floats, Floats]:
    """A normal comes from the depth's slope over 5x5 cells, without those across an edge."""
    points, normals = np.empty((len(cells), 3), np.float32), np.empty((len(cells), 3), np.float32)
    for i in range(len(cells)):
        row, column = cells[i, 0], cells[i, 1]
        z = depth[row, column]
        gate = 3.0 * z / camera[0]
        n = su = sv = suu = suv = svv = sd = sud = svd = 0.0
        for v in range(max(-2, -row), min(3, depth.shape[0] - row)):
            for u in range(max(-2, -column), min(3, depth.shape[1] - column)):
                d = depth[row + v, column + u] - z
                if abs(d) < gate * max(abs(u), abs(v)) + 0.003:
                    n, su, sv, sd = n + 1, su + u, sv + v, sd + d
                    suu, suv, svv = suu + u * u, suv + u * v, svv + v * v
                    sud, svd = sud + u * d, svd + v * d
        mu, mv = su / n, sv / n
        suu, suv, svv = suu - su * mu + 0.1, suv - su * mv, svv - sv * mv + 0.1
        sud, svd = sud - sd * mu, svd - sd * mv
        scale = 1 / (suu * svv - suv * suv)
        x, y = (column - camera[2]) / camera[0], (row - camera[3]) / camera[1]
        nx = (svv * sud - suv * svd) * scale * camera[0]
        ny = (suu * svd - suv * sud) * scale * camera[1]
        nz = -(z + x * nx + y * ny)
        scale = 1 / math.sqrt(nx * nx + ny * ny + nz * nz)
        for k in range(3):
            normals[i, k] = (pose[k, 0] * nx + pose[k, 1] * ny + pose[k, 2] * nz) * scale
            points[i, k] = (pose[k, 0] * x + pose[k, 1] * y + pose[k, 2]) * z
        points[i, 2] = heights[row, column]
    return points, normals
