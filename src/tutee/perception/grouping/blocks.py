"""Flush blocks look like one box, but for their colours.

A printed box or a labelled can also has several colours. So each part must be of one plain
colour, have a flat and square top or none in view, and be thick enough to be a thing of its own.
"""

from __future__ import annotations

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from tutee.geometry.arrays import Floats, Ints, Mask, length, unit
from tutee.geometry.compiled import compiled, inlined
from tutee.perception.grouping.surface import Surface

_FEWEST = 8  # samples of a block, within its edge: one face of 2.5 cm, seen at a slant
_THINNEST, _LARGEST = 0.017, 0.12  # metres, of a block's sides
_SAME_PAINT = 0.15  # distance between colours within which they are one paint
_PLAIN = 0.93  # the share of the samples that must be of a few paints
_MOST_PAINTS, _MOST_COMPARED = 8, 400
_TOP = 0.004  # metres of height within which samples are of one level top
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def part_blocks(surface: Surface, owners: Ints) -> Ints:
    """Each sample's object again; further blocks get new numbers."""
    if not surface.has_color:
        return owners
    parted = owners.copy()
    for number in np.flatnonzero(np.bincount(owners)[1:] > 5 * _FEWEST) + 1:
        its = np.flatnonzero(owners == number)
        if np.count_nonzero(surface.normals[its, 2] > 0.8) < _FEWEST:  # it has no top
            continue
        cells = surface.cells.take(its, axis=0)
        paints = _paints(surface.photo[cells[:, 0], cells[:, 1]])
        blocks = _blocks(cells - cells.min(axis=0) + 1, surface.points[its], paints)
        if blocks is not None:
            parted[its] = np.where(blocks > 0, parted.max() + blocks, number)
    return parted


def _paints(rgb: Ints) -> Floats:
    """Nx3 that shading leaves alone: hue and saturation as a disc, and blackness."""
    hues, saturations, values = cv2.cvtColor(rgb[None] / np.float32(255), cv2.COLOR_RGB2HSV)[0].T
    black = np.clip((0.17 - values) / 0.06, 0, 1)
    turns, radii = np.radians(hues), saturations * (1 - black)
    return np.column_stack([radii * np.cos(turns), radii * np.sin(turns), black / 2])


def _blocks(cells: Ints, points: Floats, paints: Floats) -> Ints | None:
    """Each sample's block, from 0; None if it is all one object."""
    at = cells[:, 0], cells[:, 1]
    covered = np.zeros(cells.max(axis=0) + 2, np.uint8)
    covered[at] = 1
    # Along its edge, colour and depth seldom agree.
    inner = cv2.erode(covered, _CROSS)[at] > 0
    kinds = _plain_kinds(paints, inner)
    if kinds is None:
        return None
    areas, count = np.zeros(covered.shape, np.int32), 0
    for kind in range(kinds.max() + 1):
        painted = np.zeros_like(covered)
        painted[at] = kinds == kind
        pieces = cv2.connectedComponents(painted, connectivity=4)[1]
        for piece in np.flatnonzero(np.bincount(pieces[at][inner & (kinds == kind)]) >= _FEWEST):
            count += 1
            areas[pieces == piece] = count
    if count < 2 or np.mean(areas[at][inner] > 0) < _PLAIN:
        return None
    parts = [points[areas[at] == number] for number in range(1, count + 1)]
    meet = np.zeros((count + 1, count + 1), bool)
    meet[areas[1:], areas[:-1]] = meet[areas[:, 1:], areas[:, :-1]] = True
    touching = [(a, b) for a, b in np.argwhere((meet | meet.T)[1:, 1:]).tolist() if a != b]
    heights = [np.quantile(part[:, 2], (0.1, 0.9)) for part in parts]
    under = {
        a
        for a, b in touching
        if heights[a][1] < min(heights[b][0] + _TOP, heights[b][1] - _THINNEST)
    }
    tops = [None if a in under else _has_square_top(part) for a, part in enumerate(parts)]
    if not any(tops):
        return None
    joined = np.eye(count, dtype=bool)
    for a, b in touching:
        joined[a, b] = tops[a] is False or (a < b and not _are_apart(parts[a], parts[b]))
    # One that touches no other, such as a handle, was joined for a better reason than colour.
    for alone in set(range(count)) - {a for a, _ in touching}:
        gaps = [length(part.mean(axis=0) - parts[alone].mean(axis=0)) for part in parts]
        joined[alone, np.argsort(gaps)[1]] = True
    blocks = connected_components(joined, directed=False)[1]
    known = areas[at] > 0
    owners: Ints = blocks[areas[at][known] - 1][cKDTree(points[known]).query(points)[1]]
    return owners if blocks.max() else None


