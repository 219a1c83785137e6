"""The arm under supervision: every motion is checked before it is sent and after it ends."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.grasping.grasp import Grasp
from tutee.motion.checks import ARRIVED, check_trajectory
from tutee.motion.planner import BuiltInPlanner, Planner
from tutee.motion.routes import LEAST_LEVER, OVERSHOOT, Pick, Put, Router, lever, straight
from tutee.motion.timing import along
from tutee.robot.arm import Arm, ArmState, Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Box, Settings
from tutee.world.entity import Entity
from tutee.world.evidence import changed
from tutee.world.eyes import Eyes
from tutee.world.shape import Shape
from tutee.world.terrain import Terrain
from tutee.world.world import World

EMPTY = 0.0008  # fingers nearer than this hold nothing; a cup's wall may be 2 mm
_FINGER_TOLERANCE = 0.004
_AROUND_OBJECT = 0.03
_FEELING_STEP = 0.0025
_MAY_LAND, _MAY_LAND_IF_UNSURE = 0.015, 0.06  # this far above the goal
_MAY_BUMP = 0.05  # this far before the grasp
_SNUG = 0.014  # with less room between the fingers, one may come down on the object
_BLOCKED = 0.0015


@dataclass(frozen=True, eq=False)
class Held:
    """All as it was on the table. The hand's motion since then is the object's."""

    thing: Entity
    grasp: Grasp

    @property
    def shape(self) -> Shape:
        return self.thing.shape

    @property
    def load(self) -> Floats:
        return transform(invert(self.grasp.world_from_tcp), self.shape.corners)


class SupervisedArm:
    def __init__(
        self, arm: Arm, eyes: Eyes, settings: Settings, planner: Planner | None = None
    ) -> None:
        self.arm, self.eyes, self.settings = arm, eyes, settings
        self.planner = planner or BuiltInPlanner()
        self.kinematics = Kinematics(settings)
        self.held: Held | None = None
        self._opening: float | None = None  # what the empty fingers were last sent to
        self._remembered: Terrain | None = None  # as last seen with the arm out of the way
        self._stop = threading.Event()
        self._busy = threading.RLock()
        self._requests = 0

    def stop(self) -> None:
        """From any thread. The arm halts, the hand stays as it is, and the request fails."""
        self._stop.set()

    @contextmanager
    def request(self) -> Iterator[None]:
        """One request at a time. They may nest; a stop ends the outermost."""
        if not self._busy.acquire(blocking=False):
            raise CannotDo("busy", "The arm is carrying out another request. Wait, or stop it.")
        if not self._requests:
            self._stop.clear()
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1
            self._busy.release()

    def state(self) -> ArmState:
        """As measured. Fails if the arm may not move."""
        if self._stop.is_set() and self._requests:
            raise CannotDo("stopped", "The arm was stopped.")
        state = self.arm.state()
        if state.error:
            raise CannotDo(
                "robot_error",
                f"The robot reports an error ({state.error}). Clear its way, then `tutee recover`.",
            )
        if state.width < EMPTY or (self.held and state.width > MAX_WIDTH - EMPTY):
            self.held = None
        return state

    def require_empty_hand(self) -> None:
        width = self.state().width
        opened = self._opening is not None and abs(width - self._opening) < _FINGER_TOLERANCE
        if self.held or not (opened or width < EMPTY or width > MAX_WIDTH - 2 * EMPTY):
            what = f"object {self.held.thing.id}" if self.held else "something"
            raise CannotDo("hand_full", f"The hand holds {what}. Place it, or `tutee release`.")

    def require_held(self) -> Held:
        self.state()
        if self.held is None:
            raise CannotDo("dropped", "The object slipped from the hand. Teach a better grasp.")
        return self.held

    def at_home(self) -> bool:
        return bool(np.abs(self.arm.state().joints - self.settings.look_joints).max() < ARRIVED)

    def look(self) -> World:
        return self.eyes.look(self.held.load if self.held else None)

    def survey(self) -> World:
        """A look, with the held object back among the others as it was last seen."""
        self.state()
        world, held = self.look(), self.held
        if held is None:
            return world
        others = [thing for thing in world.objects if thing.id != held.thing.id]
        return replace(world, objects=(*others, held.thing))

    def router(self, terrain: Terrain) -> Router:
        """What the arm now hides from the camera is taken to be where it was last seen."""
        if self.at_home() or self._remembered is None:
            self._remembered = terrain
        else:
            for number, points in self._remembered.bodies.items():
                terrain = terrain.including(number, points)
        return Router(terrain, self.settings, self.planner)

    def way_home(self) -> Trajectory | None:
        """To where the arm looks from, with whatever it holds; None if it is there."""
        state = self.state()
        if self.at_home():
            return None
        router, held = self.router(self.look().terrain), self.held
        space = router.space(state.width)
        if held:
            space = router.around(held.thing.id, held.grasp, held.shape)
        way = router.travel(state.joints, np.array(self.settings.look_joints), space)
        if way is None:
            raise CannotDo("no_path", "The arm's way home is blocked. Clear it.")
        return way

    def home(self) -> None:
        with self.request():
            if way := self.way_home():
                self.follow(way)

    def release(self) -> None:
        """Open the hand where it is."""
        with self.request():
            self._open(MAX_WIDTH)

    def follow(self, trajectory: Trajectory) -> None:
        held = self.held
        check_trajectory(trajectory, self.state(), self.settings, held.load if held else None)
        self.arm.follow(trajectory, self._stop)
        errors = np.abs(self.state().joints - trajectory.positions[-1])
        if errors.max() > ARRIVED:
            raise CannotDo(
                "not_arrived",
                f"Joint {errors.argmax() + 1} ended {errors.max():.2f} rad from its target, though "
                "the controller reported success. Check its gains, and for a blockage.",
            )
        if held:
            self.require_held()

    def pick(self, frame: Frame, taken: Held, pick: Pick) -> None:
        self.require_empty_hand()
        self.require_unchanged(frame)
        self._open(taken.grasp.opening)
        self.follow(pick.travel)
        self.require_unchanged(frame)
        if taken.grasp.opening - taken.grasp.width > _SNUG:
            self.follow(pick.approach)
        elif self._feel_along(pick.approach, _MAY_BUMP):
            self.follow(self._from_here(pick.approach.reversed()))
            raise CannotDo("missed_grasp", "A finger met the object on its way in. Ask again.")
        self.held, self._opening = taken, None  # from here on, assume so until the width says not
        self.arm.grasp(self.settings.grip_force)
        self.state()
        if not self.held:
            self._open(taken.grasp.opening)
            self.follow(pick.approach.reversed())
            raise CannotDo("missed_grasp", "The fingers closed on nothing. Check the calibration.")
        self.follow(pick.lift)

    def put_back(self, pick: Pick) -> None:
        opening = self.require_held().grasp.opening
        lifted = self.kinematics.tcp(np.array([pick.lift.positions[-1], self.state().joints]))
        if lifted[1, 2, 3] > lifted[0, 2, 3] + _BLOCKED:  # raised further, to let it hang
            self.follow(self._from_here(along(pick.lift.positions[[-1, -1]], self.settings)))
        # It has slid a little in the fingers, so it lands sooner than it left.
        down = pick.lift.path(np.linspace(1, 0.06, 5))
        self.follow(straight(down, self.kinematics, self.settings))
        self._open(opening)
        self.follow(self._from_here(pick.approach.reversed()))

    def set_down(self, frame: Frame, put: Put, motion: Floats, *, delicate: bool) -> None:
        """From the end of `put.travel`. The object is let go once its support bears it."""
        held = self.require_held()
        if put.lower and put.retreat and put.leave:
            self.require_unchanged(frame)
            slipped = abs(self.state().width - held.grasp.width) > 2 * _FINGER_TOLERANCE
            unsure = slipped or delicate or lever(held.shape, held.grasp) > LEAST_LEVER
            early = _MAY_LAND_IF_UNSURE if unsure else _MAY_LAND
            self._feel_along(put.lower, early + OVERSHOOT)
            self._open(held.grasp.opening)
            self.eyes.moved(held.thing.id, motion)
            if self._remembered:
                placed = transform(motion, held.shape.surface)
                self._remembered = self._remembered.without(held.thing.id).including(
                    held.thing.id, placed
                )
            self.follow(self._from_here(put.retreat))
            self.follow(put.leave)

    def _feel_along(self, line: Trajectory, last: float) -> bool:
        """Follow it, the `last` metres in steps. Whether the hand was held back, and so stopped.

        Pressing on would trip a reflex.
        """
        start, end = self.kinematics.tcp(line.positions[[0, -1]])[:, :3, 3]
        whole = float(length(end - start))
        left = np.arange(0, min(last, whole - _FEELING_STEP), _FEELING_STEP)[::-1]
        lags: list[float] = []
        for begun, done in pairwise([0.0, *(1 - left / whole)]):
            path = line.path(np.linspace(begun, done, 2 if lags else 5))
            self.follow(straight(path, self.kinematics, self.settings))
            sent, reached = self.kinematics.tcp(np.array([path[-1], self.state().joints]))[:, :3, 3]
            lags.append((sent - reached) @ (end - start) / whole)
            if lags[-1] - min(lags) > _BLOCKED:
                return True
        return False

    def _from_here(self, way: Trajectory) -> Trajectory:
        path = way.path(np.linspace(0, 1, 5))
        fading = np.linspace(1, 0, len(path))[:, None]
        return straight(
            path + fading * (self.state().joints - path[0]), self.kinematics, self.settings
        )

    def require_unchanged(self, planned_on: Frame) -> None:
        held = self.held
        workspace = replace(self.settings.workspace, low=(*self.settings.workspace.low[:2], 0.004))
        tcp = self.kinematics.tcp(self.state().joints)

        def matters(points: Floats) -> Mask:
            inside = workspace.contains(points)
            if held:  # it is gone from the table, and may hang otherwise than it was gripped
                corners = held.shape.corners
                was = Box(tuple(corners.min(axis=0)), tuple(corners.max(axis=0)))
                inside &= ~was.contains(points, _AROUND_OBJECT)
                inside &= length(points - tcp[:3, 3]) > length(held.load).max() + _AROUND_OBJECT
            return inside

        if changed(planned_on, self.eyes.glance(held.load if held else None), matters):
            raise CannotDo(
                "scene_changed", "The table changed after the plan was made. Keep clear, and retry."
            )

    def _open(self, width: float) -> None:
        if self._stop.is_set():
            raise CannotDo("stopped", "The arm was stopped.")
        self.arm.move_fingers(width)
        if abs(self.arm.state().width - width) > _FINGER_TOLERANCE:
            raise CannotDo("gripper_stuck", "The fingers did not open as asked. Check the hand.")
        self.held, self._opening = None, width
