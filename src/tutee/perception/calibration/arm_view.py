"""What one frame of the arm says about a calibration that is nearly right.

An error is a twist in the optical frame: it carries readings to where the calibration expects them.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree

from tutee.geometry.arrays import Floats, Ints, Mask, dot, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.perception.calibration.figure import Sighting, arm_items
from tutee.perception.calibration.matches import Matches, motion_of, readable
from tutee.robot.kinematics import HAND, Kinematics
from tutee.shapes.render import render

_WIDTH = 200  # of the image that the model is drawn in
# Each link counts with the base, the elbow or the hand.
_PARTS = np.array([0, 0, 0, 4, 4, *[HAND] * 6])
_MOST_POINTS, _FEWEST_POINTS = 1500, 40
# The error of one reading, counting that its neighbours share it. Far off, depth runs in waves.
_READING, _READING_AT_A_METRE = 0.006, 0.012
_TOLERANCE = 0.004, 0.015  # metres of a match with the model: least and most, by the noise
_THROUGH = 0.025  # a reading this far behind the model shows that nothing is there
# In metres: how far around the model the arm is sought, and how large a correction has the model
# drawn again.
_SEARCH, _FAR = 0.06, 0.008
_WELL_MATCHED = 0.85  # share of the model's points; with fewer matched, the wider search runs


@dataclass(frozen=True, eq=False)
class PartView:
    """Of one part of the arm: the likeliest errors solve `system[:, :6] @ error = system[:, 6]`."""

    link: int  # that it counts with
    centre: Floats  # in the optical frame
    system: Floats


@dataclass(frozen=True, eq=False)
class ArmView:
    parts: list[PartView]  # those that are plainly seen
    missing: bool  # the camera sees through where the arm must be, whatever small error is allowed


@dataclass(frozen=True, eq=False)
class _Model:
    """The arm's visible side, in the optical frame as calibrated. Normals face the camera."""

    points: Floats
    normals: Floats
    parts: Ints


@dataclass(frozen=True, eq=False)
class _Fit:
    error: Floats
    matches: Matches
    parts: Ints  # of each match
    tolerance: float

    @property
    def matched(self) -> Mask:
        return np.abs(self.matches.distances) < self.tolerance

    @property
    def through(self) -> Mask:
        return self.matches.distances < -_THROUGH

    @property
    def close(self) -> int:
        """A count by which two fits compare, whatever their tolerances."""
        return int((np.abs(self.matches.distances) < _TOLERANCE[0]).sum())


def view_arm(
    sighting: Sighting, kinematics: Kinematics, calibrated: Floats, guess: Floats, prior: Floats
) -> ArmView:
    """`calibrated` is `world_from_camera`, and `prior` the inverse covariance around `guess`."""
    frame = sighting.frame
    model = _draw(sighting, kinematics, calibrated, guess)
    if len(model.points) < _FEWEST_POINTS:
        return ArmView([], missing=False)
    fit = _refine(frame, model, guess, guess, prior)
    if fit.close < _WELL_MATCHED * len(fit.parts):
        other = _refine(frame, model, _search(frame, model, calibrated, guess, prior), guess, prior)
        fit = other if other.close > 1.05 * fit.close else fit
    if length(transform(motion_of(fit.error - guess), model.points) - model.points).max() > _FAR:
        # From there the camera sees other parts of the arm, above all at the image's border.
        model = _draw(sighting, kinematics, calibrated, fit.error)
        fit = _refine(frame, model, fit.error, guess, prior)
    matched, through = fit.matched, fit.through
    if through.sum() > max(_FEWEST_POINTS, 0.7 * matched.sum()):
        return ArmView([], missing=True)
    parts = []
    for part in np.unique(fit.parts):
        own = fit.parts == part
        count = matched[own].sum()
        if count > max(_FEWEST_POINTS, 0.4 * own.sum(), 4 * through[own].sum()):
            matches = fit.matches.only(own & matched)
            centre = matches.points.mean(axis=0)
            doubt = max(_READING_AT_A_METRE * centre[2] ** 2, _READING)
            system = matches.equations(fit.tolerance) / doubt**2
            system[:, 6] += system[:, :6] @ fit.error
            parts.append(PartView(int(part), centre, system))
    return ArmView(parts, missing=False)


