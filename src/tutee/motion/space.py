"""Which poses of the arm, its hand and its load touch nothing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.robot.kinematics import HAND, Kinematics
from tutee.robot.settings import Settings
from tutee.robot.surface import camera_points, hand_points, hits_itself, link_points
from tutee.world.terrain import Terrain

# Margins in metres: beside an object, above one, and over the table.
TIGHT = (0.005, 0.002, 0.0)
AMPLE = (0.025, 0.025, 0.015)
_FOR_LINKS = (0.03, 0.015, 0.008)  # sideways, this also covers the gaps between their points
_FOR_CAMERA = (0.01, 0.005, 0.008)  # the same three, for a camera on the wrist
_FROM_FIXTURES = 0.03  # metres kept from fixed obstacles
_MOVING_LINKS = range(2, HAND)


@dataclass(frozen=True, eq=False)
class _Part:
    """Points on something rigid, and the box around them."""

    points: Floats
    centre: Floats
    half: Floats

    @staticmethod
    def of(points: Floats) -> _Part:
        low, high = points.min(axis=0), points.max(axis=0)
        return _Part(points, (low + high) / 2, (high - low) / 2)

    def boxes(self, poses: Floats) -> tuple[Floats, Floats]:
        """Nx3 least and greatest corners of upright boxes that hold it at each pose."""
        turns = poses[:, :3, :3]
        centres, halves = turns @ self.centre + poses[:, :3, 3], np.abs(turns) @ self.half
        return centres - halves, centres + halves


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
        load = None if self.load is None else placed(tcp, self.load[:: len(self.load) // 60 + 1])
        free: Mask = ~hits_itself(links, load) & self.clears_camera(tcp)
        if (camera := self.kinematics.model.hand.camera_corners) is not None:
            free &= ~hits_itself(links, placed(tcp, camera))
        parts = [(tcp, self._end, margins)]
        parts += [(links[:, link], _link_part(link), _FOR_LINKS) for link in _MOVING_LINKS]
        for poses, part, kept in parts:
            # Most of the arm is far above everything, which the box around each part shows.
            low, high = part.boxes(poses)
            near = _near_bounds(low, high, self.settings, _FROM_FIXTURES)
            if kept:
                near |= low[:, 2] <= max(self._top + kept[1], kept[2]) + 1e-6
            if (near := near & free).any():
                points = placed(poses[near], part.points)
                clear = within_bounds(points, self.settings)
                if kept:
                    clear &= self.terrain.gaps(points, *kept).min(axis=1) > 0
                free[near] = clear
        return free

    def clears_camera(self, world_from_tcp: Floats) -> Mask:
        """For N poses. The search for a grasp clears the hand, but not a camera on it."""
        points = camera_points(self.kinematics.model.hand)
        if not len(points):
            return np.ones(len(world_from_tcp), bool)
        gaps = self.terrain.gaps(placed(world_from_tcp, points), *_FOR_CAMERA)
        return np.asarray(gaps.min(axis=1) > 0)

    @cached_property
    def _end(self) -> _Part:
        return _Part.of(self.end_points())

    @cached_property
    def _top(self) -> float:
        return float(self.terrain.layer().max())

    def end_points(self) -> Floats:
        hand = hand_points(self.kinematics, self.opening)
        return hand if self.load is None else np.vstack([hand, self.load])

    def headroom(self, world_from_tcp: Floats, margins: tuple[float, ...]) -> Floats:
        """How far the hand and load could sink from each pose; negative if they must rise."""
        gaps = self.terrain.gaps(placed(world_from_tcp, self._end.points), *margins)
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


def keeps_bounds(
    kinematics: Kinematics, joints: Floats, opening: float, settings: Settings, margin: float
) -> bool:
    """Whether every moving link is `within_bounds` at all of Nx7 joints."""
    for poses, part in _parts(kinematics, joints, opening):
        near = _near_bounds(*part.boxes(poses), settings, margin)
        if (
            near.any()
            and not within_bounds(placed(poses[near], part.points), settings, margin).all()
        ):
            return False
    return True


def robot_points(kinematics: Kinematics, joints: Floats, opening: float) -> Floats:
    """Nx?x3 on every moving link."""
    parts = _parts(kinematics, joints, opening)
    return np.concatenate([placed(poses, part.points) for poses, part in parts], axis=1)


def placed(poses: Floats, points: Floats) -> Floats:
    """As `transform`, but each coordinate lies together in memory, which is far quicker to scan."""
    rows = poses[..., :3, :].reshape(-1, 4) @ np.vstack([points.T, np.ones(len(points))])
    moved: Floats = rows.reshape(*poses.shape[:-2], 3, len(points)).swapaxes(-1, -2)
    return moved


def _near_bounds(low: Floats, high: Floats, settings: Settings, margin: float) -> Mask:
    """Which of N boxes may hold a point that is not `within_bounds`."""
    outside = (low < settings.workspace.low) | (high > settings.workspace.high)
    near = np.asarray(outside.any(axis=1))
    for box in settings.obstacles:
        near |= ((high + margin >= box.low) & (low - margin <= box.high)).all(axis=1)
    return near


def _parts(kinematics: Kinematics, joints: Floats, opening: float) -> list[tuple[Floats, _Part]]:
    links = kinematics.links(joints)
    hand = links[:, HAND] @ kinematics.hand_from_tcp, _Part.of(hand_points(kinematics, opening))
    return [*((links[:, link], _link_part(link)) for link in _MOVING_LINKS), hand]


@cache
def _link_part(link: int) -> _Part:
    return _Part.of(link_points(link))
