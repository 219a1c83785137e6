"""A goal at which the object rests, on the table or else on or in the anchor, with no arm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from tutee.geometry.arrays import Floats, length
from tutee.geometry.cem import cem
from tutee.geometry.hollow import Skin
from tutee.geometry.poses import motion_about, rotation_from_axes, yaw_rotation
from tutee.perception.shape.estimate import ShapeEstimate

_ON_THE_TABLE = 0.02  # a bottom is seen at most this high
_CLEARANCE = 0.015  # metres from other objects
_FROM_EDGE = 0.04  # metres from the object's centre to the table's edge, at least
_GUESSES = 500
_A_METRE, _A_RADIAN = 0.06, 0.004  # costs, beside the log of the chance that the concept holds
_A_METRE_UP = 5.0  # cost of height, so that nothing is left on a slope
_IMPOSSIBLE = 100.0  # cost of a place that lacks room
_SURE = 0.8  # score at which no other way to rest is tried


@dataclass(frozen=True, eq=False)
class Surroundings:
    anchor: Skin | None  # which may also carry the object
    others: Sequence[Skin] = ()
    outline: Floats | None = None  # of the table

    def crowding(self, skins: Skin, *, anchor_too: bool = True) -> Floats:
        """By how much each lacks room."""
        avoided = [*self.others, *([self.anchor] if self.anchor and anchor_too else [])]
        lacking = np.zeros(len(skins.points))
        for other in avoided:
            lacking += np.maximum(_CLEARANCE - other.gap(skins), 0)
        if self.outline is not None:
            sides = ConvexHull(self.outline).equations
            beyond = (skins.centre[:, :2] @ sides[:, :2].T + sides[:, 2]).max(axis=1)
            lacking += np.maximum(beyond + _FROM_EDGE, 0)
        return lacking


def resting_goal(
    merit: Callable[[Floats], Floats],
    scores: Callable[[Floats], Floats],
    moving: ShapeEstimate,
    around: Surroundings,
    rng: np.random.Generator,
    *,
    may_tip: bool,
) -> Floats | None:
    """The first that is sure to hold, or the likeliest; None if it holds at no such place."""
    axes = moving.best.pose[:3, :3]
    stands = moving.skin.bottom < _ON_THE_TABLE or np.abs(axes[2]).max() > 0.98
    sides = [axes[:, 2], -axes[:, 2], *axes.T[:2], *-axes.T[:2]]
    tipped = [rotation_from_axes(side, np.array([1.0, 0, 0])).T for side in sides]
    turns = [np.eye(3), *tipped[: 6 * may_tip]] if stands else tipped[: 6 if may_tip else 1]
    best, best_score = None, 0.5
    for turn in turns:
        for support in [None, *([around.anchor] if around.anchor else [])]:
            motion = _search(merit, moving, turn, support, around, rng)
            score = 0.0 if motion is None else float(scores(motion[None])[0])
            if score > _SURE:
                return motion
            if score > best_score:
                best, best_score = motion, score
    return best


def _search(
    merit: Callable[[Floats], Floats],
    moving: ShapeEstimate,
    turn: Floats,
    support: Skin | None,
    around: Surroundings,
    rng: np.random.Generator,
) -> Floats | None:
    """Over x, y and yaw."""
    skin, start = moving.skin, moving.skin.centre
    turned = motion_about(start, turn, start)
    bottom = float(skin.moved(turned).bottom)
    if not np.array_equal(turn, np.eye(3)):
        # The side that it will stand on may be unseen, so go by its box too.
        box = turned @ moving.best.pose
        bottom = min(bottom, box[2, 3] - np.abs(box[2, :3]) @ moving.best.size / 2)
    elif bottom < _ON_THE_TABLE:
        bottom = 0.0

    def place(places: Floats) -> tuple[Floats, Floats]:
        at = np.column_stack([places[:, :2], np.full(len(places), start[2] - bottom)])
        motions = motion_about(start, yaw_rotation(places[:, 2]) @ turn, at)
        lacking = np.zeros(len(places))
        if support is not None:
            height = support.seat(skin.moved(motions))
            motions[:, 2, 3] += np.nan_to_num(height)
            lacking += np.isnan(height) * (0.01 + length(at[:, :2] - support.centre[:2]))
        return motions, lacking + around.crowding(skin.moved(motions), anchor_too=support is None)

    def cost(places: Floats) -> Floats:
        motions, lacking = place(places)
        effort = _A_METRE * length(places[:, :2] - start[:2]) + _A_RADIAN * np.abs(places[:, 2])
        # As low as it goes, or it would be left on a slope.
        effort += _A_METRE_UP * (motions[:, 2, :3] @ start + motions[:, 2, 3] - start[2])
        total: Floats = effort - merit(motions) + (lacking > 0) * _IMPOSSIBLE + 10 * lacking
        return total

    count = _GUESSES // (1 if support is None else 4)
    focus = start if around.anchor is None else around.anchor.rim.mean(axis=0)
    spreads = rng.choice([0.1, 0.15, 0.3] if support is None else [0.003, 0.015, 0.04], (count, 1))
    places = np.column_stack([rng.normal(focus[:2], spreads, (count, 2)), np.zeros(count)])
    places[::2, 2] = rng.uniform(-np.pi, np.pi, len(places[::2]))
    places[1, :2] = start[:2]
    spread = np.array([0.004, 0.004, 0.04])
    tried, costs = cem(cost, places, rng, iterations=3, samples=40, elites=3, extra_spread=spread)
    return place(tried[:1])[0][0] if costs[0] < _IMPOSSIBLE / 2 else None
