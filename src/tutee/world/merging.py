"""Several views of one moment as one scene, in which each object appears once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, count

import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, length
from tutee.geometry.cloud import Cloud
from tutee.perception.scene import Scene, SceneObject
from tutee.perception.view import View
from tutee.world.belief import Belief
from tutee.world.finding import spread
from tutee.world.likeness import tint_of
from tutee.world.registration import Model
from tutee.world.segments import Owners, area, renumbered, shared_out, together

_SAMPLES, _MODEL_POINTS = 300, 2500  # of each segment
_SAME_SURFACE = 0.005  # between two aligned cameras' readings
_SHARED = 0.15  # share of either segment that both views must show; a neighbour's seam is less
# Opposite cameras share only the top of a tall, thin thing. These are the metres that count as its
# top, and their weight against the whole.
_TOP, _TOP_WORTH = 0.01, 0.4
_TOUCHING, _APART = 0.008, 0.015  # metres between two segments that touch, and that do not
_SEAM = 0.03  # share of a segment that must touch an object to continue it
_GUESSED, _MOSTLY = 0.012, 0.55  # the error of a guessed side, and the share that must lie on it
_FARTHEST_SIDE = 0.12  # from all that was seen of its object
_GAP = 0.008  # the side of the cells in which the pieces of a segment must meet
_CRUMB = 25  # cells, or 9 square centimetres: a smaller segment is part of what it touches
_LOOSE = 25  # points, of the least piece that is judged apart
_SAME_TINT = 0.08  # distance between tints within which two pieces may be one object


def merged(views: Sequence[Scene]) -> Scene:
    """The views are aligned already. Where two segment a thing differently, the earlier decides."""
    done = list(views[:1])
    for whole in views[1:]:
        view, parents = _in_pieces(whole)
        scene = together(done)
        known = {thing.id: thing for thing in scene.objects}
        models = {n: Model(spread(one.cloud, _MODEL_POINTS).points) for n, one in known.items()}
        links = _links(view, done, known)
        linked = {number for numbers in links.values() for number in numbers}
        claims: dict[int, Owners] = {}
        same = {number: number for number in known}
        for segment in sorted(view.objects, key=lambda one: one.id):
            parent = parents.get(segment.id)
            scrap = parent is not None or area(segment.cloud) < _CRUMB
            owners = links[segment.id] or _far_side_of(segment, scrap, scene, models, linked)
            if not owners and parent in claims:
                claims[segment.id] = claims[parent]
                continue
            for one, other in combinations(owners, 2):
                if _are_pieces(known[one], known[other], models[one]):
                    same = {n: same[one] if to == same[other] else to for n, to in same.items()}
            new = max(same, default=0) + 1
            claims[segment.id] = {n: _distance_to(models[n]) for n in owners} or {new: length}
            same |= {} if owners else {new: new}
        done = [renumbered(one, same) for one in (*done, shared_out(view, claims))]
    return together(done)


def _in_pieces(view: Scene) -> tuple[Scene, dict[int, int]]:
    """Each loose piece of a segment gets a number of its own. Also returns each one's segment.

    That a loose handle is a mug's was one view's guess, and another may know better.
    """
    numbers, parents = count(int(view.labels.max()) + 1), dict[int, int]()
    claims: dict[int, Owners] = {}
    for segment in view.objects:
        points = segment.cloud.points
        cells = tuple(((points - points.min(axis=0)) / _GAP).astype(int).T)
        filled = np.zeros(np.max(cells, axis=1) + 1, bool)
        filled[cells] = True
        pieces = ndimage.label(filled, np.ones((3, 3, 3)))[0][cells]
        sizes = np.bincount(pieces)
        largest, *loose = (n for n in np.argsort(-sizes) if sizes[n] >= min(_LOOSE, sizes.max()))
        if segment.fixed or not loose:
            claims[segment.id] = {segment.id: length}
            continue
        own = {segment.id: largest, **{next(numbers): piece for piece in loose}}
        parents |= {number: segment.id for number in own if number != segment.id}
        claims[segment.id] = {n: _distance_to(Model(points[pieces == at])) for n, at in own.items()}
    return shared_out(view, claims), parents


def _links(
    view: Scene, earlier: Sequence[Scene], known: Mapping[int, SceneObject]
) -> dict[int, list[int]]:
    """For each segment, the known objects with which it shares a surface, the most first."""
    shares = np.zeros((view.labels.max() + 1, max(known, default=0) + 1))
    rows, columns = shares.shape
    own = View(view.frame, view.world_from_camera)
    for other in earlier:
        theirs = View(other.frame, other.world_from_camera)
        for one in view.objects:
            found = _shares(one.cloud, theirs, other.labels, columns)
            shares[one.id] = np.maximum(shares[one.id], found)
        for one in other.objects:
            found = _shares(one.cloud, own, view.labels, rows)
            shares[:, one.id] = np.maximum(shares[:, one.id], found)
    shares[:, 0] = 0
    return {
        one.id: [int(n) for n in np.argsort(-shares[one.id]) if shares[one.id, n] > _SHARED]
        for one in view.objects
    }


def _shares(cloud: Cloud, view: View, labels: Ints, most_labels: int) -> Floats:
    """For each label of the other view: how much of the cloud it shows."""
    heights = cloud.points[:, 2]
    top = cloud.select(heights > np.quantile(heights, 0.99) - _TOP)
    shares = []
    for part, worth in ((cloud, 1.0), (top, _TOP_WORTH)):
        behind, pixels = view.look_up(spread(part, _SAMPLES).points, slack=0)
        votes = labels.take(pixels[np.abs(behind) < _SAME_SURFACE])
        shares.append(worth * np.bincount(votes, minlength=most_labels) / len(behind))
    most: Floats = np.max(shares, axis=0)
    return most


def _far_side_of(
    segment: SceneObject, scrap: bool, scene: Scene, models: Mapping[int, Model], linked: set[int]
) -> list[int]:
    """The known object, if any, that a segment belongs to though no earlier view shows it."""
    points, merits = spread(segment.cloud, _SAMPLES).points, {}
    for one in scene.objects:
        distances = models[one.id].distances(points, _FARTHEST_SIDE)
        if np.isinf(distances).all() or one.fixed != segment.fixed:
            continue
        as_tall = abs(_top_of(one) - _top_of(segment)) < _APART and one.id not in linked
        touches = float(np.mean(distances < _TOUCHING))
        if touches > _SEAM and (as_tall or scrap or one.fixed):
            merits[one.id] = touches
        elif not one.fixed:
            shape = Belief(scene, one.id, one.cloud).shape
            # What lies in a cup is on its hull too, and is no part of it.
            guess = shape.surface if shape.hollow else np.vstack([shape.surface, shape.skin])
            most = _SAME_SURFACE if shape.hollow else _GUESSED
            if (share := np.isfinite(Model(guess).distances(points, most)).mean()) > _MOSTLY:
                merits[one.id] = float(share)
    return sorted(merits, key=lambda number: -merits[number])[:1]


def _are_pieces(one: SceneObject, other: SceneObject, model: Model) -> bool:
    """Of two that a later view shows as one: whether they were parted only by what hid the join."""
    points = spread(other.cloud, _MODEL_POINTS).points
    if one.fixed != other.fixed or np.isfinite(model.distances(points, _APART)).any():
        return False
    first, second = tint_of(one), tint_of(other)
    return first is not None and second is not None and bool(length(first - second) < _SAME_TINT)


def _distance_to(model: Model) -> Callable[[Floats], Floats]:
    return lambda points: model.distances(points, np.inf)


def _top_of(thing: SceneObject) -> float:
    return float(thing.centre[2] + thing.size[2] / 2)
