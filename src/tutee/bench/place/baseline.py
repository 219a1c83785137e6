"""What a lab would script: a grasp from above across the narrow side, and a level, free spot.

It has the robot's own segmentation, shapes, meanings of words, planner and number of attempts.
It lowers until the force rises, and does not watch on its way.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import cv2
import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import (
    invert,
    make_pose,
    motion_about,
    rotation_from_axes,
    rotation_from_vector,
    transform,
    yaw_rotation,
)
from tutee.goals.judging import FactJudge, Objective
from tutee.motion.space import Space
from tutee.motion.timing import along
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH, PALM_DEPTH, TIP_REACH
from tutee.robot.kinematics import Kinematics
from tutee.world.shape import Shape
from tutee.world.terrain import Terrain
from tutee.world.world import World

_UP = np.array([0, 0, 1.0])
_SPOTS = np.mgrid[0.3:0.72:0.01, -0.42:0.42:0.01].reshape(2, -1).T
_ROOM, _LEVEL = 0.015, 0.01  # metres: kept from other objects, and of a level place's unevenness
_OVERHEAD, _PAST = 0.1, 0.015  # the straight moves; lowering goes a little past the goal
_FELT = 4.0  # newtons that count as a touch
_FEELING = 0.02  # metres a second, on average
_TRIED = 60
_HOLDS = 0.5  # score above which a relation is taken to hold


def place_by_baseline(
    agent: Agent, cell: Cell, moving: str, relation: str, anchor: str | tuple[float, float] | None
) -> None:
    judge = FactJudge(agent.concepts.relation)
    world = cell.look()
    step = agent.placing.step(world, moving, relation, anchor)
    for _ in range(cell.settings.attempts):
        objective = judge.objective(world, step.moving, step.facts)
        motion = _Script(cell, world, step.moving).move(objective, relation == "upright")
        cell.eyes.moved(step.moving, motion)
        world = cell.look()
        if all(judge.score(world, fact) > _HOLDS for fact in step.facts):
            return
    raise CannotDo("not_achieved", "The object was moved, but is not as asked.")


class _Script:
    def __init__(self, cell: Cell, world: World, number: int) -> None:
        self._rig, self._settings = cell.require_rig(), cell.settings
        self._kinematics = Kinematics(cell.settings.mounted(world.frame.world_from_base))
        self._shape, self._others = world.entity(number).shape, world.terrain.without(number)
        self._space = Space(world.terrain, cell.settings, self._kinematics, MAX_WIDTH)
        self._home = np.array(cell.settings.look_joints)

    def move(self, objective: Objective, may_tip: bool) -> Floats:
        """Returns the motion that the object should have made."""
        grasp = _from_above(self._shape)
        grasps = [grasp, grasp @ make_pose(yaw_rotation(np.pi))]
        motions = _level_spots(self._shape, self._others, objective, grasp if may_tip else None)
        for motion, pose in product(islice(motions, _TRIED), grasps):
            load = transform(invert(pose), self._shape.skin)
            laden = replace(self._space, terrain=self._others, load=load)
            take = self._lines(pose, self._home, replace(laden, load=None))
            put = take and self._lines(motion @ pose, take[0][-1], replace(laden, load=None))
            if take and put and (ways := self._ways(take, put, laden, motion)):
                return motion if self._run(take, put, ways) else np.eye(4)
        raise CannotDo("no_reachable_goal", "No grasp from above reaches a free, level spot.")

    def _lines(self, pose: Floats, near: Floats, space: Space) -> tuple[Floats, Floats] | None:
        """From the pose straight up, and straight back."""
        solutions = self._kinematics.solutions(pose, near)[:16]
        for joints in solutions[space.free(solutions, None)][:2] if len(solutions) else []:
            up = self._kinematics.line(joints, _OVERHEAD * _UP)
            back = self._kinematics.line(joints, -_OVERHEAD * pose[:3, 2])
            if up is not None and back is not None:
                return up, back
        return None

    def _ways(
        self, take: tuple[Floats, Floats], put: tuple[Floats, Floats], laden: Space, motion: Floats
    ) -> list[Trajectory]:
        placed = self._others.including(-1, transform(motion, self._shape.skin))
        ways = []
        for start, end, space in (
            (take[0][-1], put[0][-1], laden),
            (self._home, take[1][-1], self._space),
            (put[1][-1], self._home, replace(self._space, terrain=placed)),
        ):
            if (way := self._rig.planner.plan(start, end, space)) is None:
                return []
            ways.append(way)
        return ways

    def _run(
        self, take: tuple[Floats, Floats], put: tuple[Floats, Floats], ways: list[Trajectory]
    ) -> bool:
        """Whether the fingers held anything."""
        arm, (carry, reach, leave) = self._rig.arm, ways
        arm.follow(reach)
        self._straight(take[1][::-1])
        arm.grasp(self._settings.grip_force)
        self._straight(take[0])
        if arm.state().width < 0.001:
            arm.move_fingers(MAX_WIDTH)
            arm.follow(reach.reversed())
            return False
        arm.follow(carry)
        down = self._kinematics.line(put[0][-1], -(_OVERHEAD + _PAST) * _UP)
        weight = self._upward_force()
        slowly = along(
            put[0][::-1] if down is None else down,
            self._settings,
            least_duration=_OVERHEAD / _FEELING,
        )
        arm.follow(slowly, watch=lambda: self._upward_force() > weight + _FELT)
        arm.move_fingers(MAX_WIDTH)
        self._straight(np.array([arm.state().joints, put[1][-1]]))
        arm.follow(leave)
        return True

    def _upward_force(self) -> float:
        force = self._rig.arm.state().force
        return 0.0 if force is None else float(force[2])

    def _straight(self, path: Floats) -> None:
        self._rig.arm.follow(along(path, self._settings, least_duration=2.0))


def _from_above(shape: Shape) -> Floats:
    (x, y), (first, second), degrees = cv2.minAreaRect(shape.corners[:, :2].astype(np.float32))
    longest = yaw_rotation(np.radians(degrees + 90 * (second > first)))[:, 0]
    top = shape.corners[:, 2].max()
    height = max(shape.centre[2], top - PALM_DEPTH + 0.012, TIP_REACH + 0.004)
    return make_pose(rotation_from_axes(-_UP, longest), (x, y, height))


def _level_spots(
    shape: Shape, others: Terrain, objective: Objective, tipped_by: Floats | None
) -> Iterator[Floats]:
    """Motions, where the relation holds best first. With a grasp, it is turned on end."""
    tips = np.eye(3)[None]
    if tipped_by is not None:
        tips = rotation_from_vector(np.pi / 2 * np.outer((1, -1), tipped_by[:3, 1]))
    turns = yaw_rotation(np.radians([0, 45, -45, 90, -90, 135, -135, 180]))[:, None] @ tips
    spots, candidates = np.pad(_SPOTS, ((0, 0), (0, 1))), []
    for turn in turns.reshape(-1, 3, 3):
        skin = (shape.skin[::3] - shape.centre) @ turn.T
        cells = others.cells(spots[:, None] + skin)
        heights = (others.layer().take(cells) - skin[:, 2]).max(axis=1)
        crowded = (others.layer(_ROOM).take(cells) - skin[:, 2]).max(axis=1) > heights + _LEVEL
        under = others.layer().take(cells[:, skin[:, 2] < skin[:, 2].min() + 0.005])
        uneven = heights + skin[:, 2].min() - under.min(axis=1)
        level, nearly_level = uneven < _LEVEL, uneven < 2 * _LEVEL  # a bowl's floor is curved
        there = (spots + heights[:, None] * _UP)[
            np.where(under.max(axis=1) > 0, nearly_level, level & ~crowded)
        ]
        candidates.append(motion_about(shape.centre, turn, there))
    motions = np.concatenate(candidates)
    motions = motions[objective.scores(motions) > _HOLDS] if len(motions) else motions
    if len(motions):
        ties = np.random.default_rng(0).random(len(motions))
        yield from motions[np.lexsort((ties, -objective.merit(motions).round(2)))]
