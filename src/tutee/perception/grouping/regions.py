"""Regions of the surface, as statistics that simply add up when regions merge."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled, inlined
from tutee.perception.grouping.context import CONTEXT_COLUMNS, context_of
from tutee.perception.grouping.surface import Surface

# Columns of `Regions.sums`, after the count. p is a point, n its normal and c its colour.
P, N, C = 1, 4, 7
PP, NN = 10, 19  # 3x3 products
PN = 28  # p . n
MOMENT = 29  # m = (p x n).z, as m nx, m ny, m m: places the axis of a round object
SQUARE = 32  # the normal's heading times four, as cos and sin: the yaw of a box
CC = 34
HUES = 37  # a soft histogram of 3x3 chromas
RIM = 46  # how many sides meet: the table, something farther, something nearer, nothing
ENDS = 50  # how many go on: past the image, into what is not sampled, down below the table
BACKDROP = 53  # how many have behind them: what is lower than the table, the table
CONTRAST = 55  # summed over the latter: the change of colour, and that of height
CONTEXT = 57
COLUMNS = CONTEXT + CONTEXT_COLUMNS
DIRECTIONS = 16  # of `Regions.reach` around the vertical, followed by up and down
HALF, UP, DOWN = DIRECTIONS // 2, DIRECTIONS, DIRECTIONS + 1

# Columns of `Regions.seams`, after the length: joined, skipped cells, depth step, its size,
# normals' agreement, convexity, step along either normal, colour contrast, height, normals' z.
SEAM_COLUMNS = 14
_OFF_TABLE = 0.025  # metres, above or below it
_LONGEST_SKIP = 8  # cells without a reading that a seam may cross
_HEADINGS = np.array([f(np.arange(HALF) * math.tau / DIRECTIONS) for f in (np.cos, np.sin)])


@dataclass(frozen=True, eq=False)
class Regions:
    sums: Floats
    reach: Floats
    pairs: Ints  # Ex2 neighbours in the image, in both orders
    seams: Floats  # for each pair, summed along their border

    def __len__(self) -> int:
        return len(self.sums)

    @staticmethod
    def of(surface: Surface, patches: Ints) -> Regions:
        count = int(patches.max()) + 1
        traits = surface.points, surface.normals, surface.colors
        sums, reach = _sum_samples(patches, count, *traits)
        pairs, seams = _trace_seams(
            patches, sums, surface.index, surface.cells, surface.depth, surface.heights,
            surface.photo, surface.camera[0], *traits,
        )  # fmt: skip
        sizes = sums[:, :1]
        links = pairs[(seams[:, 1] > 0.3 * seams[:, 0]) | (seams[:, -1] < 0.4 * seams[:, 0])]
        centres, normals = sums[:, P : P + 3] / sizes, sums[:, N : N + 3] / sizes
        ends = sums[:, ENDS : ENDS + 2]
        sums[:, CONTEXT:] = sizes * context_of(surface, centres, normals, sizes[:, 0], links, ends)
        return Regions(sums, reach, pairs, seams.astype(np.float32))

    def merged(self, groups: Ints) -> Regions:
        """`groups` numbers the new region of each, from 0."""
        count = int(groups.max()) + 1
        reach = np.full((count, self.reach.shape[1]), -np.inf)
        np.maximum.at(reach, groups, self.reach)
        first, second = groups[self.pairs].T.astype(np.int64)
        apart = first != second
        keys, which = np.unique((first * count + second)[apart], return_inverse=True)
        pairs = np.stack(np.divmod(keys, count), axis=1)
        seams = sum_rows(self.seams[apart], which, len(keys))
        return Regions(sum_rows(self.sums, groups, count), reach, pairs, seams)


@compiled
def sum_rows(rows: Floats, groups: Ints, count: int) -> Floats:
    sums = np.zeros((count, rows.shape[1]), rows.dtype)
    for i in range(len(rows)):
        for k in range(rows.shape[1]):
            sums[groups[i], k] += rows[i, k]
    return sums


@compiled
def _sum_samples(
    patches: Ints, count: int, points: Floats, normals: Floats, colors: Floats
) -> tuple[Floats, Floats]:
    sums, reach = np.zeros((count, COLUMNS)), np.full((count, DIRECTIONS + 2), -np.inf)
    for i in range(len(patches)):
        a = patches[i]
        if a < 0:
            continue
        sums[a, 0] += 1
        for j in range(3):
            p, n, c = np.float64(points[i, j]), normals[i, j], colors[i, j]
            sums[a, P + j] += p
            sums[a, N + j] += n
            sums[a, C + j] += c
            sums[a, CC + j] += c * c
            sums[a, PN] += p * n
            for k in range(3):
                sums[a, PP + 3 * j + k] += p * points[i, k]
                sums[a, NN + 3 * j + k] += n * normals[i, k]
        x, y, nx, ny = points[i, 0], points[i, 1], normals[i, 0], normals[i, 1]
        moment = np.float64(x * ny - y * nx)
        sums[a, MOMENT] += moment * nx
        sums[a, MOMENT + 1] += moment * ny
        sums[a, MOMENT + 2] += moment * moment
        cos2, sin2 = nx * nx - ny * ny, 2 * nx * ny
        sums[a, SQUARE] += cos2 * cos2 - sin2 * sin2
        sums[a, SQUARE + 1] += 2 * cos2 * sin2
        u, v = (
            min(max(colors[i, 1] * 3 + 1, 0.0), 1.999),
            min(max(colors[i, 2] * 3 + 1, 0.0), 1.999),
        )
        corner, u, v = HUES + 3 * int(u) + int(v), u - int(u), v - int(v)
        sums[a, corner] += (1 - u) * (1 - v)
        sums[a, corner + 1] += (1 - u) * v
        sums[a, corner + 3] += u * (1 - v)
        sums[a, corner + 4] += u * v
        for k in range(HALF):
            along = x * _HEADINGS[0, k] + y * _HEADINGS[1, k]
            reach[a, k] = max(reach[a, k], along)
            reach[a, k + HALF] = max(reach[a, k + HALF], -along)
        reach[a, UP] = max(reach[a, UP], points[i, 2])
        reach[a, DOWN] = max(reach[a, DOWN], -points[i, 2])
    return sums, reach


@inlined
def _sum_contrast(
    sums: Floats, a: int, r: int, c: int, row: int, column: int, index: Ints, heights: Floats,
    photo: Ints,
) -> None:  # fmt: skip
    """Between a sample and the table beside it, two cells from the rim, where colours blur."""
    down, across = 2 * np.sign(row - r), 2 * np.sign(column - c)
    bottom, right = index.shape[0] - 1, index.shape[1] - 1
    row, column = min(max(row + down, 0), bottom), min(max(column + across, 0), right)
    inner_row, inner_column = min(max(r - down, 0), bottom), min(max(c - across, 0), right)
    if index[inner_row, inner_column] >= 0:
        r, c = inner_row, inner_column
    change = 0.0
    for k in range(3):
        ours, theirs = photo[r, c, k] + 16.0, photo[row, column, k] + 16.0
        change += abs(ours - theirs) / (ours + theirs)
    sums[a, BACKDROP + 1] += 1
    sums[a, CONTRAST] += min(2 * change, 2.0)
    sums[a, CONTRAST + 1] += min(max((heights[r, c] - heights[row, column]) / 0.01, 0.0), 2.0)


@compiled
def _trace_seams(
    patches: Ints,
    sums: Floats,
    index: Ints,
    cells: Ints,
    depth: Floats,
    heights: Floats,
    photo: Ints,
    focal: float,
    points: Floats,
    normals: Floats,
    colors: Floats,
) -> tuple[Ints, Floats]:
    """Also fills the columns of `sums` from RIM to CONTRAST."""
    most = 16 * len(sums)
    pairs, seams = np.empty((most, 2), np.int64), np.zeros((most, SEAM_COLUMNS))
    latest, earlier = np.full(len(sums), -1), np.empty(most, np.int64)  # each patch's pairs
    used = 0
    for i in range(len(patches)):
        a = patches[i]
        if a < 0:
            continue
        z = depth[cells[i, 0], cells[i, 1]]
        for side in range(4):
            row, column, j, beyond, skipped = cells[i, 0], cells[i, 1], -1, 0.0, 0
            while skipped <= _LONGEST_SKIP:
                row, column = row + (side == 0) - (side == 1), column + (side == 2) - (side == 3)
                if row < 0 or column < 0 or row >= index.shape[0] or column >= index.shape[1]:
                    sums[a, ENDS] += 1
                    break
                j = index[row, column]
                if depth[row, column] > 0 and (j < 0 or patches[j] >= 0):
                    beyond = depth[row, column]
                    break
                skipped += 1
            if beyond > 0 and j >= 0 and patches[j] == a:
                continue
            step = beyond - z
            joined = abs(step) < (2.5 + skipped) * z / focal + 0.003
            if beyond == 0:
                sums[a, RIM + 3] += 1
            elif not joined:
                sums[a, RIM + 1 + (step < 0)] += 1
            elif j < 0 and abs(heights[row, column]) > _OFF_TABLE:
                sums[a, ENDS + 1 + (heights[row, column] < 0)] += 1
            elif j < 0:
                sums[a, RIM] += 1
            if beyond > 0 and j < 0 and heights[row, column] < -_OFF_TABLE:
                sums[a, BACKDROP] += 1
            elif beyond > 0 and j < 0 and heights[row, column] < _OFF_TABLE:
                _sum_contrast(sums, a, cells[i, 0], cells[i, 1], row, column, index, heights, photo)
            if beyond == 0 or j < 0:
                continue
            pair = latest[a]
            while pair >= 0 and pairs[pair, 1] != patches[j]:
                pair = earlier[pair]
            if pair < 0:
                if used == most:
                    continue
                pair, earlier[used], latest[a] = used, latest[a], used
                pairs[pair, 0], pairs[pair, 1] = a, patches[j]
                used += 1
            agreement = ours = theirs = distance = contrast = 0.0
            for k in range(3):
                offset = points[j, k] - points[i, k]
                agreement += normals[i, k] * normals[j, k]
                ours, theirs = ours + offset * normals[i, k], theirs + offset * normals[j, k]
                distance += offset * offset
                contrast += abs(colors[i, k] - colors[j, k])
            values = (
                1.0,
                1.0 * joined,
                skipped / 4,
                min(max(step / 0.02, -2.0), 2.0),
                min(abs(step) / 0.02, 3.0),
                agreement,
                3 * (theirs - ours) / math.sqrt(distance + 1e-8),
                min(max(ours / 0.005, -3.0), 3.0),
                min(max(theirs / 0.005, -3.0), 3.0),
                3 * contrast,
                10.0 * points[i, 2],
                1.0 * normals[i, 2],
                1.0 * normals[j, 2],
                min(math.sqrt(distance) / 0.05, 3.0),
            )
            for k in range(SEAM_COLUMNS):
                seams[pair, k] += values[k]
    return pairs[:used].copy(), seams[:used].copy()
