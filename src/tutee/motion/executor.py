"""Pick-and-place: plan, carry out, look again, and retry. Written once, against the stages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from tutee.errors import CannotDo
from tutee.grasping.grasp import Grasp
from tutee.motion.detour import find_detour
from tutee.motion.handling import SETTLING, Handling, lift
from tutee.motion.leeway import Leeway
from tutee.motion.load import Hang, hangs_askew, inspect_load, measure_again
from tutee.motion.plans import Plan, plan_from_hand, plan_step
from tutee.motion.stages import Stages
from tutee.motion.step import Step
from tutee.motion.supervised_arm import SupervisedArm
from tutee.motion.verdict import (
    bystanders_moved,
    is_seen,
    require_standing,
    verdict_on_held,
    verdict_on_placed,
)
from tutee.robot.arm import Trajectory
from tutee.robot.settings import Settings
from tutee.world.world import World

_BAD_GRASP = ("missed_grasp", "dropped", "pivoted")
_RETRIED = (
    *_BAD_GRASP,
    "scene_changed",
    "camera_moved",
    "not_arrived",
    "not_achieved",
    "no_support",
    "landed_early",
)
_UNFINISHED = "regrasp_pending"
_MOST_UNFINISHED = 3  # backing off, and two regrasps


@dataclass(frozen=True, eq=False)
class Placement:
    plan: Plan  # the last one made
    score: float  # of the facts as last seen; if nothing was carried out, as the plan expects
    picks: int = 0  # how often the arm went for the object
    world: World | None = None  # as seen afterwards


class Executor(Protocol):
    """Does one step and looks again: in this process, or by asking the `execution` node."""

    def plan(self, world: World, step: Step) -> Plan:
        """Nothing moves."""
        ...

    def carry_out(self, plan: Plan, *, retry: bool = True) -> Placement:
        """Returns only once the step's facts were seen to hold.

        Without `retry` the arm keeps within the plan's leeway, as when a person has confirmed it.
        A failure then has the detail `unconfirmed` if a new plan would go on from there.
        """
        ...


class LocalExecutor:
    """`robot` is only its settings for a recording, which can be planned on."""

    def __init__(
        self,
        robot: SupervisedArm | Settings,
        stages: Stages,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._robot, self._stages, self._progress = robot, stages, progress

    def plan(self, world: World, step: Step) -> Plan:
        if isinstance(self._robot, SupervisedArm):
            self._robot.eyes.glimpse()  # which fails if the look found the calibration too far off
        if not step.lifts:
            self._progress("Choosing a goal, a grasp and a path.")
        return plan_step(world, step, self._stages, self._robot)

    def carry_out(self, plan: Plan, *, retry: bool = True) -> Placement:
        rig = self._robot
        assert isinstance(rig, SupervisedArm)
        with rig.request():
            rig.remount(plan.world.frame)
            confirmed = not retry and plan.moves
            leeway = Leeway(plan.trajectories, rig.kinematics) if confirmed else None
            return _Attempts(rig, self._stages, self._progress, leeway).run(plan)


class _Attempts:
    """At one step."""

    def __init__(
        self,
        rig: SupervisedArm,
        stages: Stages,
        progress: Callable[[str], None],
        leeway: Leeway | None,
    ) -> None:
        self._rig, self._stages, self._progress, self._leeway = rig, stages, progress, leeway
        self._failures: Counter[str] = Counter()
        self._shunned: list[Callable[[Grasp], bool]] = []
        self._picks = 0
        self._first: Plan | None = None
        self._seen: World | None = None  # since the arm last moved

    def run(self, plan: Plan) -> Placement:
        while plan.moves:
            self._first = self._first or (plan if plan.goal is not None else None)
            start = self._rig.state().joints
            try:
                return self._attempt(plan)
            except CannotDo as error:
                # A table that changed while the person was asked is not the one they agreed to.
                unmoved = not self._picks and np.allclose(
                    start, self._rig.arm.state().joints, atol=0.01
                )
                outdated = self._leeway and unmoved and error.reason == "scene_changed"
                if outdated or not self._may_retry(error):
                    raise
                self._progress(f"{_first_sentence(error)}. Going on.")
                if (grasp := plan.grasp) and error.reason in _BAD_GRASP:
                    self._shunned.append(grasp.resembles)
                plan = self._plan_again(plan.step, error)
                if error.reason == "dropped" and not plan.moves:
                    words = "The object fell from the hand, and landed as asked. Check it."
                    raise CannotDo("dropped", words) from error
        return Placement(plan, plan.score, self._picks, plan.world)

    def _attempt(self, plan: Plan) -> Placement:
        rig, step, self._seen = self._rig, plan.step, None
        if plan.withdraw:
            self._progress("Backing off, to see the table.")
            rig.follow(plan.withdraw)
            raise CannotDo(_UNFINISHED, "The arm backed off, to see the table. Ask again.")
        if plan.detour:
            self._progress("Taking another look with the camera on the wrist.")
            plan.detour.take(rig)
            raise CannotDo(_UNFINISHED, "The arm took another look. Ask again.")
        if plan.pick:
            self._progress(f"Picking up object {step.moving}.")
            lookout = Handling(rig, plan).lookout
            rig.await_clear_way(lookout, plan.trajectories)
            lookout.require_in_place(rig.glance())
            self._picks += 1
            if step.lifts:
                lift(rig, plan)
                return Placement(plan, plan.score, self._picks, plan.world)
            plan = self._take(plan)
        self._progress("Putting it down for another grasp." if plan.halfway else "Moving it.")
        plan = self._carry(plan)
        if step.hold and not plan.halfway:
            rig.arm.wait(SETTLING)
            score = verdict_on_held(rig, plan, self._stages)
            return Placement(plan, score, self._picks, plan.world)
        world = self._deliver(plan)
        if plan.halfway:
            raise CannotDo(_UNFINISHED, "The object was put down for another grasp. Ask again.")
        score = verdict_on_placed(world, plan, self._stages)
        step = replace(step, caveats=(*step.caveats, *bystanders_moved(world, plan)))
        return Placement(replace(plan, step=step), score, self._picks, world)

    def _take(self, plan: Plan) -> Plan:
        """Returns the plan to go on with, for the object as it hangs in the hand."""
        handling = Handling(self._rig, plan)
        handling.pick()
        hang = inspect_load(self._rig, plan, handling.lookout)
        if hang.failure is None:
            if hang.as_planned:
                return plan
            better = None
            with suppress(CannotDo):
                better = plan_from_hand(plan, self._stages, self._rig)
            if better and self._covers(better):
                return better
            if hang.harmless:
                return plan
            if better:  # putting back what has swung is the greater risk
                raise CannotDo(_UNFINISHED, "The object turned in the hand. Ask again.")
        handling.put_back()
        self._shun(hang)
        raise hang.failure or Hang.pivoted()

    def _carry(self, plan: Plan) -> Plan:
        """To over the goal. Returns the plan to go on with."""
        rig = self._rig
        Handling(rig, plan).carry()
        if not measure_again(rig, plan):
            return plan
        try:
            better: Plan | None = plan_from_hand(plan, self._stages, rig)
        except CannotDo:
            better = None  # a stop fails the next command too
        if not better or (better.halfway and not plan.halfway) or not self._covers(better):
            if hangs_askew(rig, plan):
                raise CannotDo(_UNFINISHED, "The object turned in the hand. Ask again.")
            return plan
        Handling(rig, better).carry()
        return better

    def _deliver(self, plan: Plan) -> World:
        rig, handling = self._rig, Handling(self._rig, plan)
        try:
            handling.set_down(landed_early_before=self._failures["landed_early"] > 0)
        except CannotDo as error:
            if rig.held or error.reason != "scene_changed":
                raise
            self._go_home(error)  # it is down, and only the way out has changed
        self._progress("Looking again.")
        self._seen = world = rig.look()
        if world.wrist and not is_seen(world, plan.step.moving):
            assert plan.goal is not None
            there = plan.shape.moved(plan.goal).skin
            wanted = there[:: len(there) // 80 + 1]
            if detour := find_detour(world.without(plan.step.moving), wanted, rig, self._allows):
                self._seen = None
                detour.take(rig)
                self._seen = world = rig.look()
        return world

    def _may_retry(self, error: CannotDo) -> bool:
        failures = self._failures
        failures[error.reason] += 1
        if error.reason == _UNFINISHED:
            return failures[_UNFINISHED] <= _MOST_UNFINISHED + len(self._rig.looked_at)
        spent = failures.total() - failures[_UNFINISHED] >= self._rig.settings.attempts
        return error.reason in _RETRIED and not spent

    def _plan_again(self, step: Step, cause: CannotDo) -> Plan:
        def allowed(grasp: Grasp) -> bool:
            return not any(shuns(grasp) for shuns in self._shunned)

        if step.hold and cause.reason == "not_achieved":
            raise cause  # it hangs otherwise than planned, and only a new grasp could mend that
        if not self._rig.at_home():
            self._seen = None
            self._go_home(cause)
        world, step = self._seen or self._rig.survey(), replace(step, follows=False)
        for number in step.objects:
            if number not in world.entities:
                raise CannotDo(
                    "object_lost",
                    f"{_first_sentence(cause)}. Object {number} is no longer in view. "
                    "Check with `tutee look`.",
                ) from cause
        if self._first and not self._rig.held:
            require_standing(world, self._first)
        if cause.reason == "dropped":
            step = replace(step, caveats=(*step.caveats, "It slipped from the hand on the way."))
        try:
            plan = plan_step(world, step, self._stages, self._rig, allowed)
        except CannotDo as error:
            message = f"{_first_sentence(cause)}. Then: {error.message}"
            raise CannotDo(error.reason, message, **error.details) from cause
        if not self._covers(plan):
            raise CannotDo(cause.reason, cause.message, **cause.details, unconfirmed=True)
        return plan

    def _go_home(self, cause: CannotDo) -> None:
        way: Trajectory | None = self._rig.way_home()
        if way and self._leeway and not self._leeway.covers([way]):
            raise CannotDo(cause.reason, cause.message, **cause.details, unconfirmed=True)
        if way:
            self._rig.follow(way)

    def _covers(self, plan: Plan) -> bool:
        return self._allows(plan.trajectories)

    def _allows(self, ways: list[Trajectory]) -> bool:
        return self._leeway is None or self._leeway.covers(ways)

    def _shun(self, hang: Hang) -> None:
        if hang.heavy_side is not None:
            self._shunned.append(hang.is_no_better)


def _first_sentence(error: CannotDo) -> str:
    return error.message.partition(". ")[0].rstrip(".")
