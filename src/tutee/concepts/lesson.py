"""A lesson: queries, answers and the checks before its concept is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from tutee.concepts.answers import (
    MOST_ANSWERS,
    Answer,
    LessonSettings,
    OwnObject,
    Query,
    TableExample,
)
from tutee.concepts.bootstrapped import Bootstrapper
from tutee.concepts.concept import Concept, missing_anchor
from tutee.concepts.everyday import EVERYDAY
from tutee.concepts.learner import Belief
from tutee.concepts.records import LessonReader, StoredLesson
from tutee.concepts.refusals import check_both_labels, check_sense
from tutee.concepts.scenes import make_stage
from tutee.concepts.vocabulary import Vocabulary, method_class
from tutee.errors import BadInput, CannotDo
from tutee.geometry.bodies import State
from tutee.geometry.viewer import VIEWER
from tutee.memory.store import Change

Teacher = Callable[[State], bool]
COLOR_NAMES = ("orange", "blue", "purple")  # of the roles, as they are drawn


class Lesson:
    """Each answer is on disk before the next query, so a lesson resumes where it stopped."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        name: str,
        settings: LessonSettings | None = None,
        *,
        fresh: bool = False,
        more: bool = False,
        objects: Sequence[OwnObject] = (),
        viewer: tuple[float, float] = VIEWER,
    ) -> None:
        """Resumes an unfinished lesson unless `fresh`; `more` starts from the finished one.

        So does any lesson on a concept that has only been shown examples.
        """
        self._vocabulary, self._memory, self.name = vocabulary, vocabulary.memory, name
        self.viewer = viewer
        self._reader = LessonReader(self._memory, name)
        self._found = self._reader.find(finished=False)
        under_way = None if fresh else self._found
        finished = self._reader.find(finished=True)
        only_shown = finished is not None and finished.only_shown and not fresh
        self._adds = not under_way and bool(
            only_shown or (more and (finished or name not in EVERYDAY))
        )
        earlier = under_way or (vocabulary.lesson(name) if self._adds else None)
        if earlier and settings:
            if settings.anchors is None:
                settings = replace(settings, anchors=earlier.settings.anchors)
            same_kind = (settings.objects_shown, settings.method) == (
                earlier.settings.objects_shown,
                earlier.settings.method,
            )
            if settings != earlier.settings and not (self._adds and only_shown and same_kind):
                raise BadInput(
                    "other_settings",
                    f"The lesson on {name!r} began with other options. Give none to go on with it, "
                    "or start again with --fresh.",
                )
        start = earlier or StoredLesson(name, 0, LessonSettings(), objects=list(objects))
        self.settings = settings or start.settings
        self._start = replace(start, settings=self.settings)
        self._number = under_way.number if under_way else None  # None until first written
        method = method_class(self.settings.method)
        self.method = method(make_stage(self.settings, tuple(start.objects)), self.settings)

    @property
    def stored(self) -> StoredLesson:
        """As the memory has it now, since another process may answer, correct or undo too."""
        lesson = self._reader.find(finished=False)
        if lesson is not None and lesson.number == self._number:
            return lesson
        if self._number is not None:
            raise CannotDo(
                "lesson_ended",
                f"The lesson on {self.name!r} was finished or dropped. Begin it again.",
            )
        finished = self._reader.find(finished=True) if self._adds else None
        begun = lesson is not None and (self._found is None or lesson.number != self._found.number)
        if begun or (finished and finished.number != self._start.number):
            raise CannotDo(
                "lesson_ended",
                f"Another lesson on {self.name!r} was begun meanwhile. Begin again to join it.",
            )
        return replace(finished, settings=self.settings) if finished else self._start

    def query(self) -> Query:
        lesson = self.stored
        return self.method.next_query(lesson.answers, lesson.examples)

    def question(self, query: Query) -> str:
        moving, *anchors = (
            f"the {color} {body.category}".replace("_", " ")
            for color, body in zip(
                COLOR_NAMES, query.state.bodies[: self.settings.objects_shown], strict=False
            )
        )
        return f"Is {moving} {self.name!r} {' and '.join(anchors)}".rstrip() + "?"

    def answer(self, query: Query, label: bool | None) -> None:
        """None skips. A query of the caller's own making is a demonstration."""
        if len(query.state.bodies) != max(self.settings.objects_shown, 2):
            raise BadInput(
                "bad_state", f"The lesson on {self.name!r} has another number of objects."
            )
        with self._writing(f"answer a query on {self.name}") as (change, lesson):
            lesson.write_answer(change, Answer(query, label))

    def demonstrate(self, example: TableExample) -> None:
        check_example(self.name, self.settings, example)
        with self._writing(f"demonstrate {self.name}") as (change, lesson):
            lesson.write_example(change, example)

    def learn_from_example(self, example: TableExample) -> Concept:
        """Finish with this example added, as one change."""
        check_example(self.name, self.settings, example)
        return self._conclude(lambda lesson: replace(lesson, examples=[*lesson.examples, example]))

    def take_back(self) -> None:
        if self._number is None or not self.stored.answers:
            raise CannotDo("nothing_to_undo", "There is no answer to take back.")
        with self._memory.change(f"take back an answer on {self.name}") as change:
            change.remove(self.stored.answer_ids[-1:])

    def belief(self) -> Belief | None:
        """What it makes of the answers so far; None until they can teach something."""
        lesson = self.stored
        if isinstance(self.method, Bootstrapper) and lesson.can_teach:
            return self.method.belief(lesson.answers, lesson.examples)
        return None

    def finish(self) -> Concept:
        """The concept replaces any earlier one of its name; `undo` brings that back."""
        return self._conclude(lambda lesson: lesson)

    def learn_from(self, teacher: Teacher, queries: int) -> Concept:
        """A function is cheap to ask again, so its lesson is stored whole or not at all."""
        lesson = self.stored
        _check_room(len(lesson.answers) + queries)
        new: list[Answer] = []
        for number in range(1, queries + 1):
            query = self.method.next_query([*lesson.answers, *new], lesson.examples)
            label = teacher(query.state)
            if not isinstance(label, bool | np.bool_ | int | np.integer) or label not in (0, 1):
                raise BadInput(
                    "bad_teacher", f"A teacher must return True or False, not {label!r}."
                )
            new.append(Answer(query, bool(label)))
            if number % 10 == 0 or number == queries:
                self._vocabulary.progress(
                    f"Answered {number} of {queries} queries on {self.name!r}."
                )
        return self._conclude(lambda now: replace(now, answers=[*now.answers, *new]))

    def _conclude(self, completed: Callable[[StoredLesson], StoredLesson]) -> Concept:
        """Building takes a while, and is done again if something was added meanwhile."""
        stage = self.method.stage
        while True:
            lesson = completed(self.stored)
            check_both_labels(lesson, stage)
            given = self.name, lesson.answers, lesson.examples, self._vocabulary.progress
            concept: Concept
            if isinstance(self.method, Bootstrapper):
                concept = self.method.build(*given, vet=partial(check_sense, lesson, stage))
            else:
                concept = self.method.build(*given)
            with (
                suppress(_Outdated),
                self._memory.change(f"teach the concept {self.name}") as change,
            ):
                if self.stored.record_ids != lesson.record_ids:
                    raise _Outdated
                self._replace(change, lesson, finished_too=True).write_finished(change)
                self._vocabulary.keep(concept, self._vocabulary.lesson(self.name))
                return concept

    @contextmanager
    def _writing(self, what: str) -> Iterator[tuple[Change, StoredLesson]]:
        with self._memory.change(what) as change:
            lesson = self.stored
            _check_room(len(lesson.answers) + len(lesson.examples) + 1)
            if self._number is None:
                lesson = self._replace(change, lesson, finished_too=False)
            yield change, lesson
        self._number = lesson.number  # only now, since a failed write leaves no lesson

    def _replace(self, change: Change, lesson: StoredLesson, *, finished_too: bool) -> StoredLesson:
        """Write the lesson anew, in place of the one under way."""
        others = self._reader.lessons()
        for other in others:
            if finished_too or not other.finished:
                change.remove(other.record_ids)
        lesson = replace(lesson, number=1 + max((other.number for other in others), default=0))
        lesson.write(change)
        return lesson


class _Outdated(Exception):
    """Takes back a change that was begun."""


def check_example(name: str, settings: LessonSettings, example: TableExample) -> None:
    if settings.method != "tutee":
        raise BadInput(
            "needs_poses", "The paper's method needs known poses. Teach it with the default method."
        )
    if example.second is None and settings.anchors == 2:
        raise missing_anchor(name, 2)
    if example.second is not None and settings.anchors != 2:
        raise BadInput("extra_anchor", f"{name!r} has no second anchor. Name one object fewer.")


def _check_room(answers: int) -> None:
    if answers > MOST_ANSWERS:
        raise BadInput("too_many_answers", f"A lesson holds at most {MOST_ANSWERS} answers.")
