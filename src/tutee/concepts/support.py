"""Where a relation can hold: between things that stand apart, only off the table, or nowhere."""

from functools import cache

import numpy as np

from tutee.concepts.arrangements import Arrangements, Bodies
from tutee.geometry.arrays import Floats, Mask, unit
from tutee.geometry.poses import make_pose, random_rotations, yaw_rotation
from tutee.geometry.viewer import TABLE_MIDDLE

_COUNT = 3000  # scenes drawn
# A relation needs a support if it holds in under this share of the scenes on the table, and so many
# times as often in the others.
_RARE = 0.02
_TIMES_AS_OFTEN = 8


def only_off_the_table(holds: Mask) -> bool:
    """From where in `trial_arrangements` a relation holds."""
    apart = trial_arrangements()[1]
    on_table, otherwise = holds[apart].mean(), holds[~apart].mean()
    return bool(on_table < _RARE and otherwise > _TIMES_AS_OFTEN * on_table)


@cache
def trial_arrangements() -> tuple[Arrangements, Mask]:
    """Boxes that stand apart, and others in, on, over or under the anchor; and which are which."""
    rng = np.random.default_rng(0)

    def standing(low: Floats, high: Floats, reach: Floats | float) -> Bodies:
        size = rng.uniform(low, high, (_COUNT, 3))
        turn = yaw_rotation(rng.uniform(0, 2 * np.pi, _COUNT))
        tipped = rng.random(_COUNT) < 0.2
        turn[tipped] = turn[tipped] @ np.eye(3)[[1, 2, 0]]
        place = TABLE_MIDDLE + unit(rng.normal(size=(_COUNT, 3)) * (1, 1, 0)) * reach
        place[:, 2] = (np.abs(turn[:, 2]) * size).sum(axis=1) / 2
        return Bodies(make_pose(turn, place), size)

    kind = np.arange(_COUNT) % 8
    inside, on_top, over, floating = (kind == each for each in range(4))
    reach = np.where(kind < 3, 0.03 * rng.random(_COUNT), rng.uniform(0.08, 0.55, _COUNT))
    moving = standing(np.full(3, 0.04), np.array([0.08, 0.08, 0.13]), reach[:, None])
    anchor = standing(np.full(3, 0.05), np.array([0.16, 0.16, 0.12]), 0.0)
    second = standing(np.full(3, 0.05), np.full(3, 0.1), rng.uniform(0.2, 0.6, (_COUNT, 1)))
    lift = 2 * anchor.pose[:, 2, 3] * (on_top | over) + 0.005 * inside
    moving.pose[:, 2, 3] += lift + rng.uniform(0.02, 0.25, _COUNT) * (over | floating)
    moving.pose[floating, :3, :3] = random_rotations(rng, int(floating.sum()))
    kept = np.flatnonzero((kind < 4) | (moving.box_gap(anchor) > 0.01))
    return Arrangements(moving, anchor, second)[kept], kind[kept] >= 4
