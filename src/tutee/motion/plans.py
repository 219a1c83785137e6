"""Everything that the arm will do, worked out before it moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import make_pose, rotation_angle
from tutee.grasping.grasp import Grasp
from tutee.motion.choice import TIPPED, Choice, Chooser
from tutee.motion.detour import Detour, blind_spots, find_detour, unseen_around
from tutee.motion.dropping import deep_rim, rim_to_drop_in
from tutee.motion.leeway import leeway_in_words
from tutee.motion.parking import parked
from tutee.motion.planner import BuiltInPlanner
from tutee.motion.regrasp import for_a_tight_place, halfway, pitched, promising, usable
from tutee.motion.routes import UP, Pick, Put, Router
from tutee.motion.stages import Places, Stages
from tutee.motion.step import Step
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.settings import Settings
from tutee.world.shape import Shape
from tutee.world.world import World

_WORTH_TURNING = 0.7  # radians; after a smaller turn, the same grasps are found again
_WORTH_MOVING = 0.05  # how much surer a goal must be than the world as it is
_MAY_BE_UNSEEN = ("no_grasp", "out_of_reach", "no_reachable_goal", "object_hidden", "cannot_tell")


@dataclass(frozen=True, eq=False)
class Plan:
    world: World
    step: Step
    shape: Shape
    score: float  # expected at the goal; of the world as it is, if nothing need move
    goal: Floats | None = None  # the object's rigid motion in the world frame
    grasp: Grasp | None = None
    pick: Pick | None = None  # None if it is in the hand already, or reach is unchecked
    put: Put | None = None
    halfway: bool = False  # the goal is only a stop, at which to take another grasp
    withdraw: Trajectory | None = None  # first, back to where the arm looks from, to look again
    detour: Detour | None = None  # first, another look from the wrist; then it is planned again
    drop: float = 0.0  # it is let go this far above the goal, inside a container
    leeway: str = ""  # in words: what the arm may do besides, once the plan is confirmed

    @property
    def moves(self) -> bool:
        return any(part is not None for part in (self.grasp, self.withdraw, self.detour))

    @property
    def rests_on(self) -> str:
        """Such as `on the table` or `in object 3`; empty if nothing is set down."""
        if self.goal is None or (self.step.hold and not self.halfway):
            return ""
        number = self.step.moving
        then = self.world.moved(number, self.goal)
        if (container := then.container_of(number)) is not None:
            return f"in object {container}"
        support = then.support_of(number)
        return "on the table" if support is None else f"on object {support}"

    @property
    def container(self) -> int | None:
        """In which the object is left."""
        if self.goal is None or self.step.hold:
            return None
        return _container(self.world, self.step, self.goal)

    @property
    def release(self) -> Floats:
        """The object's motion up to where the hand opens."""
        assert self.goal is not None
        return make_pose(position=self.drop * UP) @ self.goal

    @property
    def tips(self) -> bool:
        """Whether the object ends another way up."""
        return self.goal is not None and bool(self.goal[2, 2] < TIPPED)

    @property
    def reach_checked(self) -> bool:
        return self.world.calibrated

    @property
    def trajectories(self) -> list[Trajectory]:
        """In order."""
        parts = [part for part in (self.pick, self.put) if part]
        first = [self.detour.there, self.detour.back] if self.detour else [self.withdraw]
        legs = [*first, *(leg for part in parts for leg in vars(part).values())]
        return [leg for leg in legs if leg]


class NoGrasp(CannotDo):
    """`plan` has the goal that the object would have gone to."""

    def __init__(self, plan: Plan, *, anchor_graspable: bool = False) -> None:
        number, width = plan.step.moving, plan.shape.width
        if width > MAX_WIDTH:
            words = (
                f"Object {number} is {100 * width:.0f} cm wide, the hand opens to "
                f"{100 * MAX_WIDTH:g} cm, and no rim or handle is in view and clear."
            )
            advice = "Turn a narrower part of it to the camera."
        else:
            words = f"The hand fits nowhere on object {number}: it is too flat, or hemmed in."
            advice = "Clear some room around it, or turn it over."
        if anchor_graspable:
            advice = f"Object {plan.step.anchor} can be grasped: move that one instead."
        goal = {} if plan.goal is None else {"goal": plan.goal}
        super().__init__("no_grasp", f"{words} {advice}", width=width, **goal)
        self.plan = plan


