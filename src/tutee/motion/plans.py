"""Everything that the arm will do, worked out before it moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.grasping.grasp import Grasp
from tutee.motion.choice import TIPPED, Chooser
from tutee.motion.planner import BuiltInPlanner
from tutee.motion.regrasp import halfway, pitched, promising, usable
from tutee.motion.resting import LONGEST_FALL
from tutee.motion.routes import Pick, Put, Router
from tutee.motion.stages import Stages
from tutee.motion.step import Step
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.settings import Settings
from tutee.world.shape import Shape
from tutee.world.world import World

_RAISED = 0.005
_LEAST_SLACK = 0.012  # between the open fingers and the object
_WORTH_MOVING = 0.05  # how much surer a goal must be than the world as it is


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

    @property
    def moves(self) -> bool:
        return self.grasp is not None

    @property
    def tips(self) -> bool:
        """Whether the object ends another way up."""
        return self.goal is not None and bool(self.goal[2, 2] < TIPPED)

    @property
    def delicate(self) -> bool:
        """Whether it may topple or slide off if it is set down askew."""
        raised = self.goal is not None and self.shape.moved(self.goal).base > _RAISED
        return not self.step.hold and (self.tips or raised)

    @property
    def reach_checked(self) -> bool:
        return self.world.calibrated

    @property
    def trajectories(self) -> list[Trajectory]:
        """In order."""
        parts = [part for part in (self.pick, self.put) if part]
        return [leg for part in parts for leg in vars(part).values() if leg]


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


def plan_placement(
    world: World,
    step: Step,
    stages: Stages,
    robot: SupervisedArm | Settings,
    allowed: Callable[[Grasp], bool] = lambda _: True,
) -> Plan:
    """`robot` is only its settings for a recording. Nothing moves."""
    held = robot.held if isinstance(robot, SupervisedArm) else None
    if held and held.thing.id != step.moving:
        held = None
    if not held:
        stages.expect(world, step)
    shape = world.entity(step.moving).shape
    now = 0.0 if held else min(stages.judge(world, step.facts), default=0.0)
    if now > SURE:
        return Plan(world, step, shape, now)
    router, chooser = _chooser(world, step.moving, shape, robot, in_hand=held is not None)
    goals = stages.places(world, step)
    if goals.scores.max() < min(now + _WORTH_MOVING, SURE):
        raise CannotDo(
            "cannot_tell",
            f"The camera cannot tell whether that holds (score {now:.2f}), and no move would make "
            "it clearer. Check by eye, or teach it with `tutee concept correct`.",
            score=now,
        )
    grasps = [held.grasp] if held else stages.grasps(world, step.moving)
    if not grasps:
        raise NoGrasp(
            Plan(world, step, shape, float(goals.scores[0]), goals.motions[0]),
            anchor_graspable=step.anchor is not None and bool(stages.grasps(world, step.anchor)),
        )
    grasps = [grasp for grasp in grasps if allowed(grasp)] or grasps
    choose = partial(chooser.choose, goals=goals, hold=step.hold, in_hand=held is not None)
    choice = choose(grasps)
    if not choice and not step.hold and _inside_anchor(world, step, shape.moved(goals.motions[0])):
        narrow = grasps if held else [_narrowed(grasp) for grasp in grasps]
        choice = choose(narrow) or choose(narrow, fall=LONGEST_FALL)
    others = [] if choice else pitched(grasps, shape)
    if others and not held:
        at_start = usable(router, step.moving, others, np.eye(4)[None])[:, 0]
        grasps += [grasp for grasp, fits in zip(others, at_start, strict=True) if fits]
        choice = choose(grasps)
    if choice:
        goal, score = goals.motions[choice.goal], float(goals.scores[choice.goal])
        return Plan(world, step, shape, score, goal, choice.grasp, choice.pick, choice.put)

    places = stages.stops(world, step)
    towards_camera = world.world_from_camera[:3, 3] - shape.centre
    options = [
        halfway(router, step.moving, [*grasps, *others], places, goals),
        *promising(places, goals.motions[0], towards_camera),
    ]
    for stops in filter(len, options):
        if choice := chooser.choose(grasps, stops, in_hand=held is not None):
            goal = stops.motions[choice.goal]
            return Plan(world, step, shape, 0.0, goal, choice.grasp, choice.pick, choice.put, True)
    if not held and not chooser.first_pick(grasps[:24]):
        raise _out_of_reach(step.moving)
    raise CannotDo(
        "no_reachable_goal",
        f"There are places where that holds, but the arm cannot bring object {step.moving} to one "
        "with any grasp that it has. Clear some room around them, or teach another grasp.",
    )


def plan_lift(
    world: World, object_id: int, grasps: Sequence[Grasp], robot: SupervisedArm | Settings
) -> Plan:
    """With the first of the grasps that the arm can make."""
    shape = world.entity(object_id).shape
    chooser = _chooser(world, object_id, shape, robot, in_hand=False)[1]
    if not grasps:
        raise NoGrasp(Plan(world, Step(object_id, hold=True), shape, 0.0))
    choice = chooser.first_pick(grasps)
    if choice is None:
        raise _out_of_reach(object_id)
    return Plan(
        world,
        Step(object_id, hold=True),
        shape,
        choice.grasp.score,
        None,
        choice.grasp,
        choice.pick,
    )


def _chooser(
    world: World, object_id: int, shape: Shape, robot: SupervisedArm | Settings, *, in_hand: bool
) -> tuple[Router, Chooser]:
    for other in [] if in_hand else world.standing_on(object_id):
        raise CannotDo(
            "object_covered", f"Object {other} stands on object {object_id}. Move it first."
        )
    terrain = world.terrain
    if isinstance(robot, Settings):
        router = Router(terrain, robot, BuiltInPlanner())
        start = np.array(robot.look_joints) if world.calibrated else None
    elif not world.calibrated:
        raise CannotDo("no_calibration", "The camera's pose is unknown. Run `tutee calibrate`.")
    else:
        if not in_hand:
            robot.require_empty_hand()
        router, start = robot.router(terrain), robot.state().joints
    return router, Chooser(router, object_id, shape, start)


def _inside_anchor(world: World, step: Step, there: Shape) -> bool:
    if step.anchor is None:
        return False
    corners = world.entity(step.anchor).shape.corners
    x, y, _ = there.centre_of_mass
    over = (corners[:, :2].min(axis=0) < (x, y)) & (corners[:, :2].max(axis=0) > (x, y))
    return bool(over.all() and there.base < corners[:, 2].max() - LONGEST_FALL / 2)


def _narrowed(grasp: Grasp) -> Grasp:
    return replace(grasp, opening=min(grasp.opening, grasp.width + _LEAST_SLACK))


def _out_of_reach(object_id: int) -> CannotDo:
    return CannotDo(
        "out_of_reach",
        f"The arm can reach no grasp of object {object_id}. Put it in the open, "
        "0.35 to 0.7 m from the robot's base.",
    )
