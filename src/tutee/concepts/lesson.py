"""A lesson: queries, answers and the checks before its concept is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from tutee.concepts.answers import MOST_ANSWERS, Answer, LessonSettings, Query, TableExample
from tutee.concepts.bootstrapped import Bootstrapper
from tutee.concepts.concept import Concept
from tutee.concepts.learner import Belief
from tutee.concepts.records import StoredLesson, find_lesson, read_lessons
from tutee.concepts.scenes import make_stage
from tutee.concepts.vocabulary import Vocabulary, method_class
from tutee.errors import BadInput, CannotDo
from tutee.geometry.bodies import State
from tutee.memory.store import Change

Teacher = Callable[[State], bool]
# Well-chosen queries are coin tosses to the learner too, so only a longer lesson can be judged.
_ANSWERS_TO_JUDGE = 30
_LOG_ODDS_OF_SENSE = 1.5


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
    ) -> None:
        """Resumes an unfinished lesson unless `fresh`; `more` starts from the finished one."""
        self._vocabulary, self._memory, self.name = vocabulary, vocabulary.memory, name
        under_way = None if fresh else find_lesson(self._memory, name, finished=False)
        earlier = under_way or (vocabulary.lesson(name) if more else None)
        if earlier and settings and settings != earlier.settings:
            raise BadInput(
                "other_settings",
                f"The lesson on {name!r} began with other options. Give none to go on with it, "
                "or start again with --fresh.",
            )
        self._start = earlier or StoredLesson(name, 0, settings or LessonSettings())
        self._number = under_way.number if under_way else None  # None until first written
        self.settings = self._start.settings
        method = method_class(self.settings.method)
        self.method = method(make_stage(self.settings), self.settings)

    @property
    def stored(self) -> StoredLesson:
        """As the memory has it now, since another process may answer or undo too."""
        lesson = find_lesson(self._memory, self.name, finished=False)
        if lesson is not None and lesson.number == self._number:
            return lesson
        if self._number is not None:
            raise CannotDo(
                "lesson_ended",
                f"The lesson on {self.name!r} was finished or dropped. Begin it again.",
            )
        return self._start

    def query(self) -> Query:
        lesson = self.stored
        return self.method.next_query(lesson.answers, lesson.examples)

    def answer(self, query: Query, label: bool | None) -> None:
        """None skips. A query of the caller's own making is a demonstration."""
        with self._writing(f"answer a query on {self.name}") as (change, lesson):
            lesson.write_answer(change, Answer(query, label))

    def demonstrate(self, example: TableExample) -> None:
        check_takes_examples(self.settings)
        with self._writing(f"demonstrate {self.name}") as (change, lesson):
            lesson.write_example(change, example)

    def take_back(self) -> None:
        if self._number is None or not self.stored.answers:
            raise CannotDo("nothing_to_undo", "There is no answer to take back.")
        with self._memory.change(f"take back an answer on {self.name}") as change:
            change.remove(self.stored.answer_ids[-1:])

    def belief(self) -> Belief | None:
        """What it makes of the answers so far; None until it has had a yes and a no."""
        lesson = self.stored
        if isinstance(self.method, Bootstrapper) and len(set(lesson.labels)) == 2:
            return self.method.belief(lesson.answers, lesson.examples)
        return None

    def finish(self) -> Concept:
        """The concept replaces any earlier one of its name; `undo` brings that back."""
        return self._conclude(self.stored)

    def learn_from(self, teacher: Teacher, queries: int) -> Concept:
        """A function is cheap to ask again, so its lesson is stored whole or not at all."""
        lesson = self.stored
        _check_room(len(lesson.answers) + queries)
        answers = list(lesson.answers)
        for number in range(1, queries + 1):
            query = self.method.next_query(answers, lesson.examples)
            label = teacher(query.state)
            if not isinstance(label, bool | np.bool_ | int | np.integer) or label not in (0, 1):
                raise BadInput(
                    "bad_teacher", f"A teacher must return True or False, not {label!r}."
                )
            answers.append(Answer(query, bool(label)))
            if number % 10 == 0 or number == queries:
                self._vocabulary.progress(
                    f"Answered {number} of {queries} queries on {self.name!r}."
                )
        return self._conclude(replace(lesson, answers=answers))

    def _conclude(self, lesson: StoredLesson) -> Concept:
        _check_both_labels(lesson)
        given = self.name, lesson.answers, lesson.examples, self._vocabulary.progress
        concept: Concept
        if isinstance(self.method, Bootstrapper):
            concept = self.method.build(*given, vet=partial(_check_sense, lesson))
        else:
            concept = self.method.build(*given)
        with self._memory.change(f"teach the concept {self.name}") as change:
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
        others = read_lessons(self._memory, self.name)
        for other in others:
            if finished_too or not other.finished:
                change.remove(other.record_ids)
        lesson = replace(lesson, number=1 + max((other.number for other in others), default=0))
        lesson.write(change)
        return lesson


def check_takes_examples(settings: LessonSettings) -> None:
    if settings.method != "tutee":
        raise BadInput(
            "needs_poses", "The paper's method needs known poses. Teach it with the default method."
        )


def _check_room(answers: int) -> None:
    if answers > MOST_ANSWERS:
        raise BadInput("too_many_answers", f"A lesson holds at most {MOST_ANSWERS} answers.")


def _check_both_labels(lesson: StoredLesson) -> None:
    labels = lesson.labels
    if not labels:
        raise CannotDo("no_answers", f"Nothing was answered, so {lesson.name!r} is not taught.")
    if len(set(labels)) == 1:
        raise CannotDo(
            "answers_all_alike",
            f"All {len(labels)} answers were {'yes' if labels[0] else 'no'}, so {lesson.name!r} "
            "is not taught. Answer more queries, show other objects, or demonstrate it.",
        )


def _check_sense(lesson: StoredLesson, belief: Belief) -> None:
    count = len(lesson.labels)
    if count >= _ANSWERS_TO_JUDGE and belief.log_odds_of_sense < _LOG_ODDS_OF_SENSE:
        raise CannotDo(
            "answers_random",
            f"The {count} answers look no different from coin tosses, so {lesson.name!r} is not "
            "taught. It can depend only on the two objects' poses and sizes. Answer more queries, "
            "or teach it in parts and chain them.",
        )
