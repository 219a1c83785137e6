"""The simulated teacher: the teaching protocol, and the change of context."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from tutee.objects.learner import Learner
from tutee.objects.view import View

# From the published protocol: the views that introduce a category, the accuracy at which the next
# is introduced, and the further questions before the teacher gives up.
FIRST_VIEWS = 3
THRESHOLD = 0.67
PATIENCE = 100
SWITCH_RANGE = (0.65, 0.85)  # when the context changes, as a share of what is learned in one

ALL_LEARNED = "all learned"
BREAKPOINT = "breakpoint"
LACK_OF_DATA = "lack of data"

Views = Mapping[str, Sequence[View]]


@dataclass
class Course:
    """What happened in one context. The lists have one entry for each question."""

    right: list[bool] = field(default_factory=list)
    window_accuracy: list[float] = field(default_factory=list)
    introduced: list[int] = field(default_factory=list)
    stored: dict[str, int] = field(default_factory=dict)
    learned: int = 0
    stopped: str = ALL_LEARNED

    def summary(self) -> dict[str, float]:
        return {
            "iterations": len(self.right),
            "categories learned": self.learned,
            "views per category": _mean(list(self.stored.values())),
            "global accuracy": _mean(self.right),
            "protocol accuracy": _mean(self.window_accuracy),
        }


def teach_course(
    learner: Learner, views: Views, rng: np.random.Generator, categories: Sequence[str] = ()
) -> Course:
    """Introduce the categories in turn (by default all, shuffled), each once the learner copes
    with those before. No view is shown twice, and "unknown" is a wrong answer."""
    course = Course()
    unseen: dict[str, Iterator[View]] = {}
    for category in categories or _shuffled(list(views), rng):
        if len(views[category]) <= FIRST_VIEWS:
            course.stopped = LACK_OF_DATA
            break
        unseen[category] = map(views[category].__getitem__, rng.permutation(len(views[category])))
        for view in islice(unseen[category], FIRST_VIEWS):
            learner.teach(category, view)
        course.stored[category] = FIRST_VIEWS
        if learner.labels.keys() != {category} and (stop := _examine(learner, unseen, course)):
            course.stopped = stop
            break
        course.learned += 1
    return course


def change_context(
    learner: Learner, views: Views, rng: np.random.Generator, learned_alone: float
) -> tuple[Course, Course]:
    """Part of the way to `learned_alone`, what the learner reaches in one context, the teacher
    turns to new categories and never asks about the old again. The learner is not told."""
    order = _shuffled(list(views), rng)
    switch = min(max(round(rng.uniform(*SWITCH_RANGE) * learned_alone), 2), len(order) - 1)
    first = teach_course(learner, views, rng, order[:switch])
    return first, teach_course(learner, views, rng, order[switch:])


def adaptability(runs: Sequence[tuple[Course, Course]]) -> float | None:
    """Categories learned after the change over those before; None if a run ran out of views or
    categories, since that measures the data and not the learner."""
    if any(second.stopped != BREAKPOINT or first.stopped == LACK_OF_DATA for first, second in runs):
        return None
    return sum(second.learned for _, second in runs) / sum(first.learned for first, _ in runs)


def _shuffled(names: Sequence[str], rng: np.random.Generator) -> list[str]:
    return [names[index] for index in rng.permutation(len(names))]


def _examine(learner: Learner, unseen: dict[str, Iterator[View]], course: Course) -> str | None:
    """Ask and correct until the learner copes. Returns why not, if it never does."""
    known = list(unseen)
    window = 3 * len(known)
    for asked in range(1, window + PATIENCE + 1):
        category = known[(asked - 1) % len(known)]
        view = next(unseen[category], None)
        if view is None:
            return LACK_OF_DATA
        course.right.append(learner.ask(view).category == category)
        if course.right[-1]:
            learner.confirm(category, view)
        else:
            learner.teach(category, view)
            course.stored[category] += 1
        accuracy = _mean(course.right[-min(asked, window) :])
        course.window_accuracy.append(accuracy)
        course.introduced.append(len(known))
        if asked >= len(known) and accuracy > THRESHOLD:
            return None
    return BREAKPOINT


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(len(values), 1)
