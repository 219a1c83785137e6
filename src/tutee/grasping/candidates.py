"""Hand poses worth judging: from every side, at places all over the object."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, length
from tutee.geometry.poses import make_pose, rotation_from_axes, rotation_from_vector
from tutee.grasping.contact import spans_through
from tutee.robot.hand import PALM_DEPTH
from tutee.world.grid import skin
from tutee.world.solid import Solid

_TILTS = np.radians([25, 45, 68, 90])  # from straight down
_HEADINGS = 12
_SITES = 48


def candidates(solid: Solid, rng: np.random.Generator) -> tuple[Floats, Floats, Ints]:
    """Poses, the span of material between the fingers, and the number of each one's direction."""
    rotations, sites = _rotations(solid.surface), _sites(solid, rng)
    family, site = np.indices((len(rotations), len(sites))).reshape(2, -1)
    # The palm must find room behind the site.
    palms = sites[site] - PALM_DEPTH * rotations[family, :, 2]
    roomy = ~solid.grid.holds(palms) | (solid.density[solid.grid.cells_of(palms)] < 0.5)
    family, site = family[roomy], site[roomy]

    ends = spans_through(solid, sites[site], rotations[family, :, 1])
    ends[(ends[:, 0] == ends[:, 1]).all(axis=1), 1] = np.nan
    row, kind = np.nonzero(np.isfinite(ends[..., 0]))
    family, ends = family[row], ends[row, kind]
    depths = rng.uniform(0.0, 0.016, (len(row), 1))
    positions = sites[site[row]] + rotations[family, :, 1] * ends.mean(axis=1, keepdims=True)
    positions += rotations[family, :, 2] * depths
    return make_pose(rotations[family], positions), ends[:, 1] - ends[:, 0], family


def jittered(poses: Floats, shift: float, turn: float, rng: np.random.Generator) -> Floats:
    turns = rotation_from_vector(rng.normal(0, turn, (len(poses), 3)))
    moved: Floats = poses @ make_pose(turns, rng.normal(0, shift, (len(poses), 3)) * (1, 0, 1))
    return moved


def _rotations(surface: Floats) -> Floats:
    """Lined up with the object's outline, so that a box is met squarely."""
    yaw = np.radians(cv2.minAreaRect(surface[:, :2].astype(np.float32))[2])
    headings = yaw + np.arange(_HEADINGS) * 2 * np.pi / _HEADINGS
    down = np.array([0.0, 0.0, -1.0])
    rotations = [rotation_from_axes(down, _level(yaw + np.arange(12) * np.pi / 12))]
    for tilt in _TILTS:
        approach = np.sin(tilt) * _level(headings) + np.cos(tilt) * down
        rotations.append(rotation_from_axes(approach, -down))  # the fingers side by side
        rotations.append(rotation_from_axes(approach, _level(headings + np.pi / 2)))  # one on top
    return np.concatenate(rotations)


def _level(headings: Floats) -> Floats:
    return np.stack([np.cos(headings), np.sin(headings), np.zeros_like(headings)], axis=-1)


def _sites(solid: Solid, rng: np.random.Generator) -> Floats:
    """Spread over the surface, most densely around the vertical through the centre of mass."""
    points = solid.grid.centres_of(skin(solid.density >= 0.5))
    if not len(points):
        return points
    points = points[rng.permutation(len(points))[:1500]]
    pull = 1 / (0.05 + length((points - solid.centre_of_mass)[:, :2]))
    gaps, chosen = np.ones(len(points)), []
    for _ in range(min(_SITES, len(points))):
        chosen.append(int((gaps * pull).argmax()))
        gaps = np.minimum(gaps, length(points - points[chosen[-1]]))
    return points[chosen]
