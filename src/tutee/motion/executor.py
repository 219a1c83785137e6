"""Pick-and-place: plan, carry out, look again, and retry. Written once, against the stages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.grasping.grasp import Grasp
from tutee.motion.load import measure_again, measure_load, put_back, put_back_if_pivoted
from tutee.motion.plans import Plan, plan_lift, plan_placement
from tutee.motion.stages import Stages
from tutee.motion.step import Step
from tutee.motion.supervised_arm import Held, SupervisedArm
from tutee.motion.verdict import find_again, require_known_way_up, score_held, score_placed
from tutee.robot.settings import Settings
from tutee.world.world import World

_RETRIED = ("missed_grasp", "dropped", "scene_changed", "not_arrived", "not_achieved", "pivoted")
_MOST_REGRASPS = 2
_SETTLING = 0.5  # seconds for which a lifted object must stay in the hand


@dataclass(frozen=True, eq=False)
class Placement:
    plan: Plan  # the last one made
    score: float  # of the step as last seen; if nothing was carried out, as the plan expects
    picks: int = 0  # how often the arm went for the object
    world: World | None = None  # as seen afterwards


class Executor(Protocol):
    """Does one step and looks again: in this process, or by asking the `execution` node."""

    def plan(self, world: World, step: Step) -> Plan:
        """Nothing moves."""
        ...

    def carry_out(self, plan: Plan, *, retry: bool = True) -> Placement:
        """Returns only once the step's facts were seen to hold."""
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

    @property
    def _rig(self) -> SupervisedArm:
        assert isinstance(self._robot, SupervisedArm)
        return self._robot

    def plan(self, world: World, step: Step) -> Plan:
        if step.lifts:
            grasps = self._stages.grasps(world, step.moving)
            return plan_lift(world, step.moving, grasps, self._robot)
        self._progress("Choosing a goal, a grasp and a path.")
        return plan_placement(world, step, self._stages, self._robot)

    def carry_out(self, plan: Plan, *, retry: bool = True) -> Placement:
        """Returns only once the step was seen to hold.

        Without `retry` the arm makes no motion but the plan's, as when a person confirms each.
        """
        if plan.step.lifts:
            again = (
                (lambda world, number: self.plan(world, Step(number, hold=True))) if retry else None
            )
            plan = lift(self._rig, plan, again)
            return Placement(plan, plan.score, 1, plan.world)
        with self._rig.request():
            failures = regrasps = picks = 0
            failed: list[Grasp] = []
            done: Plan | None = None
            while plan.moves:
                picks += plan.pick is not None
                try:
                    plan = self._take(plan, retry)
                    plan = self._carry(plan, retry)
                    world, step, score = self._deliver(plan)
                    done = plan
                    if score > SURE:
                        require_known_way_up(world, step, done)
                        return Placement(plan, score, picks, world)
                    raise _unfinished(plan, score)
                except CannotDo as error:
                    regrasps += error.reason == "regrasp_pending"
                    failures += error.reason != "regrasp_pending"
                    spent = failures >= self._rig.settings.attempts or regrasps > _MOST_REGRASPS
                    if spent or not retry or error.reason not in (*_RETRIED, "regrasp_pending"):
                        raise
                    self._progress(f"{error.message.partition('. ')[0].rstrip('.')}. Going on.")
                    if plan.grasp and error.reason in ("missed_grasp", "dropped", "pivoted"):
                        failed.append(plan.grasp)
                    if error.reason not in ("not_achieved", "regrasp_pending"):
                        world, step = self._look_again(plan)
                    plan = self._plan_again(world, step, failed, error)
            if done:
                require_known_way_up(plan.world, plan.step, done)
            return Placement(plan, plan.score, picks, plan.world)

    def _take(self, plan: Plan, may_replan: bool) -> Plan:
        """Returns the plan to go on with."""
        rig = self._rig
        if plan.pick is None:
            rig.require_unchanged(plan.world.frame)
            return plan
        self._progress(f"Picking up object {plan.step.moving}.")
        _pick(rig, plan)
        if not (may_replan and plan.tips):
            put_back_if_pivoted(rig, plan.pick)
        elif measure_load(rig):
            try:
                return plan_placement(plan.world, plan.step, self._stages, rig)
            except CannotDo as error:
                raise put_back(rig, plan.pick) from error
        return plan

    def _carry(self, plan: Plan, may_replan: bool) -> Plan:
        """To over the goal. Returns the plan to go on with."""
        rig = self._rig
        self._progress("Putting it down for another grasp." if plan.halfway else "Moving it.")
        assert plan.put
        rig.follow(plan.put.travel)
        if not (may_replan and plan.delicate and measure_again(rig)):
            return plan
        try:
            better = plan_placement(plan.world, plan.step, self._stages, rig)
        except CannotDo:
            return plan  # lowering feels for an early landing; a stop fails the next command too
        if better.halfway and not plan.halfway:
            return plan
        assert better.put
        rig.follow(better.put.travel)
        return better

    def _deliver(self, plan: Plan) -> tuple[World, Step, float]:
        """The world afterwards, the step in its numbers, and its score."""
        rig, step = self._rig, plan.step
        assert plan.put and plan.goal is not None
        rig.set_down(plan.world.frame, plan.put, plan.goal, delicate=plan.delicate)
        self._progress("Looking again.")
        if step.hold:
            rig.arm.wait(_SETTLING)
            rig.require_held()
            return plan.world, step, score_held(rig.eyes.glance(), plan)
        world = rig.look()
        found = find_again(world, plan, plan.goal)
        score = 0.0 if plan.halfway else score_placed(world, plan, found, self._stages)
        if found is None and score <= SURE:
            raise _lost()
        return *(found or (world, step)), score

    def _look_again(self, plan: Plan) -> tuple[World, Step]:
        self._rig.home()
        world = self._rig.survey()
        found = find_again(world, plan, np.eye(4))
        if found is None:
            raise _lost()
        return found

    def _plan_again(
        self, world: World, step: Step, failed: Sequence[Grasp], cause: CannotDo
    ) -> Plan:
        def untried(grasp: Grasp) -> bool:
            return not any(grasp.resembles(old) for old in failed)

        if step.hold and cause.reason == "not_achieved":
            raise cause  # it hangs otherwise than planned, and only a new grasp could mend that
        try:
            return plan_placement(world, step, self._stages, self._rig, untried)
        except CannotDo as error:
            message = f"{cause.message.partition('. ')[0]}. Then: {error.message}"
            raise CannotDo(error.reason, message, **error.details) from cause


