"""First guesses of the camera's pose, to some centimetres.

The table gives the camera's height and tilt. What moved between the views is the arm, and each of
its points votes for the headings and places that would put it on the model at its own height.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, make_pose, rotation_from_axes, transform, yaw_rotation
from tutee.perception.calibration.figure import Sighting
from tutee.perception.planes import Grid, find_planes
from tutee.robot.kinematics import HAND, Kinematics
from tutee.robot.surface import link_points

_MOVED = 0.05  # metres nearer than in another view, for a reading to be of the arm
_VOTERS_A_VIEW = 150
_PARTNERS = 16
_SAME_HEIGHT = 0.03  # metres within which a reading and a point of the model may be paired
_HEADINGS = 36
_CELL, _REACH = 0.04, 3.0  # metres: a cell of the vote, and the farthest reading that votes
_PLANES, _PEAKS = 3, 3


def moving_points(sightings: Sequence[Sighting]) -> list[Floats]:
    """For each view, in the optical frame: what is nearer there than in another view.

    Where the other views have no reading, the background is out of range, and this counts too.
    """
    depths = np.array([sighting.frame.depth for sighting in sightings])
    blind = ndimage.minimum_filter(depths == 0, (1, 5, 5)).any(axis=0)
    background = np.where(blind, np.inf, depths.max(axis=0))
    moved = ndimage.minimum_filter((depths > 0) & (depths < background - _MOVED), (1, 3, 3))
    moved &= depths < _REACH
    return [one.frame.points()[mask] for one, mask in zip(sightings, moved, strict=True)]


def guesses(
    sightings: Sequence[Sighting], moving: Sequence[Floats], kinematics: Kinematics
) -> list[Floats]:
    """Each a `world_from_camera`. Any large plane may be the table."""
    rng, frame = np.random.default_rng(0), sightings[0].frame
    models = [_model_points(kinematics, sighting.state.joints) for sighting in sightings]
    voters = [rng.permutation(points)[:_VOTERS_A_VIEW] for points in moving]
    poses = []
    for plane in islice(find_planes(Grid.of(frame.depth, frame.intrinsics)), _PLANES):
        up = plane.normal.astype(float)
        level = invert(make_pose(rotation_from_axes(up, np.ones(3)), -plane.distance * up))
        pairs = [
            _at_one_height(transform(level, points), model, rng)
            for points, model in zip(voters, models, strict=True)
        ]
        seen, modelled = (np.concatenate(side) for side in zip(*pairs, strict=True))
        poses += [motion @ level for motion in _most_voted(seen, modelled)]
    return poses


def _model_points(kinematics: Kinematics, joints: Floats) -> Floats:
    poses = kinematics.links(joints)
    return np.vstack([transform(poses[link], link_points(link)) for link in range(2, HAND + 1)])


def _at_one_height(seen: Floats, model: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    heights = np.repeat(seen[:, 2], _PARTNERS)
    heights = heights + rng.uniform(-_SAME_HEIGHT, _SAME_HEIGHT, len(heights))
    gaps, partners = KDTree(model[:, 2:]).query(heights[:, None])
    near = gaps < _SAME_HEIGHT
    return np.repeat(seen, _PARTNERS, axis=0)[near], model[partners[near]]


def _most_voted(seen: Floats, modelled: Floats) -> list[Floats]:
    if not len(seen):
        return []
    # Turning about the arm, and not the camera, keeps a small error of heading small.
    pivot = np.median(seen, axis=0) * (1, 1, 0)
    turns = yaw_rotation(np.linspace(0, 2 * np.pi, _HEADINGS, endpoint=False))
    edges = np.arange(-1.2, 1.2, _CELL)
    shifts = modelled - (seen - pivot) @ turns.swapaxes(1, 2)
    votes = np.array([np.histogramdd(shift[:, :2], (edges, edges))[0] for shift in shifts])
    votes = ndimage.gaussian_filter(votes, (0, 1, 1))
    peaks = np.argwhere(votes == ndimage.maximum_filter(votes, 5, mode="wrap"))
    best = peaks[np.argsort(-votes[tuple(peaks.T)])[:_PEAKS]]
    return [
        make_pose(turns[turn], (*(edges[place] + _CELL / 2), 0)) @ make_pose(position=-pivot)
        for turn, *place in best.tolist()
    ]
