"""Pick-and-place: plan, carry out, look again, and retry. Written once, against the stages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.grasping.grasp import Grasp
from tutee.motion.load import measure_again, measure_load, put_back, put_back_if_pivoted
from tutee.motion.plans import Plan, plan_placement
from tutee.motion.rig import Held, Rig
from tutee.motion.shape import object_by_id
from tutee.motion.stages import Aim, Stages
from tutee.motion.verdict import find_again, require_known_way_up, score_held, score_placed
from tutee.perception.scene import Scene

_RETRIED = ("missed_grasp", "dropped", "scene_changed", "not_arrived", "not_achieved", "pivoted")
_MOST_REGRASPS = 2
_SETTLING = 0.5  # seconds for which a lifted object must stay in the hand


@dataclass(frozen=True, eq=False)
class Placement:
    plan: Plan  # the last one made
    score: float  # of the aim as last seen; if nothing was carried out, as the plan expects
    picks: int = 0  # how often the arm went for the object
    scene: Scene | None = None  # as seen afterwards


class Placer:
    def __init__(
        self, rig: Rig, stages: Stages, progress: Callable[[str], None] = lambda _: None
    ) -> None:
        self._rig, self._stages, self._progress = rig, stages, progress

    def carry_out(self, plan: Plan, *, retry: bool = True) -> Placement:
        """Returns only once the aim was seen to hold.

        Without `retry` the arm makes no motion but the plan's, as when a person confirms each.
        """
        with self._rig.request():
            failures = regrasps = picks = 0
            failed: list[Grasp] = []
            done: Plan | None = None
            while plan.moves:
                picks += plan.pick is not None
                try:
                    plan = self._take(plan, retry)
                    plan = self._carry(plan, retry)
                    scene, aim, score = self._deliver(plan)
                    done = plan
                    if score > SURE:
                        require_known_way_up(scene, aim, done)
                        return Placement(plan, score, picks, scene)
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
                        scene, aim = self._look_again(plan)
                    plan = self._plan_again(scene, aim, failed, error)
            if done:
                require_known_way_up(plan.scene, plan.aim, done)
            return Placement(plan, plan.score, picks, plan.scene)

    def _take(self, plan: Plan, may_replan: bool) -> Plan:
        """Returns the plan to go on with."""
        rig = self._rig
        if plan.pick is None:
            rig.require_unchanged(plan.scene.frame)
            return plan
        self._progress(f"Picking up object {plan.aim.moving}.")
        _pick(rig, plan)
        if not (may_replan and plan.tips):
            put_back_if_pivoted(rig, plan.pick)
        elif measure_load(rig):
            try:
                return plan_placement(plan.scene, plan.aim, self._stages, rig)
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
            better = plan_placement(plan.scene, plan.aim, self._stages, rig)
        except CannotDo:
            return plan  # lowering feels for an early landing; a stop fails the next command too
        if better.halfway and not plan.halfway:
            return plan
        assert better.put
        rig.follow(better.put.travel)
        return better

    def _deliver(self, plan: Plan) -> tuple[Scene, Aim, float]:
        """The scene afterwards, the aim in its numbers, and its score."""
        rig, aim = self._rig, plan.aim
        assert plan.put and plan.goal is not None
        rig.set_down(plan.scene.frame, plan.put, plan.goal, delicate=plan.delicate)
        self._progress("Looking again.")
        if aim.hold:
            rig.arm.wait(_SETTLING)
            rig.require_held()
            return plan.scene, aim, score_held(rig.eyes.glance(), plan)
        scene = rig.look()
        found = find_again(scene, plan, plan.goal)
        score = 0.0 if plan.halfway else score_placed(scene, plan, found, self._stages)
        if found is None and score <= SURE:
            raise _lost()
        return *(found or (scene, aim)), score

    def _look_again(self, plan: Plan) -> tuple[Scene, Aim]:
        self._rig.home()
        scene = self._rig.survey()
        found = find_again(scene, plan, np.eye(4))
        if found is None:
            raise _lost()
        return found

    def _plan_again(self, scene: Scene, aim: Aim, failed: Sequence[Grasp], cause: CannotDo) -> Plan:
        def untried(grasp: Grasp) -> bool:
            return not any(grasp.resembles(old) for old in failed)

        if aim.hold and cause.reason == "not_achieved":
            raise cause  # it hangs otherwise than planned, and only a new grasp could mend that
        try:
            return plan_placement(scene, aim, self._stages, self._rig, untried)
        except CannotDo as error:
            message = f"{cause.message.partition('. ')[0]}. Then: {error.message}"
            raise CannotDo(error.reason, message, **error.details) from cause


def lift(rig: Rig, plan: Plan, replan: Callable[[Scene, int], Plan] | None = None) -> Plan:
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
                scene = rig.look()
                found = find_again(scene, plan, np.eye(4))
                if found is None:
                    raise _lost() from error
                plan = replan(scene, found[1].moving)
        return plan


def _pick(rig: Rig, plan: Plan) -> None:
    assert plan.pick and plan.grasp
    taken = Held(object_by_id(plan.scene, plan.aim.moving), plan.shape, plan.grasp)
    rig.pick(plan.scene.frame, taken, plan.pick)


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
