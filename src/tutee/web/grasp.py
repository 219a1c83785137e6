"""Teaching a grasp by posing a drawn gripper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.agent.agent import Agent
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import make_pose
from tutee.perception.scene import Scene, SceneObject
from tutee.robot.hand import MAX_WIDTH
from tutee.robot.kinematics import Kinematics
from tutee.web.actions import Notice, action
from tutee.web.arm import hand_items
from tutee.web.shapes import PURPLE, View
from tutee.web.table import SeenTable, corners_of, focus_on

_FROM_ABOVE = np.diag([1.0, -1.0, -1.0])
_HAND_HEIGHT = 0.14


@dataclass(frozen=True, eq=False)
class _Posing:
    scene: Scene
    thing: SceneObject
    start: Floats


class Grasps:
    def __init__(self, agent: Agent, table: SeenTable) -> None:
        self._agent, self._table = agent, table
        self._begun = 0
        self.posing: _Posing | None = None

    @action()
    def begin(self, number: int) -> None:
        """The gripper starts where the robot would put it."""
        scene = self._table.scene
        thing = self._agent.find_object(scene, number)
        starts = [grasp.world_from_tcp for grasp in self._agent.grasps_for(scene, number)]
        above = make_pose(_FROM_ABOVE, thing.centre + np.array([0, 0, thing.size[2] / 2]))
        self.posing = _Posing(scene, thing, starts[0] if starts else above)
        self._begun += 1

    @action()
    def teach(self, pose: list[float]) -> Notice:
        if self.posing is None:
            raise CannotDo("not_posing", "Choose an object first.")
        taught = self._agent.teach_grasp(self.posing.scene, self.posing.thing.id, pose)
        self.posing = None
        return Notice(f"Learned this way to hold “{taught.affordance}”.", undoable=True)

    @action()
    def cancel(self) -> None:
        self.posing = None

    def view(self) -> View:
        if self.posing is None:
            return {"open": False}
        thing, key = self.posing.thing, f"grasp {self._begun}"
        room = corners_of(thing.centre, thing.size)
        return {
            "open": True,
            "key": key,
            "number": thing.id,
            "pose": self.posing.start.ravel(),
            "items": hand_items(
                Kinematics(self._table.cell.settings), np.eye(4), MAX_WIDTH, PURPLE
            ),
            "focus": focus_on(key, np.vstack([room, room + np.array([0, 0, _HAND_HEIGHT])])),
        }
