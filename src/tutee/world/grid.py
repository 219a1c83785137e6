"""A regular grid of cubic cells that stands on the table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.strays import cell_means, grid_cells


@dataclass(frozen=True, eq=False)
class Grid:
    origin: Floats  # the centre of cell (0, 0, 0)
    step: float
    shape: tuple[int, int, int]

    @staticmethod
    def around(points: Floats, margin: float, finest: float, most_cells: int) -> Grid:
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        low[2] = 0.0
        step = max(finest, float(np.prod(high - low) / most_cells) ** (1 / 3))
        x, y, z = np.ceil((high - low) / step).astype(int).tolist()
        return Grid(low + step / 2, step, (x, y, z))

    def axis(self, number: int) -> Floats:
        along: Floats = self.origin[number] + self.step * np.arange(self.shape[number])
        return along

    def centres(self) -> Floats:
        centres = np.empty((*self.shape, 3), np.float32)
        centres[..., 0] = self.axis(0)[:, None, None]
        centres[..., 1] = self.axis(1)[:, None]
        centres[..., 2] = self.axis(2)
        return centres

    def centres_of(self, cells: Mask) -> Floats:
        centres: Floats = self.origin + self.step * np.argwhere(cells)
        return centres

    def holds(self, points: Floats) -> Mask:
        cells = np.rint((points - self.origin) / self.step)
        inside: Mask = ((cells >= 0) & (cells < self.shape)).all(axis=-1)
        return inside

    def cells_of(self, points: Floats) -> tuple[Ints, Ints, Ints]:
        """As an index. A point outside gets the nearest cell."""
        cells = np.rint((points - self.origin) / self.step).astype(int)
        x, y, z = np.moveaxis(np.clip(cells, 0, np.subtract(self.shape, 1)), -1, 0)
        return x, y, z

    def marked(self, points: Floats) -> Mask:
        cells = np.zeros(self.shape, bool)
        cells[self.cells_of(points)] = True
        return cells

    def heights(self, points: Floats) -> Floats:
        """The highest point over each column; 0 where there is none."""
        heights = np.zeros(self.shape[:2])
        np.maximum.at(heights, self.cells_of(points)[:2], points[:, 2])
        return heights

    def under(self, heights: Floats, spread: float = 0.0) -> Mask:
        """The cells below a height map, once that is spread sideways by this distance."""
        reach = round(spread / self.step)
        if reach:
            heights = ndimage.maximum_filter(heights, 2 * reach + 1)
        below: Mask = self.axis(2) < heights[..., None]
        return below


def grown(cells: Mask) -> Mask:
    """With every cell that shares a face with one of these."""
    result = cells.copy()
    for axis in range(3):
        source, target = np.moveaxis(cells, axis, 0), np.moveaxis(result, axis, 0)
        target[1:] |= source[:-1]
        target[:-1] |= source[1:]
    return result


def skin(cells: Mask) -> Mask:
    outermost: Mask = cells & grown(~cells)
    return outermost


def thinned(points: Floats, spacing: float) -> Floats:
    """The mean of the points in each cube of this side."""
    return cell_means(points, grid_cells(points, spacing)[0]) if len(points) else points
