"""The concepts that the robot knows: everyday ones, and those taught, which come from the memory
and are rebuilt from their answers when out of date."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from tutee.concepts.bootstrapped import Bootstrapper, everyday_concept
from tutee.concepts.concept import Concept, Summary
from tutee.concepts.everyday import EVERYDAY
from tutee.concepts.records import KIND, StoredLesson, concept_names, find_lesson, unfinished_names
from tutee.concepts.scenes import make_stage
from tutee.errors import Unknown, needs_extra
from tutee.memory.records import Payload
from tutee.memory.store import Memory
from tutee.perception.shape.encoder import current_encoder

if TYPE_CHECKING:
    from tutee.concepts.paper.method import PaperMethod

METHODS = ("tutee", "paper")
_MODEL_VERSION = 4  # raise it when a stored model would mean something else; all are then rebuilt


def method_class(name: str) -> type[Bootstrapper] | type[PaperMethod]:
    if name not in METHODS:
        raise Unknown("method", name, METHODS)
    if name == "tutee":
        return Bootstrapper
    with needs_extra("train"):
        from tutee.concepts.paper.method import PaperMethod
    return PaperMethod


class Vocabulary:
    def __init__(self, memory: Memory, progress: Callable[[str], None]) -> None:
        self.memory, self.progress = memory, progress
        self._loaded: dict[str, tuple[tuple[int, str], Concept]] = {}

    def lesson(self, name: str) -> StoredLesson:
        lesson = find_lesson(self.memory, name, finished=True)
        if lesson is None:
            advice = "Teach it with `tutee concept teach NAME`."
            if name in unfinished_names(self.memory):
                advice = "Its lesson is unfinished: go on with `tutee concept teach NAME`."
            raise Unknown(KIND, name, concept_names(self.memory), advice)
        return lesson

    def concept(self, name: str) -> Concept:
        now = self.memory.revision(KIND), current_encoder().id
        if name not in self._loaded or self._loaded[name][0] != now:
            ready = name in EVERYDAY and name not in concept_names(self.memory)
            concept = everyday_concept(name) if ready else self._load(self.lesson(name))
            self._loaded[name] = now, concept
        return self._loaded[name][1]

    def keep(self, concept: Concept, lesson: StoredLesson) -> None:
        payload = concept.payload()
        data = {**payload.data, "summary": asdict(concept.summary), "encoder": current_encoder().id}
        self.memory.keep_model(
            KIND, concept.name, _fingerprint(lesson), Payload(data, payload.arrays)
        )

    def _load(self, lesson: StoredLesson) -> Concept:
        method = method_class(lesson.settings.method)
        stored = self.memory.model(KIND, lesson.name, _fingerprint(lesson))
        if stored is not None:
            return method.restore(
                lesson.name, lesson.settings, Summary(**stored.data["summary"]), stored
            )
        self.progress(f"Building {lesson.name!r} from its {len(lesson.labels)} stored answers.")
        concept = method(make_stage(lesson.settings, lesson.objects), lesson.settings).build(
            lesson.name, lesson.answers, lesson.examples, self.progress
        )
        self.keep(concept, lesson)
        return concept


def _fingerprint(lesson: StoredLesson) -> str:
    records = hashlib.sha256(repr(lesson.record_ids).encode()).hexdigest()[:16]
    return f"{_MODEL_VERSION}:{current_encoder().id}:{records}"
