"""Which of the merged regions are objects, and which of those cannot be moved.

These few thresholds follow the real frames of the segmentation benchmark.
"""

from collections.abc import Sequence

import numpy as np

from tutee.geometry.arrays import Ints
from tutee.perception.grouping.merging import Round
from tutee.perception.grouping.network import Kind
from tutee.perception.grouping.regions import ENDS, UP, Regions, sum_rows
from tutee.perception.grouping.surface import Surface

_FEWEST_SAMPLES = 20  # about 2 square centimetres
_NO_OBJECT = 0.7  # a lost object costs more than a false one, so the network must be this sure
_WAS_MOVABLE = 0.55  # in any round, on average over its patches
_TALL = 0.3  # metres; few objects reach so high, and most robots and people do
_LONGEST_CUT = 0.2  # metres along the image's border; most of such a thing is out of view


def objects_among(
    regions: Regions, rounds: Sequence[Round], surface: Surface, *, on_wrist: bool
) -> tuple[Ints, Ints]:
    """Each patch's movable object or 0, and likewise its piece of furniture."""
    last = rounds[-1]
    groups, count, weights = last.after, last.after.max() + 1, regions.sums[:, :1]
    by_round = np.array([sum_rows(one.kinds * weights, groups, count) for one in rounds])
    early, votes = by_round[0], by_round[-1]
    sizes, tops = votes.sum(axis=1), np.zeros(count)
    np.maximum.at(tops, groups, regions.reach[:, UP])
    is_plain = votes[:, Kind.NOTHING] < _NO_OBJECT * sizes
    # A thin tray with something on it looks like a wave in the table, though its parts did not.
    is_object = is_plain | (by_round[..., Kind.MOVABLE].max(axis=0) > _WAS_MOVABLE * sizes)
    is_object &= sizes >= _FEWEST_SAMPLES
    # Once merged, a robot's link looks like a bottle. Its patches still knew what they hang on.
    is_object &= (tops < _TALL) | (np.maximum(early, votes)[:, Kind.NOTHING] < sizes / 2)
    is_fixed = is_plain & (votes[:, Kind.FIXED] > votes[:, Kind.MOVABLE])
    if not on_wrist:  # from so near, the border cuts any object
        spacing = surface.table.distance / surface.camera[0]
        is_fixed |= np.bincount(groups, regions.sums[:, ENDS]) * spacing > _LONGEST_CUT
    # The last round also joins scraps of table to their likeliest neighbours.
    is_scrap = (last.kinds[:, Kind.NOTHING] > _NO_OBJECT) & is_plain[groups]
    kept = is_object[groups] & ~is_scrap
    return (groups + 1) * (kept & ~is_fixed[groups]), (groups + 1) * (kept & is_fixed[groups])
