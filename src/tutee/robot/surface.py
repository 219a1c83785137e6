"""The robot's surface as points and spheres, for checking many poses at once."""

from __future__ import annotations

from functools import cache

import numpy as np

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.hulls import convex_hull, surface_points
from tutee.geometry.poses import invert, transform
from tutee.robot.description import LINKS, convex_pieces
from tutee.robot.hand import Hand
from tutee.robot.kinematics import HAND, Kinematics

# Metres between the points that stand for a surface in collision checks.
LINK_SPACING = 0.035
_PALM_SPACING = 0.014
_FINGER_SPACING = 0.008
_SPHERES_PER_LINK = 4
_NEAR_BASE, _NEAR_HAND = (0, 1, 2), (5, 6, 7, HAND)  # the only links that can meet


@cache
def link_points(link: int, spacing: float = LINK_SPACING) -> Floats:
    return surface_points(convex_hull(convex_pieces(LINKS[link])[0]), spacing)


@cache
def _palm_and_finger(hand: Hand) -> tuple[Floats, Floats]:
    palm = transform(invert(hand.hand_from_tcp), link_points(HAND, _PALM_SPACING))
    finger = convex_hull(hand.fingers(0.0)[0])
    return palm, np.vstack([finger.vertices, surface_points(finger, _FINGER_SPACING)])


@cache
def camera_points(hand: Hand) -> Floats:
    """In the TCP frame; none if it carries no camera."""
    corners = hand.camera_corners
    if corners is None:
        return np.empty((0, 3))
    return np.vstack([corners, surface_points(convex_hull(corners), _PALM_SPACING)])


def hand_points(kinematics: Kinematics, opening: float) -> Floats:
    """In the TCP frame."""
    palm, finger = _palm_and_finger(kinematics.model.hand)
    finger = finger + np.array([0, opening / 2, 0])
    return np.vstack([finger, finger * (1, -1, 1), palm, camera_points(kinematics.model.hand)])


def hits_itself(links: Floats, load: Floats | None = None) -> Mask:
    """N, for Nx9x4x4 link poses and, if given, Nx?x3 world points of a held object."""
    centres, radii = _placed_spheres(links, _NEAR_BASE)
    others, other_radii = _placed_spheres(links, _NEAR_HAND)
    hit: Mask = _overlap(centres, radii, others, other_radii)
    if load is not None:
        centres, radii = _placed_spheres(links, (*_NEAR_BASE, 3, 4, 5))
        hit |= _overlap(centres, radii, load, np.zeros(load.shape[1]))
    return hit


def _overlap(centres: Floats, radii: Floats, others: Floats, other_radii: Floats) -> Mask:
    squares = (centres**2).sum(axis=2)[:, :, None] + (others**2).sum(axis=2)[:, None]
    squares -= 2 * centres @ others.swapaxes(1, 2)
    overlapping: Mask = (squares < (radii[:, None] + other_radii) ** 2).any(axis=(1, 2))
    return overlapping


def _placed_spheres(links: Floats, which: tuple[int, ...]) -> tuple[Floats, Floats]:
    centres = [transform(links[:, link], _spheres(link)[0]) for link in which]
    return np.concatenate(centres, axis=1), np.concatenate([_spheres(link)[1] for link in which])


@cache
def _spheres(link: int) -> tuple[Floats, Floats]:
    """Centres and radii that cover the link, in slices along its longest direction."""
    points = link_points(link)
    along = points @ np.linalg.eigh(np.cov(points.T))[1][:, -1]
    slices = np.array_split(points[np.argsort(along)], _SPHERES_PER_LINK)
    centres = np.array([(part.min(axis=0) + part.max(axis=0)) / 2 for part in slices])
    radii = [length(part - centre).max() for part, centre in zip(slices, centres, strict=True)]
    return centres, np.array(radii)
