"""Touching a point that the camera has seen on the table: the true error of all that lies between.

The camera's pose and depth, the arm's model and the fingers' length all count, as in a grasp.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import make_pose, transform
from tutee.motion.confirmed_arm import ConfirmedArm, require_agreement
from tutee.motion.guarded import LANDING, feeling
from tutee.motion.routes import OVERSHOOT, UP, straight
from tutee.motion.space import AMPLE
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH, TIP_REACH
from tutee.world.world import World

_HOVER = 0.05  # metres of slow descent, in case the fingers are longer than the profile says
_PATCH = 0.02  # radius of the readings that give the point's height
_ROOM = 0.13  # to the nearest object: half the hand's width, and a margin
_DOWN = np.diag([1.0, -1, -1])
_MIDDLE = np.array([0.5, 0.0])
_PLACES = np.array(list(product(np.linspace(0.35, 0.65, 7), np.linspace(-0.3, 0.3, 13))))


@dataclass(frozen=True, eq=False)
class Touched:
    point: Floats  # as seen
    height_error: float  # how far above it the fingertips were held back
    corrected: float  # how far the sight of the hovering hand moved the aim


def touch_table(rig: ConfirmedArm) -> Touched:
    """From where the arm looks, and back there. Each motion is confirmed first."""
    with rig.request():
        rig.home()
        world = rig.look()
        rig.eyes.glimpse()  # which fails if the look found the calibration too far off
        point, travel = _plan(rig, world)
        require_agreement(
            rig.agrees,
            f"The fingers, which must be empty, would close and touch the table at {point[0]:.2f},"
            f"{point[1]:.2f}, the last {100 * _HOVER:.0f} cm at {1000 * LANDING:.0f} mm/s or "
            "less. Then the arm would go home. Keep a hand on the stop button.",
        )
        rig.open(0.0)
        rig.follow(travel)
        believed = rig.tcp()[:3, 3]
        rig.glance()
        corrected = float(length(rig.tcp()[:3, 3] - believed))

        start = rig.starting_joints()
        shift = point + (TIP_REACH - OVERSHOOT) * UP - rig.kinematics.tcp(start)[:3, 3]
        down, touch = feeling(_line(rig, start, shift), 1.0, LANDING, rig.kinematics, rig.settings)
        rig.follow(down, touch=touch)
        error = float(rig.tcp()[2, 3] - TIP_REACH - point[2])

        up = _line(rig, rig.starting_joints(), (2 * _HOVER - error) * UP)
        rig.follow(straight(up, rig.kinematics, rig.settings))
        rig.open(MAX_WIDTH)
        if way := rig.way_home(world):
            rig.follow(way)
    if not touch.felt:
        raise CannotDo(
            "no_support",
            f"The fingers went {-1000 * error:.0f} mm past the point that was seen, and felt no "
            "table. Check finger_extension, and calibrate again.",
        )
    return Touched(point, error, corrected)


def _plan(rig: ConfirmedArm, world: World) -> tuple[Floats, Trajectory]:
    router, start = rig.router(world), rig.starting_joints()
    space = router.space(MAX_WIDTH)
    for point in _clear_points(world):
        hover = make_pose(_DOWN, point + (TIP_REACH + _HOVER) * UP)
        solutions = rig.kinematics.solutions(hover, start)[:8]
        for joints in solutions[space.free(solutions, AMPLE)][:2]:
            down = rig.kinematics.line(joints, -(_HOVER + 1.5 * OVERSHOOT) * UP)
            if down is not None and (travel := router.travel(start, joints, space)):
                return point, travel
    raise CannotDo(
        "no_path",
        "The arm can reach no clear spot of the table that the camera sees. Clear a space "
        f"{200 * _ROOM:.0f} cm across, about half a metre in front of the base.",
    )


def _clear_points(world: World) -> Iterator[Floats]:
    """Those nearest the middle first, each at the height that the camera reads there."""
    frame = world.frame
    assert frame.world_from_camera is not None
    points = transform(frame.world_from_camera, frame.points()[frame.depth > 0])
    objects = np.vstack([np.full((1, 3), np.inf), *(one.cloud.points for one in world.objects)])
    for place in _PLACES[np.argsort(length(_PLACES - _MIDDLE))]:
        if length(objects[:, :2] - place).min() > _ROOM:
            heights = points[length(points[:, :2] - place) < _PATCH, 2]
            if len(heights) > 5 and abs(height := float(np.median(heights))) < 0.01:
                yield np.append(place, height)


def _line(rig: ConfirmedArm, start: Floats, shift: Floats) -> Floats:
    if (path := rig.kinematics.line(start, shift)) is None:
        raise CannotDo("not_arrived", "A joint is too near its end for this move. Ask again.")
    return path
