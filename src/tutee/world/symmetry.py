"""Guess an object's hidden side from the symmetries that the image does not contradict.

A symmetry is right if the image of what was seen lands on seen surface or in hidden space, and
wrong if it lands where the camera saw through. Only upright symmetries are tried, since they
keep the object on the table: a half turn, and a mirror that faces the camera.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, unit
from tutee.geometry.poses import make_pose, transform
from tutee.world.sight import Sight

_PROBES = 160
_TOLERANCE = 0.0025  # metres that a mirrored point may lie in free space
_MATCH_TOLERANCE = 0.003  # metres within which it lies on seen surface
_MATCH_WORTH = 0.25  # of a probe on seen surface, against one in free space
_DEPTH_WORTH = 1.0  # per metre: of equals, the fit that makes the object thicker is safer
_WIDEST_MIRROR_YAW = np.radians(70)  # a mirror seen edge-on shows nothing new


@dataclass(frozen=True, eq=False)
class Symmetry:
    motion: Floats  # 4x4, its own inverse
    contradicted: float  # the share of the seen surface that it sends into free space


def fit_half_turn(points: Floats, sight: Sight) -> Symmetry:
    probes = _probes(points)
    away = unit(np.append(points.mean(axis=0)[:2] - sight.eye[:2], 0.0))[:2]
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    centre, reach = (low + high) / 2, (high - low) / 2 + 0.3 * np.abs(away) * (high - low).max()
    for count in (21, 7, 5):
        centres = centre + _square_of(count) * reach
        motions = make_pose(np.diag([-1.0, -1.0, 1.0]), np.pad(2 * centres, ((0, 0), (0, 1))))
        best, symmetry = _best(motions, centres @ away, probes, sight)
        centre, reach = centres[best], reach * 2 / (count - 1)
    return symmetry


def fit_mirror(points: Floats, sight: Sight) -> Symmetry:
    probes = _probes(points)
    middle = points.mean(axis=0)
    away = middle[:2] - sight.eye[:2]
    facing = np.arctan2(away[1], away[0])
    shortest = np.sqrt(np.linalg.eigvalsh(np.cov(points[:, :2].T)).clip(1e-6))
    guess = np.array([facing, shortest.mean() / 2])
    reach = np.array([_WIDEST_MIRROR_YAW, 1.5 * shortest.mean()])
    for count in (25, 7, 5):
        yaws, offsets = (guess + _square_of(count) * reach).T
        normals = np.stack([np.cos(yaws), np.sin(yaws), np.zeros_like(yaws)], axis=1)
        shifts = 2 * (normals @ middle + offsets)[:, None] * normals
        motions = make_pose(np.eye(3) - 2 * normals[:, :, None] * normals[:, None], shifts)
        best, symmetry = _best(motions, offsets, probes, sight)
        guess, reach = np.array([yaws[best], offsets[best]]), reach * 2 / (count - 1)
    return symmetry


def _probes(points: Floats) -> Floats:
    return points[np.random.default_rng(0).permutation(len(points))[:_PROBES]]


def _square_of(count: int) -> Floats:
    steps = np.linspace(-1, 1, count)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


def _best(motions: Floats, depths: Floats, probes: Floats, sight: Sight) -> tuple[int, Symmetry]:
    images = transform(motions, probes)
    behind, pixels = sight.look_up(images)
    ahead = -np.nan_to_num(sight.look_up(images, slack=1)[0])
    contradicted = np.clip(ahead / _TOLERANCE - 0.5, 0, 1).mean(axis=1)
    on_object = sight.on_object(pixels)
    matched = (np.fmax(1 - np.abs(behind) / _MATCH_TOLERANCE, 0) * on_object).mean(axis=1)
    # A neighbour's shadow or the image's edge contradicts nothing, but must not attract the fit.
    unchecked = (~on_object & ~(behind < _TOLERANCE)).mean(axis=1)
    cost = contradicted + 0.5 * unchecked - _MATCH_WORTH * matched - _DEPTH_WORTH * depths
    best = int(cost.argmin())
    return best, Symmetry(motions[best], float(contradicted[best]))
