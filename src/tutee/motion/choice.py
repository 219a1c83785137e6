"""Choosing the goal, the grasp and the path that work together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import make_pose, rotation_angle
from tutee.grasping.grasp import Grasp
from tutee.motion.routes import LEAST_LEVER, UP, Lines, Pick, Put, Router, lever
from tutee.motion.stages import Places
from tutee.world.shape import Shape

_GAP = 0.0015  # the hand must have room with the object this far over its support
TIPPED = 0.9  # the cosine of a tilt
_LEVEL_ON_THE_WAY = np.cos(np.radians(20))
_PER_METRE_OF_LEVER = 40.0
_THIN_WALL = 0.02
_TAUGHT_BONUS = 20.0
_MOST_POSES_SOLVED = 150
_MOST_PATHS_SOUGHT = 8


@dataclass(frozen=True, eq=False)
class Choice:
    grasp: Grasp
    goal: int  # its index
    pick: Pick | None = None  # None if it is in the hand already, or there is no arm
    put: Put | None = None


class Chooser:
    """For one object. `start` are the arm's joints; without them, reach is not checked."""

    def __init__(self, router: Router, object_id: int, shape: Shape, start: Floats | None) -> None:
        self.router, self._id, self._shape, self._start = router, object_id, shape, start
        self._pick_lines: dict[Grasp, Lines | None] = {}
        self._picks: dict[Grasp, Pick | None] = {}

    def first_pick(self, grasps: Sequence[Grasp]) -> Choice | None:
        """The first grasp that the arm can make, either way round."""
        for grasp in grasps:
            if self._start is None:
                return Choice(grasp, 0)
            for turned in sorted((grasp, grasp.flipped()), key=self._wrist_turn):
                if pick := self._pick(turned):
                    return Choice(turned, 0, pick)
        return None

    def choose(
        self,
        grasps: Sequence[Grasp],
        goals: Places,
        *,
        hold: bool = False,
        in_hand: bool = False,
    ) -> Choice | None:
        """The cheapest pair that can be carried out. An object `in_hand` has just one grasp."""
        if not in_hand:
            grasps = [turned for grasp in grasps for turned in (grasp, grasp.flipped())]
        motions = released(goals.motions) if not hold else goals.motions
        poses = motions @ np.array([grasp.world_from_tcp for grasp in grasps])[:, None]
        costs = goals.costs + self._pair_costs(grasps, poses)
        # A load that pivots rights itself if it is put down level, but not if it is tipped.
        levers = np.array([lever(self._shape, grasp) for grasp in grasps])
        tipped = motions[:, 2, 2] < TIPPED
        costs += _PER_METRE_OF_LEVER * np.outer(np.maximum(levers - LEAST_LEVER, 0), tipped)
        fits: dict[int, Floats] = {}
        solved = sought = 0
        swinging: Choice | None = None
        for flat in np.argsort(costs, axis=None)[: np.isfinite(costs).sum()]:
            row, goal = divmod(int(flat), len(goals))
            grasp = grasps[row]
            if row not in fits:
                fits[row] = np.isfinite(costs[row])
                fits[row][fits[row]] = self.router.hand_fits(self._id, grasp, poses[row, fits[row]])
            if not fits[row][goal]:
                continue
            if self._start is None:
                return Choice(grasp, goal)
            above: Floats = self._start
            if not in_hand:
                if (way_in := self._lines_to(grasp)) is None:
                    continue
                above = way_in[1][-1]
            solved += 1
            if solved > _MOST_POSES_SOLVED or sought > _MOST_PATHS_SOUGHT:
                break
            job = (self._id, self._shape, grasp, motions[goal])
            lines = None if hold else self.router.put_lines(*job, above)
            if not hold and lines is None:
                continue
            sought += not hold
            pick = None if in_hand else self._pick(grasp)
            if pick is None and not in_hand:
                fits[row][:] = False
                continue
            put = self.router.put(*job, lines, above) if lines else self.router.hold(*job, above)
            if put and (tipped[goal] or hold or self._stays_level(put)):
                return Choice(grasp, goal, pick, put)
            if put:
                swinging = swinging or Choice(grasp, goal, pick, put)
        return swinging

    def _stays_level(self, put: Put) -> bool:
        """On a way that turns the wrist over, a load would spill, or swing in the fingers."""
        hand = self.router.kinematics.tcp(put.travel.positions)[:, :3, :3]
        tilts = (hand @ hand[-1].T)[:, 2, 2]
        return bool(tilts.min() > min(tilts[0], 1.0) * _LEVEL_ON_THE_WAY)

    def _pair_costs(self, grasps: Sequence[Grasp], poses: Floats) -> Floats:
        """Infinite where the hand would come from below, or is plainly out of reach."""
        own = [grasp_cost(grasp) + 0.05 * self._wrist_turn(grasp) for grasp in grasps]
        # A wide object that settles as it is let go can catch on a finger.
        snug = np.array([max(1 - (grasp.opening - grasp.width) / 0.016, 0) for grasp in grasps])
        rising = poses[..., 2, 2]
        costs: Floats = (own + snug)[:, None] + 0.3 * (1 + rising) ** 2
        impossible = rising > 0.35
        if self._start is not None:
            model, shoulder = self.router.kinematics.model, self.router.kinematics.shoulder
            wrists = poses[..., :3, 3] - model.hand.wrist_behind_tcp * poses[..., :3, 2]
            impossible |= (length(wrists - shoulder) > model.reach.wrist) | (wrists[..., 2] < 0.04)
            # A hand that points back at the base folds the wrist to its limit.
            outward = poses[..., :2, 3] / length(poses[..., :2, 3])[..., None]
            costs += np.maximum(-(poses[..., :2, 2] * outward).sum(axis=-1), 0) ** 2
            now = self.router.kinematics.tcp(self._start)[:3, :3]
            costs += 0.05 * rotation_angle(now.T @ poses[..., :3, :3])
        return np.where(impossible, np.inf, costs)

    def _wrist_turn(self, grasp: Grasp) -> float:
        if self._start is None:
            return 0.0
        now = self.router.kinematics.tcp(self._start)[:3, :3]
        return float(rotation_angle(now.T @ grasp.world_from_tcp[:3, :3]))

    def _lines_to(self, grasp: Grasp) -> Lines | None:
        assert self._start is not None
        if grasp not in self._pick_lines:
            lines = self.router.pick_lines(self._id, self._shape, grasp, self._start)
            self._pick_lines[grasp] = lines
        return self._pick_lines[grasp]

    def _pick(self, grasp: Grasp) -> Pick | None:
        assert self._start is not None
        if grasp not in self._picks:
            lines = self._lines_to(grasp)
            self._picks[grasp] = lines and self.router.pick(self._shape, grasp, lines, self._start)
        return self._picks[grasp]


def grasp_cost(grasp: Grasp) -> float:
    # Fingers that close up and down press the object on the table, which can trip the reflex.
    pressing = abs(grasp.world_from_tcp[2, 1]) * (grasp.width > _THIN_WALL)
    return float(pressing - 2 * np.log(max(grasp.score, 1e-6)) - _TAUGHT_BONUS * grasp.taught)


def released(motions: Floats) -> Floats:
    """Where the hand lets go, for the object to end at `motions`."""
    raised: Floats = make_pose(position=_GAP * UP) @ motions
    return raised
