"""Finding a remembered object in a new view, at or near the place where it is expected."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask, length
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import invert, transform
from tutee.perception.colors import tints
from tutee.perception.scene import Scene
from tutee.perception.view import square
from tutee.world.belief import Belief
from tutee.world.entity import Entity
from tutee.world.registration import FAR, FREE, LEVEL, SLIDING, Model, levelled, tilt_of
from tutee.world.sight import Views

ON_SHAPE = 0.007  # a reading this near to a known shape is explained by it
_SAMPLES = 300  # of each segment
# Share of a shape that the camera may see through where it still stands; more if the arm has just
# set it down.
_MOST_SEEN_THROUGH, _MOST_IF_PLACED = 0.06, 0.15
_STILL = 0.003  # the sensor's waves look like a motion this small
# Gates in metres for each round of registration: of an object that may have been nudged, and of one
# that the arm has set down.
_NUDGED = (0.02, 0.012, 0.008, 0.008, 0.008)
_PLACED = (0.04, 0.04, 0.03, 0.02, 0.02, 0.012, 0.012, 0.008, 0.008, 0.008, 0.008)
_SETTLES_BACK = np.radians(12)  # an object that is set down with less tilt falls level
_LEAST_TILT = np.radians(4)  # a smaller fitted tilt is noise
_BETTER = 0.8  # a pose must bring the misfit down to this share, or it is only noise
_OTHER_TINT = 0.14  # distance between tints beyond which it is another object


class Readings:
    """One look's segments, and a few points of each."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.view = scene, Views.of(scene)
        clouds = [spread(one.cloud, _SAMPLES) for one in scene.objects]
        self.samples = Cloud.joined(clouds)
        self.segments: Ints = np.repeat([one.id for one in scene.objects], list(map(len, clouds)))

    @cached_property
    def _labelled(self) -> Mask:
        each = [(view.labels > 0).view(np.uint8) for view in self.scene.views]
        return np.concatenate([cv2.dilate(mask, square(5)).ravel() > 0 for mask in each])

    def refute(self, points: Floats) -> Mask:
        """Points of an object that are not there."""
        behind, pixels = self.view.look_up(points, slack=0)
        # A flat thing lies too close to the table to be seen through.
        bare = (behind < -0.002) & (points[:, 2] < 0.012) & ~self._labelled[pixels]
        refuted: Mask = self.view.sees_through(points) | bare
        return refuted


@dataclass(frozen=True, eq=False)
class Fit:
    """One remembered object, laid into the view."""

    belief: Belief
    pose: Floats | None  # its `Entity.motion`
    placed: bool  # by the arm, and not seen since
    readings: Readings

    @property
    def model(self) -> Model:
        turned = self.pose is not None and np.trace(self.pose[:3, :3]) < 2.98
        return self.belief.all_sides if self.placed or turned else self.belief.seen_side

    @property
    def matrix(self) -> Floats:
        return np.eye(4) if self.pose is None else self.pose

    def distances_of(self, points: Floats, most: float = FAR) -> Floats:
        return self.model.distances(transform(invert(self.matrix), points), most)

    @cached_property
    def nearby(self) -> Mask:
        middle = transform(self.matrix, self.model.points.mean(axis=0))
        return length(self.readings.samples.points - middle) < self.model.radius + FAR

    @cached_property
    def distances(self) -> Floats:
        """Of each sample."""
        distances = np.full(len(self.nearby), np.inf)
        distances[self.nearby] = self.distances_of(self.readings.samples.points[self.nearby], 0.02)
        return distances

    @cached_property
    def refuted(self) -> float:
        """The share of all that was ever seen of it that is not there."""
        seen = spread(self.belief.seen_sparsely, 1000).points
        return float(self.readings.refute(transform(self.matrix, seen)).mean())

    @property
    def stands(self) -> bool:
        """Whether it may be there, seen or hidden."""
        return self.refuted < (_MOST_IF_PLACED if self.placed else _MOST_SEEN_THROUGH)

    @cached_property
    def _silhouettes(self) -> list[Ints]:
        """In each view, for points all over its silhouette: the pixel that confirms each, or 0."""
        points, confirming = transform(self.matrix, self.model.points), []
        for view in self.readings.view.each:
            behind, pixels = view.look_up(view.foremost(points, 0.005), slack=0)
            confirming.append(pixels * (np.abs(behind) < 0.015))
        return confirming

    def share_shown(self, scene: Scene, label: int | None = None) -> float:
        """Of its silhouette in the best view, by pixels with this label or with any.

        Its ragged edge is not held against it.
        """
        shares = []
        for view, pixels in zip(scene.views, self._silhouettes, strict=True):
            labels = view.labels.take(pixels) * (pixels > 0)
            shares.append(np.mean(labels > 0 if label is None else labels == label))
        return min(float(max(shares)) / 0.8, 1.0)

    def misfit(self, which: Mask) -> float:
        return float(np.mean(np.minimum(self.distances[which], ON_SHAPE) ** 2))


