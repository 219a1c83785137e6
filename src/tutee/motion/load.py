"""How an object really lies in the hand: the pads square it up, and its weight makes it pivot."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import (
    invert,
    make_pose,
    motion_about,
    rotation_angle,
    rotation_from_vector,
    transform,
)
from tutee.grasping.grasp import Grasp
from tutee.motion.lookout import Lookout
from tutee.motion.plans import Plan
from tutee.motion.routes import LEAST_LEVER, UP, straight
from tutee.motion.supervised_arm import SupervisedArm
from tutee.world.evidence import agreement, contradicts, lead

_HARMLESS = np.radians(30)  # it turns back when it is set down the same way up
_NOTICEABLE = np.radians(9)
_ANGLES = np.radians(np.arange(0, 121, 3))
_SWINGS = np.radians([0, *range(-45, 46, 3)])
_CLEARLY_BETTER = 0.08
_PLAINLY_SEEN = 0.16  # among other things, a mostly hidden load can be mistaken for one
_CLEAR_OF_TABLE = 0.04
_ASKEW = np.radians(4)
_FARTHEST_SHIFT = 0.025
_FEWEST_READINGS = 60
_GOOD_FIT = 0.004
_OFF_PLAN = 0.012  # a smaller miss of the goal is corrected over it, with no new plan
_NEARER_THE_WEIGHT = 0.015
_LEFT_BEHIND = 0.04  # the share of its surface that, still on the table, is another object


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
    frame, gripped = rig.glance(), rig.require_held().grasp.world_from_tcp
    angle = _pivot(rig, frame)
    if pivoted := abs(angle) >= _NOTICEABLE:
        hanging = transform(rig.tcp() @ _about_fingers(angle), rig.require_held().load)
        drags = hanging[:, 2].min() < plan.shape.base + _CLEAR_OF_TABLE / 2  # and would turn on
        if not plan.tips and (drags or abs(angle) > _HARMLESS):
            heavy_side = np.sign(angle) * np.cross(-UP, gripped[:3, 1])
            return Hang(False, False, Hang.pivoted(), heavy_side, gripped[:3, 3])
        _note(rig, _about_fingers(angle))
        if plan.tips:
            frame = _let_it_hang(rig, lookout) or frame
    if _part_stayed(rig, frame):
        words = f"Part of object {plan.step.moving} stayed behind, so it is two things that touch."
        return Hang(False, False, CannotDo("two_objects", f"{words} Move them apart."))
    shifted = (plan.tips or contradicts(frame, _in_the_air(rig))) and _note_shift(rig, frame)
    return Hang(not (pivoted or shifted or _off_plan(rig, plan)), not plan.tips)


def measure_again(rig: SupervisedArm) -> bool:
    """Whether the load has swung on its way to over the goal. Nothing moves."""
    frame = rig.glance()
    angle = _best_angle(rig, frame, _SWINGS, least_fit=_PLAINLY_SEEN)
    if swung := abs(angle) > _ASKEW:
        _note(rig, _about_fingers(angle))
    return _note_shift(rig, frame) or swung


def _let_it_hang(rig: SupervisedArm, lookout: Lookout) -> Frame | None:
    """Raise a load that pivots until it hangs free, which stands a bottle up by its neck."""
    joints, held = rig.starting_joints(), rig.require_held()
    reach = length(held.load).max()
    rise = reach + _CLEAR_OF_TABLE + held.shape.base - rig.kinematics.tcp(joints)[2, 3]
    if rise <= 0 or (path := rig.kinematics.line(joints, rise * UP)) is None:
        return None
    rig.follow(straight(path, rig.kinematics, rig.settings), lookout)
    rig.arm.wait(0.5)
    frame = rig.glance()
    _note(rig, _about_fingers(_pivot(rig, frame)))
    return frame


def _in_the_air(rig: SupervisedArm) -> Floats:
    held = rig.require_held()
    surface = held.shape.surface[:: len(held.shape.surface) // 800 + 1]
    return transform(rig.tcp() @ invert(held.grasp.world_from_tcp), surface)


def _part_stayed(rig: SupervisedArm, frame: Frame) -> bool:
    held = rig.require_held()
    was = held.thing.cloud.points[:: len(held.thing.cloud) // 500 + 1]
    still_seen = (np.abs(lead(frame, was, 1)) < 0.004) & (was[:, 2] > held.shape.base + 0.015)
    apart = cKDTree(_in_the_air(rig)).query(was)[0] > _FARTHEST_SHIFT
    stayed = np.mean(still_seen & apart)
    return bool(stayed > _LEFT_BEHIND and contradicts(frame, _in_the_air(rig)))


def _off_plan(rig: SupervisedArm, plan: Plan) -> bool:
    """Whether the planned joints now miss the goal, as when the calibration was corrected."""
    assert plan.put and plan.goal is not None
    last = plan.put.lower or plan.put.travel
    planned = rig.kinematics.tcp(last.positions[-1])
    wanted = plan.goal @ rig.require_held().grasp.world_from_tcp
    return bool(length(planned[:3, 3] - wanted[:3, 3]) > _OFF_PLAN)


def _note_shift(rig: SupervisedArm, frame: Frame) -> bool:
    shift = _shift(rig, frame)
    if askew := bool(rotation_angle(shift) > _ASKEW or length(shift[:3, 3]) > 2 * _GOOD_FIT):
        _note(rig, shift)
    return askew


def _pivot(rig: SupervisedArm, frame: Frame) -> float:
    """How far its weight has turned it about the hand's y axis."""
    held, tcp = rig.require_held(), rig.tcp()
    weight = transform(invert(held.grasp.world_from_tcp), held.shape.centre_of_mass)
    lever = np.cross(tcp[:3, :3] @ weight, -UP) @ tcp[:3, 1]
    if abs(lever) >= LEAST_LEVER and (angle := _best_angle(rig, frame, np.sign(lever) * _ANGLES)):
        return angle
    if not contradicts(frame, _in_the_air(rig)):
        return 0.0
    # Its weight is not where its shape suggests.
    return _best_angle(rig, frame, np.append(_ANGLES, -_ANGLES), least_fit=_PLAINLY_SEEN)


