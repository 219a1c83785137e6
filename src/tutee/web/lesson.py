"""A concept's lesson on the page."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.concepts import lesson_settings
from tutee.agent.extent import Directions, Places, extent
from tutee.agent.wording import counted
from tutee.concepts.answers import FEATURE_QUESTIONS, Features, LessonSettings, Query
from tutee.concepts.concept import Concept
from tutee.concepts.everyday import EVERYDAY
from tutee.concepts.learner import Belief
from tutee.concepts.lesson import Lesson
from tutee.concepts.picture import body_items, extent_of, robot_spot, table_outline
from tutee.concepts.records import StoredLesson, find_lesson
from tutee.concepts.resting_scenes import ELEVATION_DEG
from tutee.errors import CannotDo
from tutee.geometry.arrays import length
from tutee.geometry.bodies import Body
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose
from tutee.geometry.threads import one_blas_thread
from tutee.grasping.typed_pose import read_pose
from tutee.names import canonical_name
from tutee.shapes.render import Item
from tutee.web.actions import Manner, Notice, Offer, action, question
from tutee.web.shapes import GREEN, View, item
from tutee.web.table import SeenTable, focus_on
from tutee.web.wording import Wording

_PAST_ARROW = 0.058  # from an object's side to the word at its arrow's tip
_LEVEL = 0.005
_ANSWERS = {True: "Yes", False: "No", None: "Skip"}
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
        anew: bool = False,
    ) -> Notice | None:
        """An unfinished lesson of this name goes on, with these answers to its questions."""
        anchors = 0 if features.single_object else anchors
        settings = lesson_settings(moving=moving, anchor=anchor, features=features, anchors=anchors)
        earlier = find_lesson(self._agent.memory, canonical_name(name), finished=False)
        if earlier and not anew:
            if _same_scenes(earlier.settings, settings):
                return self._go_on(earlier, features)
            values = {"name": name, "features": vars(features), "anchors": anchors, "anew": True}
            values |= {"moving": moving, "anchor": anchor, "own_objects": own_objects}
            return question(
                f"The unfinished lesson on “{name}” showed other objects, so its "
                f"{counted(len(earlier.labels), 'answer')} would not count in this one.",
                Offer("Start anew", "lesson/begin", values),
                Offer("Go on with the old one", "lesson/resume", {"name": name}),
            )
        discarded = self.discard(name) if earlier else None
        self._agent.progress("Setting up the scenes…")
        scene = self._table.seen if own_objects else None
        self.open(self._agent.begin_lesson(name, settings, scene=scene))
        self._table.words.learn(name)
        if discarded:
            return discarded
        if canonical_name(name) in self._agent.concept_names():
            return Notice(f"“{name}” is taught already. It stays until you finish this lesson.")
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
    def finish(self, replacing: bool = False) -> Notice:
        lesson = self._under_way()
        name, belief = lesson.name, lesson.belief()
        known = name in self._agent.concept_names() or name in EVERYDAY
        if known and not replacing and belief and not belief.enough:
            return question(
                f"Until now, “{name}” means: {self._agent.concept(name).words}.\n"
                f"This lesson is not sure yet, and would replace that by: {belief.model.words()}.",
                Offer("Replace it", "lesson/finish", {"replacing": True}),
                otherwise="Keep answering",
            )
        self.taught = taught = lesson.finish()
        self.lesson = None
        replaced = " This replaces its earlier meaning." if known else ""
        return Notice(f"Learned “{name}”: {taught.words}.{replaced}", undoable=True)

    def view(self) -> View:
        try:
            lesson = self._under_way()
            stored, (key, query) = lesson.stored, self._query(lesson)
        except CannotDo:  # none is open, or it was finished or forgotten elsewhere
            self.lesson = None
            asked = {
                key: words for key, words in FEATURE_QUESTIONS.items() if key != "single_object"
            }
            return {"open": False, "questions": asked}
        bodies = query.state.bodies[: lesson.settings.objects_shown]
        drawn = zip(bodies, body_items(query, lesson.method.stage), strict=True)
        moving, anchor, second, *_ = [
            *(_body_view(body, self._table.words, *items) for body, items in drawn),
            None,
            None,
        ]
        belief, say = self._belief[1], self._table.words.say
        labels = set(stored.labels)
        return {
            "open": True,
            "name": self._table.words.spelled(lesson.name),
            "key": key,
            "number": len(stored.answers) + 1,
            "latest": _ANSWERS[stored.answers[-1].label] if stored.answers else None,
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
            "belief": belief
            and {"words": say(belief.model.words()), "enough": bool(belief.enough)},
            "considered": self._belief[0] == key,
            "region": self._region[1] if self._region[0] == key else None,
        }

    def _go_on(self, earlier: StoredLesson, features: Features) -> Notice:
        old = earlier.settings.features
        if changed := replace(features, single_object=old.single_object) != old:
            self._agent.revise_lesson(earlier.name, features)
        self.resume(earlier.name)
        news = ", and your new answers to the opening questions" if changed else ""
        return Notice(f"Going on with {counted(len(earlier.labels), 'earlier answer')}{news}.")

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


def _same_scenes(old: LessonSettings, new: LessonSettings) -> bool:
    """Whether the old answers fit. Naming no categories leaves those of the old lesson."""
    kinds = (new.moving or old.moving, new.anchor or old.anchor) == (old.moving, old.anchor)
    return kinds and old.objects_shown == new.objects_shown


def _body_view(body: Body, words: Wording, own: Item, arrows: dict[str, Item]) -> View:
    """Its items and marks are in its own frame, so that the page can move it."""
    sides, tips = np.diag(body.size / 2), np.diag(body.size / 2 + _PAST_ARROW)
    return {
        "category": words.spelled(body.category).replace("_", " "),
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
        stands = found.height <= min(length(moving.size) / 2, moving.pose[2, 3] + _LEVEL)
        height = 0.0 if stands else found.height
        how = "could stand" if stands else f"could be, with its middle {100 * height:.0f} cm up"
        return {
            "items": [item(found.patch, GREEN, make_pose(position=(0, 0, height)), glass=0.2)],
            "edge": found.edge + np.array([0, 0, height]),
            "caption": f"Green: where I think the orange one {how}.",
        }
    if isinstance(found, Directions):
        points = moving.pose[:3, 3] + found.directions * (length(moving.size) / 2 + _PAST_ARROW)
        color = _ARROW_COLORS[found.side]
        caption = f"Green dots: where I think its {color} {found.side} arrow may point."
        dots = item(Mesh(points, np.empty((0, 3), int)))
        return {"items": [dots], "edge": [], "caption": caption}
    caption = f"Turned like this, I think it holds {'anywhere' if found else 'nowhere'} nearby."
    return {"items": [], "edge": [], "caption": caption}