def find(readings: Readings, known: Sequence[Entity], placed: Collection[int]) -> dict[int, Fit]:
    """For each that may be about where it is expected, in view or not, its best pose."""
    expected = {}
    for one in known:
        assert isinstance(one.belief, Belief)
        expected[one.id] = Fit(one.belief, one.motion, one.id in placed, readings)
    fits = {number: fit for number, fit in expected.items() if fit.stands and not fit.placed}
    # What the arm put down is the least certain, so it is given what the others leave.
    for number in sorted(expected, key=lambda number: number in placed):
        fits.pop(number, None)
        fit = expected[number]
        taken = least_distances(readings, fits.values())
        mine = fit.nearby & ((taken > ON_SHAPE) | (fit.distances < taken))
        if mine.any():
            fit = _set_down(fit, mine) if fit.placed else _nudged(fit, mine)
        if fit.stands and not _has_other_color(fit, mine):
            fits[number] = fit
    return fits


def least_distances(readings: Readings, fits: Iterable[Fit]) -> Floats:
    """Of each sample, from the nearest of these shapes."""
    far = np.full(len(readings.samples), np.inf)
    least: Floats = np.min([far, *(fit.distances for fit in fits)], axis=0)
    return least


def _nudged(fit: Fit, mine: Mask) -> Fit:
    mine = mine & np.isfinite(fit.distances)
    if not mine.any() or (fit.refuted < 0.01 and np.mean(fit.distances[mine] < _STILL) > 0.8):
        return fit
    seen = fit.readings.samples.points[mine]
    # If nothing says that it moved, only points on it may, and not a newcomer beside it.
    gates = _NUDGED[2:] if fit.refuted < 0.01 else _NUDGED
    better = replace(fit, pose=fit.model.register(fit.matrix, seen, gates, SLIDING))
    shift = length(transform(better.matrix @ invert(fit.matrix), seen) - seen).mean()
    is_better = better.misfit(mine) < _BETTER * fit.misfit(mine) or not fit.stands
    return better if shift > _STILL and is_better and better.refuted < fit.refuted + 0.01 else fit


def _set_down(fit: Fit, mine: Mask) -> Fit:
    model, seen, pose = fit.model, fit.readings.samples.points[mine], fit.matrix
    if tilt_of(pose) < _SETTLES_BACK:
        pose = levelled(pose, model.points.mean(axis=0))
    level = replace(fit, pose=model.register(pose, seen, _PLACED, LEVEL))
    tilted = replace(fit, pose=model.register(level.matrix, seen, _PLACED[3:], FREE))
    near = mine & (np.minimum(level.distances, tilted.distances) < 0.015)
    if not near.any():
        return fit
    leans = tilt_of(tilted.matrix @ invert(level.matrix)) > _LEAST_TILT
    best = tilted if leans and tilted.misfit(near) < _BETTER * level.misfit(near) else level
    return best if best.stands else fit


def _has_other_color(fit: Fit, mine: Mask) -> bool:
    """Someone may have put its like in its place."""
    known, samples = fit.belief.seen_sparsely, fit.readings.samples
    if fit.placed or known.colors is None or samples.colors is None or not mine.any():
        return False
    local = transform(invert(fit.matrix), samples.points[mine])
    distances, matches = fit.belief.seen_side.nearest(local, 0.004)
    on = np.isfinite(distances)
    if on.sum() < 20 or fit.share_shown(fit.readings.scene) < 0.3:
        return False
    changes = tints(samples.colors[mine][on]) - tints(known.colors[matches[on]])
    return bool(length(np.median(changes, axis=0)) > _OTHER_TINT)


def spread(cloud: Cloud, most: int) -> Cloud:
    """At most so many of its points."""
    if len(cloud) <= most:
        return cloud
    # Equal steps would fall in step with the image's rows.
    return cloud.select((np.arange(most) * 0.618034 % 1 * len(cloud)).astype(int))
