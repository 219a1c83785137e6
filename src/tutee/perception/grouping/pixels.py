"""From the samples' objects back to every pixel of the frame."""

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.camera import Frame
from tutee.geometry.compiled import compiled
from tutee.perception.grouping.surface import Surface
from tutee.perception.table import Table


def label_pixels(frame: Frame, table: Table, surface: Surface, owners: Ints) -> tuple[Ints, Ints]:
    """HxW labels from each sample's object (0 for none), and the flat pixels fit for clouds."""
    cell_labels = np.zeros(surface.index.shape, np.int32)
    cell_labels[surface.cells[:, 0], surface.cells[:, 1]] = owners
    near = cv2.dilate((cell_labels > 0).view(np.uint8), np.ones((3, 3), np.uint8))
    tops = np.zeros(owners.max(initial=0) + 1, np.float32)
    np.maximum.at(tops, owners, surface.points[:, 2])
    labels = np.zeros(frame.depth.shape, np.int32)
    clean = _fill(
        labels, frame.depth, cell_labels, surface.depth, near, surface.step,
        surface.camera * surface.step, table.surface, table.table_from_camera[2, 3],
        surface.noise, tops,
    )  # fmt: skip
    return labels, clean


@compiled
def _fill(
    labels: Ints,
    depth: Floats,
    cell_labels: Ints,
    cell_depth: Floats,
    near: Ints,
    step: int,
    camera: Floats,
    bend: Floats,
    eye: float,
    noise: float,
    tops: Floats,
) -> Ints:
    """A raised pixel joins the cell around it that is nearest in space."""
    clean, used = np.empty(depth.size, np.int64), 0
    rows, columns = cell_labels.shape
    per_column = 1 / camera[0]
    cell_of = np.empty(depth.shape[1], np.int64)
    for column in range(depth.shape[1]):
        cell_of[column] = min((column + step // 2) // step, columns - 1)
    for row in range(depth.shape[0]):
        y, cell_row = (row - camera[3]) / camera[1], min((row + step // 2) // step, rows - 1)
        constant, slope = bend[0] + y * (bend[2] + y * bend[5]), bend[1] + y * bend[4]
        for column in range(depth.shape[1]):
            z, cell_column = depth[row, column], cell_of[column]
            if near[cell_row, cell_column] == 0 or z == 0:
                continue
            x = (column - camera[2]) * per_column
            height, pitch = eye + z * (constant + x * (slope + x * bend[3])), z * per_column
            label = cell_labels[cell_row, cell_column]
            if height < (1.0 if label else 2.0) * noise * z:
                continue
            if label == 0 or abs(cell_depth[cell_row, cell_column] - z) > step * pitch:
                label, best = 0, (5 * step * pitch + 0.005) ** 2
                for r in range(max(cell_row - 1, 0), min(cell_row + 2, rows)):
                    for c in range(max(cell_column - 1, 0), min(cell_column + 2, columns)):
                        across = ((r * step - row) ** 2 + (c * step - column) ** 2) * pitch**2
                        distance = across + (cell_depth[r, c] - z) ** 2
                        if cell_labels[r, c] > 0 and distance < best:
                            label, best = cell_labels[r, c], distance
            labels[row, column] = label
            skirt = max(2.5 * noise * z, min(0.003, 0.25 * tops[label]))
            if (
                label
                and height > skirt
                and not _flies(depth, row, column, 3 * pitch + 3 * noise * z)
            ):
                clean[used] = row * depth.shape[1] + column
                used += 1
    return clean[:used].copy()


@compiled
def _flies(depth: Floats, row: int, column: int, gap: float) -> bool:
    """A pixel on a surface has a close neighbour both along its row and along its column."""
    z = depth[row, column]
    left = column > 0 and abs(depth[row, column - 1] - z) < gap
    right = column + 1 < depth.shape[1] and abs(depth[row, column + 1] - z) < gap
    above = row > 0 and abs(depth[row - 1, column] - z) < gap
    below = row + 1 < depth.shape[0] and abs(depth[row + 1, column] - z) < gap
    return not ((left or right) and (above or below))
