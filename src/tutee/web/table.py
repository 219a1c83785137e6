"""The table as the robot sees it, and naming what is on it."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform
from tutee.goals.facts import Region
from tutee.objects.learner import Answer
from tutee.objects.traits import KIND
from tutee.perception.picture import object_color
from tutee.perception.scene import Scene, SceneObject
from tutee.web.actions import Notice, action, without_commands
from tutee.web.shapes import View, item

_SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_BEFORE_A_LOOK = _SQUARE[:, :2] + (0.4, 0)
_ARM = np.array([(0.0, 0, -0.1), (0.3, 0, 0.55)])  # roughly, for aiming the view


class SeenTable:
    def __init__(self, agent: Agent, cell: Cell | None) -> None:
        self._agent, self._cell = agent, cell
        self._scene: Scene | None = None
        self._problem = ""
        self._named: tuple[Scene | None, int, dict[int, Answer]] = (None, 0, {})
        self.source = None
        if cell:
            self.source = "simulation" if cell.simulation else "stack" if cell.arm else "recording"

    @property
    def cell(self) -> Cell:
        if self._cell is None:
            raise BadInput("no_source", "This page was opened for one lesson, with no table.")
        return self._cell

    @property
    def scene(self) -> Scene:
        """The one on the page, which is what a click means."""
        if self._scene is None:
            raise CannotDo("no_table", self._problem or "The robot sees no table.")
        return self._scene

    def look(self) -> None:
        try:
            scene = self.cell.look()
        except TuteeError as error:
            self._scene, self._problem = None, without_commands(error)
            return
        if held := self.cell.rig and self.cell.rig.held:
            others = (thing for thing in scene.objects if thing.id != held.thing.id)
            scene = replace(scene, objects=(*others, held.thing))
        self._scene, self._problem = scene, ""

    def show(self, scene: Scene) -> None:
        self._scene, self._problem = scene, ""

    def name_of(self, number: int) -> str:
        answer = self._answers().get(number)
        return f"{(answer and answer.category) or 'object'} {number}"

    @action()
    def name(self, number: int, name: str) -> Notice:
        # For an object that was never named, correcting is teaching.
        lesson = self._agent.correct_object(name, self._agent.find_object(self.scene, number).cloud)
        words = f"Learned: object {number} is “{lesson.category}”.{lesson.what_it_replaced()}"
        return Notice(words, undoable=True)

    def view(self) -> View:
        scene = self._scene
        objects = scene.objects if scene else ()
        outline = scene.table_outline if scene else _BEFORE_A_LOOK
        has_arm = self._cell is not None and self._cell.arm is not None
        if has_arm:
            corners = np.vstack([outline, 0.4 * _SQUARE[:, :2]])
            outline = corners[ConvexHull(corners).vertices]
        seen = [corner for thing in objects for corner in corners_of(thing.centre, thing.size)]
        points = np.array(seen) if seen else np.pad(outline, ((0, 0), (0, 1)))
        # Objects are whole only from the camera's side.
        toward = scene.world_from_camera[:3, 3] - points.mean(axis=0) if scene else np.eye(3)[0]
        yaw = np.degrees(np.arctan2(toward[1], toward[0]))
        wide = np.vstack([points, _ARM]) if has_arm else points
        regions = self._agent.list_regions() if scene and scene.calibrated else []
        return {
            "source": self.source,
            "problem": self._problem,
            "outline": outline,
            "objects": [self._object_view(thing) for thing in objects],
            "regions": [_region_view(region) for region in regions],
            "focus": focus_on(f"table {bool(seen)}", wide, yaw=yaw - 25 * has_arm, pitch=33),
        }

    def _answers(self) -> dict[int, Answer]:
        now = self._scene, self._agent.memory.revision(KIND)
        if now != self._named[:2]:
            self._named = (*now, self._agent.name_objects(self._scene) if self._scene else {})
        return self._named[2]

    def _object_view(self, thing: SceneObject) -> View:
        return {
            **vars(self._answers()[thing.id]),
            "id": thing.id,
            "name": self.name_of(thing.id),
            "item": item(thing.cloud, 0.85 * np.array(object_color(thing.id)) / 255),
            "top": top_of(thing.centre, thing.size),
            "radius": length(thing.size[:2]) / 2 + 0.01,
        }


def focus_on(key: str, points: Floats, least: float = 0.2, **turn: float) -> View:
    """The page aims its view anew whenever the key changes."""
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = max(float(length(points - centre).max()), least)
    return {"key": key, "centre": centre, "radius": radius, **turn}


def corners_of(centre: Floats, size: Floats) -> Floats:
    corners: Floats = centre + size * np.array(list(product((-0.5, 0.5), repeat=3)))
    return corners


def top_of(centre: Floats, size: Floats) -> Floats:
    """Where a label clears the object, as seen from above at a slant."""
    top: Floats = centre + np.array([0, 0, size[2] / 2 + size[1] / 4])
    return top


def _region_view(region: Region) -> View:
    body = region.body
    outline = transform(body.pose, _SQUARE * body.size)[:, :2]
    return {"name": region.name, "outline": outline, "centre": body.pose[:3, 3]}
