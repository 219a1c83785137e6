"""A concept lesson, one query a call; and asking about and correcting concepts."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from tutee_ros import msg, srv

from tutee.agent.concepts import lesson_settings
from tutee.concepts.answers import Query
from tutee.errors import BadInput, CannotDo, Unknown
from tutee.names import canonical_name
from tutee.ros import convert, markers
from tutee.ros.runtime import LATCHED, Fields
from tutee.ros.teaching.context import TeacherContext

if TYPE_CHECKING:
    from tutee.concepts.concept import Concept
    from tutee.concepts.lesson import Lesson

# A shell's `answer: yes` is read as YAML, and so arrives as "True".
_LABELS = {
    "yes": True,
    "true": True,
    "y": True,
    "no": False,
    "false": False,
    "n": False,
    "skip": None,
}


@dataclass
class _Sitting:
    lesson: Lesson
    brief: bool
    query: Query | None = None


class ConceptServices:
    def __init__(self, context: TeacherContext) -> None:
        self._context, self._agent = context, context.agent
        self._sitting: _Sitting | None = None
        self._asked = 0  # the open query's id; never reused, so a repeated answer is refused
        self._canvas = markers.Canvas(context.runtime, "~/query_markers")
        self._pictures = context.runtime.node.create_publisher(Image, "~/query_image", LATCHED)
        context.serve(srv.TeachConcept, "teach_concept", self.teach)
        context.serve(srv.Answer, "answer", self.answer)
        context.serve(srv.FinishConcept, "finish_concept", self.finish)
        context.serve(srv.AskConcept, "ask_concept", self.ask)
        for verb in (self._agent.correct_concept, self._agent.demonstrate_concept):
            context.serve(srv.CorrectConcept, verb.__name__, partial(self.show, verb))
        context.serve(srv.TeachRegion, "teach_region", self.teach_region)

    def teach(self, request: Any) -> Fields:
        settings = lesson_settings(
            request.seed,
            request.moving or None,
            request.anchor or None,
            request.method or "tutee",
            anchors=None if request.anchors < 0 else request.anchors,
        )
        given = None if settings == lesson_settings() else settings
        scene = self._context.cell.look() if request.own_objects else None
        lesson = self._agent.begin_lesson(
            request.name, given, fresh=request.fresh, more=request.more, scene=scene
        )
        self._sitting = _Sitting(lesson, request.brief)
        return self._next(self._sitting)

    def answer(self, request: Any) -> Fields:
        sitting, word = self._under_way(), request.answer.strip().casefold()
        if word not in (*_LABELS, "undo"):
            raise Unknown("answer", request.answer, ("yes", "no", "skip", "undo"))
        if request.id not in (0, self._asked) or sitting.query is None:
            raise CannotDo(
                "stale_query", f"Query {request.id} is not the open one, which is {self._asked}."
            )
        if word == "undo":
            sitting.lesson.take_back()
        else:
            sitting.lesson.answer(sitting.query, _LABELS[word])
        belief = sitting.lesson.belief()
        so_far = {"belief": belief.model.words(), "enough": bool(belief.enough)} if belief else {}
        return {**self._next(sitting), **so_far}

    def finish(self, request: Any) -> Fields:
        open_name = self._sitting and self._sitting.lesson.name
        if request.name and canonical_name(request.name) != open_name:
            return _taught(self._agent.begin_lesson(request.name).finish())
        concept = self._under_way().lesson.finish()
        self._sitting = None
        self._canvas.show(list)
        return _taught(concept)

    def ask(self, request: Any) -> Fields:
        moving, anchor = self._context.reference(request.moving), request.anchor or None
        judged = self._agent.ask_concept(
            self._context.cell.look(), moving, request.relation, anchor
        )
        verdict = ("Yes." if judged.holds else "No.") if judged.sure else "Cannot tell."
        return {
            "score": float(judged.score),
            "holds": bool(judged.holds),
            "sure": bool(judged.sure),
            "message": " ".join([verdict, *judged.caveats]),
        }

    def show(self, verb: Callable[..., Concept | None], request: Any) -> Fields:
        moving, anchor = self._context.reference(request.moving), request.anchor or None
        concept = verb(self._context.cell.look(), moving, request.relation, anchor, request.holds)
        return {"message": _taught(concept)["message"] if concept else "Kept for its lesson."}

    def teach_region(self, request: Any) -> Fields:
        sides = (request.x, request.y, request.width, request.height, request.yaw_deg)
        region = self._agent.teach_region(request.name, *sides)
        return {"message": f"Learned the region {region.name!r}."}

    def _under_way(self) -> _Sitting:
        if self._sitting is None:
            raise BadInput(
                "no_lesson", "No lesson is open. Call teach_concept, which also resumes one."
            )
        return self._sitting

    def _next(self, sitting: _Sitting) -> Fields:
        from tutee.concepts import picture

        sitting.query, lesson = None, sitting.lesson
        sitting.query = query = lesson.query()
        self._asked += 1
        bodies, stage, words = query.state.bodies, lesson.method.stage, lesson.question(query)
        message = msg.Query(
            id=self._asked,
            words=words,
            moving=convert.body_message(bodies[0]),
            anchor=convert.body_message(bodies[1]),
            second=[*map(convert.body_message, bodies[2:])],
            anchors=stage.shown - 1,
        )
        self._canvas.show(lambda: map(markers.mesh, picture.query_items(query, stage)))
        if not sitting.brief or self._pictures.get_subscription_count():
            drawn = picture.draw_query(query, stage, f"{self._asked}. {words}", lesson.viewer)
            self._pictures.publish(convert.image_message(np.asarray(drawn), "rgb8"))
        if not sitting.brief:
            drawn.save(file := io.BytesIO(), "JPEG", quality=70)
            message.picture = CompressedImage(format="jpeg", data=file.getvalue())
            boxes = map(markers.box, bodies[: stage.shown], picture.COLORS)
            message.markers = self._canvas.array([part for box in boxes for part in box])
        return {"query": message, "message": words}


def _taught(concept: Concept) -> Fields:
    words = concept.summary.words
    return {"name": concept.name, "words": words, "message": f"{concept.name!r}: {words}."}
