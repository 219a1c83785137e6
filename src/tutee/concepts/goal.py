"""A goal in free space, by the cross-entropy method."""

from collections.abc import Callable, Sequence

import numpy as np

from tutee.concepts.resting_goal import Surroundings
from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.bodies import Body
from tutee.geometry.boxes import box_gap
from tutee.geometry.cem import cem
from tutee.geometry.poses import (
    motion_about,
    random_rotations,
    rotation_angle,
    rotation_from_vector,
    transform,
)
from tutee.perception.shape.estimate import ShapeEstimate

_GUESSES = 400
_CLEARANCE = 0.01  # metres from the table and from the anchor
# Costs, beside the log of the chance that the concept holds.
_A_RADIAN, _A_METRE, _A_METRE_INSIDE, _A_METRE_TOO_FAR = 0.008, 0.06, 6.0, 2.0
_A_METRE_UNDER = 100.0  # for lack of room over the table, or beside other objects
_FARTHEST = 0.45  # metres from both the anchor and the start, beyond which a goal is too far
# The gap in metres that a person leaves to the anchor, and the cost of each metre more.
_USUAL_GAP, _A_METRE_AWAY = 0.05, 0.8


def remoteness(shapes: Sequence[ShapeEstimate], motions: Floats, role: int = 0) -> Floats:
    """What it costs to leave an object farther from its anchor than a person would."""
    if role > 1:
        return np.zeros(len(motions))
    moved, still = shapes[role].skin, shapes[1 - role].skin
    way = transform(motions, moved.centre[None])[:, 0] - still.centre
    line = unit(way)
    own_line = (line[:, None] @ motions[:, :3, :3])[:, 0]
    gaps = length(way) - (line @ (still.outer - still.centre).T).max(axis=1)
    gaps += (own_line @ (moved.outer - moved.centre).T).min(axis=1)
    cost: Floats = _A_METRE_AWAY * np.maximum(gaps - _USUAL_GAP, 0)
    return cost


def free_space_goal(
    merit: Callable[[Floats], Floats],
    shape: ShapeEstimate,
    anchor: Body | None,
    rest: Surroundings,
    rng: np.random.Generator,
) -> Floats:
    """A short motion that goes deep into the concept and stays clear of the table and all on it."""
    moving = shape.best
    start = moving.pose[:3, 3]
    around = start if anchor is None else anchor.pose[:3, 3]

    def cost(motions: Floats) -> Floats:
        poses = motions @ moving.pose
        travel = length(poses[:, :3, 3] - start)
        total: Floats = _A_RADIAN * rotation_angle(motions) + _A_METRE * travel - merit(motions)
        total += _A_METRE_TOO_FAR * np.maximum(
            np.minimum(length(poses[:, :3, 3] - around), travel) - _FARTHEST, 0
        )
        bottoms = poses[:, 2, 3] - np.abs(poses[:, 2, :3]) @ moving.size / 2
        total += _A_METRE_UNDER * np.maximum(_CLEARANCE - bottoms, 0)
        if rest.others:
            total += _A_METRE_UNDER * rest.crowding(shape.skin.moved(motions))
        if anchor is not None:
            gaps = box_gap(poses, moving.size, anchor.pose, anchor.size)
            total += _A_METRE_INSIDE * np.maximum(_CLEARANCE - gaps, 0)
        return total

    # A concept may have several modes, which one Gaussian cannot hold: pick one, then refine.
    turns = random_rotations(rng, _GUESSES)
    places = around + unit(rng.normal(size=(_GUESSES, 3))) * rng.uniform(0.06, 0.35, (_GUESSES, 1))
    turns[::3], places[::4] = np.eye(3), start
    best = np.argmin(cost(motion_about(start, turns, places)))

    def motions(steps: Floats) -> Floats:
        return motion_about(
            start, rotation_from_vector(steps[:, :3]) @ turns[best], places[best] + steps[:, 3:]
        )

    spread = np.repeat([0.35, 0.05], 3)
    first = rng.normal(0, spread, (64, 6))
    first[0] = 0
    steps, _ = cem(
        lambda steps: cost(motions(steps)),
        first,
        rng,
        iterations=6,
        samples=48,
        elites=6,
        extra_spread=0.15 * spread,
    )
    goal: Floats = motions(steps[:1])[0]
    return goal
