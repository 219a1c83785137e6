"""The arm under supervision: every motion is checked before it is sent, and watched as it runs."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.grasping.grasp import Grasp
from tutee.motion.checks import ARRIVED, check_trajectory
from tutee.motion.guarded import resumed
from tutee.motion.lookout import Lookout, beside_the_load, in_the_way
from tutee.motion.planner import BuiltInPlanner, Planner
from tutee.motion.routes import OVERSHOOT, Router
from tutee.motion.touch import Touch
from tutee.robot.arm import ArmState, Driver, Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.world.entity import Entity
from tutee.world.eyes import Eyes
from tutee.world.shape import Shape
from tutee.world.terrain import NO_DEPTH
from tutee.world.world import World

EMPTY = 0.0008  # fingers nearer than this hold nothing; a cup's wall may be 2 mm
FINGER_TOLERANCE = 0.004  # metres by which the fingers may differ from the expected width
# Seconds, by the robot's clock:
_PAUSE = 0.1  # before it looks again, once it has halted
_STILL_AFTER = 1.0  # after a halt, until the arm is still enough for a fresh view
_CLEAR_FOR = 0.6  # before it goes on
_PATIENCE, _PATIENCE_WITH_AN_OBJECT = 20.0, 3.0  # until a blocked motion fails
_MOST_HALTS = 8  # of one motion


@dataclass(frozen=True, eq=False)
class Held:
    """All as it was on the table. The hand's motion since then is the object's."""

    thing: Entity
    grasp: Grasp

    @property
    def shape(self) -> Shape:
        return self.thing.shape

    @cached_property
    def load(self) -> Floats:
        return transform(invert(self.grasp.world_from_tcp), self.shape.corners)


class SupervisedArm:
    def __init__(
        self, arm: Driver, eyes: Eyes, settings: Settings, planner: Planner | None = None
    ) -> None:
        self.arm, self.eyes, self.settings = arm, eyes, settings
        self.planner = planner or BuiltInPlanner()
        self.kinematics = Kinematics(settings)
        self.held: Held | None = None
        self.looked_at: list[Floats] = []  # with the camera on the wrist, since the last grasp
        self._opening: float | None = None  # what the empty fingers were last sent to
        self._sent: Floats | None = None  # the joints that the controller was last told to hold
        self._world: World | None = None  # as last seen
        self._from_home: World | None = None  # as last seen with the arm out of the way
        self._glimpsed = -np.inf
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
            self._glimpsed = -np.inf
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
        if self.held:
            opened = state.width > max(MAX_WIDTH - EMPTY, self.held.grasp.width + FINGER_TOLERANCE)
            if opened or state.width < EMPTY:
                self.held, self._opening = None, state.width
        return state

    def starting_joints(self) -> Floats:
        """Where a motion begins. A soft arm hangs below its target, and must not sink further."""
        joints, sent = self.state().joints, self._sent
        return sent if sent is not None and np.abs(sent - joints).max() < ARRIVED else joints

    def tcp(self) -> Floats:
        return self.kinematics.tcp(self.state().joints)

    def require_empty_hand(self) -> None:
        width = self.state().width
        opened = self._opening is not None and abs(width - self._opening) < FINGER_TOLERANCE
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
        world = self.eyes.look(self._load())
        self.adopt(world)
        return world

    def adopt(self, world: World) -> None:
        """The look on which the next motion is planned, which need not be this one's latest."""
        self._world = world
        if world.wrist:
            self.settings = self.settings.carrying(world.wrist.hand_from_camera)
        self.remount(world.frame)

    def glance(self) -> Frame:
        """It shows the load too."""
        frame = self.eyes.glance()
        self.remount(frame)
        return frame

    def remount(self, frame: Frame) -> None:
        """Take the base to stand where this frame has measured it."""
        self.settings = self.settings.mounted(frame.world_from_base)
        self.kinematics = Kinematics(self.settings)

    def survey(self) -> World:
        """A look, with the held object back among the others as it was last seen."""
        self.state()
        world = self.look()
        return world.including(self.held.thing) if self.held else world

    def router(self, world: World) -> Router:
        return Router(world.terrain, self.settings, self.planner)

    def way_home(self, world: World | None = None) -> Trajectory | None:
        """To where the arm looks from, with whatever it holds; None if it is there."""
        state = self.state()
        if self.at_home():
            self._from_home = world or self._from_home
            return None
        terrain, held = (world or self.look()).terrain, self.held
        start, home = self.starting_joints(), np.array(self.settings.look_joints)
        # The arm's own shadow in a stereo camera can pass for a glass that hems it in.
        without_shadow = terrain.without(NO_DEPTH)
        if self._from_home and NO_DEPTH in self._from_home.terrain.bodies:
            holes = self._from_home.terrain.bodies[NO_DEPTH]
            without_shadow = without_shadow.including(NO_DEPTH, holes)
        if self._from_home and self._from_home.terrain.cavities:  # which the arm now hides
            terrain = without_shadow = self._from_home.terrain
        for known in (terrain, without_shadow):
            router = Router(known, self.settings, self.planner)
            space = router.space(state.width)
            if held:
                space = router.around(held.thing.id, held.grasp, held.shape)
            if way := router.back_off(start, home, space):
                return way
        raise CannotDo("no_path", "The arm's way home is blocked. Clear it.")

    def home(self) -> None:
        with self.request():
            if way := self.way_home():
                self.follow(way)

    def release(self) -> None:
        """Open the hand where it is."""
        with self.request():
            self.open(MAX_WIDTH)

    def open(self, width: float) -> None:
        if self._stop.is_set():
            raise CannotDo("stopped", "The arm was stopped.")
        self.arm.move_fingers(width)
        reached = self.arm.state().width
        if self.held is None or reached > self.held.grasp.width + EMPTY:
            self.held, self._opening = None, reached
        if abs(reached - width) > FINGER_TOLERANCE:
            raise CannotDo("gripper_stuck", "The fingers did not open as asked. Check the hand.")
        self.held, self._opening = None, reached

    def close(self, taken: Held) -> bool:
        """Whether the fingers then hold something."""
        self.state()
        self.looked_at.clear()
        # From here on, assume so until the width says not.
        self.held, self._opening = replace(taken, grasp=replace(taken.grasp, width=MAX_WIDTH)), None
        self.arm.grasp(self.settings.grip_force)
        self.held = replace(taken, grasp=replace(taken.grasp, width=self.arm.state().width))
        self.state()
        return self.held is not None

    def follow(
        self,
        way: Trajectory,
        lookout: Lookout | None = None,
        *,
        ahead: Sequence[Trajectory] = (),
        touch: Touch | None = None,
    ) -> None:
        """It halts while anything new is near its way or those `ahead`, and ends on a `touch`.

        By default, new means since the last look.
        """
        lookout = lookout or Lookout(self._world or self.look())
        for _ in range(_MOST_HALTS):
            if self.state().stamp - self._glimpsed > 3 * self.settings.glimpse_period:
                self.await_clear_way(lookout, [way, *ahead])
            if not self._follow_while_clear(way, lookout, ahead, touch):
                return
            self.arm.wait(_PAUSE)
            if self.held:
                self.require_held()
            way, self._glimpsed = resumed(way, self.state().joints, self.settings), -np.inf
            if touch:
                touch.restart(way)
        raise _blocked()

    def await_clear_way(self, lookout: Lookout, ways: Sequence[Trajectory]) -> None:
        rest = [(way, 0.0) for way in ways]
        held, since = self.held, self.state().stamp
        blocked_at = -np.inf
        while True:
            blocker = self._blocker(lookout, rest)
            now = self.state().stamp
            if held:  # what fell from the hand looks like a newcomer
                self.require_held()
            if blocker is None:
                if now - blocked_at > _CLEAR_FOR:
                    return
            else:
                if blocked_at < since + _STILL_AFTER <= now:
                    self.eyes.glance()  # to a bumped camera, the arm itself looks like a newcomer
                blocked_at = now
                if now - since > _PATIENCE_WITH_AN_OBJECT and lookout.looks_like_an_object(blocker):
                    raise CannotDo(
                        "scene_changed", "Something was put in the way. Keep clear, and ask again."
                    )
                if now - since > _PATIENCE:
                    raise _blocked()
            self.arm.wait(2 * _PAUSE)

    def _follow_while_clear(
        self, way: Trajectory, lookout: Lookout, ahead: Sequence[Trajectory], touch: Touch | None
    ) -> bool:
        """Whether it halted for something in its way."""
        held, began = self.held, self.state()
        bounds = _with_lower_floor(self.settings) if touch else self.settings
        check_trajectory(way, began, bounds, self._load())
        alarm = False

        def watch() -> bool:
            nonlocal alarm
            state = self.arm.state()
            if (touch and touch(state)) or (held and state.width < EMPTY):
                return True
            feels = touch and touch.imminent
            if not feels and state.stamp - self._glimpsed >= self.settings.glimpse_period:
                # A controller starts late, so the arm may be behind the clock.
                done = min(max(state.stamp - began.stamp - 0.3, 0), way.duration)
                rest = [(way, done), *((later, 0.0) for later in ahead)]
                alarm = self._blocker(lookout, rest) is not None
            return alarm

        self._sent = None
        self.arm.follow(way, self._stop, watch)
        errors = np.abs(self.state().joints - way.positions[-1])
        if held:
            self.require_held()
        if alarm or (touch and touch.felt):
            return alarm
        if errors.max() > ARRIVED:
            raise CannotDo(
                "not_arrived",
                f"Joint {errors.argmax() + 1} ended {errors.max():.2f} rad from its target, though "
                "the controller reported success. Check its gains, and for a blockage.",
            )
        self._sent = way.positions[-1]
        return False

    def _blocker(self, lookout: Lookout, rest: Sequence[tuple[Trajectory, float]]) -> Floats | None:
        """The points of all that is new, if any of it is in the way."""
        load = self._load()
        if self.held and len(riders := lookout.riding_in(self.held.thing.id)):
            load = np.vstack(
                [self.held.load, transform(invert(self.held.grasp.world_from_tcp), riders)]
            )
        frame = self.eyes.glimpse(load)
        state = self.arm.state()
        self._glimpsed = state.stamp
        new = lookout.newcomers(frame)
        if load is not None and len(new):
            new = beside_the_load(new, self.kinematics.tcp(state.joints), load)
        blocked = in_the_way(new, rest, self.kinematics, state.width, load)
        # The hand that moves an object is waited for, before the arm sets off to look again.
        if not blocked or lookout.looks_like_an_object(new):
            lookout.require_in_place(frame)
        return new if blocked else None

    def _load(self) -> Floats | None:
        return self.held.load if self.held else None


def _with_lower_floor(settings: Settings) -> Settings:
    """A motion that ends on a touch is aimed past the table."""
    x, y, z = settings.workspace.low
    low = (x, y, z - OVERSHOOT - 0.01 if z <= 0 else z)
    return replace(settings, workspace=replace(settings.workspace, low=low))


def _blocked() -> CannotDo:
    return CannotDo("way_blocked", "Something stays in the arm's way. Keep clear, and ask again.")