def plan_step(
    world: World,
    step: Step,
    stages: Stages,
    robot: SupervisedArm | Settings,
    allowed: Callable[[Grasp], bool] = lambda _: True,
) -> Plan:
    """`robot` is only its settings for a recording. Nothing moves."""
    planning = _Planning(world, step, stages, robot, allowed)
    if isinstance(robot, Settings) or not world.calibrated:
        return planning.plan()
    if not planning.held:
        robot.require_empty_hand()
    if step.follows and not robot.at_home():
        with suppress(CannotDo):  # and then it is tried from home
            return _Planning(world, step, stages, robot, allowed, robot.starting_joints()).plan()
    if (withdraw := robot.way_home(world)) is None:
        looks = world.wrist and not planning.held
        return _with_another_look(planning, world, step, robot) if looks else planning.plan()
    try:
        return replace(planning.plan(), withdraw=withdraw)
    except CannotDo:  # the arm may hide what is needed, so only the next look can tell
        return Plan(world, step, planning.shape, 0.0, withdraw=withdraw)


def _with_another_look(planning: _Planning, world: World, step: Step, rig: SupervisedArm) -> Plan:
    """With a detour, if the plan relies on unseen space or may have failed for want of a view."""
    try:
        plan = planning.plan()
    except CannotDo as error:
        if error.reason not in _MAY_BE_UNSEEN:
            raise
        if (detour := find_detour(world, unseen_around(world, step), rig)) is None:
            raise
        return Plan(world, step, planning.shape, 0.0, detour=detour)
    if plan.grasp is None:
        return plan
    wanted = blind_spots(world, step, plan.grasp, plan.goal)
    return replace(plan, detour=find_detour(world, wanted, rig))


def plan_from_hand(plan: Plan, stages: Stages, rig: SupervisedArm) -> Plan:
    """From where the arm is, with the object as it now hangs: to the same goal, if that works."""
    assert plan.goal is not None
    planning = _Planning(plan.world, plan.step, stages, rig, start=rig.starting_joints())
    same = Places(plan.goal[None], np.array([plan.score]), np.zeros(1))
    grasps = [rig.require_held().grasp]
    hold = plan.step.hold and not plan.halfway
    rim = planning.rim_to_drop_in(same)
    if choice := planning.chooser.choose(grasps, same, hold=hold, in_hand=True, rim=rim):
        put = planning.put_of(choice, plan.goal)
        return replace(plan, grasp=choice.grasp, pick=None, put=put, drop=choice.drop)
    return planning.plan()


def plan_lift(
    world: World, object_id: int, grasps: Sequence[Grasp], robot: SupervisedArm | Settings
) -> Plan:
    """With the first of the grasps that the arm can make."""
    return _Planning(world, Step(object_id, hold=True), None, robot).lift(grasps)


