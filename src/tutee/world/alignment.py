"""Laying one camera's view onto another's, since two calibrations never quite agree."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import (
    invert,
    make_pose,
    motion_about,
    rotation_from_axes,
    transform,
    yaw_rotation,
)
from tutee.perception.scene import Scene
from tutee.perception.view import View
from tutee.world.finding import spread
from tutee.world.segments import with_cloud

MOST_SHIFT = 0.02  # metres that a view may be slid onto another
_MOST_TURN = np.radians(2.0)  # and how far it may be turned
_PROBES = 400  # of each view's objects
_TOLERANCE = 0.003  # a depth camera's noise at a metre
_MATCH_WORTH = 0.3  # of a probe on seen surface, against one that is seen through
_PRIOR = 0.03  # the cost of the largest correction, which settles what the views leave open
_ON_TABLE = (0.03, 0.008, 0.004)  # from the plane, in each round of fitting it
_FEWEST_ON_TABLE = 150  # of every eighth row and column


def aligned(view: Scene, onto: Scene) -> Scene:
    """Its table is laid on the other's, and then slid until neither sees through the objects.

    Opposite cameras share little surface, but each bounds the other's objects by its silhouettes.
    """
    own, other = _table_pose(view), _table_pose(onto)
    if own is not None and other is not None:
        view = _moved(view, other @ invert(own))
    if not view.objects or not onto.objects:
        return view
    mine, theirs = _probes(view), _probes(onto)
    my_view, their_view = (View(one.frame, one.world_from_camera) for one in (view, onto))
    middle, most = mine.mean(axis=0), np.array([MOST_SHIFT, MOST_SHIFT, _MOST_TURN])
    best, reach = np.zeros(3), most
    for count in (7, 5, 5):
        steps = np.linspace(-1, 1, count)
        tried = best + reach * np.array(list(product(steps, steps, (-0.7, 0, 0.7))))
        motions = motion_about(middle, yaw_rotation(tried[:, 2]), middle + tried * (1, 1, 0))
        costs = _misfit(their_view, transform(motions, mine))
        costs += _misfit(my_view, transform(invert(motions), theirs))
        index = (costs + _PRIOR * length(tried / most) ** 2).argmin()
        best, reach = tried[index], reach * (2 / (count - 1), 2 / (count - 1), 0.5)
    return _moved(view, motions[index])


def contradicted(view: Scene, by: Scene) -> list[float]:
    """For each object of either: the share of it that the other view sees through."""
    return [
        float(sight.sees_through(spread(thing.cloud, 200).points).mean())
        for one, other in ((view, by), (by, view))
        for sight in [View(other.frame, other.world_from_camera)]
        for thing in one.objects
    ]


def _misfit(view: View, points: Floats) -> Floats:
    behind = view.look_up(points, slack=0)[0]
    through = np.clip(-np.nan_to_num(behind) / _TOLERANCE, 0, 1)
    matched = np.fmax(1 - np.abs(behind) / (1.5 * _TOLERANCE), 0)
    misfit: Floats = (through - _MATCH_WORTH * matched).mean(axis=-1)
    return misfit


def _probes(view: Scene) -> Floats:
    each = max(_PROBES // len(view.objects), 20)
    return Cloud.joined([spread(thing.cloud, each) for thing in view.objects]).points


def _table_pose(view: Scene) -> Floats | None:
    """Of the table as this view has it, under the world's origin; None if too little shows."""
    frame, every = view.frame, np.s_[::8, ::8]
    bare = (frame.depth[every] > 0) & (view.labels[every] == 0)
    local = frame.intrinsics.decimated(8).rays()[bare] * frame.depth[every][bare, None]
    points = transform(view.world_from_camera, local)
    terms = points * (1, 1, 0) + (0, 0, 1)
    plane: Floats = np.zeros(3)
    for most in _ON_TABLE:
        near = np.abs(points[:, 2] - terms @ plane) < most
        if near.sum() < _FEWEST_ON_TABLE:
            return None
        plane = np.linalg.lstsq(terms[near], points[near, 2], rcond=None)[0]
    axes = rotation_from_axes(np.append(-plane[:2], 1), np.array([1.0, 0, 0]))
    return make_pose(axes, (0, 0, plane[2]))


def _moved(view: Scene, motion: Floats) -> Scene:
    pose = motion @ view.world_from_camera
    return replace(
        view,
        frame=replace(view.frame, world_from_camera=pose),
        world_from_camera=pose,
        objects=tuple(with_cloud(one, one.cloud.transformed(motion)) for one in view.objects),
        table_outline=transform(motion, np.pad(view.table_outline, ((0, 0), (0, 1))))[:, :2],
    )