def lift(
    rig: SupervisedArm, plan: Plan, replan: Callable[[World, int], Plan] | None = None
) -> Plan:
    """Pick the object up and hold it. Returns the plan that worked; retries only with `replan`."""
    with rig.request():
        for attempt in range(1, rig.settings.attempts + 1):
            try:
                _pick(rig, plan)
                rig.arm.wait(_SETTLING)
                rig.require_held()
                break
            except CannotDo as error:
                last = attempt == rig.settings.attempts
                if last or replan is None or rig.held or error.reason not in _RETRIED:
                    raise
                rig.home()
                world = rig.look()
                found = find_again(world, plan, np.eye(4))
                if found is None:
                    raise _lost() from error
                plan = replan(world, found[1].moving)
        return plan


def _pick(rig: SupervisedArm, plan: Plan) -> None:
    assert plan.pick and plan.grasp
    taken = Held(plan.world.entity(plan.step.moving), plan.grasp)
    rig.pick(plan.world.frame, taken, plan.pick)


def _unfinished(plan: Plan, score: float) -> CannotDo:
    if plan.halfway:
        return CannotDo("regrasp_pending", "The object was put down for another grasp. Ask again.")
    return CannotDo(
        "not_achieved",
        f"The object was moved, but was not seen to be as asked (score {score:.2f}). Ask again.",
        score=score,
    )


def _lost() -> CannotDo:
    return CannotDo(
        "object_lost", "The object or its anchor is no longer in view. Check with `tutee look`."
    )