class _Planning:
    """Of one step, from the arm's home unless `start` says otherwise."""

    def __init__(
        self,
        world: World,
        step: Step,
        stages: Stages | None,
        robot: SupervisedArm | Settings,
        allowed: Callable[[Grasp], bool] = lambda _: True,
        start: Floats | None = None,
    ) -> None:
        self._world, self._step, self._stages = world, step, stages
        self._robot, self._allowed, self._start = robot, allowed, start
        held = robot.held if isinstance(robot, SupervisedArm) else None
        self.held = held if held and held.thing.id == step.moving else None
        self._settings = robot if isinstance(robot, Settings) else robot.settings

    @property
    def shape(self) -> Shape:
        return self._world.entity(self._step.moving).shape

    @cached_property
    def chooser(self) -> Chooser:
        world, robot, number = self._world, self._robot, self._step.moving
        for other in [] if self.held else world.standing_on(number):
            raise CannotDo(
                "object_covered", f"Object {other} stands on object {number}. Move it first."
            )
        start = np.array(self._settings.look_joints) if self._start is None else self._start
        if isinstance(robot, Settings):
            router = Router(world.terrain, robot, BuiltInPlanner())
            return Chooser(router, number, self.shape, start if world.calibrated else None)
        if not world.calibrated:
            raise CannotDo("no_calibration", "The camera's pose is unknown. Run `tutee calibrate`.")
        return Chooser(robot.router(world), number, self.shape, start)

    def plan(self) -> Plan:
        world, step, stages, held = self._world, self._step, self._stages, self.held
        assert stages
        if step.lifts:
            return self.lift(self._grasps())
        if not held:
            stages.expect(world, step)
        now = 0.0 if held else min(stages.judge(world, step.facts), default=0.0)
        if now > SURE:
            return Plan(world, step, self.shape, now)
        chooser, places = self.chooser, stages.places(world, step)
        if places.scores.max() < min(now + _WORTH_MOVING, SURE):
            raise CannotDo(
                "cannot_tell",
                f"The camera cannot tell whether that holds (score {now:.2f}), and no move would "
                "make it clearer. Check by eye, or teach it with `tutee concept correct`.",
                score=now,
            )
        grasps = self._grasps()
        if not grasps:
            wanted = Plan(world, step, self.shape, float(places.scores[0]), places.motions[0])
            other = step.anchor is not None and bool(stages.grasps(world, step.anchor))
            raise NoGrasp(wanted, anchor_graspable=other)
        rim = self.rim_to_drop_in(places)
        choose = partial(chooser.choose, goals=places, hold=step.hold, in_hand=bool(held), rim=rim)
        choice = choose(grasps)
        if not choice and not held and step.anchor is not None:
            tight = for_a_tight_place(grasps, self.shape)
            fits = usable(chooser.router, step.moving, tight, np.eye(4)[None])[:, 0]
            choice = choose(list(compress(tight, fits))) if fits.any() else None
        others = [] if choice else pitched(grasps, self.shape)
        if others and not held:
            at_start = usable(chooser.router, step.moving, others, np.eye(4)[None])[:, 0]
            grasps += [grasp for grasp, fits in zip(others, at_start, strict=True) if fits]
            choice = choose(grasps)
        return self._chosen(choice, places) if choice else self._by_a_stop(grasps, others, places)

    def lift(self, grasps: Sequence[Grasp]) -> Plan:
        chooser, plan = self.chooser, Plan(self._world, self._step, self.shape, 0.0)
        if not grasps:
            raise NoGrasp(plan)
        if (choice := chooser.first_pick(grasps)) is None:
            raise _out_of_reach(self._step.moving)
        leeway = leeway_in_words(self._settings.attempts)
        grasp = choice.grasp
        return replace(plan, score=grasp.score, grasp=grasp, pick=choice.pick, leeway=leeway)

    def rim_to_drop_in(self, places: Places) -> float | None:
        if not self._settings.longest_drop or self._step.hold:
            return None
        container = _container(self._world, self._step, places.motions[0])
        return rim_to_drop_in(self._world, container, self._settings)

    def put_of(self, choice: Choice, goal: Floats) -> Put | None:
        step = self._step
        if choice.put is None or not step.has_next:
            return choice.put
        then = self._world.moved(step.moving, goal)
        return parked(choice.put, self.chooser.router, then, step.reserved)

    def _grasps(self) -> list[Grasp]:
        if self.held:
            return [self.held.grasp]
        assert self._stages
        grasps = self._stages.grasps(self._world, self._step.moving)
        return [grasp for grasp in grasps if self._allowed(grasp)] or grasps

    def _by_a_stop(self, grasps: list[Grasp], others: list[Grasp], places: Places) -> Plan:
        """Put it down another way, to take a grasp that suits the goal."""
        assert self._stages
        self._step = replace(self._step, has_next=False)  # the next grasp needs the whole view
        world, number, chooser = self._world, self._step.moving, self.chooser
        stops = self._stages.stops(world, self._step)
        stops = stops.select(rotation_angle(stops.motions) > _WORTH_TURNING)
        # A stop on another side is of use only if the object is to be tipped anyway.
        if (places.motions[:, 2, 2] > TIPPED).all():
            stops = stops.select(stops.motions[:, 2, 2] > TIPPED)
        towards_camera = world.world_from_camera[:3, 3] - self.shape.centre
        options = [
            halfway(chooser.router, number, [*grasps, *others], stops, places),
            *promising(stops, places.motions[0], towards_camera),
        ]
        for some in filter(len, options):
            if choice := chooser.choose(grasps, some, in_hand=bool(self.held)):
                return replace(self._chosen(choice, some), score=0.0, halfway=True)
        if not self.held and not chooser.first_pick(grasps[:24]):
            raise _out_of_reach(number)
        advice = "Clear some room around them, or teach another grasp."
        if deep_rim(world, _container(world, self._step, places.motions[0])):
            advice += " If the container is too narrow for the hand, `longest_drop` allows a fall."
        raise CannotDo(
            "no_reachable_goal",
            f"There are places where that holds, but the arm cannot bring object {number} to one "
            f"with any grasp that it has. {advice}",
        )

    def _chosen(self, choice: Choice, places: Places) -> Plan:
        goal, score = places.motions[choice.goal], float(places.scores[choice.goal])
        motions = choice.grasp, choice.pick, self.put_of(choice, goal)
        leeway = leeway_in_words(self._settings.attempts)
        plan = Plan(self._world, self._step, self.shape, score, goal, *motions, leeway=leeway)
        return replace(plan, drop=choice.drop)


def _container(world: World, step: Step, motion: Floats) -> int | None:
    return world.moved(step.moving, motion).container_of(step.moving)


def _out_of_reach(object_id: int) -> CannotDo:
    return CannotDo(
        "out_of_reach",
        f"The arm can reach no grasp of object {object_id}. Put it in the open, "
        "0.35 to 0.7 m from the robot's base.",
    )
