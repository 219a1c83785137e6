"""Which poses of the arm, its hand and its load touch nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.poses import transform
from tutee.robot.kinematics import HAND, Kinematics
from tutee.robot.settings import Settings
from tutee.robot.surface import hand_points, hits_itself, link_points
from tutee.world.terrain import Terrain

# Beside an object, above one, and over the table.
TIGHT = (0.005, 0.002, 0.0)
AMPLE = (0.025, 0.025, 0.015)
_FOR_LINKS = (0.03, 0.015, 0.008)  # sideways, this also covers the gaps between their points
_FROM_FIXTURES = 0.03
_MOVING_LINKS = range(2, HAND)


@dataclass(frozen=True, eq=False)
class Space:
    """All that a planner must know. `load` are points on a held object, in the TCP frame."""

    terrain: Terrain
    settings: Settings
    kinematics: Kinematics
    opening: float
    load: Floats | None = None

    def free(self, joints: Floats, margins: tuple[float, ...] | None = AMPLE) -> Mask:
        """For Nx7 joints. Without `margins`, the hand and load are not checked against objects."""
        links = self.kinematics.links(joints)
        tcp = links[:, HAND] @ self.kinematics.hand_from_tcp
        arm = _arm_points(links)
        load = None if self.load is None else transform(tcp, self.load[:: len(self.load) // 60 + 1])
        end = transform(tcp, self.end_points())
        free: Mask = ~hits_itself(links, load) & (self.terrain.gaps(arm, *_FOR_LINKS) > 0).all(
            axis=1
        )
        if margins:
            free &= (self.terrain.gaps(end, *margins) > 0).all(axis=1)
        return free & within_bounds(arm, self.settings) & within_bounds(end, self.settings)

    def end_points(self) -> Floats:
        hand = hand_points(self.kinematics, self.opening)
        return hand if self.load is None else np.vstack([hand, self.load])

    def headroom(self, world_from_tcp: Floats, margins: tuple[float, ...]) -> Floats:
        """How far the hand and load could sink from each pose; negative if they must rise."""
        gaps = self.terrain.gaps(transform(world_from_tcp, self.end_points()), *margins)
        least: Floats = gaps.min(axis=-1)
        return least


def within_bounds(points: Floats, settings: Settings, margin: float = _FROM_FIXTURES) -> Mask:
    """Nx?x3 to N: inside the workspace, and outside every fixed obstacle."""
    low, high = settings.workspace.low, settings.workspace.high
    # A load rests on the workspace's floor, and is known to a millimetre or two.
    slack = (0.0, 0.0, 0.003)
    within: Mask = (points.min(axis=1) >= np.subtract(low, slack)).all(axis=1)
    within &= (points.max(axis=1) <= high).all(axis=1)
    for box in settings.obstacles:
        within &= ~box.contains(points, margin).any(axis=1)
    return within


def robot_points(kinematics: Kinematics, joints: Floats, opening: float) -> Floats:
    """Nx?x3 on every moving link."""
    links = kinematics.links(joints)
    hand = transform(links[:, HAND] @ kinematics.hand_from_tcp, hand_points(kinematics, opening))
    return np.concatenate([_arm_points(links), hand], axis=1)


def _arm_points(links: Floats) -> Floats:
    placed = [transform(links[:, link], link_points(link)) for link in _MOVING_LINKS]
    return np.concatenate(placed, axis=1)
