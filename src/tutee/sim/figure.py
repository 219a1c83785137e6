"""An arm to be seen: one of endlessly many, with its hand and sleeve."""

from __future__ import annotations

import colorsys

import numpy as np

from tutee.geometry.arrays import Floats, unit
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import make_pose, rotation_from_axes, rotation_from_vector
from tutee.shapes.render import Item

_SKINS = ((0.96, 0.8, 0.69), (0.87, 0.68, 0.56), (0.65, 0.45, 0.3), (0.36, 0.23, 0.16))
_TURNS = np.arange(60) * np.pi * (3 - 5**0.5)
_HEIGHTS = np.linspace(-1, 1, 60)
_BALL = np.column_stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS])
_BALL = _BALL * np.sqrt(1 - _HEIGHTS**2)[:, None] + np.outer(_HEIGHTS, (0, 0, 1))


def arm_items(tip: Floats, aim: Floats, flat: bool, seed: int) -> list[Item]:
    """Its index finger, or its `flat` hand, ends at `tip` and points at `aim`."""
    rng = np.random.default_rng(seed)
    scale, stout = rng.uniform(0.85, 1.12), rng.uniform(0.85, 1.2)
    skin, cloth = _SKINS[rng.integers(len(_SKINS))], colorsys.hsv_to_rgb(*rng.uniform(0.05, 1, 3))
    side = rng.choice([-1, 1])  # a left hand or a right one
    # Its x runs from the fingertip up the arm, and its z out of the back of the hand.
    level = rotation_from_axes(unit(tip - aim), np.array([0.0, 0, 1]))[:, [2, 1, 0]] * (1, -1, 1)
    roll = rotation_from_vector((side * rng.uniform(-0.2, 1.3), 0, 0))
    items = []

    def add(color: tuple[float, ...], *balls: tuple[Floats | tuple[float, ...], float]) -> None:
        points = np.vstack([np.add(at, radius * stout * _BALL) for at, radius in balls]) * scale
        items.append(Item(convex_hull(points), make_pose(level @ roll, tip), color))

    finger = rng.uniform(0.07, 0.09)
    across = side * (np.array([-1.4, -0.45, 0.5, 1.45]) if flat else np.arange(4)) * 0.019
    for index, y in enumerate(across):
        knuckle = (finger + 0.008, y, 0)
        if flat or index == 0:
            short = (0.008, 0, 0.006, 0.022)[index] * flat
            add(skin, ((0.008 + short, y * 1.05, 0), 0.0075), (knuckle, 0.0098))
        else:
            add(skin, (knuckle, 0.01), ((finger - 0.012, y, -0.035), 0.01))
            add(skin, ((finger - 0.012, y, -0.035), 0.01), ((finger + 0.03, y, -0.035), 0.009))
    wrist = np.array([finger + 0.1, across.mean(), -0.006])
    knuckles = [((finger + 0.015, y, -0.002), 0.013) for y in across[[0, -1]]]
    add(skin, *knuckles, *((wrist - (0, y, 0), 0.019) for y in (-0.01, 0.01)))
    thumb = (finger + 0.005, across[0] - side * (rng.uniform(0.02, 0.05) if flat else 0.008))
    add(skin, (wrist - (0.025, side * 0.02, 0.008), 0.016), ((*thumb, -0.03 + 0.02 * flat), 0.01))

    up = roll.T @ level[2]
    bend = rng.normal(0, 0.17, 2) * (rng.random() < 0.6)
    forearm = unit(np.array([1, *bend]))
    elbow = wrist + rng.uniform(0.23, 0.28) * forearm
    shoulder = elbow + 0.3 * unit(forearm + rng.uniform(0.2, 1.2) * up)
    add(skin, (wrist, 0.025), (elbow, 0.042))
    sleeve = rng.choice([0.0, 0.0, 0.45, 1.0, 1.0])  # the share of the forearm that is bare
    loose = rng.uniform(0.003, 0.018)
    add(cloth, (elbow + 0.1 * (shoulder - elbow), 0.042 + loose), (shoulder, 0.05 + loose))
    if sleeve < 1:
        cuff = wrist + sleeve * (elbow - wrist) + 0.03 * forearm
        add(cloth, (cuff, 0.027 + 0.017 * sleeve + loose), (elbow, 0.042 + loose))
    return items
