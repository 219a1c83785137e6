"""Test states: objects that no lesson showed, resting on the table or on each other."""

from collections.abc import Sequence

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.bodies import Body, State
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, yaw_rotation
from tutee.shapes.resting import resting_height
from tutee.shapes.views import resting_rotation

CONSISTENT = 0.8  # chance of the same answer above which a case is scored
_FARTHEST = 0.6  # metres from the anchor
_STACKED = 0.06  # share of the cases in which one object is on the other


def resting_states(
    meshes: Sequence[Mesh], count: int, rng: np.random.Generator, roles: int = 2
) -> list[State]:
    """The object is up to 60 cm from the anchor, at any distance equally often."""
    rests = [(mesh, resting_rotation(mesh, rng)) for mesh in meshes for _ in range(4)]
    heights = [resting_height(*rest) for rest in rests]
    sizes = [mesh.size for mesh, _ in rests]
    states: list[State] = []
    while len(states) < count:
        cast = rng.integers(len(rests), size=roles)
        ways = (
            unit(rng.normal(size=(3, 2))) * rng.uniform((0, 0, 0.2), (_FARTHEST, 0, 0.5))[:, None]
        )
        places = (rng.uniform((0.35, -0.2), (0.65, 0.2)) + ways)[:roles]
        radii = np.array([np.sort(sizes[which])[1:].mean() / 2 for which in cast])
        room = length(places[:, None] - places) - radii[:, None] - radii + np.eye(roles)
        lifts = np.zeros(roles)
        if roles == 2 and rng.random() < _STACKED:
            places[0] = places[1] + rng.normal(0, 0.015, 2)
            lifts[0] = 2 * heights[cast[1]]
        elif room.min() < 0.01:
            continue
        turns = yaw_rotation(rng.uniform(0, 2 * np.pi, roles))
        bodies = [
            Body(make_pose(turn @ rests[which][1], (*place, heights[which] + lift)), sizes[which])
            for which, turn, place, lift in zip(cast, turns, places, lifts, strict=True)
        ]
        states.append(State(*bodies))
    return states


def accuracy(scores: Floats, chances: Floats) -> float:
    """Balanced, on the cases about which the teacher is consistent."""
    yes, no = chances > CONSISTENT, chances < 1 - CONSISTENT
    return float(((scores[yes] > 0.5).mean() + (scores[no] <= 0.5).mean()) / 2)
