"""Lessons with a wavering teacher, scored as they go."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

from tutee.bench.people.cases import accuracy
from tutee.bench.people.teachers import Word, left, waver
from tutee.concepts.answers import Answer, LessonSettings, Query
from tutee.concepts.bootstrapped import Bootstrapper
from tutee.concepts.picture import ANCHOR_COLOR, MOVING_COLOR, SIDE, draw_query
from tutee.concepts.quantities import Measures
from tutee.concepts.records import StoredLesson
from tutee.concepts.refusals import check_both_labels, check_sense
from tutee.concepts.scenes import Stage
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length, unit

Answering = Callable[[Query, np.random.Generator], bool | None]


@dataclass
class Record:
    """Of one lesson, by the number of answers."""

    accuracies: dict[int, float] = field(default_factory=dict)  # 0.5 if it would be refused
    refused: dict[int, bool] = field(default_factory=dict)
    enough_at: int | None = None
    accuracy_when_enough: float | None = None
    seconds_a_query: list[float] = field(default_factory=list)


def hold_lesson(
    stage: Stage,
    answering: Answering,
    test: tuple[Measures, Floats] | None,
    marks: Sequence[int],
    seed: int,
) -> Record:
    """`test` has the states, and the chance that the teacher says yes to each."""
    settings, record = LessonSettings(seed=seed), Record()
    method, lesson = Bootstrapper(stage, settings), StoredLesson("", 0, settings)
    rng = np.random.default_rng([seed, 1])
    while len(lesson.labels) < max(marks):
        start = time.process_time()
        query = method.next_query(lesson.answers)
        record.seconds_a_query.append(time.process_time() - start)
        lesson.answers.append(Answer(query, answering(query, rng)))
        count = len(lesson.labels)
        watched = record.enough_at is None and lesson.can_teach
        if lesson.answers[-1].label is None or not (watched or count in marks):
            continue
        belief = method.belief(lesson.answers)
        if count in marks:
            try:
                check_both_labels(lesson, stage)
                check_sense(lesson, stage, belief)
            except CannotDo:
                record.refused[count] = True
        if test and (count in marks or belief.enough):
            reached = accuracy(belief.model.probability(test[0]), test[1])
            if count in marks:
                record.accuracies[count] = 0.5 if count in record.refused else reached
            if watched and belief.enough:
                record.enough_at, record.accuracy_when_enough = count, reached
    return record


def by_poses(word: Word) -> Answering:
    return lambda query, rng: word.answer(query.state, rng)


def left_by_pixels(stage: Stage) -> Answering:
    """A teacher of `left of` who finds the orange and the blue in the picture's second view."""

    def answer(query: Query, rng: np.random.Generator) -> bool | None:
        pixels = np.asarray(draw_query(query, stage, ""), float)[:, -SIDE:]
        places = []
        for color in (MOVING_COLOR, ANCHOR_COLOR):
            found = np.argwhere(length(unit(pixels) - unit(np.array(color))) < 0.03)
            if not len(found):
                return None
            places.append(SimpleNamespace(at=found.mean(axis=0, keepdims=True)))
        # Rows run toward the viewer and columns to the right, as x and y do.
        return waver(float(left(*places)[0]), rng)

    return answer
