"""Giving a view's segments other numbers, dividing them, and putting views together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.cloud import Cloud, MergedCloud
from tutee.geometry.hulls import one_per_cell
from tutee.perception.scene import Scene, SceneObject, upright_box
from tutee.perception.view import View

Owners = Mapping[int, Callable[[Floats], Floats]]  # for each, how far points are from it

_FEWEST_POINTS = 25  # of a segment, for an owner to get a part of it
_PATCH = 0.006  # the side of the cells in which areas are counted


def shared_out(view: Scene, claims: Mapping[int, Owners]) -> Scene:
    """Each segment goes to its owner, or point by point to the nearest of its owners."""
    lookup = np.zeros(max([view.labels.max(), *claims]) + 1, np.int32)
    lookup[list(claims)] = [next(iter(owners)) for owners in claims.values()]
    labels, pieces = lookup[view.labels], defaultdict[int, list[SceneObject]](list)
    for segment in view.objects:
        owners = claims[segment.id]
        if len(owners) == 1:
            pieces[next(iter(owners))].append(segment)
            continue
        chosen = _nearest(owners, segment.cloud.points)
        kept = [one for one in owners if np.count_nonzero(chosen == one) >= _FEWEST_POINTS]
        if len(kept) < len(owners):
            owners = {one: owners[one] for one in kept or [int(chosen[0])]}
            chosen = _nearest(owners, segment.cloud.points)
        for owner in owners:
            pieces[owner].append(with_cloud(segment, segment.cloud.select(chosen == owner)))
        rows, columns = np.nonzero(view.labels == segment.id)
        points = View(view.frame, view.world_from_camera).points_at(rows, columns)
        labels[rows, columns] = _nearest(owners, points)
    objects = [_whole(number, parts, Cloud.joined) for number, parts in pieces.items()]
    return replace(view, labels=labels, objects=tuple(objects), merged=())


def renumbered(view: Scene, numbers: Mapping[int, int]) -> Scene:
    """Its labels may be negative."""
    lookup = np.zeros(max(map(abs, numbers), default=0) * 2 + 1, np.int32)
    lookup[list(numbers)] = list(numbers.values())
    pieces = defaultdict[int, list[SceneObject]](list)
    for thing in view.objects:
        pieces[numbers[thing.id]].append(thing)
    objects = [_whole(number, pieces[number], Cloud.joined) for number in sorted(pieces)]
    return replace(view, labels=lookup[view.labels], objects=tuple(objects))


def together(views: Sequence[Scene]) -> Scene:
    """The first view, with the objects of all. Each object has the same number in every view."""
    if len(views) == 1:
        return views[0]
    sides = defaultdict[int, list[SceneObject]](list)
    for view in views:
        for thing in view.objects:
            sides[thing.id].append(thing)
    objects = [
        _whole(number, sorted(sides[number], key=lambda one: -area(one.cloud)), MergedCloud)
        for number in sorted(sides)
    ]
    corners = np.vstack([view.table_outline for view in views]).astype(np.float32)
    outline = cv2.convexHull(corners)[:, 0].astype(float)
    return replace(views[0], objects=tuple(objects), table_outline=outline, merged=tuple(views))


def with_cloud(thing: SceneObject, cloud: Cloud) -> SceneObject:
    centre, size = upright_box(cloud.points)
    return replace(thing, cloud=cloud, centre=centre, size=size)


def area(cloud: Cloud) -> int:
    """In cells, so that a near camera's many points count no more than a far one's few."""
    return len(one_per_cell(cloud.points, _PATCH))


def _whole(
    number: int, parts: Sequence[SceneObject], join: Callable[[Sequence[Cloud]], Cloud]
) -> SceneObject:
    largest = replace(max(parts, key=lambda part: float(part.size.prod())), id=number)
    return largest if len(parts) == 1 else with_cloud(largest, join([p.cloud for p in parts]))


def _nearest(owners: Owners, points: Floats) -> Ints:
    distances = [distances_of(points) for distances_of in owners.values()]
    chosen: Ints = np.array(list(owners))[np.argmin(distances, axis=0)]
    return chosen
