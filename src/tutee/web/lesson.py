"""A concept's lesson on the page."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.concepts import lesson_settings
from tutee.agent.extent import Directions, Places, extent
from tutee.concepts.answers import FEATURE_QUESTIONS, Features, Query
from tutee.concepts.concept import Concept
from tutee.concepts.learner import Belief
from tutee.concepts.lesson import Lesson
from tutee.concepts.picture import query_items
from tutee.concepts.records import unfinished_names
from tutee.errors import CannotDo
from tutee.geometry.arrays import length
from tutee.geometry.bodies import Body
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import invert, transform
from tutee.geometry.threads import one_blas_thread
from tutee.grasping.typed_pose import read_pose
from tutee.names import canonical_name
from tutee.shapes.library import CATEGORIES
from tutee.shapes.render import Item
from tutee.web.actions import Manner, Notice, action
from tutee.web.shapes import GREEN, View, item
from tutee.web.table import corners_of, focus_on

_PAST_ARROW = 0.058  # from an object's side to the word at its arrow's tip
_APART_DEG = 55
_ARROW_COLORS = {"top": "green", "front": "red"}


class Lessons:
    """An action names its query by `key`, so that no answer lands on a scene that nobody saw."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._opened = 0
        self._asked: tuple[str, Query] | None = None
        self._belief: tuple[str, Belief | None] = ("", None)
        self._region: tuple[str, View | None] = ("", None)
        self.lesson: Lesson | None = None
        self.taught: Concept | None = None

    def open(self, lesson: Lesson) -> None:
        # The learner first needs it in mid-lesson, where a second's wait would be felt.
        import_module("sklearn.gaussian_process")
        self.lesson, self._belief = lesson, ("", None)
        self._opened += 1

    @action()
    def begin(
        self, name: str, features: Features, moving: str | None = None, anchor: str | None = None
    ) -> Notice | None:
        if canonical_name(name) in unfinished_names(self._agent.memory):
            self.resume(name)
            return Notice("Going on with the unfinished lesson of this name.")
        self._agent.progress("Setting up the scenes…")
        settings = lesson_settings(moving=moving, anchor=anchor, features=features)
        self.open(self._agent.begin_lesson(name, settings))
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
            return {"open": False, "questions": FEATURE_QUESTIONS, "categories": CATEGORIES}
        drawn = query_items(query, lesson.method.stage.library)
        bodies = [query.state.moving, query.state.anchor]
        moving, anchor = (
            _body_view(body, [drawn[role], *drawn[2 + 2 * role :][:2]])
            for role, body in enumerate(bodies)
        )
        alone = bool(lesson.settings.features.single_object)
        belief = self._belief[1]
        labels = set(stored.labels)
        return {
            "open": True,
            "name": lesson.name,
            "key": key,
            "number": len(stored.answers) + 1,
            "answered": len(stored.labels),
            "missing": [word for word in ("yes", "no") if (word == "yes") not in labels],
            "moving": moving,
            "anchor": None if alone else anchor,
            "focus": _focus(key, bodies[:1] if alone else bodies),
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


def _focus(key: str, bodies: list[Body]) -> View:
    """From opposite the robot, turned just so far that neither object hides the other."""
    corners = np.vstack(
        [transform(body.pose, corners_of(np.zeros(3), body.size + 0.06)) for body in bodies]
    )
    x, y, _ = bodies[0].pose[:3, 3] - bodies[-1].pose[:3, 3]
    in_line = (np.degrees(np.arctan2(y, x)) + 90) % 180 - 90
    yaw = -np.copysign(max(_APART_DEG - abs(in_line), 0), in_line) if np.hypot(x, y) > 0.03 else 0
    with_shadow = np.vstack([corners, corners.mean(axis=0) * (1, 1, 0)])
    return focus_on(key, with_shadow, 0.15 * len(bodies), yaw=yaw)


def _body_view(body: Body, drawn: list[Item]) -> View:
    """Its items and marks are in its own frame, so that the page can move it."""
    sides, tips = np.diag(body.size / 2), np.diag(body.size / 2 + _PAST_ARROW)
    return {
        "category": body.category.replace("_", " "),
        "pose": body.pose.ravel(),
        "items": [item(each.mesh, each.color, invert(body.pose) @ each.pose) for each in drawn],
        "marks": {"front": [sides[0], tips[0]], "top": [sides[2], tips[2]]},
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
