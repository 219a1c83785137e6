"""Which plane things stand on: a small network tells a table from walls, floors and lids."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.perception.planes import Grid, Plane, margins_within, outline_of
from tutee.perception.weights import Weights, read_weights

WEIGHTS_FILE = Path(__file__).with_name("table_choice.npz")
_FEATURES, _WIDTH = 27, 32
LAYER_SHAPES = {"first": (2 * _FEATURES, _WIDTH), "second": (_WIDTH, _WIDTH), "merit": (_WIDTH, 1)}

_LOWEST_TABLE = 0.3  # above the floor; a flat surface any lower is the top of an object
_FURNITURE_AREA = 0.09  # square metres: more than any face of a cereal box
_PARALLEL = 0.96  # cosine between the normals of two planes


def choose_table(grid: Grid, planes: Sequence[Plane]) -> Plane:
    if len(planes) == 1:
        return planes[0]
    best = merits(read_weights(WEIGHTS_FILE), describe_planes(grid, planes)).argmax()
    return planes[int(best)]


def merits(weights: Weights, features: Any) -> Any:
    """Of each plane, for numpy arrays and torch tensors alike."""
    for name in ("first", "second"):
        features = (features @ weights[name] + weights[f"{name}.bias"]).clip(min=0)
    return (features @ weights["merit"])[..., 0]


def describe_planes(grid: Grid, planes: Sequence[Plane]) -> Floats:
    """A row for each: its own features, and how far each falls short of the other planes' best."""
    seen = np.flatnonzero(grid.points[:, 2] > 0)[::2]
    points, normals, slack = grid.points[seen], grid.normals[seen], 1.5 * grid.tolerances[seen]
    ups, centres = np.array([p.normal for p in planes]), np.array([p.centre for p in planes])
    areas, shares = np.array(
        [(p.area, np.count_nonzero(p.cells) / 2 / len(seen)) for p in planes]
    ).T
    offsets = np.array([plane.distance for plane in planes])[:, None]
    heights, rises = ups @ points.T + offsets, ups @ centres.T + offsets  # over each plane
    is_large = (areas > _FURNITURE_AREA) | (shares > 0.12)
    loose = (np.abs(heights[is_large]) > slack).all(axis=0)
    agreements, angles = ups @ normals.T, ups @ ups.T
    rows = []
    for index, plane in enumerate(planes):
        height, rise, agreement = heights[index], rises[index], agreements[index]
        axes = plane.axes()[:2].T
        outline, places = outline_of(grid.points[plane.cells] @ axes), points @ axes
        inset = margins_within(outline, places)
        over, under = height > slack, height < -slack
        load = (over & (inset > 0.01) & (height < _LOWEST_TABLE)) * np.exp(-np.abs(height) / 0.1)
        parallel, beside = angles[index] > _PARALLEL, inset > -0.1
        things = over & loose & beside
        amounts = np.array([
            load * loose,
            load,
            things,
            things & (np.abs(agreement) < 0.25),
            things & (agreement > 0.95),
            over & ~loose & beside,
            over & (height > _LOWEST_TABLE),
            under & (height > -0.04) & beside,
            under & (height > -_LOWEST_TABLE) & beside,
            under & (height < -_LOWEST_TABLE),
            under & (inset > 0),
        ]).mean(axis=1)  # fmt: skip
        others = np.array([
            parallel & (rise < -_LOWEST_TABLE),
            parallel & (rise < -0.015) & (rise > -_LOWEST_TABLE),
            parallel & (rise > 0.015) & (rise < _LOWEST_TABLE),
            parallel & (rise > _LOWEST_TABLE),
            (np.abs(angles[index]) < 0.15) & (rise > 0),
            (angles[index] > 0.15) & ~parallel & (rise > 0),
        ]) @ areas  # fmt: skip
        # Walls that lean outward all round a floor balance each other.
        around = (shares * (rise > 0.01)) @ ups @ axes
        filled = plane.area / (cv2.contourArea(outline.astype(np.float32)) + 0.001)
        off_centre = places[things].mean(axis=0) - plane.centre @ axes if things.any() else (0, 0.4)
        right, down, ahead = plane.normal
        rows.append([
            *np.log1p(amounts * 200) / 2.5, *np.log1p(others * 30) / 2,
            np.log(shares[index]) / 2 + 1, np.log(plane.area + 1e-4) / 2 + 1, min(filled, 1.2),
            abs(right), down, ahead, np.log(plane.distance + 0.05),
            3 * np.hypot(*plane.centre[:2]) / plane.centre[2], 3 * np.hypot(*around),
            5 * np.hypot(*off_centre),
        ])  # fmt: skip
    features = np.clip(np.array(rows, np.float32), -4, 4)
    return np.hstack([features, features - features.max(axis=0)])
