"""Made-up teachers, whose lessons and questions the judge practises on."""

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.description import COLOR
from tutee.objects.evidence import CANDIDATES, NEIGHBOURS, gather_evidence, metric_weights
from tutee.objects.training.worlds import World, random_paint

_PAINTS = 500
_QUESTIONS = 16  # of each teacher
_DRAWN = 12  # questions about each taught category; half as many in all are about untaught ones
_UNTAUGHT = -1


def practice_questions(
    shapes: Floats, teachers: int, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """The evidence and the truths for `train_judge`."""
    paints = np.array([random_paint(rng) for _ in range(_PAINTS)])
    evidence, truths = [], []
    for _ in range(teachers):
        categories = World(paints, rng).categories(shapes)
        if len(categories) < 2:
            continue
        queries, answers, views, labels = _nearby(*_lessons(categories, rng))
        present, places = np.unique(labels, return_inverse=True)
        candidates, rows = gather_evidence(queries, views, places)
        right = present[candidates] == answers[:, None]
        missing = CANDIDATES - rows.shape[1]
        evidence.append(np.pad(rows, ((0, 0), (0, missing), (0, 0)), constant_values=np.nan))
        truths.append(np.where(right.any(axis=1), right.argmax(axis=1), CANDIDATES))
    return np.concatenate(evidence), np.concatenate(truths)


def _lessons(
    categories: list[Floats], rng: np.random.Generator
) -> tuple[Floats, Ints, Floats, Ints]:
    """Queries with their answers, and taught views with their labels."""
    taught = int(np.clip(round(len(categories) * rng.uniform(0.35, 0.8)), 1, len(categories) - 1))
    usual, uneven = rng.choice([1, 2, 3, 3, 5, 8, 12]), rng.random() < 0.4
    lessons, queries = [], []
    for category in categories[:taught]:
        count = min(rng.integers(1, 2 * usual + 1) if uneven else usual, len(category) - 1)
        shown, unseen = np.split(rng.permutation(category), [count])
        queries.append(rng.choice(unseen, _DRAWN))
        if rng.random() < 0.4:
            queries[-1][:1] = _recaptured(shown[0], 1, rng)
        repeats = int(rng.integers(1, 12)) if rng.random() < 0.1 else 0
        lessons.append(np.vstack([shown, _recaptured(shown[0], repeats, rng)]))
    others = rng.integers(taught, len(categories), size=max(8, taught * _DRAWN // 2))
    queries.append(np.array([rng.choice(categories[other]) for other in others]))
    answers = np.repeat([*range(taught), _UNTAUGHT], [*map(len, queries)])
    labels = np.repeat(range(taught), [*map(len, lessons)])
    order = rng.permutation(len(answers))
    return np.vstack(queries)[order], answers[order], np.vstack(lessons), labels


def _recaptured(view: Floats, count: int, rng: np.random.Generator) -> Floats:
    noise = rng.normal(size=(count, len(view))) * rng.uniform(0, 0.06, (count, 1))
    noise[:, COLOR] *= 0.15 * view[COLOR].any()
    return view + noise


def _nearby(
    queries: Floats, answers: Ints, views: Floats, labels: Ints
) -> tuple[Floats, Ints, Floats, Ints]:
    """The learner sees only the views nearest to a query, so those of a batch must be alike."""
    if len(views) <= NEIGHBOURS:
        return queries[:_QUESTIONS], answers[:_QUESTIONS], views, labels
    weights = metric_weights(views.shape[1]).mean(axis=0)
    asked = np.argsort((queries[: 4 * _QUESTIONS] - queries[0]) ** 2 @ weights)[:_QUESTIONS]
    shown = np.argsort((views - queries[0]) ** 2 @ weights)[:NEIGHBOURS]
    return queries[asked], answers[asked], views[shown], labels[shown]