def _plain_kinds(paints: Floats, inner: Mask) -> Ints | None:
    """Each sample's paint, or -1. None if there is just one, or more than a few."""
    compared = paints[np.flatnonzero(inner)[:: inner.sum() // _MOST_COMPARED + 1]]
    modes, left = _commonest(compared)
    if len(modes) < 2 or left > (1 - _PLAIN) * len(compared):
        return None
    distances = cdist(modes, paints)
    return np.where(distances.min(axis=0) < _SAME_PAINT, distances.argmin(axis=0), -1)


@compiled
def _commonest(paints: Floats) -> tuple[Floats, int]:
    """A few paints that many samples are near, and how many are near none. It reorders them."""
    modes, found, left = np.zeros((_MOST_PAINTS, 3)), 0, len(paints)
    while left and found < _MOST_PAINTS:
        most, x, y, z = 0, 0.0, 0.0, 0.0
        for tried in range(0, left, left // 12 + 1):
            u, v, w, near = paints[tried, 0], paints[tried, 1], paints[tried, 2], 0
            for i in range(left):
                near += _is_near(paints, i, u, v, w)
            if near > most:
                most, x, y, z = near, u, v, w
        if most < _FEWEST:
            break
        count, left = left, 0
        for i in range(count):
            is_taken = _is_near(paints, i, x, y, z)
            for k in range(3):
                modes[found, k] += is_taken * paints[i, k] / most
                paints[left, k] = paints[i, k]
            left += not is_taken
        found += 1
    return modes[:found], left


@inlined
def _is_near(paints: Floats, i: int, x: float, y: float, z: float) -> bool:
    square: float = (paints[i, 0] - x) ** 2 + (paints[i, 1] - y) ** 2 + (paints[i, 2] - z) ** 2
    return square < _SAME_PAINT**2


def _has_square_top(points: Floats) -> bool | None:
    """None where no top is in view, as under another block."""
    sides = cv2.minAreaRect(points[:, :2].copy())[1]
    level = np.quantile(points[:, 2], 0.85, method="nearest")  # a reading, so the top has one
    top = points[np.abs(points[:, 2] - level) < _TOP, :2].copy()
    top_sides = cv2.minAreaRect(top)[1]
    area = cv2.contourArea(cv2.convexHull(top))
    spacing = np.sqrt(area / len(top))
    if min(top_sides) < _THINNEST or len(top) < 0.25 * len(points) or spacing > 0.006:
        return None
    return bool(area > 0.815 * np.prod(top_sides) and area > 0.5 * np.prod(sides))


def _are_apart(one: Floats, other: Floats) -> bool:
    """Whether a level or upright plane parts them, and both are thick across it."""
    yaw = np.radians(cv2.minAreaRect(np.vstack([one, other])[:, :2].copy())[2])
    between = unit((one.mean(axis=0) - other.mean(axis=0)) * (1, 1, 0))
    ways = np.array(
        [(0, 0, 1), (np.cos(yaw), np.sin(yaw), 0), (-np.sin(yaw), np.cos(yaw), 0), between]
    )
    spans = np.array([np.quantile(part @ ways.T, (0.03, 0.97), axis=0) for part in (one, other)])
    overlaps = spans[:, 1].min(axis=0) - spans[:, 0].max(axis=0)
    spans[spans[:, 0, 0].argmin(), 0, 0] = 0.0  # the lower one's foot may be hidden
    sides = spans[:, 1] - spans[:, 0]
    thick = (sides.min(axis=0) > _THINNEST) & (sides.max(axis=0) < _LARGEST)
    return bool((thick & (overlaps < 0.004)).any())