def _best_angle(
    rig: SupervisedArm, frame: Frame, angles: Floats, least_fit: float = _CLEARLY_BETTER
) -> float:
    """The one that clearly explains the frame best; else the first, which is 0."""
    held, tcp = rig.require_held(), rig.tcp()
    surface = transform(invert(held.grasp.world_from_tcp), held.shape.surface)
    surface = surface[:: len(surface) // 500 + 1]
    fits = agreement(frame, transform(tcp @ _about_fingers(angles), surface))
    clear = fits.max() > max(fits[0] + _CLEARLY_BETTER, least_fit)
    return float(angles[fits.argmax()]) if clear else 0.0


def _shift(rig: SupervisedArm, frame: Frame) -> Floats:
    """Its small motion in the TCP frame as the pads squared it up, by iterated closest points."""
    assert frame.world_from_camera is not None
    held, tcp = rig.require_held(), rig.tcp()
    surface = transform(invert(held.grasp.world_from_tcp), held.shape.surface)
    tree = cKDTree(surface)
    readings = transform(
        frame.world_from_camera, frame.points()[::2, ::2][frame.depth[::2, ::2] > 0]
    )
    readings = transform(
        invert(tcp), readings[readings[:, 2] > held.shape.base + _CLEAR_OF_TABLE / 2]
    )
    readings = readings[np.isfinite(tree.query(readings, distance_upper_bound=_FARTHEST_SHIFT)[0])]
    readings = readings[:: len(readings) // 400 + 1]
    if len(readings) < _FEWEST_READINGS:
        return np.eye(4)
    back, misfits = np.eye(4), []
    for _ in range(30):
        distances, nearest = tree.query(transform(back, readings))
        kept = distances <= np.quantile(distances, 0.85)
        misfits.append(distances[kept].mean())
        seen, known = readings[kept], surface[nearest[kept]]
        turn = Rotation.align_vectors(known - known.mean(axis=0), seen - seen.mean(axis=0))[0]
        back = motion_about(seen.mean(axis=0), turn.as_matrix(), known.mean(axis=0))
    return invert(back) if misfits[-1] < min(0.75 * misfits[0], _GOOD_FIT) else np.eye(4)


def _about_fingers(angles: Floats | float) -> Floats:
    return make_pose(rotation_from_vector(np.multiply.outer(angles, (0.0, 1.0, 0.0))))


def _note(rig: SupervisedArm, shift: Floats) -> None:
    """The object moved so in the hand: as if it had been gripped otherwise."""
    held = rig.require_held()
    pose = held.grasp.world_from_tcp @ invert(shift)
    rig.held = replace(held, grasp=replace(held.grasp, world_from_tcp=pose))
