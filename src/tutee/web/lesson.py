"""A concept's lesson on the page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.concepts import lesson_settings
from tutee.agent.extent import Directions, Places, extent
from tutee.concepts.answers import FEATURE_QUESTIONS, Features, Query
from tutee.concepts.concept import Concept
from tutee.concepts.learner import Belief
from tutee.concepts.lesson import Lesson
from tutee.concepts.picture import body_items, extent_of, robot_spot, table_outline
from tutee.concepts.records import unfinished_names
from tutee.concepts.resting_scenes import ELEVATION_DEG
from tutee.errors import CannotDo
from tutee.geometry.arrays import length
from tutee.geometry.bodies import Body
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import invert
from tutee.geometry.threads import one_blas_thread
from tutee.grasping.typed_pose import read_pose
from tutee.names import canonical_name
from tutee.shapes.library import CATEGORIES, ON_REQUEST
from tutee.shapes.render import Item
from tutee.web.actions import Manner, Notice, action
from tutee.web.shapes import GREEN, View, item
from tutee.web.table import SeenTable, focus_on

_PAST_ARROW = 0.058  # from an object's side to the word at its arrow's tip
_ARROW_COLORS = {"top": "green", "front": "red"}


class Lessons:
    """An action names its query by `key`, so that no answer lands on a scene that nobody saw."""

    def __init__(self, agent: Agent, table: SeenTable) -> None:
        self._agent, self._table = agent, table
        self._opened = 0
        self._asked: tuple[str, Query] | None = None
        self._belief: tuple[str, Belief | None] = ("", None)
        self._region: tuple[str, View | None] = ("", None)
        self.lesson: Lesson | None = None
        self.taught: Concept | None = None

    def open(self, lesson: Lesson) -> None:
        self.lesson, self._belief = lesson, ("", None)
        self._opened += 1

    @action()
    def begin(
        self,
        name: str,
        features: Features,
        moving: str | None = None,
        anchor: str | None = None,
        anchors: int = 1,
        own_objects: bool = True,
    ) -> Notice | None:
        if canonical_name(name) in unfinished_names(self._agent.memory):
            self.resume(name)
            return Notice("Going on with the unfinished lesson of this name.")
        self._agent.progress("Setting up the scenes…")
        anchors, scene = 0 if features.single_object else anchors, None
        settings = lesson_settings(moving=moving, anchor=anchor, features=features, anchors=anchors)
        with suppress(CannotDo):  # no table is in view
            scene = self._table.scene if own_objects else None
        self.open(self._agent.begin_lesson(name, settings, scene=scene))
        if canonical_name(name) in self._agent.concept_names():
            return Notice("This word is taught already. Finishing this lesson replaces it.")
        return None

    @action()
    def resume(self, name: str) -> None:
        """An unfinished lesson, or else the finished one."""
        self._agent.progress("Setting up the scenes…")
        self.open(self._agent.begin_lesson(name, more=True))

    @action()
    def answer(self, key: str, label: bool | None, pose: list[float] | None = None) -> None:
        """With a pose it is a demonstration."""
        self._at(key).answer(self._shown(pose), label)

    @action()
    def take_back(self, key: str) -> None:
        self._at(key).take_back()

    @action(Manner.QUIET)
    def consider(self, key: str, pose: list[float] | None = None) -> None:
        """Work out the wording and the region, once the query itself is on screen."""
        if self.lesson is None or key != self._query(self.lesson)[0]:
            return
        with one_blas_thread():
            if self._belief[0] != key:
                self._belief = key, self.lesson.belief()
            belief = self._belief[1]
            self._region = key, _region_view(belief, self._shown(pose)) if belief else None

    @action()
    def pause(self) -> None:
        self.lesson = None

    @action()
    def discard(self, name: str) -> Notice:
        self._agent.discard_lesson(name)
        return Notice(f"Discarded the unfinished lesson on “{name}”.", undoable=True)

    @action()
    def finish(self) -> Notice:
        self.taught = taught = self._under_way().finish()
        self.lesson = None
        return Notice(f"Learned “{taught.name}”: {taught.words}.")

    def view(self) -> View:
        try:
            lesson = self._under_way()
            stored, (key, query) = lesson.stored, self._query(lesson)
        except CannotDo:  # none is open, or it was finished or forgotten elsewhere
            self.lesson = None
            asked = {
                key: words for key, words in FEATURE_QUESTIONS.items() if key != "single_object"
            }
            return {
                "open": False,
                "questions": asked,
                "categories": sorted(CATEGORIES + ON_REQUEST),
            }
        bodies = query.state.bodies[: lesson.settings.objects_shown]
        drawn = zip(bodies, body_items(query, lesson.method.stage), strict=True)
        moving, anchor, second, *_ = [
            *(_body_view(body, *items) for body, items in drawn),
            None,
            None,
        ]
        belief = self._belief[1]
        labels = set(stored.labels)
        return {
            "open": True,
            "name": lesson.name,
            "key": key,
            "number": len(stored.answers) + 1,
            "answered": len(stored.labels),
            "missing": [
                word
                for word in ("yes", "no")
                if (word == "yes") not in labels and not stored.can_teach
            ],
            "moving": moving,
            "anchor": anchor,
            "second": second,
            "table": {"outline": table_outline(), "robot": robot_spot(lesson.viewer)},
            "focus": focus_on(key, extent_of(bodies), 0.25, yaw=0, pitch=ELEVATION_DEG),
            "belief": belief and {"words": belief.model.words(), "enough": bool(belief.enough)},
            "considered": self._belief[0] == key,
            "region": self._region[1] if self._region[0] == key else None,
        }

    def _under_way(self) -> Lesson:
        if self.lesson is None:
            raise CannotDo("lesson_ended", "This lesson is over.")
        return self.lesson

    def _at(self, key: str) -> Lesson:
        lesson = self._under_way()
        if key != self._query(lesson)[0]:
            raise CannotDo("stale_query", "That scene was answered already. Here is the next.")
        return lesson

    def _query(self, lesson: Lesson) -> tuple[str, Query]:
        key = f"{self._opened}.{max(lesson.stored.answer_ids, default=0)}"
        if self._asked is None or self._asked[0] != key:
            with one_blas_thread():
                self._asked = key, lesson.query()
        return self._asked

    def _shown(self, pose: list[float] | None) -> Query:
        assert self._asked
        query = self._asked[1]
        if pose is None:
            return query
        moving = replace(query.state.moving, pose=read_pose(pose))
        return replace(query, state=replace(query.state, moving=moving))


def _body_view(body: Body, own: Item, arrows: dict[str, Item]) -> View:
    """Its items and marks are in its own frame, so that the page can move it."""
    sides, tips = np.diag(body.size / 2), np.diag(body.size / 2 + _PAST_ARROW)
    return {
        "category": body.category.replace("_", " "),
        "pose": body.pose.ravel(),
        "items": [
            item(each.mesh, each.color, invert(body.pose) @ each.pose)
            for each in (own, *arrows.values())
        ],
        "marks": {
            side: [sides[axis], tips[axis]]
            for side, axis in (("front", 0), ("top", 2))
            if side in arrows
        },
    }


def _region_view(belief: Belief, query: Query) -> View:
    moving, found = query.state.moving, extent(belief.model, query.state)
    if isinstance(found, Places):
        caption = "Green: where I think the middle of the orange object may be."
        return {"items": [item(found.surface, GREEN, glass=0.07)], "caption": caption}
    if isinstance(found, Directions):
        points = moving.pose[:3, 3] + found.directions * (length(moving.size) / 2 + _PAST_ARROW)
        color = _ARROW_COLORS[found.side]
        caption = f"Green dots: where I think its {color} {found.side} arrow may point."
        return {"items": [item(Cloud(points), GREEN)], "caption": caption}
    where = "anywhere" if found else "nowhere"
    return {"items": [], "caption": f"Turned like this, I think it holds {where} around here."}
