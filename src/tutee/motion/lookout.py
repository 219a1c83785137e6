"""Comparing what the camera sees during a motion with the world that it was planned in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.motion.space import robot_points
from tutee.perception.person import is_object_like
from tutee.robot.arm import Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.world.evidence import appeared, contradicts
from tutee.world.terrain import Terrain
from tutee.world.world import World

BERTH = 0.08  # nothing new may be this near to where the arm or its load is yet to pass
_KNOWN = (0.015, 0.012, 0.012)  # margins within which a reading belongs to what was there
_AROUND_PLACED = (0.035, 0.025, 0.0)  # it may have settled
_AROUND_LOAD = 0.025  # metres; a reading this near to where the load could swing is of the load
_FEWEST_POINTS = 6


@dataclass(frozen=True, eq=False)
class Lookout:
    """`relied_on` must stay where they are. `placed` is what the arm itself has set down."""

    world: World
    relied_on: tuple[int, ...] = ()
    placed: Terrain | None = None

    def riding_in(self, number: int) -> Floats:
        """Corners of what lies in or on an object, and so goes with it."""
        world = self.world
        riders = world.carried_by(number) if number in world.entities else ()
        return np.vstack([np.empty((0, 3)), *(world.entity(one).shape.corners for one in riders)])

    def after_moving(self, number: int, to: Floats | None = None) -> Lookout:
        """The object has left its place, and may now have these surface points."""
        return replace(
            self,
            relied_on=tuple(one for one in self.relied_on if one != number),
            placed=None if to is None else self.world.terrain.only(None).including(number, to),
        )

    def require_in_place(self, frame: Frame) -> None:
        for number in self.relied_on:
            points = self.world.entity(number).cloud.points
            if contradicts(frame, points[:: len(points) // 600 + 1]):
                raise CannotDo(
                    "scene_changed",
                    f"Object {number} moved after the plan was made. Keep clear, and ask again.",
                )

    def newcomers(self, frame: Frame) -> Floats:
        """Points of whatever is there now and was not then. A person is never in the world."""
        points = appeared(self.world.frame, frame)
        points = points[self.world.terrain.gaps(points, *_KNOWN) > 0]
        if len(points) and self.placed:
            points = points[self.placed.gaps(points, *_AROUND_PLACED) > 0]
        return points

    def looks_like_an_object(self, points: Floats) -> bool:
        """Something that lies there and can be planned around, unlike a person's arm."""
        under = [self.world.terrain, *filter(None, [self.placed])]
        lowest = min(terrain.gaps(points, *_AROUND_PLACED).min() for terrain in under)
        return is_object_like(points, lowest)


def beside_the_load(points: Floats, tcp: Floats, load: Floats) -> Floats:
    """Without those that may be the load itself, swung about the line between the fingers."""
    local = transform(invert(tcp), points)
    across = np.abs(local[:, 1] - local[:, 1].clip(load[:, 1].min(), load[:, 1].max()))
    around = length(local[:, ::2]) - length(load[:, ::2]).max()
    others: Floats = points[np.maximum(across, around) > _AROUND_LOAD]
    return others


def in_the_way(
    points: Floats,
    ways: Sequence[tuple[Trajectory, float]],
    kinematics: Kinematics,
    width: float,
    load: Floats | None,
) -> bool:
    """Whether the points come near the arm on any of these ways, each from its given time on."""
    if len(points) < _FEWEST_POINTS:
        return False
    joints = np.vstack(
        [
            way.at(np.linspace(start, way.duration, int((way.duration - start) / 0.15) + 3))
            for way, start in ways
        ]
    )
    swept = robot_points(kinematics, joints, width)[:, ::3]
    if load is not None:
        carried = transform(kinematics.tcp(joints), load[:: len(load) // 60 + 1])
        swept = np.concatenate([swept, carried], axis=1)
    tree = cKDTree(swept.reshape(-1, 3), balanced_tree=False, compact_nodes=False)
    near = np.isfinite(tree.query(points, distance_upper_bound=BERTH)[0])
    return bool(near.sum() >= _FEWEST_POINTS)
