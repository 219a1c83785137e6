"""A cup on its head looks like a can, but for a few millimetres that the encoder hardly heeds."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.cloud import Cloud

_STEEPEST = 0.96  # sine of the camera's elevation; from higher, blur makes any wall slope
_LOWEST = 0.025  # metres; a lower object has too little wall to judge
_SLENDEREST = 4.0  # height over radius; more is a bottle
_ROUGHNESS = 0.002  # metres that a wall may be off a cone, at the median
_BAND = 0.004  # metres of height that count as the foot, and as the lid
_SUNKEN = 0.009  # metres that a cup's bottom may lie within its foot ring
_LEAST_NARROWING = 0.0035  # of the radius, from foot to top; a camera rounds a can's edge a little
_PLAIN_TAPER = 0.07  # radius lost for each unit of height


def most_chance_upright(cloud: Cloud) -> float:
    """Below 1 where straight, round walls rise from a wider foot to a closed and flat top.

    A slight narrowing only leaves it open which end is up.
    """
    points = cloud.points[:: len(cloud) // 2500 + 1]
    if cloud.viewpoint is not None and unit(cloud.viewpoint - points[0])[2] > _STEEPEST:
        return 1.0
    heights = points[:, 2] - np.quantile(points[:, 2], 0.002)
    top = float(np.quantile(heights, 0.98))
    wall = (heights > 0.15 * top) & (heights < min(0.65 * top, top - _SUNKEN))
    if top < _LOWEST or wall.sum() < 40:
        return 1.0
    offsets, cone = _fit_cone(points[:, :2], heights, wall)
    radii = length(offsets)
    proud = radii - cone
    outer = (proud > -0.3 * cone) & (proud < 0.012)
    foot = outer & (heights < _BAND)
    shoulder = outer & (heights > top - 0.02) & (heights < top - 0.012)
    lid = heights > top - _BAND
    if min(foot.sum(), shoulder.sum()) < 5 or np.median(np.abs(proud[wall])) > _ROUGHNESS:
        return 1.0
    foot_radius, top_radius = np.median(radii[foot]), np.quantile(radii[lid], 0.9)
    middle = heights[radii < 0.7 * top_radius]
    # A box has corners, a jar has a shoulder, and a dome has no edge to its top.
    is_vessel = (
        len(middle) > 15
        and np.quantile(middle, 0.15) > top - _SUNKEN
        and length(offsets[lid].mean(axis=0)) < 0.3 * top_radius
        and np.ptp(offsets[lid], axis=0).min() > 1.6 * top_radius > 0.7 * foot_radius
        and top < _SLENDEREST * foot_radius
        and np.median(proud[shoulder]) > -0.0025
        and foot_radius > np.median(cone[wall])
    )
    if not is_vessel or foot_radius - top_radius < _LEAST_NARROWING:
        return 1.0
    taper = (cone[heights.argmin()] - cone[heights.argmax()]) / np.ptp(heights)
    return 0.15 if taper > _PLAIN_TAPER else 0.45


def _fit_cone(places: Floats, heights: Floats, wall: Floats) -> tuple[Floats, Floats]:
    """For each point: its offset from the axis, and the cone's radius at its height."""
    across = places - places[wall].mean(axis=0)
    terms = np.column_stack([2 * across, np.ones(len(across)), heights])
    kept = wall
    for _ in range(3):  # a handle is left out
        fit = np.linalg.lstsq(terms[kept], (across[kept] ** 2).sum(axis=1), rcond=None)[0]
        offsets, cone = (
            across - fit[:2],
            np.sqrt(np.abs(terms[:, 2:] @ fit[2:] + fit[:2] @ fit[:2])),
        )
        misses = np.abs(length(offsets) - cone)
        kept = wall & (misses <= max(np.quantile(misses[wall], 0.8), 2 * _ROUGHNESS))
    return offsets, cone
