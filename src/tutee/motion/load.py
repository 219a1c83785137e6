"""Checking on the load: the pads square it up, its weight makes it pivot, and it may slip."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, transform
from tutee.grasping.grasp import Grasp
from tutee.motion.load_pose import LoadView, about_fingers
from tutee.motion.lookout import Lookout
from tutee.motion.plans import Plan
from tutee.motion.resting import Face
from tutee.motion.routes import UP, straight
from tutee.motion.supervised_arm import SupervisedArm

_HARMLESS = np.radians(30)  # a load that swung less turns back when it is set down
_NOTICEABLE = np.radians(9)  # the least swing in the fingers that counts
_SURE_TO_PIVOT = 0.07  # metres from the grip to the weight, beyond which a load will swing
_CLEAR_OF_TABLE = 0.04  # metres under a load that is raised to hang free
_SWINGING = 0.6  # seconds that a load is given to come to rest
_OFF_PLAN = 0.012  # a smaller miss of the goal is corrected over it, with no new plan
_NEARER_THE_WEIGHT = 0.015  # metres that a second grasp must gain toward the heavy side
_LEFT_BEHIND = 0.05  # share of the readings; if more stay on the table, they are another object
_SAME_SURFACE = 0.005  # metres; a reading this near to the old cloud has not moved
_STILL_SLIPPING = 0.0002  # metres by which the fingers go on closing while the arm waits
_THIN_WALL = 0.02  # the fingers close further as they square one up
_SLIPPING = 0.003  # by which the fingers have closed further during the lift


@dataclass(frozen=True, eq=False)
class Hang:
    """What was seen of the load after the lift."""

    as_planned: bool
    harmless: bool  # whether the plan would do even so
    failure: CannotDo | None = None  # why it must be put back
    heavy_side: Floats | None = None  # a direction in the world, from `gripped_at`
    gripped_at: Floats | None = None

    @staticmethod
    def pivoted() -> CannotDo:
        return CannotDo("pivoted", "The object turned in the hand. Teach a better grasp.")

    def is_no_better(self, grasp: Grasp) -> bool:
        assert self.heavy_side is not None and self.gripped_at is not None
        gain = (grasp.world_from_tcp[:3, 3] - self.gripped_at) @ self.heavy_side
        return bool(gain < _NEARER_THE_WEIGHT)


def inspect_load(rig: SupervisedArm, plan: Plan, lookout: Lookout) -> Hang:
    """Note how the object lies in the hand."""
    held, view = rig.require_held(), _view(rig, plan)
    gripped, angle = held.grasp.world_from_tcp, view.pivot()
    pivoted = abs(angle) >= _NOTICEABLE
    raised = False
    if plan.tips:
        twist = np.cross(held.shape.centre_of_mass - gripped[:3, 3], UP) @ gripped[:3, 1]
        if raised := (pivoted or abs(float(twist)) > _SURE_TO_PIVOT) and _let_it_hang(rig, lookout):
            # The hand may hide it now. One that had begun to turn has then gone all the way.
            view, weight = _view(rig, plan), transform(invert(gripped), held.shape.centre_of_mass)
            hanging_angle = _angle_between(weight, -UP @ rig.tcp()[:3, :3])
            assumed = pivoted and not view.seen and view.allows(hanging_angle)
            angle = hanging_angle if assumed else view.pivot()
    elif pivoted:
        hanging = transform(rig.tcp() @ about_fingers(angle), held.load)
        drags = hanging[:, 2].min() < plan.shape.base + _CLEAR_OF_TABLE / 2  # and would turn on
        if (drags or abs(angle) > _HARMLESS) and not _part_stayed(view, about_fingers(angle), plan):
            heavy_side = np.sign(angle) * np.cross(-UP, gripped[:3, 1])
            return Hang(False, False, Hang.pivoted(), heavy_side, gripped[:3, 3])
    elif held.grasp.width > _THIN_WALL and _slips(rig, held.grasp.width):
        return Hang(False, False, CannotDo("pivoted", "The object began to slip. Ask again."))
    motion = view.motion(angle)
    if not plan.tips and _part_stayed(view, motion, plan):
        words = f"Part of object {plan.step.moving} stayed behind, so it is two things that touch."
        return Hang(False, False, CannotDo("two_objects", f"{words} Move them apart."))
    moved = _note(rig, motion)
    return Hang(not (moved or raised or _off_plan(rig, plan)), not plan.tips)


def measure_again(rig: SupervisedArm, plan: Plan) -> bool:
    """Whether the load has swung on its way to over the goal. Nothing moves."""
    view = _view(rig, plan)
    return _note(rig, view.motion(view.pivot()))


def hangs_askew(rig: SupervisedArm, plan: Plan) -> bool:
    """Whether it is too far from the way up that it should have at the goal to be let go."""
    assert plan.goal is not None
    now = rig.tcp() @ invert(rig.require_held().grasp.world_from_tcp)
    recovers = np.clip(0.7 * Face(plan.shape, plan.goal[:3, :3]).steadiness, _NOTICEABLE, _HARMLESS)
    return bool((now @ invert(plan.goal))[2, 2] < np.cos(recovers))


def _view(rig: SupervisedArm, plan: Plan) -> LoadView:
    number = plan.step.moving
    others = plan.world.terrain.without(number, *plan.world.carried_by(number))
    return LoadView(rig.glance(), rig.require_held(), rig.tcp(), others)


def _let_it_hang(rig: SupervisedArm, lookout: Lookout) -> bool:
    """Raise a load that pivots until it hangs free, which stands a bottle up by its neck."""
    joints, held = rig.starting_joints(), rig.require_held()
    reach = length(held.load).max()
    rise = reach + _CLEAR_OF_TABLE + held.shape.base - rig.kinematics.tcp(joints)[2, 3]
    if rise <= 0 or (path := rig.kinematics.line(joints, rise * UP)) is None:
        return False
    rig.follow(straight(path, rig.kinematics, rig.settings), lookout)
    rig.arm.wait(_SWINGING)
    return True


def _slips(rig: SupervisedArm, gripped: float) -> bool:
    """One that has slid as far as a lip or a cap, and stays there, is held well enough."""
    width = rig.state().width
    if gripped - width < _SLIPPING:
        return False
    rig.arm.wait(_SWINGING)
    return gripped - width > 2 * _SLIPPING or width - rig.state().width > _STILL_SLIPPING


def _angle_between(start: Floats, end: Floats) -> float:
    """About the line between the fingers, for two directions in the TCP frame."""
    return float(np.arctan2(np.cross(start, end)[1], start[::2] @ end[::2]))


def _part_stayed(view: LoadView, motion: Floats | None, plan: Plan) -> bool:
    stray = view.unexplained(motion)
    if not view.seen or len(stray) < _LEFT_BEHIND * len(view.points):
        return False
    was = cKDTree(plan.world.entity(plan.step.moving).cloud.points)
    stayed = was.query(stray)[0] < _SAME_SURFACE
    return bool(stayed.sum() > _LEFT_BEHIND * len(view.points))


def _off_plan(rig: SupervisedArm, plan: Plan) -> bool:
    """Whether the planned joints now miss the goal, as when the calibration was corrected."""
    assert plan.put and plan.goal is not None
    last = plan.put.lower or plan.put.travel
    planned = rig.kinematics.tcp(last.positions[-1])
    wanted = plan.release @ rig.require_held().grasp.world_from_tcp
    return bool(length(planned[:3, 3] - wanted[:3, 3]) > _OFF_PLAN)


def _note(rig: SupervisedArm, motion: Floats | None) -> bool:
    """The object moved so in the hand: as if it had been gripped otherwise."""
    if motion is not None:
        held = rig.require_held()
        pose = held.grasp.world_from_tcp @ invert(motion)
        rig.held = replace(held, grasp=replace(held.grasp, world_from_tcp=pose))
    return motion is not None
