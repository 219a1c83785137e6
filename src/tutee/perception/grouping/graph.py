"""Regions and the pairs of them that may be one object, as the network's input."""

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled
from tutee.perception.grouping.features import node_features, pair_features
from tutee.perception.grouping.regions import DOWN, HALF, SEAM_COLUMNS, UP, P, Regions
from tutee.perception.grouping.surface import Surface

_NEAREST = 6  # regions that are compared though they do not meet in the image
_FARTHEST = 0.25  # metres between the boxes of two such regions
_PROBES = 12


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: Floats
    pairs: Ints  # Ex2; row e + E/2 is row e reversed
    edges: Floats
    weights: Floats  # of each pair among its first region's pairs


def describe(surface: Surface, regions: Regions, *, distant_pairs: bool) -> Graph:
    count, sums, reach = len(regions), regions.sums, regions.reach
    candidates = np.vstack([regions.pairs, _nearest(reach)]) if distant_pairs else regions.pairs
    keys = np.unique(_unordered(candidates, count))
    one_way = np.stack(np.divmod(keys, count), axis=1)
    pairs = np.vstack([one_way, one_way[:, ::-1]])
    seams = np.zeros((len(pairs), SEAM_COLUMNS))
    backward = regions.pairs[:, 0] > regions.pairs[:, 1]
    rows = np.searchsorted(keys, _unordered(regions.pairs, count)) + len(keys) * backward
    seams[rows] = regions.seams

    means = sums / sums[:, :1]
    pose = surface.table.table_from_camera
    nodes = node_features(sums, means, reach, pose[2, 3], surface.noise, surface.table_color)
    nodes[:, -2:] = surface.has_color, distant_pairs
    edges = pair_features(sums, means, reach, pairs, seams)
    centres = (means[:, P : P + 3] - pose[:3, 3]) @ pose[:3, :3]
    edges[:, -3:] = np.tile(_sight_lines(centres, one_way, surface.depth, surface.camera), (2, 1))
    weights = np.sqrt(seams[:, 0] + 1)
    weights /= np.bincount(pairs[:, 0], weights, count)[pairs[:, 0]]
    return Graph(nodes, pairs, edges, weights.astype(np.float32))


def _unordered(pairs: Ints, count: int) -> Ints:
    keys: Ints = np.minimum(*pairs.T) * count + np.maximum(*pairs.T)
    return keys


def _nearest(reach: Floats) -> Ints:
    """Pairs whose boxes are nearest, from among the regions that are more than a speck."""
    high, low = reach[:, [0, HALF // 2, UP]], -reach[:, [HALF, 3 * HALF // 2, DOWN]]
    sizeable = np.flatnonzero((high - low).max(axis=1) > 0.03)
    gaps = np.zeros((len(reach), len(sizeable)))
    for top, bottom in zip(high.T, low.T, strict=True):
        apart = np.maximum(bottom[:, None] - top[sizeable], bottom[sizeable] - top[:, None])
        gaps += np.maximum(apart, 0) ** 2
    gaps[sizeable, np.arange(len(sizeable))] = np.inf
    order = np.argsort(gaps, axis=1, kind="stable")[:, :_NEAREST]
    rows, ranks = np.nonzero(np.take_along_axis(gaps, order, 1) < _FARTHEST**2)
    return np.stack([rows, sizeable[order[rows, ranks]]], axis=1)


@compiled
def _sight_lines(centres: Floats, pairs: Ints, depth: Floats, camera: Floats) -> Floats:
    """How much of the line between two centres is seen empty, is hidden, or has no reading."""
    shares = np.zeros((len(pairs), 3), np.float32)
    for e in range(len(pairs)):
        a, b = pairs[e, 0], pairs[e, 1]
        for probe in range(_PROBES):
            t = (probe + 0.5) / _PROBES
            x = centres[a, 0] + t * (centres[b, 0] - centres[a, 0])
            y = centres[a, 1] + t * (centres[b, 1] - centres[a, 1])
            z = max(centres[a, 2] + t * (centres[b, 2] - centres[a, 2]), 0.001)
            column = min(max(int(x / z * camera[0] + camera[2] + 0.5), 0), depth.shape[1] - 1)
            row = min(max(int(y / z * camera[1] + camera[3] + 0.5), 0), depth.shape[0] - 1)
            if depth[row, column] == 0:
                shares[e, 2] += 2 / _PROBES
            elif abs(depth[row, column] - z) > 0.012:
                shares[e, int(depth[row, column] < z)] += 2 / _PROBES
    return shares
