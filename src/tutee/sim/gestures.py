"""A scene's person, who points at something or moves things by hand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tutee.errors import BadInput
from tutee.formats.scene_file import PersonEntry
from tutee.geometry.arrays import unit
from tutee.geometry.poses import make_pose
from tutee.sim import person
from tutee.sim.figure import arm_items
from tutee.sim.physics import TABLE, Physics

_BEAT = 0.6  # seconds for each of taking, setting down and drawing back
_DROP = 0.002  # metres above its support at which a prop is let go


def set_down(world: Physics, name: str, at: Sequence[float]) -> None:
    """Put a prop's middle over this point, on whatever is there."""
    bodies = world.true_bodies()
    tops = [body.pose[2, 3] + body.size.max() / 2 for one, body in bodies.items() if one != name]
    here = bodies[name].pose[:3, 3]
    over = np.array([*at[:2], max(tops, default=0) + bodies[name].size.max()])
    pose = make_pose(position=over - here) @ world.true_poses()[name]
    world.put(name, pose)
    world.put(name, make_pose(position=(0, 0, _DROP - world.footing(name)[0])) @ pose)


class Gestures:
    def __init__(self, world: Physics, entry: PersonEntry) -> None:
        self._world, self._entry = world, entry
        for move in entry.moves:
            if not TABLE.contains(np.array([*move.to, 0])):
                raise BadInput("bad_scene", f"{move.object!r} is moved off the table. Use metres.")
        self._due: list[tuple[float, Callable[[], None]]] = []
        if entry.points_at is not None:
            self._point_at(entry.points_at, entry.distance)
        now = world.time + (entry.seconds or (1.0 if entry.points_at is None else 3.0))
        self._due.append((now, lambda: world.person.leave()))
        for move in entry.moves:
            self._due += [
                (now, partial(self._point_at, move.object, 0.0)),
                (now + _BEAT, partial(self._carry, move.object, move.to)),
                (now + 2 * _BEAT, lambda: world.person.leave()),
            ]
            now += 4 * _BEAT
        world.watchers.append(self._watch)

    def _watch(self) -> None:
        with self._world.lock:
            while self._due and self._due[0][0] <= self._world.time:
                self._due.pop(0)[1]()

    def _carry(self, name: str, to: Sequence[float]) -> None:
        if name in self._world.bodies:
            set_down(self._world, name, to)
            self._point_at(name, 0.0)

    def _point_at(self, target: str | tuple[float, float], distance: float) -> None:
        world, entry = self._world, self._entry
        if not isinstance(target, str):
            aim, radius = np.array([*target, 0.0]), 0.0
        elif body := world.true_bodies().get(target):
            aim, radius = body.pose[:3, 3], float(body.size.max()) / 2
        else:
            return
        stands = entry.stands or world.settings.viewer
        down = np.radians(entry.down_deg)
        back = np.append(np.cos(down) * unit(np.subtract(stands, aim[:2])), np.sin(down))
        tip = aim + (radius + distance + 0.005) * back
        items = arm_items(tip, aim, entry.hand == "flat", entry.seed)
        world.person.touch_only(world.robot_and_load())
        # What the robot can strike is the plain hand, about where the one that is seen is.
        solid = person.hand_pose(tip + back * person.HAND_SIZE[0] / 2, stands)
        world.person.reach_to(solid, items)
