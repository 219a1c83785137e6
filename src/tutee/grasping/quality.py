"""How likely a grasp is to hold, as named costs. The score is exp(-sum)."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats, dot, length
from tutee.grasping.contact import RAY_SPACING
from tutee.robot.hand import MAX_WIDTH
from tutee.world.solid import Solid

_STEEPEST = 1.5  # slope under a pad; any steeper costs no more
_SOFTNESS = 0.002  # a ray this far behind the first contact bears no load


def grip_costs(reach: Floats) -> dict[str, Floats]:
    """From what the fingers feel (`contact.feel`). Both pads must touch."""
    first = reach[:, :, 1:4, 1:4].max(axis=(2, 3))
    sunk = np.maximum(reach - first[..., None, None], -0.02)
    pad = sunk[:, :, 1:4, 1:4]
    across = _rises(sunk[:, :, :, 1:4].max(axis=3))
    along = _rises(sunk[:, :, 1:4].max(axis=2))
    bearing = np.clip(1 + pad / _SOFTNESS, 0, 1).sum(axis=(2, 3))
    within = (pad > -0.008).any(axis=1)
    width = first.sum(axis=1)
    return {
        # Both sides widen the same way, so that squeezing pushes the object out.
        "wedge": 5.0 * sum(rise.mean(axis=1).max(axis=-1) ** 2 for rise in (across, along)),
        # One side is slanted, so that squeezing turns the object.
        "slant": 3.0 * sum(rise.max(axis=(1, 2)) ** 2 for rise in (across, along)),
        "small contact": 1.0 * (1 - bearing.mean(axis=1) / 9),
        # A small error in the object's position must not make the pads miss it.
        "shallow": 0.5 * (3 - within.any(axis=1).sum(axis=1))
        + 0.2 * (sunk[:, :, 1:4, 0].max(axis=(1, 2)) < -0.012),
        "edge": 0.2 * (3 - within.any(axis=2).sum(axis=1))
        + 0.05 * (sunk[:, :, ::4, 1:4].max(axis=(1, 3)) < -0.012).sum(axis=1),
        "wide": 0.6 * np.clip((width - MAX_WIDTH + 0.012) / 0.01, 0, None) ** 2,
    }


def balance_costs(poses: Floats, solid: Solid) -> dict[str, Floats]:
    """Weight that acts off the line between the fingers makes the object pivot in the hand."""
    lever = solid.centre_of_mass - poses[:, :3, 3]
    closing = poses[:, :3, 1]
    twist = np.abs(lever[:, 0] * closing[:, 1] - lever[:, 1] * closing[:, 0])
    off_axis = length(lever - dot(lever, closing)[:, None] * closing)
    heft = 0.5 + solid.mass / 0.3
    return {
        "twist": np.log1p(heft * 20.0 * twist) / 2,
        # These matter once the hand turns or speeds up.
        "lever": np.log1p(heft * (3.0 * off_axis + 4.0 * length(lever[:, :2]))) / 1.5,
        # From above is the easiest to reach, and to set down among other things.
        "tilt": 0.15 * (1 + poses[:, 2, 2]),
    }


def _rises(rows: Floats) -> Floats:
    """Nx2x2 from Nx2x5: each side's slope towards either edge of the pad.

    A slope counts if it runs on past the edge. A step beside the pad is none.
    """
    steps = np.diff(rows, axis=-1) / RAY_SPACING
    inner, outer = steps[..., [2, 1]] * (1, -1), steps[..., [3, 0]] * (1, -1)
    rises: Floats = np.minimum((inner + outer) / 2, 2 * np.minimum(inner, outer))
    return rises.clip(0, _STEEPEST)
