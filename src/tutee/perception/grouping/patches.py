"""Patches of about 2 cm that stop at creases, depth jumps and changes of colour."""

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled
from tutee.perception.grouping.surface import Surface

_SIDE = 7  # cells
_SMALLEST = 4  # samples; anything less is a flying pixel
_LEVELS = 128


def grow_patches(surface: Surface) -> Ints:
    """Each sample's patch, from 0, or -1."""
    if not len(surface.cells):
        return np.zeros(0, np.int32)
    squares, within = np.divmod(surface.cells, _SIDE)
    square = squares[:, 0] * surface.index.shape[1] + squares[:, 1]
    # Each square's seed is its most central sample.
    off_centre = (within[:, 0] - _SIDE // 2) ** 2 + (within[:, 1] - _SIDE // 2) ** 2
    count = len(square)
    best = np.full(square.max() + 1, np.iinfo(np.int64).max)
    np.minimum.at(best, square, off_centre * count + np.arange(count))
    seeds = best[best < np.iinfo(np.int64).max] % count
    traits = np.hstack([surface.points, surface.normals, surface.colors])
    patches = _flood(surface.index, surface.cells, surface.depth, traits, seeds, surface.camera[0])
    kept = np.bincount(patches) >= _SMALLEST
    numbered: Ints = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[patches]
    return numbered


@compiled
def _flood(
    index: Ints, cells: Ints, depth: Floats, traits: Floats, seeds: Ints, focal: float
) -> Ints:
    """All patches grow at once, always by the sample that is most like its patch's mean."""
    count = len(cells)
    patches, offered = np.full(count, -1, np.int32), np.full(count, _LEVELS, np.int32)
    sums, sizes = np.zeros((count, 9), np.float32), np.zeros(count, np.int32)
    mean = np.zeros(9, np.float32)
    # A bucket queue: for each level of cost, a linked list of (sample, patch, next).
    heads, queue = np.full(_LEVELS, -1, np.int32), np.empty((6 * count, 3), np.int32)
    used = made = level = unclaimed = 0
    while True:
        while level < _LEVELS and heads[level] < 0:
            level += 1
        if made < len(seeds):
            sample, patch = seeds[made], made
            made += 1
        elif level < _LEVELS:
            entry = heads[level]
            sample, patch, heads[level] = queue[entry, 0], queue[entry, 1], queue[entry, 2]
            if patches[sample] >= 0:
                continue
        else:  # What no seed could reach starts a patch of its own.
            while unclaimed < count and patches[unclaimed] >= 0:
                unclaimed += 1
            if unclaimed == count:
                return patches
            sample, patch = unclaimed, made
            made += 1
        patches[sample] = patch
        sizes[patch] += 1
        share = np.float32(1 / sizes[patch])
        for k in range(9):
            sums[patch, k] += traits[sample, k]
            mean[k] = sums[patch, k] * share
        row, column = cells[sample, 0], cells[sample, 1]
        z = depth[row, column]
        pitch = z / focal
        per_area = 1 / (_SIDE * pitch) ** 2
        for side in range(4):
            r, c = row + (side == 0) - (side == 1), column + (side == 2) - (side == 3)
            if r < 0 or c < 0 or r >= index.shape[0] or c >= index.shape[1]:
                continue
            other = index[r, c]
            if other < 0 or patches[other] >= 0 or abs(depth[r, c] - z) > 4 * pitch + 0.003:
                continue
            distance = off_plane = turn = tint = 0.0
            for k in range(3):
                offset = traits[other, k] - mean[k]
                distance += offset * offset
                off_plane += offset * mean[3 + k]
                turn += (traits[other, 3 + k] - mean[3 + k]) ** 2
                tint += (traits[other, 6 + k] - mean[6 + k]) ** 2
            cost = (distance + 25 * off_plane**2) * per_area + 3 * turn + min(8 * tint, 0.6)
            rank = int(24 * cost)
            if rank < offered[other]:
                offered[other] = rank
                queue[used, 0], queue[used, 1], queue[used, 2] = other, patch, heads[rank]
                heads[rank] = used
                used += 1
                level = min(level, rank)