def _draw(sighting: Sighting, kinematics: Kinematics, calibrated: Floats, error: Floats) -> _Model:
    lens, motion = sighting.frame.intrinsics, motion_of(error)
    lens = lens.decimated(max(round(lens.width / _WIDTH), 1))
    view, rays = (
        render(arm_items(kinematics, sighting.state), lens, calibrated @ motion),
        lens.rays(),
    )
    pixels = np.flatnonzero(readable(view, rays))
    pixels = pixels[:: 1 + len(pixels) // _MOST_POINTS]
    points = rays.reshape(-1, 3)[pixels] * view.depth.ravel()[pixels, None]
    normals = view.normals.reshape(-1, 3)[pixels]
    normals *= -np.sign(dot(normals, points))[:, None]
    parts = _PARTS[view.ids.ravel()[pixels]]
    return _Model(transform(motion, points), normals @ motion[:3, :3].T, parts)


def _refine(frame: Frame, model: _Model, error: Floats, guess: Floats, prior: Floats) -> _Fit:
    """Each point of the model against the reading on its own ray."""
    fit = _by_ray(frame, model, error)
    for least in (0.015, 0.01, 0.007, 0, 0):
        error = _step(fit.matches, max(fit.tolerance, least), error, guess, prior)
        fit = _by_ray(frame, model, error)
    return fit


def _by_ray(frame: Frame, model: _Model, error: Floats) -> _Fit:
    motion, lens = motion_of(error), frame.intrinsics
    expected = transform(invert(motion), model.points)
    columns, rows = np.rint(lens.project(expected)).astype(int).T
    inside = (columns >= 0) & (columns < lens.width) & (rows >= 0) & (rows < lens.height)
    depth = frame.depth[rows * inside, columns * inside]
    read = inside & (depth > 0) & np.isfinite(depth)
    points = transform(motion, expected[read] * (depth[read] / expected[read, 2])[:, None])
    distances = dot(points - model.points[read], model.normals[read])
    near = np.abs(distances[np.abs(distances) < _TOLERANCE[1]])
    tolerance = float(np.clip(6 * np.median(near) if len(near) else 0, *_TOLERANCE))
    return _Fit(
        error, Matches(points, model.normals[read], distances), model.parts[read], tolerance
    )


def _search(
    frame: Frame, model: _Model, calibrated: Floats, guess: Floats, prior: Floats
) -> Floats:
    """Each point of the model against the nearest reading, which reaches some centimetres."""
    coarse, motion = frame.coarse(), motion_of(guess)
    lens, expected = coarse.intrinsics, transform(invert(motion), model.points)
    around = np.zeros(coarse.depth.shape, np.uint8)
    columns, rows = np.rint(lens.project(expected)).astype(int).T
    around[rows.clip(0, lens.height - 1), columns.clip(0, lens.width - 1)] = 1
    reach = int(_SEARCH * lens.fx / np.median(expected[:, 2]))
    around = cv2.dilate(around, np.ones((2 * reach + 1,) * 2, np.uint8))
    readings = coarse.points()[(around > 0) & (coarse.depth > 0) & np.isfinite(coarse.depth)]
    readings = readings[transform(calibrated @ motion, readings)[:, 2] > 0.025]  # not the table
    if len(readings) < _FEWEST_POINTS:
        return guess
    tree, error, step = KDTree(readings), guess, 1 + len(expected) // 300
    points, normals = model.points[::step], model.normals[::step]
    for scale in _SEARCH * np.array([1, 1, 0.8, 0.6, 0.5, 0.4, 0.3, 0.25]):
        motion = motion_of(error)
        gaps, nearest = tree.query(transform(invert(motion), points), distance_upper_bound=scale)
        near = gaps < scale
        placed = transform(motion, readings[nearest[near]])
        matches = Matches(placed, normals[near], dot(placed - points[near], normals[near]))
        # These matches are rough, so the prior counts for more.
        error = _step(matches, scale, error, guess, prior * (scale / _TOLERANCE[1]) ** 2)
    return error


def _step(matches: Matches, scale: float, error: Floats, guess: Floats, prior: Floats) -> Floats:
    system = matches.equations(scale) / _READING**2
    return error + np.linalg.solve(system[:, :6] + prior, system[:, 6] + prior @ (guess - error))
