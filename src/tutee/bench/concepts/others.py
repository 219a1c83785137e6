"""Concepts beyond the paper's nine, to check that the learner is not made for those."""

from dataclasses import replace

import numpy as np

from tutee.concepts.builtin import BUILTIN, Definition
from tutee.geometry.arrays import angle_between, length

_WITH_A_FRONT = (
    "fork",
    "hammer",
    "knife",
    "mug",
    "pan",
    "pitcher",
    "scissors",
    "screwdriver",
    "spatula",
    "spoon",
    "teapot",
)

OTHERS = {
    "close and lower": Definition(lambda m: (m["distance"] < 0.18) & (m.offset[..., 2] < -0.02)),
    "upright and higher": replace(
        BUILTIN["upright"],
        test=lambda m: (m["angle:moving.z|world.z"] < 0.8) & (m.offset[..., 2] > 0),
    ),
    "ring": Definition(lambda m: np.abs(length(m.offset[..., :2]) - 0.17) < 0.05),
    "up and to the right": Definition(
        lambda m: angle_between(m.offset, np.array([0.2, -1, 0.8])) < 0.6
    ),
    "twice the volume": Definition(
        lambda m: m.size("moving").prod(-1) > 2 * m.size("anchor").prod(-1)
    ),
    "flat diamond": Definition(lambda m: np.abs(m.offset) @ (1, 1, 2) < 0.3),
}
ON_EVERY_FRONT = {
    name: replace(BUILTIN[name], anchor=_WITH_A_FRONT) for name in ("forward", "front")
}
