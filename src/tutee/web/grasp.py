"""Teaching a grasp by posing a drawn gripper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.agent.agent import Agent
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import make_pose
from tutee.perception.scene import SceneObject
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.kinematics import Kinematics
from tutee.web.actions import Notice, action
from tutee.web.arm import hand_items
from tutee.web.shapes import PURPLE, View
from tutee.web.surfaces import has_moved
from tutee.web.table import SeenTable, corners_of, focus_on

_FROM_ABOVE = np.diag([1.0, -1.0, -1.0])
_HAND_HEIGHT = 0.14


@dataclass(frozen=True, eq=False)
class _Posing:
    thing: SceneObject
    start: Floats


class Grasps:
    def __init__(self, agent: Agent, table: SeenTable) -> None:
        self._agent, self._table = agent, table
        self._begun = 0
        self._posing: _Posing | None = None

    @action()
    def begin(self, number: int) -> None:
        """The gripper starts where the robot would put it."""
        scene = self._table.scene
        thing = self._table.entity(number)
        starts = [grasp.world_from_tcp for grasp in self._agent.grasps_for(scene, number)]
        above = make_pose(_FROM_ABOVE, thing.centre + np.array([0, 0, thing.size[2] / 2]))
        self._posing = _Posing(thing, starts[0] if starts else above)
        self._begun += 1

    @action()
    def teach(self, pose: list[float]) -> Notice:
        if self._posing is None:
            raise CannotDo("not_posing", "Choose an object first.")
        table, thing = self._table, self._posing.thing
        table.look()
        if self._has_gone(thing):
            words = "Nothing was taught: the object is no longer where the gripper was posed."
            raise CannotDo("scene_changed", words)
        taught = self._agent.teach_grasp(table.scene, thing.id, pose)
        self._posing = None
        return Notice(f"Learned this way to hold “{taught.affordance}”.", undoable=True)

    @action()
    def cancel(self) -> None:
        self._posing = None

    def view(self) -> View:
        if self._posing is None:
            return {"open": False}
        thing, key = self._posing.thing, f"grasp {self._begun}"
        room = corners_of(thing.centre, thing.size)
        room = np.vstack([room, room + np.array([0, 0, _HAND_HEIGHT])])
        return {
            "open": True,
            "key": key,
            "number": thing.id,
            "gone": self._has_gone(thing),
            "pose": self._posing.start.ravel(),
            "items": hand_items(
                Kinematics(self._table.cell.settings), np.eye(4), MAX_WIDTH, PURPLE, glass=0.6
            ),
            "focus": focus_on(key, room, yaw=_across(self._posing.start), pitch=25),
        }

    def _has_gone(self, thing: SceneObject) -> bool:
        now = self._table.seen.entities.get(thing.id) if self._table.seen else None
        return now is None or has_moved(thing, now)


def _across(world_from_tcp: Floats) -> float:
    """The yaw, opposite the robot, from which both fingers show, and what is between them."""
    x, y, _ = world_from_tcp[:3, 1]
    return float(np.degrees(np.arctan2(y, x)) % 180 - 90)
