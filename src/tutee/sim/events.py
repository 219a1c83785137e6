"""A scene's events: a person who reaches in, or moves something, while the arm is under way.

The robot tells the simulator nothing, so each motion is recognised from the trajectory
that the arm was given and from what its fingers really hold.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.errors import BadInput
from tutee.formats.scene_file import EventEntry
from tutee.geometry.arrays import Floats, length
from tutee.geometry.hulls import convex_hull, surface_points
from tutee.geometry.poses import invert, make_pose, rotation_angle, transform
from tutee.robot.arm import Trajectory
from tutee.robot.hand import hand_corners
from tutee.robot.kinematics import Kinematics
from tutee.sim import person
from tutee.sim.physics import TABLE, Physics

_MOMENTS = 60  # at which a trajectory is examined
_LEAST_MOVE = 0.03  # less is a correction, which belongs to no motion
_LEAST_DESCENT = 0.01  # metres by which a motion must sink, or near an object, to count as such
_LEAST_TURN = 0.35  # radians
_BY_AN_OBJECT = 0.25  # a reach ends this near to one
_AT_HOME = 0.05  # radians
_PART_WAY = 0.35  # share of a motion's time after which an event comes
_WARNING, _LEAST_WARNING = 0.8, 0.45  # seconds from the hand's coming until it would be struck
_ROOM, _LEAST_ROOM = 0.04, 0.012  # between the hand and the robot, when it comes
_STRUCK = 0.003  # metres between the robot and the hand that count as a hit


@dataclass(frozen=True, eq=False)
class _Due:
    time: float
    hand: Floats | None = None  # its pose


class Events:
    """Each happens once, in the first motion of its kind that leaves time and room for it."""

    def __init__(self, world: Physics, entries: Sequence[EventEntry]) -> None:
        self._world, self._kinematics = world, Kinematics(world.settings)
        _check_moves(world, entries)
        self.pending = list(entries)
        self._trajectory: Trajectory | None = None
        self._due: list[tuple[EventEntry, _Due]] = []
        self._leaves = np.inf
        if entries:
            world.watchers.append(self._watch)

    def _watch(self) -> None:
        world = self._world
        with world.lock:
            if world.drive.trajectory is not self._trajectory:
                self._trajectory = world.drive.trajectory
                self._due = self._schedule(self._trajectory) if self._trajectory else []
            for event, due in [pair for pair in self._due if pair[1].time <= world.time]:
                self._due.remove((event, due))
                self.pending.remove(event)
                self._happen(event, due)
            if world.person.pose is not None:
                world.person.touch_only(world.robot_and_load())
                if world.time >= self._leaves:
                    world.person.leave()
                    self._leaves = np.inf

    def _happen(self, event: EventEntry, due: _Due) -> None:
        world = self._world
        if due.hand is not None:
            world.person.reach_to(due.hand)
            self._leaves = world.time + event.seconds
        elif event.move and event.by:
            shift = make_pose(position=(*event.by, 0))
            for name in self._with_riders(event.move):
                world.put(name, shift @ world.true_poses()[name])

    def _with_riders(self, name: str) -> list[str]:
        """A prop, and all that rests on it or in it."""
        world, moved = self._world, [name]
        borne_by = {one: world.footing(one)[1] for one in world.bodies if one != world.held()}
        for support in moved:
            moved += [one for one, by in borne_by.items() if by == {support} and one not in moved]
        return moved

    def _schedule(self, trajectory: Trajectory) -> list[tuple[EventEntry, _Due]]:
        if not self.pending:
            return []
        motion = _Motion(self._world, self._kinematics, trajectory)
        found = []
        for event in self.pending:
            if event.when != motion.kind or (event.move and event.move == motion.held):
                continue
            due = motion.meeting(event.person) if event.person else _Due(motion.part_way)
            if due:
                found.append((event, due))
        return found


def _check_moves(world: Physics, entries: Sequence[EventEntry]) -> None:
    bodies = world.true_bodies()
    for event in entries:
        if event.move and event.by:
            there = np.append(bodies[event.move].pose[:2, 3] + event.by, 0)
            if not TABLE.contains(there):
                raise BadInput(
                    "bad_scene", f"An event moves {event.move!r} off the table. `by` is in metres."
                )


class _Motion:
    """A trajectory that has just begun, and where it will take the robot's hand and load."""

    def __init__(self, world: Physics, kinematics: Kinematics, trajectory: Trajectory) -> None:
        self._world, self.held = world, world.held()
        self._times = np.linspace(0, trajectory.duration, _MOMENTS)
        joints = trajectory.at(self._times)
        self._tcp = world.world_from_nominal @ kinematics.tcp(joints)
        self._goes_home = np.abs(joints[-1] - world.settings.look_joints).max() < _AT_HOME
        poses = world.true_poses()
        self._others = [
            surface_points(convex_hull(transform(poses[prop.name], prop.mesh.vertices)), 0.01)
            for prop in world.props
            if prop.name != self.held
        ]
        boxes = hand_corners(world.drive.state().width)
        parts = [surface_points(convex_hull(corners), 0.015) for corners in boxes]
        self._leading = np.zeros((1, 3))  # what comes first: the load, or else the fingertips
        for prop in world.props:
            if prop.name == self.held:
                load = transform(invert(self._tcp[0]) @ poses[prop.name], prop.mesh.vertices)
                self._leading = surface_points(convex_hull(load), 0.01)
        self._swept = transform(self._tcp, np.concatenate([*parts, self._leading]))
        self.part_way = world.time + _PART_WAY * trajectory.duration
        self.kind = self._kind()

    def _kind(self) -> str:
        start, end = self._tcp[[0, -1], :3, 3]
        if self.held is None:
            before, after = (length(self._nearest(at) - at).min() for at in (start, end))
            nears = after < min(_BY_AN_OBJECT, before - _LEAST_DESCENT)
            return "reaching" if nears and not self._goes_home else ""
        aside, descent = length((end - start)[:2]), start[2] - end[2]
        turn = rotation_angle(self._tcp[-1] @ invert(self._tcp[0]))
        if descent > max(_LEAST_DESCENT, 2 * aside) and turn < _LEAST_TURN:
            return "lowering"
        return "carrying" if aside > _LEAST_MOVE or turn > _LEAST_TURN else ""

    def _nearest(self, at: Floats) -> Floats:
        """The points of the object nearest to this one."""
        far_away = np.full((1, 3), 1e3)
        return min(self._others, key=lambda points: length(points - at).min(), default=far_away)

    def meeting(self, where: str) -> _Due | None:
        """When and where a hand comes, so that a robot that watches could still stop."""
        on_path = where == "path"
        for hand in [*(self._on_path() if on_path else []), *self._at_goal()]:
            gaps = person.distance(hand, self._swept).min(axis=1)
            struck = self._times[gaps < _STRUCK].min(initial=np.inf)
            if gaps[0] < _LEAST_ROOM or struck < _LEAST_WARNING or (on_path and np.isinf(struck)):
                continue
            crowded = self._times[gaps < _ROOM].min(initial=np.inf)
            in_time = self._world.time + max(min(struck - _WARNING, crowded - self._times[1]), 0)
            return _Due(min(self.part_way, in_time), hand)
        return None

    def _on_path(self) -> list[Floats]:
        way = np.append(0, np.cumsum(length(np.diff(self._tcp[:, :3, 3], axis=0))))
        moments = np.searchsorted(way, np.array([0.7, 0.85, 0.99]) * way[-1])
        return [self._over(self._underside(moment), level=True) for moment in moments]

    def _at_goal(self) -> list[Floats]:
        """On the object that is reached for, or on what the load would be set on."""
        if self._goes_home:
            return []
        if self.held is None:
            ahead = transform(self._tcp[-1], np.array([0, 0, 0.05]))
            return [self._over(self._nearest(ahead).mean(axis=0))]
        spot = self._underside(-1)
        on_table = np.append(spot[:2], person.HAND_SIZE[2] / 2)  # a bowl's rim may leave no room
        return [self._over(spot), person.hand_pose(on_table, self._world.settings.viewer)]

    def _underside(self, moment: int) -> Floats:
        points = transform(self._tcp[moment], self._leading)
        return np.append(points[:, :2].mean(axis=0), points[:, 2].min())

    def _over(self, spot: Floats, level: bool = False) -> Floats:
        """A hand that lies on whatever is below this spot, or is held level with it."""
        pose = person.hand_pose(spot * (1, 1, 0), self._world.settings.viewer)
        points = transform(invert(pose), np.concatenate([np.zeros((0, 3)), *self._others]))
        covered = (np.abs(points[:, :2]) < person.HAND_SIZE[:2] / 2).all(axis=1)
        lying = points[covered, 2].max(initial=0) + person.HAND_SIZE[2] / 2
        pose[2, 3] = max(lying, spot[2]) if level else lying
        return pose
