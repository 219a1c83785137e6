"""The paper's cross-entropy search over a position and a quaternion."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.cem import cem
from tutee.geometry.poses import motion_about

QUATERNION_WEIGHT = 0.001  # cost of turning the object, beside the squared miss of the target
_FARTHEST = 0.3  # metres from the anchor that cost nothing, as in the paper's code


def search_motion(
    chance: Callable[[Floats], Floats],
    target: float,
    pivot: Floats,
    around: Floats,
    rng: np.random.Generator,
    quaternion_weight: float = 0.0,
) -> Floats:
    """The motion about `pivot` whose `chance` is nearest to `target`. It knows no collisions."""

    def motions(rows: Floats) -> Floats:
        return motion_about(pivot, Rotation.from_quat(rows[:, 3:]).as_matrix(), rows[:, :3])

    def cost(rows: Floats) -> Floats:
        too_far = np.maximum(length(rows[:, :3] - around) - _FARTHEST, 0)
        turn = 1 - np.abs(unit(rows[:, 3:])[:, 3])
        total: Floats = (chance(motions(rows)) - target) ** 2 + too_far + quaternion_weight * turn
        return total

    first = np.hstack([rng.normal(around, 0.1, (100, 3)), unit(rng.normal(size=(100, 4)))])
    rows, _ = cem(cost, first, rng, iterations=9, samples=100, elites=4, extra_spread=0.01)
    motion: Floats = motions(rows[:1])[0]
    return motion
