"""The table as the robot sees it."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import transform
from tutee.geometry.viewer import TABLE_MIDDLE
from tutee.goals.facts import Fact, Region, Spot
from tutee.objects.learner import Answer
from tutee.objects.traits import KIND
from tutee.robot.kinematics import Kinematics
from tutee.web.shapes import Shape, View, item, picture
from tutee.web.surfaces import Surfaces, has_moved
from tutee.web.wording import Wording
from tutee.world.entity import Entity
from tutee.world.world import World

_SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_BEFORE_A_LOOK = _SQUARE[:, :2] + (0.4, 0)
_WORKED_ON = TABLE_MIDDLE + _SQUARE * (0.4, 0.7, 0)  # in view, however few the objects are
_LINK_SIZE = np.full(3, 0.12)


class SeenTable:
    def __init__(self, agent: Agent, cell: Cell | None) -> None:
        self._agent, self._cell = agent, cell
        self.words = Wording(agent.memory)
        self.seen: World | None = None
        self._problem = ""
        self._surfaces = Surfaces()
        self._named: tuple[World | None, int, dict[int, Answer]] = (None, 0, {})
        self._pictures: tuple[World | None, list[Shape]] = (None, [])
        self.source = None
        if cell:
            self.source = "simulation" if cell.simulation else "stack" if cell.arm else "recording"

    @property
    def cell(self) -> Cell:
        if self._cell is None:
            raise BadInput("no_source", "This page was opened for one lesson, with no table.")
        return self._cell

    @property
    def scene(self) -> World:
        """The one on the page, which is what a click means."""
        if self.seen is None:
            raise CannotDo("no_table", self._problem or "The robot sees no table.")
        return self.seen

    def look(self) -> None:
        try:
            world = self.cell.look()
        except TuteeError as error:
            self.seen, self._problem = None, self.words.of_error(error)
            return
        held = self.cell.rig.held if self.cell.rig else None
        self.show(world.including(held.thing) if held else world)

    def show(self, world: World) -> None:
        self.seen, self._problem = world, ""

    def require_clear_view(self) -> None:
        """Some verbs would take the arm home by themselves, which nobody has confirmed."""
        if self.cell.rig and not self.cell.rig.at_home():
            raise CannotDo("not_at_home", "The arm may hide the table. Send it home first.")

    def differs_from(self, before: World | None) -> bool:
        """Whether an object has come, gone or moved since."""
        then, now = (world.entities if world else {} for world in (before, self.seen))
        return then.keys() != now.keys() or any(has_moved(then[one], now[one]) for one in now)

    def entity(self, number: int) -> Entity:
        """The one that was clicked."""
        if number not in self.scene.entities:
            raise CannotDo("no_such_object", "That object is no longer in view. Click it again.")
        return self.scene.entity(number)

    def surface_of(self, number: int) -> Shape:
        return self._surfaces.of(self.scene, number)

    def name_of(self, number: int) -> str:
        answer = self._answers().get(number)
        category = self.words.spelled(answer.category) if answer and answer.category else "object"
        return f"{category} {number}"

    def where(self, fact: Fact) -> str:
        """Such as "near bowl 3"."""
        anchors = [
            f"the spot {self.words.place(one.x, one.y)}"
            if isinstance(one, Spot)
            else self.name_of(one)
            if isinstance(one, int)
            else self.words.spelled(str(one))
            for one in fact.anchors
        ]
        return f"{self.words.spelled_relation(fact.relation)} {' and '.join(anchors)}".strip()

    def guess(self, answer: Answer) -> View:
        """What the robot takes an object for."""
        names = {"category": answer.category, "best": answer.best}
        spelled = {key: name and self.words.spelled(name) for key, name in names.items()}
        return {**spelled, "confidence": answer.confidence}

    def around_the_arm(self) -> list[Floats]:
        """What a view must hold to show the resting arm whole."""
        if not (self._cell and self._cell.arm):
            return []
        settings = self._cell.settings
        links = Kinematics(settings).links(np.array(settings.look_joints))[:, :3, 3]
        return [corners_of(link, _LINK_SIZE) for link in links]

    def view(self) -> View:
        world = self.seen
        entities = sorted(world.entities.values(), key=lambda one: one.id) if world else []
        outline = world.table_outline if world else _BEFORE_A_LOOK
        if self._cell and self._cell.arm:
            corners = np.vstack([outline, 0.4 * _SQUARE[:, :2]])
            outline = corners[ConvexHull(corners).vertices]
        if world:
            names = {one.id: self.name_of(one.id) for one in entities}
            self.words.follow_table(names, world.viewer)
        regions = self._agent.list_regions() if world and world.calibrated else []
        return {
            "source": self.source,
            "problem": self._problem,
            "outline": outline,
            "objects": [self._object_view(entity) for entity in entities],
            "regions": [self._region_view(region) for region in regions],
            "pointing": self._pointing(),
            "pictures": self._camera_pictures(),
            "focus": self._focus(entities, outline),
        }

    def _answers(self) -> dict[int, Answer]:
        world, revision = self.seen, self._agent.memory.revision(KIND)
        if world and (world, revision) != self._named[:2]:
            every = replace(world, objects=tuple(world.entities.values()), hidden=())
            self._named = world, revision, self._agent.name_objects(every)
        return self._named[2] if world else {}

    def _object_view(self, entity: Entity) -> View:
        held = self.cell.rig.held if self.cell.rig else None
        return {
            "id": entity.id,
            "name": self.name_of(entity.id),
            **self.guess(self._answers()[entity.id]),
            "color": entity.color,
            "fixed": entity.fixed,
            "width": entity.shape.width,
            "hidden": not entity.in_view and not (held and held.thing.id == entity.id),
            "carries": self.scene.carried_by(entity.id),
            "item": item(self.surface_of(entity.id)),
            "centre": entity.shape.centre,
            "foot": foot_of(entity),
        }

    def _region_view(self, region: Region) -> View:
        body = region.body
        outline = transform(body.pose, _SQUARE * body.size)[:, :2]
        name = self.words.spelled(region.name)
        return {"name": name, "outline": outline, "centre": body.pose[:3, 3]}

    def _pointing(self) -> View | None:
        if self.seen is None or (pointing := self.seen.pointing) is None:
            return None
        names = " or ".join(map(self.name_of, pointing.candidates)) or "nothing"
        ray = [pointing.origin, pointing.end]
        return {"ray": ray, "words": f"you point at {names}", "at": self.seen.pointed_at}

    def _camera_pictures(self) -> list[Shape]:
        if self.seen is not self._pictures[0]:
            views = self.seen.views if self.seen else ()
            self._pictures = self.seen, [_picture_of(view.frame) for view in views]
        return self._pictures[1]

    def _focus(self, entities: list[Entity], outline: Floats) -> View:
        """From where the person stands, so that "left" on the page is "left" in a sentence."""
        world, points = self.seen, [corners_of(one.centre, one.size) for one in entities]
        if arm := self.around_the_arm():
            points += [_WORKED_ON, *arm]
        held = np.vstack(points) if points else np.pad(outline, ((0, 0), (0, 1)))
        toward = np.eye(3)[0]
        if world and world.calibrated:
            toward = np.subtract(world.viewer, TABLE_MIDDLE[:2])
        elif world:
            toward = world.world_from_camera[:3, 3] - held.mean(axis=0)
        yaw = np.degrees(np.arctan2(toward[1], toward[0]))
        return focus_on(
            f"table {bool(world)}",
            held,
            yaw=yaw - 20 * bool(self._cell and self._cell.arm),
            pitch=30,
        )


def focus_on(key: str, points: Floats, least: float = 0.2, **turn: float) -> View:
    """The page aims its view anew whenever the key changes, so that all the points are in it."""
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = max(float(length(points - centre).max()), least)
    return {
        "key": key,
        "centre": centre,
        "radius": radius,
        "least": least,
        "points": points,
        **turn,
    }


def corners_of(centre: Floats, size: Floats) -> Floats:
    corners: Floats = centre + size * np.array(list(product((-0.5, 0.5), repeat=3)))
    return corners


def foot_of(entity: Entity) -> Floats:
    """A closed line round it, on what it stands on."""
    shape = entity.shape
    outward = shape.outline - shape.centre[:2]
    ring = shape.outline + 0.008 * outward / np.maximum(length(outward), 1e-6)[:, None]
    return np.column_stack([np.vstack([ring, ring[0]]), np.full(len(ring) + 1, shape.base)])


def _picture_of(frame: Frame) -> Shape:
    """Without colours it shows the depth: the nearer, the lighter."""
    if frame.color is not None:
        return picture(frame.color)
    near, far = np.quantile(frame.depth[frame.depth > 0], (0.01, 0.99))
    grey = np.interp(frame.depth, (near, far), (255, 60)) * (frame.depth > 0)
    return picture(grey.astype(np.uint8))
