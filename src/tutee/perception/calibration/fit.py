"""The camera's pose that lays the seen arm on its model, and how well the views fix it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, dot, length
from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import transform
from tutee.perception.calibration.figure import Sighting, arm_items
from tutee.perception.calibration.guess import guesses, moving_points
from tutee.perception.calibration.matches import Matches, motion_of, readable
from tutee.robot.kinematics import Kinematics
from tutee.shapes.render import Item, render

FEWEST_VIEWS = 4
# The most that the camera's position and turn may be in doubt, by a jackknife over the views.
_MOST_ERROR, _MOST_TURN = 0.005, np.radians(0.5)
_LEAST_MATCHED = 0.6  # share of the arm's readings that must match its model
_MATCH = 0.015  # between a reading and the model, along its normal
_FEWEST_PIXELS = 150
_COARSE_WIDTH, _FINE_WIDTH = 130, 320


@dataclass(frozen=True, eq=False)
class Calibration:
    """The errors are standard errors, from leaving out each view in turn."""

    world_from_camera: Floats
    position_error: float
    angle_error: float
    residual: float  # the root mean square distance of matched readings from the model
    matched: float  # the share of the arm's readings that lie on the model
    views: int


def calibrate(sightings: Sequence[Sighting], kinematics: Kinematics) -> Calibration:
    """Fails, and does not guess, if the views leave the pose in doubt."""
    if len(sightings) < FEWEST_VIEWS:
        raise CannotDo("too_few_views", f"A calibration needs {FEWEST_VIEWS} poses of the arm.")
    moving = moving_points(sightings)
    if sum(len(points) > _FEWEST_PIXELS for points in moving) < FEWEST_VIEWS - 1:
        raise _failure("nothing moved in the camera's view")
    figures = [arm_items(kinematics, sighting.state) for sighting in sightings]
    lens = sightings[0].frame.intrinsics
    rough = [
        _pull_together(figures, moving, lens, pose)
        for pose in guesses(sightings, moving, kinematics)
    ]
    if not rough:
        raise _failure("no table is in view under the arm")
    pose = max(rough, key=lambda fit: fit[1])[0]
    for scale in (0.03, 0.02, 0.012, 0.008, 0.008, 0.008):
        views = [_by_pixel(*view, pose) for view in zip(figures, sightings, strict=True)]
        systems = np.array([view.equations(scale) for view in views])
        pose = motion_of(_solve(systems.sum(axis=0))) @ pose

    distances = np.concatenate([view.distances for view in views])
    near = np.abs(distances) < _MATCH
    useful = np.array([(np.abs(view.distances) < _MATCH).sum() > _FEWEST_PIXELS for view in views])
    if useful.sum() < FEWEST_VIEWS or near.mean() < _LEAST_MATCHED:
        raise _failure("what the camera saw does not fit the arm's joints")
    twists = np.array([_solve(systems.sum(axis=0) - system) for system in systems[useful]])
    shifts = twists[:, 3:] + np.cross(twists[:, :3], pose[:3, 3])
    error, turn = (_jackknife(samples) for samples in (shifts, twists[:, :3]))
    if error > _MOST_ERROR or turn > _MOST_TURN:
        raise _failure(
            f"the views disagree by {1000 * error:.0f} mm and {np.degrees(turn):.1f} degrees"
        )
    residual = float(np.sqrt(np.mean(distances[near] ** 2)))
    return Calibration(pose, error, turn, residual, float(near.mean()), int(useful.sum()))


def _pull_together(
    figures: Sequence[list[Item]], moving: Sequence[Floats], lens: Intrinsics, pose: Floats
) -> tuple[Floats, float]:
    """ICP against the side of the model that faces the camera, and the share that then fits."""
    lens, rng = lens.decimated(max(lens.width // _COARSE_WIDTH, 1)), np.random.default_rng(0)
    samples = [rng.permutation(points)[:200] for points in moving]
    fitting = 0.0
    for scales in ((0.15, 0.12, 0.1, 0.08), (0.06, 0.04, 0.03, 0.02)):
        models = []
        for figure, points in zip(figures, samples, strict=True):
            view = render(figure, lens, pose)
            seen = view.ids >= 0
            surface = transform(pose, lens.rays()[seen] * view.depth[seen, None])
            if len(surface) and len(points):
                models.append((points, KDTree(surface), view.normals[seen] @ pose[:3, :3].T))
        if not models:
            return pose, 0.0
        for scale in scales:
            system, fitting = np.zeros((6, 7)), 0.0
            for points, tree, normals in models:
                placed = transform(pose, points)
                gaps, nearest = tree.query(placed)
                along = dot(placed - tree.data[nearest], normals[nearest])
                near = gaps < scale
                system += Matches(placed[near], normals[nearest[near]], along[near]).equations(
                    scale
                )
                fitting += float(near.mean()) / len(figures)
            pose = motion_of(_solve(system)) @ pose
        if fitting < 0.15:
            break
    return pose, fitting


def _by_pixel(figure: list[Item], sighting: Sighting, pose: Floats) -> Matches:
    """Each reading against the model on its own ray, away from edges, where cameras err."""
    step = max(sighting.frame.intrinsics.width // _FINE_WIDTH, 1)
    lens, depth = sighting.frame.intrinsics.decimated(step), sighting.frame.depth[::step, ::step]
    view, rays = render(figure, lens, pose), lens.rays()
    facing, kept = dot(view.normals, rays), readable(view, rays) & (depth > 0)
    return Matches(
        transform(pose, rays[kept] * depth[kept, None]),
        view.normals[kept] @ pose[:3, :3].T,
        ((depth - view.depth) * facing)[kept],
    )


def _solve(system: Floats) -> Floats:
    return np.linalg.solve(system[:, :6] + 1e-3 * np.eye(6), system[:, 6])


def _jackknife(samples: Floats) -> float:
    return float(np.sqrt((len(samples) - 1) * np.mean(length(samples - samples.mean(axis=0)) ** 2)))


def _failure(cause: str) -> CannotDo:
    return CannotDo(
        "calibration_failed",
        f"The camera's pose was not found: {cause}. Show the camera the table and most of the arm, "
        "in poses that differ widely, and step out of its view.",
    )
