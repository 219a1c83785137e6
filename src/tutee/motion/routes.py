"""The arm's motions for one grasp, and for one goal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, make_pose, transform
from tutee.grasping.grasp import APPROACH_LENGTH, Grasp
from tutee.motion.guarded import LANDING, REACHING, creeping
from tutee.motion.overhangs import LOW_LIFTS, is_roofed, may_rise, slid_and_raised, way_out
from tutee.motion.planner import Planner
from tutee.motion.space import AMPLE, TIGHT, Space
from tutee.motion.timing import along, joined
from tutee.robot.arm import Trajectory
from tutee.robot.hand import TIP_REACH
from tutee.robot.kinematics import Kinematics
from tutee.robot.model import MODELS
from tutee.robot.settings import Settings
from tutee.world.shape import Shape
from tutee.world.terrain import Terrain

LIFT = 0.1  # metres straight up after a grasp
UP = np.array([0.0, 0.0, 1.0])
OVERSHOOT = 0.022  # the way down is aimed this far past the goal: a soft arm must lag to press
LEAST_LEVER = 0.025  # weight that acts this far from the fingers can tilt a load
# Metres straight down to a goal: the least, and the preferred, from which the goal stays in view.
_LEAST_LOWERING, _LOWERING = 0.06, 0.1
SLOWEST_LANDING = 0.018  # metres above the goal from which the hand goes at its slowest
_RETREAT = 0.08  # metres that the open hand backs away from what it has set down
_MAY_LAND, _MAY_LAND_IF_UNSURE = 0.012, 0.03  # metres above the goal at which it may touch down
# With a load, the arm goes at the first share of the speed setting, but need not go under the
# second setting. Faster than both, a simulated bottle that hung by its neck was flung away.
_LADEN, _ALWAYS_GENTLE = 0.6, 0.3
_SOLUTIONS_TRIED = 3
_NEAR_THINGS = 0.15  # metres a second on average, at most, on the way out from among the objects


@dataclass(frozen=True, eq=False)
class Pick:
    travel: Trajectory
    approach: Trajectory
    lift: Trajectory


@dataclass(frozen=True, eq=False)
class Put:
    """An object that stays in the hand needs only `travel`."""

    travel: Trajectory
    lower: Trajectory | None = None
    retreat: Trajectory | None = None
    leave: Trajectory | None = None  # out of the cameras' way


Lines = tuple[Floats, Floats]  # two straight paths, both from the joints at the object


class Router:
    """The straight parts are found first, since they are cheap and fail most often."""

    def __init__(self, terrain: Terrain, settings: Settings, planner: Planner) -> None:
        self.terrain, self.settings, self._planner = terrain, settings, planner
        self.kinematics = Kinematics(settings)
        self._rest: dict[int, Terrain] = {}

    def space(self, opening: float) -> Space:
        return Space(self.terrain, self.settings, self.kinematics, opening)

    def around(self, object_id: int, grasp: Grasp, shape: Shape | None = None) -> Space:
        """Without the object on the table. With its shape, it is in the hand."""
        if object_id not in self._rest:
            self._rest[object_id] = self.terrain.without(object_id)
        space = Space(self._rest[object_id], self.settings, self.kinematics, grasp.opening)
        if shape is None:
            return space
        # An arm whose limits are set lower than its maker's is that much gentler already.
        limits, speed = self.settings.limits, self.settings.speed
        lowered = max(np.divide(limits.velocity, MODELS[limits.arm].limits.velocity))
        gentle = max(_LADEN * speed, _ALWAYS_GENTLE) / lowered
        gently = replace(self.settings, speed=min(gentle, speed))
        load = transform(invert(grasp.world_from_tcp), shape.skin)
        return replace(space, settings=gently, load=load)

    def pick_lines(self, object_id: int, shape: Shape, grasp: Grasp, near: Floats) -> Lines | None:
        """The way in, backwards, and the way up. The grasp's own search cleared the hand."""
        pose, empty = grasp.world_from_tcp, self.space(grasp.opening)
        laden = self.around(object_id, grasp, shape)
        rise = max(LIFT, 0.005 - float(laden.headroom(pose, AMPLE)))
        for joints in self._solutions(pose, near, self.around(object_id, grasp), None):
            back = self._line(joints, -APPROACH_LENGTH * pose[:3, 2], self.around(object_id, grasp))
            if back is None or not empty.clears_camera(self.kinematics.tcp(back)).all():
                continue
            # The way in is worked out anew from its outer end, and may then meet a joint's end.
            way_in = self.kinematics.line(back[-1], APPROACH_LENGTH * pose[:3, 2])
            if way_in is not None and empty.free(back[-1:], TIGHT)[0]:
                up = self._rise(joints, [rise], laden)
                if up is None and is_roofed(laden, pose):
                    up = slid_and_raised(laden, joints, rise)
                if up is not None:
                    return back, up
        return None

    def put_lines(
        self, object_id: int, shape: Shape, grasp: Grasp, motion: Floats, near: Floats
    ) -> Lines | None:
        """The way down, backwards, and the empty hand's way out."""
        pose, laden = motion @ grasp.world_from_tcp, self.around(object_id, grasp, shape)
        rise = max(_LEAST_LOWERING, 0.005 - float(laden.headroom(pose, AMPLE)))
        liked = max(rise, _LOWERING)
        for joints in self._solutions(pose, near, laden, None):
            up = self._rise(joints, sorted({liked, rise}, reverse=True), laden)
            out = self._line(joints, -_RETREAT * pose[:3, 2], self.around(object_id, grasp))
            if up is None or out is None:
                continue
            top, bottom = self.kinematics.tcp(up[[-1, 0]])[:, 2, 3]
            if self.kinematics.line(up[-1], (bottom - top - 1.5 * OVERSHOOT) * UP) is not None:
                return up, out
        return None

    def hand_fits(self, object_id: int, grasp: Grasp, poses: Floats) -> Floats:
        """Whether the open hand is clear at each of these poses, and on its way out."""
        space = self.around(object_id, grasp)
        fits: Floats = np.ones(len(poses), bool)
        for back in np.linspace(0, _RETREAT, 5):
            fits[fits] = space.headroom(poses[fits] @ make_pose(position=-back * UP), TIGHT) > 0
        return fits

    def pick(self, shape: Shape, grasp: Grasp, lines: Lines, start: Floats) -> Pick | None:
        back, up = lines
        travel = self.travel(start, back[-1], self.space(grasp.opening))
        if travel is None:
            return None
        way_in = creeping(
            back[::-1], reaching_range(shape, grasp), REACHING, self.kinematics, self.settings
        )
        return Pick(travel, way_in, self._straight(up))

    def put(
        self,
        object_id: int,
        shape: Shape,
        grasp: Grasp,
        motion: Floats,
        lines: Lines,
        start: Floats,
    ) -> Put | None:
        up, out = lines
        travel = self.travel(start, up[-1], self.around(object_id, grasp, shape))
        if travel is None:
            return None
        empty = self.around(object_id, grasp)
        placed = empty.terrain.including(object_id, transform(motion, shape.skin))
        home = np.array(self.settings.look_joints)
        leave = self.travel(out[-1], home, replace(empty, terrain=placed))
        if leave is None:
            return None
        slow = landing_range(shape, grasp, motion)
        lower = creeping(
            up[::-1], min(slow, SLOWEST_LANDING), LANDING, self.kinematics, self.settings
        )
        return Put(travel, lower, self._straight(out), leave)

    def hold(
        self, object_id: int, shape: Shape, grasp: Grasp, motion: Floats, start: Floats
    ) -> Put | None:
        laden = self.around(object_id, grasp, shape)
        for joints in self._solutions(motion @ grasp.world_from_tcp, start, laden, AMPLE):
            if travel := self.travel(start, joints, laden):
                return Put(travel)
        return None

    def travel(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        if is_roofed(space, self.kinematics.tcp(goal)):
            way = way_out(space, goal)
            rest = None if way is None else self.travel(start, way[-1], space)
            return None if way is None or not rest else joined([rest, self._straight(way[::-1])])
        if space.free(start[None], TIGHT)[0] and not is_roofed(space, self.kinematics.tcp(start)):
            return self._planner.plan(start, goal, space)
        return self.back_off(start, goal, space)

    def back_off(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        """An arm that was stopped among the objects first leaves them the way that it came."""
        tcp = self.kinematics.tcp(start)
        if is_roofed(space, tcp):
            way = way_out(space, start)
            if way is not None and (rest := self._planner.plan(way[-1], goal, space)):
                return joined([self._straight(way), rest])
            return self._planner.plan(start, goal, space)
        rise = 0.005 - float(space.headroom(tcp, AMPLE))
        shifts = [] if space.load is not None else [-APPROACH_LENGTH * tcp[:3, 2]]
        for shift in [*shifts, rise * UP] if rise > 0.005 else []:
            out = self.kinematics.line(start, shift)
            if out is not None and (rest := self._planner.plan(out[-1], goal, space)):
                return joined([self._straight(out), rest])
        return self._planner.plan(start, goal, space)

    def _solutions(
        self, pose: Floats, near: Floats, space: Space, margins: tuple[float, ...] | None
    ) -> Iterator[Floats]:
        solutions, given = self.kinematics.solutions(pose, near), list[Floats]()
        for start in range(0, min(len(solutions), 40), 8):
            batch = solutions[start : start + 8]
            for joints in batch[space.free(batch, margins)]:
                if all(length(joints - other) > 0.4 for other in given):
                    yield joints
                    given.append(joints)
                    if len(given) == _SOLUTIONS_TRIED:
                        return

    def _rise(self, start: Floats, heights: list[float], space: Space) -> Floats | None:
        """Straight up by the first of these heights that works, or by less under an overhang."""
        tcp = self.kinematics.tcp(start)
        roofed = is_roofed(space, tcp)
        for height in [*heights, *LOW_LIFTS] if roofed else heights:
            if roofed and not may_rise(space, tcp, height):
                continue
            if (up := self._line(start, height * UP, space)) is None:
                continue
            top = self.kinematics.tcp(up[-1])
            if not is_roofed(space, top):
                if not roofed or space.headroom(top, TIGHT) > 0:
                    return up
            elif way_out(space, up[-1]) is not None:
                return up
        return None

    def _line(self, start: Floats, shift: Floats, space: Space) -> Floats | None:
        path = self.kinematics.line(start, shift)
        return path if path is not None and space.free(path[1:], None).all() else None

    def _straight(self, path: Floats) -> Trajectory:
        return straight(path, self.kinematics, self.settings)


def lever(shape: Shape, grasp: Grasp) -> float:
    """How far to the side of the fingers the weight acts."""
    return float(length((shape.centre_of_mass - grasp.world_from_tcp[:3, 3])[:2]))


def reaching_range(shape: Shape, grasp: Grasp) -> float:
    """How long before the grasp a fingertip could meet the object."""
    local = transform(invert(grasp.world_from_tcp), shape.skin)
    passed = local[(np.abs(local[:, 0]) < 0.02) & (np.abs(local[:, 1]) < 0.07), 2]
    return float(np.clip(TIP_REACH + 0.008 - passed.min(initial=0), 0.02, 0.06))


def landing_range(shape: Shape, grasp: Grasp, motion: Floats) -> float:
    """How far above the goal the object may meet its support, since its underside is a guess."""
    plain = motion[2, 2] > 0.999 and shape.base < 0.005 and abs(shape.moved(motion).base) < 0.004
    return _MAY_LAND if plain and lever(shape, grasp) < LEAST_LEVER else _MAY_LAND_IF_UNSURE


def straight(path: Floats, kinematics: Kinematics, settings: Settings) -> Trajectory:
    """It starts among the objects, so it may be slower than the joints allow."""
    ends = kinematics.tcp(path[[0, -1]])[:, :3, 3]
    slowest = float(length(ends[1] - ends[0])) / _NEAR_THINGS
    return along(path, settings, least_duration=slowest)
