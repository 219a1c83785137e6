"""Taught grasps, tied to the local shape that they hold, and carried over to other objects.

Objects of one affordance rest alike, so a template may only turn about the vertical. Spin images
and the place on the object shortlist keypoints; laying the taught patch over each finds the turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import (
    invert,
    make_pose,
    motion_about,
    rotation_angle,
    rotation_from_vector,
    transform,
    yaw_rotation,
)
from tutee.grasping.candidates import jittered
from tutee.grasping.contact import feel
from tutee.grasping.grasp import Grasp
from tutee.grasping.judge import Judge
from tutee.grasping.search import distinct
from tutee.objects.spin import spin_images
from tutee.robot.hand import MAX_WIDTH, PALM_DEPTH, TIP_REACH, hand_corners
from tutee.world.grid import thinned
from tutee.world.sight import Sight
from tutee.world.solid import Solid

_SPACING = 0.005  # metres between a surface's points, at the finest
_SUPPORT = 0.05  # metres around a keypoint that its spin image and its patch cover
_MOST_POINTS = 1500
_MOST_KEYPOINTS = 250
_SHORTLIST = 24
_PATCH_POINTS = 48
_YAWS = np.radians(np.arange(0, 360, 15))
_FAR_OFF = 0.02  # a point this far from the other surface has no counterpart
_MATCHES_KEPT = 8
_TRIES_PER_MATCH = 120
_SWINGS = np.radians([0, -30, 30, -60, 60, -90, 90])
_SWING_ODDS = np.array([4, 1, 1, 1, 1, 1, 1]) / 10  # the taught direction is tried most often
_FURTHEST_DRIFT = 0.03  # metres that the hand may settle from the matched place
_WIDEST_PART = 0.025  # metres; a narrower grasp is taken to be on a handle or a rim


@dataclass(frozen=True, eq=False)
class Outline:
    """As much of a `Solid` as matching needs, and the memory keeps."""

    seen: Floats
    surface: Floats
    centre: Floats

    @staticmethod
    def of(solid: Solid) -> Outline:
        return Outline(
            _at_most(solid.seen, _MOST_POINTS),
            _at_most(solid.surface, _MOST_POINTS),
            solid.centre_of_mass,
        )

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.surface)

    @cached_property
    def keypoints(self) -> Floats:
        return _at_most(self.seen, _MOST_KEYPOINTS)

    @cached_property
    def features(self) -> Floats:
        return self.describe(self.keypoints)

    def describe(self, keypoints: Floats) -> Floats:
        """The spin image about the vertical, then the shares of the object's height and radius."""
        up = np.broadcast_to([0.0, 0.0, 1.0], keypoints.shape)
        spins = np.sqrt(spin_images(self.surface, keypoints, up, support=_SUPPORT))
        height = keypoints[:, 2] / (self.surface[:, 2].max() + 0.03)
        radius = length((keypoints - self.centre)[:, :2])
        radius /= length((self.surface - self.centre)[:, :2]).max() + 0.01
        return np.column_stack([0.7 * spins, height, radius])

    def patch(self, keypoint: Floats) -> Floats:
        """A fixed number of the points around it, denser towards it."""
        distances = length(self.surface - keypoint)
        order = np.argsort(distances)[: max(np.count_nonzero(distances < _SUPPORT), 1)]
        ranks = np.linspace(0, 1, _PATCH_POINTS) ** 2 * (len(order) - 1)
        points: Floats = self.surface[order[ranks.astype(int)]]
        return points

    def gaps(self, points: Floats) -> Floats:
        """From each point to the surface, as a share of `_FAR_OFF`."""
        distances: Floats = self.tree.query(points, distance_upper_bound=_FAR_OFF)[0]
        return np.minimum(distances / _FAR_OFF, 1.0)


@dataclass(frozen=True, eq=False)
class Template:
    outline: Outline  # of the object that it was taught on
    world_from_tcp: Floats
    keypoint: Floats  # the middle of what was seen between the fingers
    width: float

    @property
    def worst_mismatch(self) -> float:
        """A handle or a rim must be told from the parts around it; bodies may differ more."""
        return 0.97 if self.width < _WIDEST_PART else 1.1


@dataclass(frozen=True, eq=False)
class Transfer:
    grasp: Grasp
    template: int  # its index in the list that was given
    mismatch: float


def make_template(solid: Solid, world_from_tcp: Floats) -> Template:
    if transform(world_from_tcp, hand_corners(0.0))[..., 2].min() < -0.01:
        raise BadInput(
            "bad_pose",
            "In this pose the hand is inside the table. Give the pose of the point between the "
            "fingertips, with +z along the approach: from above, that is a roll of 180 degrees.",
        )
    x, y, z = transform(invert(world_from_tcp), solid.seen).T
    between = (np.abs(x) < 0.012) & (np.abs(y) < MAX_WIDTH / 2 + 0.004)
    between &= (z > -PALM_DEPTH - 0.005) & (z < TIP_REACH + 0.003)
    if between.sum() < 3:
        gap = length(solid.seen - world_from_tcp[:3, 3]).min()
        raise BadInput(
            "bad_pose",
            f"The camera sees no part of the object between the fingers; the nearest is "
            f"{gap * 100:.1f} cm from the fingertips. Put the hand around a part that is in view.",
        )
    # Of several walls within the hand's span, it holds the one that it is centred on.
    order = np.argsort(np.abs(y[between]))
    outward = np.abs(y[between])[order]
    held = order[: 1 + np.argmax(np.diff(outward, append=np.inf) > 0.012)]
    keypoint = solid.seen[between][held].mean(axis=0)
    seen_width = min(float(np.ptp(y[between][held])), MAX_WIDTH)
    # What the pads would meet is the better measure, if they meet anything.
    felt = feel(solid, np.array([world_from_tcp] * 2), np.array([0.0, seen_width]))
    widths = felt[:, :, 1:4, 1:4].max(axis=(2, 3)).sum(axis=1)
    width = next((float(width) for width in widths if 0 < width < MAX_WIDTH), seen_width)
    return Template(Outline.of(solid), world_from_tcp, keypoint, width)


