"""Lessons with a wavering teacher, scored as they go."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from pydantic import TypeAdapter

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
    name: str,
    stage: Stage,
    answering: Answering,
    test: tuple[Measures, Floats] | None,
    marks: Sequence[int],
    seed: int,
) -> Record:
    """`test` has the states, and the chance that the teacher says yes to each."""
    settings, record = LessonSettings(seed=seed), Record()
    method, lesson = Bootstrapper(stage, settings), StoredLesson("", 0, settings)
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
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


class Journal:
    """Keeps each lesson's record until the run ends, so that an interrupted one goes on."""

    def __init__(self, path: Path) -> None:
        lines = path.read_text().splitlines() if path.exists() else []
        self._path, self._done = (
            path,
            {(name, seed): own for name, seed, own in map(json.loads, lines)},
        )

    def lesson(
        self,
        name: str,
        stage: Stage,
        answering: Answering,
        test: tuple[Measures, Floats] | None,
        marks: Sequence[int],
        seed: int,
    ) -> Record:
        if (name, seed) in self._done:
            return TypeAdapter(Record).validate_python(self._done[name, seed])
        record = hold_lesson(name, stage, answering, test, marks, seed)
        with self._path.open("a") as file:
            print(json.dumps([name, seed, asdict(record)]), file=file)
        return record

    def close(self) -> None:
        self._path.unlink()


def toss(_: Query, rng: np.random.Generator) -> bool:
    return rng.random() < 0.5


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
