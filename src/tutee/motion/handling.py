"""Taking an object and setting it down: the straight motions, corrected by sight and by touch."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, make_pose, transform
from tutee.motion.dropping import barely_open, deep_rim, rim_to_drop_in
from tutee.motion.guarded import LANDING, REACHING, bridged, feeling, resumed
from tutee.motion.lookout import Lookout
from tutee.motion.planner import stays_clear
from tutee.motion.plans import Plan
from tutee.motion.routes import (
    OVERSHOOT,
    SLOWEST_LANDING,
    UP,
    landing_range,
    reaching_range,
    straight,
)
from tutee.motion.supervised_arm import Held, SupervisedArm
from tutee.motion.timing import blended
from tutee.robot.arm import Trajectory

SETTLING = 0.5  # seconds for which a lifted object must stay in the hand
_SIDESTEP = 0.003  # a larger correction is made before the straight motion, not during it
_LARGEST_CORRECTION = 0.04  # metres sideways; a hand that is farther off its plan stops
_SHORT_OF_GRASP = 0.006  # fingertips that land on the table this early still hold
_TWISTED = 0.02  # metres; a grip this much narrower than planned has twisted the object
_ALREADY_DOWN = 0.003  # metres; a hand that itself lands higher over the goal keeps its grip
_HAND_TOUCHES = (0.0, 0.0, 0.0)  # no margins, to tell whether the hand itself has landed


class Handling:
    """For one plan."""

    def __init__(self, rig: SupervisedArm, plan: Plan) -> None:
        self._rig, self._plan = rig, plan
        self.lookout = Lookout(plan.world, plan.step.objects)
        if rig.held:
            self.lookout = self.lookout.after_moving(plan.step.moving)

    def pick(self) -> None:
        rig, plan = self._rig, self._plan
        assert plan.pick and plan.grasp
        grasp, way_in = plan.grasp, plan.pick.approach
        rig.require_empty_hand()
        rig.open(grasp.opening)
        rig.follow(plan.pick.travel, self.lookout, ahead=[way_in])
        self.lookout.require_in_place(rig.glance())

        target, slow = grasp.world_from_tcp[:3, 3], reaching_range(plan.shape, grasp)
        touched = self._feel_towards(target, grasp.world_from_tcp[:3, 2], slow, REACHING)
        reached = rig.tcp()
        if touched and length(reached[:3, 3] - target) > _SHORT_OF_GRASP:
            self._leave_along(-reached[:3, 2], way_in.positions[0])
            raise CannotDo("missed_grasp", "A finger met the object on its way in. Ask again.")
        # The fingers centre the object between them. Otherwise it stays where it is.
        closing = reached[:3, 1]
        centred = make_pose(position=closing * ((target - reached[:3, 3]) @ closing)) @ reached
        taken = Held(plan.world.entity(plan.step.moving), replace(grasp, world_from_tcp=centred))
        self.lookout = self.lookout.after_moving(taken.thing.id, plan.shape.skin)
        closed = rig.close(taken)
        # Where its pose matters, an object that the fingers have twisted is better taken anew.
        exact = plan.halfway or plan.tips
        twisted = exact and rig.state().width < min(grasp.width - _TWISTED, 0.6 * grasp.width)
        if twisted or not closed:
            rig.open(grasp.opening)
            self._leave_along(-reached[:3, 2], way_in.positions[0])
            words = "The object turned as the fingers closed. Ask again."
            empty = "The fingers closed on nothing. Check the calibration."
            raise CannotDo("missed_grasp", words if closed else empty)
        first, last = rig.kinematics.tcp(plan.pick.lift.positions[[0, -1]])[:, :2, 3]
        if length(last - first) > _SIDESTEP:  # it begins under the edge of a roof
            rig.follow(resumed(plan.pick.lift, rig.starting_joints(), rig.settings), self.lookout)
        else:
            self._leave_along(UP, plan.pick.lift.positions[-1])

    def put_back(self) -> None:
        """Where it was taken from. It may have slid in the fingers, and land sooner."""
        rig, plan = self._rig, self._plan
        assert plan.pick and plan.grasp
        target = plan.grasp.world_from_tcp[:3, 3] - OVERSHOOT * UP
        if not self._feel_towards(target, -UP, float(rig.tcp()[2, 3] - target[2]), LANDING):
            raise _unsupported()
        way_out = self._let_go(plan.pick.approach.positions[0])
        rig.follow(way_out, self.lookout)

    def carry(self) -> None:
        put = self._plan.put
        assert put
        self._rig.follow(put.travel, self.lookout, ahead=[put.lower] if put.lower else [])

    def set_down(self, *, landed_early_before: bool) -> None:
        """From over the goal, and then away.

        The hand opens only once the object's support is felt to bear it.
        """
        rig, plan = self._rig, self._plan
        assert plan.put and plan.put.retreat and plan.put.leave and plan.goal is not None
        held = rig.require_held()
        goal = (plan.release @ held.grasp.world_from_tcp)[:3, 3]
        early = landing_range(plan.shape, held.grasp, plan.goal)
        slow = min(early, SLOWEST_LANDING)
        if landed_early_before:  # and the place was since seen to be clear: the load hangs low
            early = slow = float(rig.tcp()[2, 3] - goal[2])
        if plan.drop:
            self._feel_towards(goal, -UP, slow, LANDING)
        elif not self._feel_towards(goal - OVERSHOOT * UP, -UP, slow + OVERSHOOT, LANDING):
            raise _unsupported()
        reached = rig.tcp()
        above = float(reached[2, 3] - goal[2])
        empty_hand = rig.router(plan.world).around(held.thing.id, held.grasp)
        on_its_hand = (
            not plan.drop
            and above > _ALREADY_DOWN
            and empty_hand.headroom(reached, _HAND_TOUCHES) < 0.002
        )
        if above > early or on_its_hand:
            raise CannotDo(
                "landed_early",
                f"Something held the hand back {100 * above:.0f} cm above the goal, so it kept "
                "hold. Clear the place, and ask again.",
            )
        rig.await_clear_way(self.lookout, [plan.put.retreat])
        if rim_to_drop_in(plan.world, plan.container, rig.settings):
            rig.held = replace(held, grasp=barely_open(held.grasp))
        self._leave(self._let_go(plan.put.retreat.positions[-1], plan.drop), plan.put.leave)

    def _leave(self, retreat: Trajectory, leave: Trajectory) -> None:
        """Round the corner between them, if the hand is clear of everything by then."""
        rig, plan = self._rig, self._plan
        if plan.world.wrist and deep_rim(plan.world, plan.container):
            rig.follow(retreat, self.lookout)
            rig.look()  # from straight above, which the next look keeps
            rig.follow(leave, self.lookout)
            return
        assert plan.goal is not None
        then = plan.world.moved(plan.step.moving, plan.goal)
        clear = partial(stays_clear, space=rig.router(then).space(rig.state().width))
        rig.follow(blended([retreat, leave], rig.settings, clear), self.lookout)

    def _let_go(self, end: Floats, drop: float = 0.0) -> Trajectory:
        """Returns the hand's way out, to these planned joints."""
        rig = self._rig
        held, reached = rig.require_held(), rig.tcp()
        motion = make_pose(position=-drop * UP) @ reached @ invert(held.grasp.world_from_tcp)
        rig.open(held.grasp.opening)
        rig.eyes.moved(held.thing.id, motion)
        placed = transform(motion, held.shape.skin)
        self.lookout = replace(self.lookout, relied_on=()).after_moving(held.thing.id, placed)
        return self._way_along(-reached[:3, 2], end)

    def _feel_towards(self, target: Floats, direction: Floats, slow: float, creep: float) -> bool:
        """Along `direction`, the last `slow` metres gently. Whether the hand was held back."""
        rig = self._rig
        start = rig.starting_joints()
        shift = target - rig.kinematics.tcp(start)[:3, 3]
        aside = shift - (shift @ direction) * direction
        if length(aside) > _LARGEST_CORRECTION:
            raise CannotDo("not_arrived", "The hand is not where its plan has it. Ask again.")
        if length(aside) > _SIDESTEP:
            rig.follow(self._straight(self._line(start, aside)), self.lookout)
            start, shift = rig.starting_joints(), shift - aside
        way, touch = feeling(self._line(start, shift), slow, creep, rig.kinematics, rig.settings)
        rig.follow(way, self.lookout, touch=touch)
        return touch.felt

    def _leave_along(self, direction: Floats, end: Floats) -> None:
        self._rig.follow(self._way_along(direction, end), self.lookout)

    def _way_along(self, direction: Floats, end: Floats) -> Trajectory:
        """Straight while it is among the objects, and then over to these planned joints."""
        rig = self._rig
        start = rig.starting_joints()
        here, there = rig.kinematics.tcp(np.array([start, end]))[:, :3, 3]
        path = rig.kinematics.line(start, max((there - here) @ direction, 0.01) * direction)
        path = np.array([start, end]) if path is None else bridged(path, start, end)
        return self._straight(path)

    def _line(self, start: Floats, shift: Floats) -> Floats:
        path = self._rig.kinematics.line(start, shift)
        if path is None:
            raise CannotDo("not_arrived", "A joint is too near its end for this move. Ask again.")
        return path

    def _straight(self, path: Floats) -> Trajectory:
        return straight(path, self._rig.kinematics, self._rig.settings)


def lift(rig: SupervisedArm, plan: Plan) -> None:
    """Pick the object up and hold it, in one attempt."""
    with rig.request():
        Handling(rig, plan).pick()
        rig.arm.wait(SETTLING)
        rig.require_held()


def _unsupported() -> CannotDo:
    return CannotDo(
        "no_support", "Nothing bore the object at its goal, so the hand kept hold. Ask again."
    )
