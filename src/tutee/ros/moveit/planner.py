"""MoveIt as a `Planner`, and as the sender of trajectories."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from threading import Event
from typing import Any

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, dot, length, unit
from tutee.motion.space import AMPLE, TIGHT, Space
from tutee.motion.timing import along, joined
from tutee.robot.arm import Trajectory
from tutee.ros.calls import PATIENCE, stopped
from tutee.ros.devices.arm import aborted
from tutee.ros.moveit import codes
from tutee.ros.moveit.process import Worker
from tutee.ros.moveit.scene import describe_scene
from tutee.ros.moveit.setup import PLANNING_TIME

# MoveIt's paths graze what they pass, so things are padded as much as the two ends allow.
_MARGINS = (AMPLE, (0.015, 0.012, 0.008), TIGHT)
_KNOT_SPACING, _CHECK_SPACING = 0.05, 0.012  # radians
_SAME_POINT, _SHARP = 0.005, 0.5  # radians
_NEAR_LIMIT = 0.02  # radians, for a description whose ranges are a little narrower than ours
_LEAD_IN = 0.15  # seconds from the measured joints to a path's start
_DRAWS = 4  # of a random path; a real move_group rejected 2 of its 8
_RISE = np.array([0.0, 0.0, 0.1])


class MoveIt:
    """`joints` are the arm's names and then a finger's. `cancel` stops the controller itself."""

    def __init__(self, worker: Worker, joints: list[str], cancel: Callable[[], object]) -> None:
        self._worker, self._joints, self._cancel = worker, joints, cancel

    def plan(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        """Its path is timed and checked as any other planner's.

        A driver's own model may be much fatter than the arm: multipanda_ros2's hand reaches 4.7 cm
        past the fingertips. So if MoveIt finds no way, it is asked again from higher up.
        """
        if way := self._plan(start, goal, space):
            return way
        up, down = (_rise(end, space) for end in (start, goal))
        if len(up) + len(down) == 2 or not (way := self._plan(up[-1], down[-1], space)):
            return None
        first, last = (
            [along(line, space.settings)] if len(line) > 1 else [] for line in (up, down[::-1])
        )
        return joined([*first, way, *last])

    def _plan(self, start: Floats, goal: Floats, space: Space) -> Trajectory | None:
        ends = {
            name: dict(zip(self._joints, [*joints.tolist(), space.opening / 2], strict=True))
            for name, joints in (("start", start), ("goal", goal))
        }
        for margins in _MARGINS:
            if not space.free(np.array([start, goal]), margins).all():
                continue
            reply = self._ask({"plan": {**ends, "scene": describe_scene(space, margins)}})
            if _finds_no_way(reply["code"], start, space):
                continue
            if reply["code"] != codes.SUCCESS:
                raise codes.failure(reply["code"])
            legs = _legs(start, np.array(reply["path"]), goal)
            way = joined([along(_evenly(leg, _KNOT_SPACING), space.settings) for leg in legs])
            passed = _evenly(way.at(np.linspace(0, way.duration, 200)), _CHECK_SPACING)
            if space.free(passed, TIGHT).all():
                return way
        return None

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """At a driver's default step OMPL may cut a corner, and MoveIt then rejects the path."""
        with self._worker.lock:
            self._worker.start()
            for _ in range(_DRAWS):
                reply = self._worker.ask(request, PLANNING_TIME + 6 * PATIENCE)
                if reply["code"] != codes.INVALID_PLAN:
                    break
        return reply

    def send(
        self, trajectory: Trajectory, here: Floats, stop: Event | None, watch: Callable[[], None]
    ) -> None:
        # MoveIt refuses to start 0.01 rad from the measured joints, and a compliant arm sags more.
        knots = (
            [0.0, *(trajectory.times + _LEAD_IN).tolist()],
            np.vstack([here, trajectory.positions]).tolist(),
            np.vstack([np.zeros(7), trajectory.velocities]).tolist(),
        )

        def tick() -> None:
            if stop and stop.is_set():
                raise stopped()
            watch()

        with self._worker.lock:
            self._worker.start()
            tick()
            self._worker.tell({"execute": knots})
            try:
                code = self._worker.reply(math.inf, tick)["code"]
            except BaseException:
                self._halt()
                raise
        if code == codes.SUCCESS:
            return
        self._cancel_quietly()
        if code == codes.PREEMPTED:
            raise stopped()
        if code == codes.CONTROL_FAILED:
            raise aborted("MoveIt reports CONTROL_FAILED")
        if code == codes.TIMED_OUT:
            raise CannotDo("not_arrived", "The controller took too long, so MoveIt stopped it.")
        self._worker.end()  # its client may still wait for the lost goal
        raise codes.failure(code)

    def _halt(self) -> None:
        """The controller is told directly too, since MoveIt may be dead and the goal alive."""
        self._worker.tell({"stop": True})
        self._cancel_quietly()
        try:
            self._worker.reply(2 * PATIENCE, lambda: None)
        except CannotDo:
            self._worker.end()
            self._cancel_quietly()

    def _cancel_quietly(self) -> None:
        with suppress(CannotDo):
            self._cancel()


def _finds_no_way(code: int, start: Floats, space: Space) -> bool:
    """Humble has one code for a start that collides and one that is outside the limits."""
    limits = space.settings.limits
    room = np.minimum(start - limits.lower, limits.upper - start).min()
    return code in codes.NO_WAY or (code == codes.INVALID_START and bool(room > _NEAR_LIMIT))


def _rise(joints: Floats, space: Space) -> Floats:
    """A free path straight up from there, or else only those joints."""
    line = space.kinematics.line(joints, _RISE)
    return line if line is not None and space.free(line, TIGHT).all() else joints[None]


def _legs(start: Floats, path: Floats, goal: Floats) -> list[Floats]:
    """With exact ends, and split at sharp corners, where the arm must halt so as to cut none."""
    kept = [start]
    for point in path:
        if min(length(point - kept[-1]), length(point - goal)) > _SAME_POINT:
            kept.append(point)
    points = np.array([*kept, goal])
    headings = unit(np.diff(points, axis=0))
    corners = np.flatnonzero(dot(headings[:-1], headings[1:]) < np.cos(_SHARP)) + 1
    return [points[a : b + 1] for a, b in pairwise([0, *corners, len(points) - 1])]


def _evenly(path: Floats, spacing: float) -> Floats:
    travelled = np.append(0, np.cumsum(length(np.diff(path, axis=0))))
    places = np.linspace(0, travelled[-1], int(travelled[-1] / spacing) + 2)
    return np.column_stack([np.interp(places, travelled, joint) for joint in path.T])
