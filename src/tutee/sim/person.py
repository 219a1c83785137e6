"""A person's hand and forearm, which can be seen, and which the arm and its load can strike."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

import mujoco
import numpy as np

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import invert, make_pose, rotation_from_vector, transform, yaw_rotation
from tutee.shapes.render import Item

BODY = "person"
TOUCHABLE = 4  # a bit of MuJoCo's contact filter
SKIN = (0.87, 0.68, 0.56)
HAND_SIZE = np.array([0.18, 0.09, 0.03])

_CORNERS = np.array([*product((-0.5, 0.5), repeat=3)])
_FOREARM_SIZE = np.array([0.42, 0.07, 0.06])
_RISING = rotation_from_vector((0, -np.radians(25), 0))  # so that it passes over other things
# Boxes as (hand from box, size). The hand lies level, and its x points to the person.
PARTS = (
    (np.eye(4), HAND_SIZE),
    (
        make_pose(_RISING, (HAND_SIZE[0] / 2, 0, 0.013))
        @ make_pose(position=(_FOREARM_SIZE[0] / 2, 0, 0)),
        _FOREARM_SIZE,
    ),
)


def hand_pose(at: Floats, viewer: tuple[float, float]) -> Floats:
    return make_pose(yaw_rotation(np.arctan2(viewer[1] - at[1], viewer[0] - at[0])), at)


def distance(world_from_hand: Floats, points: Floats) -> Floats:
    """From the hand or forearm to each of (..., 3) points; zero inside."""
    outside = [
        np.maximum(np.abs(transform(invert(world_from_hand @ pose), points)) - size / 2, 0)
        for pose, size in PARTS
    ]
    return np.minimum(*map(length, outside))


class Person:
    """The hand stays where it is put, however hard it is pushed."""

    def __init__(self, model: Any, data: Any) -> None:
        self._model, self._data, self._body = model, data, model.body(BODY).id
        self._geoms = model.geom_bodyid == self._body
        self._solid = (model.geom_conaffinity & TOUCHABLE) > 0
        self.pose: Floats | None = None  # world from hand; None while it is away
        self.items: list[Item] = []
        self.leave()

    def reach_to(self, world_from_hand: Floats, looks: Sequence[Item] = ()) -> None:
        """`looks` are what a camera sees of it, in place of its plain boxes."""
        self.pose = world_from_hand
        self.items = [*looks] or [
            Item(convex_hull(_CORNERS * size), world_from_hand @ pose, SKIN) for pose, size in PARTS
        ]
        self._data.mocap_pos[0] = world_from_hand[:3, 3]
        mujoco.mju_mat2Quat(self._data.mocap_quat[0], world_from_hand[:3, :3].ravel())
        self._model.geom_contype[self._geoms] = TOUCHABLE

    def leave(self) -> None:
        self.pose, self.items = None, []
        self._model.geom_contype[self._geoms] = 0

    def touch_only(self, bodies: Mask) -> None:
        """A mask of bodies. A person reaches round what stands about, and knocks nothing over."""
        affinity = self._model.geom_conaffinity
        affinity &= ~TOUCHABLE
        affinity[self._solid & bodies[self._model.geom_bodyid]] |= TOUCHABLE

    def force(self) -> float:
        """Newtons, over all that presses on it."""
        if self.pose is None:
            return 0.0
        total, wrench = 0.0, np.zeros(6)
        for index in np.flatnonzero(self._geoms[self._data.contact.geom].any(axis=1)):
            mujoco.mj_contactForce(self._model, self._data, index, wrench)
            total += wrench[0]
        return float(total)
