"""Choosing the goal, the grasp and the path that work together."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import make_pose, rotation_angle
from tutee.grasping.grasp import Grasp
from tutee.motion.dropping import barely_open, falls
from tutee.motion.routes import LEAST_LEVER, UP, Lines, Pick, Put, Router, lever
from tutee.motion.stages import Places
from tutee.world.shape import Shape

_GAP = 0.0015  # the hand must have room with the object this far over its support
TIPPED = 0.9  # cosine of the tilt from which an object counts as tipped over
_LEVEL_ON_THE_WAY = np.cos(np.radians(20))  # cosine of the most that a carried load tilts
_PER_METRE_OF_LEVER = 40.0  # cost of tipping an object that is gripped away from its weight
_THIN_WALL = 0.02  # metres; fingers on a narrower part do not press it on the table
_TAUGHT_BONUS = 20.0  # off a taught grasp's cost, so that it is tried first
_PER_METRE_OF_DROP = 5.0  # so that a grasp that saves 4 cm may be a tenth less likely to hold
# At the default speed, a reach to the table takes this many seconds. The rest is spent turning.
_USUAL_MOTION, _PER_SECOND = 2.4, 0.06
# A slow arm turns its wrist and changes its posture only for a much better grasp. At the default
# speed, hardly any motion takes this many seconds.
_LONG_MOTION, _PER_SECOND_BEYOND = 6.0, 0.06
_MOST_PUT_OFF = 30  # pairs of grasp and goal that wait because their way is long
_MOST_POSES_SOLVED = 150
_MOST_PATHS_SOUGHT = 8


@dataclass(frozen=True, eq=False)
class Choice:
    grasp: Grasp
    goal: int  # its index
    pick: Pick | None = None  # None if it is in the hand already, or there is no arm
    put: Put | None = None
    drop: float = 0.0  # it is let go this far above the goal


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
        rim: float | None = None,
    ) -> Choice | None:
        """The cheapest pair that can be carried out. An object `in_hand` has just one grasp.

        With the height of a container's `rim`, it may be dropped in as far as the settings allow.
        """
        if not in_hand:
            grasps = [turned for grasp in grasps for turned in (grasp, grasp.flipped())]
        motions = released(goals.motions) if not hold else goals.motions
        poses = motions @ np.array([grasp.world_from_tcp for grasp in grasps])[:, None]
        costs = goals.costs + self._pair_costs(grasps, poses)
        # A load that pivots rights itself if it is put down level, but not if it is tipped.
        levers = np.array([lever(self._shape, grasp) for grasp in grasps])
        tipped = motions[:, 2, 2] < TIPPED
        costs += _PER_METRE_OF_LEVER * np.outer(np.maximum(levers - LEAST_LEVER, 0), tipped)
        foreseen = self._wrist_delays(grasps, poses)
        costs += foreseen
        at_goal = grasps if rim is None else [barely_open(grasp) for grasp in grasps]
        drops = np.zeros_like(costs)
        if rim is not None:
            for row, grasp in enumerate(at_goal):
                drops[row] = falls(self.router, self._id, self._shape, grasp, motions, rim)
            costs += _PER_METRE_OF_DROP * drops
            poses[..., 2, 3] += np.nan_to_num(drops, posinf=0)
        pairs = np.argwhere(np.isfinite(costs)).tolist()
        queue = [(cost, *pair) for cost, pair in zip(costs[np.isfinite(costs)], pairs, strict=True)]
        heapq.heapify(queue)
        put_off: dict[tuple[int, int], Lines | None] = {}
        fits: dict[int, Floats] = {}
        solved = sought = 0
        swinging: Choice | None = None
        while queue:
            cost, row, goal = heapq.heappop(queue)
            grasp, there, drop = grasps[row], at_goal[row], float(drops[row, goal])
            if row not in fits:
                fits[row] = np.isfinite(costs[row])
                fits[row][fits[row]] = self.router.hand_fits(self._id, there, poses[row, fits[row]])
            if not fits[row][goal]:
                continue
            if self._start is None:
                return Choice(grasp, goal, drop=drop)
            above: Floats = self._start
            if not in_hand:
                if (way_in := self._lines_to(grasp)) is None:
                    continue
                above = way_in[1][-1]
            job = (self._id, self._shape, there, make_pose(position=drop * UP) @ motions[goal])
            if sought > _MOST_PATHS_SOUGHT:
                break
            if (row, goal) in put_off:
                lines = put_off[row, goal]
            elif (solved := solved + 1) > _MOST_POSES_SOLVED:
                if not put_off:
                    break
                continue
            else:
                lines = None if hold else self.router.put_lines(*job, above)
                if not hold and lines is None:
                    continue
                stops = [self._start, above, *(lines[0][-1:] if lines else ()), self._start]
                detour = self._delay(np.abs(np.diff(stops, axis=0))).sum() - foreseen[row, goal]
                if detour > 0.1 and len(put_off) < _MOST_PUT_OFF:
                    put_off[row, goal] = lines
                    heapq.heappush(queue, (cost + detour, row, goal))
                    continue
            sought += not hold
            pick = None if in_hand else self._pick(grasp)
            if pick is None and not in_hand:
                fits[row][:] = False
                continue
            put = self.router.put(*job, lines, above) if lines else self.router.hold(*job, above)
            if put and (tipped[goal] or hold or self._stays_level(put)):
                return Choice(grasp, goal, pick, put, drop)
            if put:
                swinging = swinging or Choice(grasp, goal, pick, put, drop)
        return swinging

    def _delay(self, turns: Floats) -> Floats:
        """The cost of motions that turn the joints by (..., 7) radians."""
        settings = self.router.settings
        seconds = (turns / settings.limits.velocity).max(axis=-1) / settings.speed
        beyond = np.maximum(seconds - _LONG_MOTION, 0)
        costs: Floats = _PER_SECOND_BEYOND * beyond * (1 + beyond / 4)
        costs += _PER_SECOND * (seconds.clip(_USUAL_MOTION, _LONG_MOTION) - _USUAL_MOTION)
        return costs

    def _wrist_delays(self, grasps: Sequence[Grasp], poses: Floats) -> Floats:
        """As much of it as is plain before any joints are solved for."""
        if self._start is None:
            return np.zeros(poses.shape[:2])
        now, there = self.router.kinematics.tcp(self._start)[:3, :3], poses[..., :3, :3]
        taken = np.array([grasp.world_from_tcp[:3, :3] for grasp in grasps])[:, None]
        legs = now.T @ taken, taken.swapaxes(-1, -2) @ there, now.T @ there
        delays = (self._delay(rotation_angle(leg)[..., None] * np.eye(7)[6]) for leg in legs)
        return sum(delays, np.zeros(poses.shape[:2]))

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