def transfer(
    templates: Sequence[Template],
    judge: Judge,
    *,
    count: int = 12,
    seed: int = 0,
) -> list[Transfer]:
    """Clear grasps like the taught ones, the best first; none if no part is shaped alike."""
    outline, rng = Outline.of(judge.solid), np.random.default_rng(seed)
    matches = [
        (mismatch, number, pose)
        for number, template in enumerate(templates)
        for mismatch, pose in _matches(template, outline, judge.sight)
        if mismatch < template.worst_mismatch
    ]
    if not matches:
        return []
    matches = sorted(matches, key=lambda match: match[0])[: 2 * _MATCHES_KEPT]
    mismatches, numbers, ideals = map(np.array, zip(*matches, strict=True))
    taught_widths = np.array([templates[number].width for number in numbers])

    # The other object differs, so the hand settles where it is clear and holds well. It may also
    # swing about the line between its fingers, since the taught side may be out of reach.
    parents = np.repeat(np.arange(len(matches)), _TRIES_PER_MATCH)
    swings = rng.choice(len(_SWINGS), len(parents), p=_SWING_ODDS)
    swung = make_pose(rotation_from_vector(_SWINGS[swings, None] * (0, 1, 0)))
    poses = jittered(ideals[parents] @ swung, 0.01, 0.08, rng)
    poses[::_TRIES_PER_MATCH], swings[::_TRIES_PER_MATCH] = ideals, 0
    found = judge.clear(judge.gripping(poses, taught_widths[parents], np.arange(len(poses))))

    parents, swings = parents[found.families], swings[found.families]
    drift = length(found.poses[:, :3, 3] - ideals[parents, :3, 3])
    turn = rotation_angle(invert(ideals[parents]) @ found.poses)
    unlike = np.abs(np.log((found.widths + 0.015) / (taught_widths[parents] + 0.015)))
    mismatches = mismatches[parents] + 0.3 * unlike
    departure = 25 * drift + 1.2 * turn + 3 * (mismatches - mismatches.min(initial=np.inf))
    worst = np.array([templates[number].worst_mismatch for number in numbers])[parents]
    alike = (drift < _FURTHEST_DRIFT) & (unlike < 0.8) & (mismatches < worst)
    ranked = replace(found, costs=found.costs / 2 + departure, families=swings).select(alike)
    return [
        Transfer(found.grasp(i, taught=True), int(numbers[parents[i]]), float(mismatches[i]))
        for i in np.flatnonzero(alike)[distinct(ranked, count)]
    ]


def _matches(template: Template, outline: Outline, sight: Sight) -> list[tuple[float, Floats]]:
    """Mismatches and hand poses."""
    taught = template.outline
    anchor = taught.keypoints[length(taught.keypoints - template.keypoint).argmin()]
    unlike = length(outline.features - taught.describe(anchor[None]))
    shortlist = np.argsort(unlike)[:_SHORTLIST]
    keypoints = outline.keypoints[shortlist]
    motions = motion_about(anchor, yaw_rotation(_YAWS), keypoints[:, None])
    # The turn must leave the object's middle on the same side of the hand.
    astray = length((transform(motions, taught.centre[None])[..., 0, :] - outline.centre)[..., :2])
    astray /= length((anchor - taught.centre)[:2]) + 0.05
    site, yaw = np.nonzero(astray < astray.min(axis=1, keepdims=True) + 0.25)
    motions = motions[site, yaw]
    patches = np.array([outline.patch(keypoint) for keypoint in keypoints])
    laid = transform(motions, taught.patch(anchor))
    # What should be there counts for less where the camera could not have seen it.
    missing = (outline.gaps(laid) * np.where(sight.look_up(laid)[0] > 0, 0.5, 1)).mean(axis=1)
    extra = taught.gaps(transform(invert(motions), patches[site])).mean(axis=1)
    mismatch = missing + extra + 0.5 * unlike[shortlist[site]] + 0.3 * astray[site, yaw]
    order = np.argsort(mismatch)
    best = order[np.sort(np.unique(site[order], return_index=True)[1])][:_MATCHES_KEPT]
    return [(float(mismatch[i]), motions[i] @ template.world_from_tcp) for i in best]


def _at_most(points: Floats, count: int) -> Floats:
    spacing = _SPACING
    while len(fewer := thinned(points, spacing)) > count:
        spacing *= 1.05 * (len(fewer) / count) ** 0.5
    return fewer
