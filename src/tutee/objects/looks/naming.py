"""The odds of each category, from the looks of its lessons."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.looks.likeness import compare
from tutee.objects.looks.look import Look

# The chance that an object on the table is another of a kind of which only one was taught. Low,
# since the arm acts on a name: a second mug needs a lesson, and a third does not.
_ANOTHER = 0.02
_CONSULTED = 6  # lessons of a category, and categories


def category_odds(query: Look, lessons: Sequence[Look], labels: Ints) -> dict[int, float]:
    """Logs, against the object's being unknown.

    On the table it must be a taught object, or like those of a category that has several. Photos
    are often of other specimens, so there the kind is enough.
    """
    same_object, same_kind = compare(query, lessons)
    if query.is_photo:
        return _best(same_kind + np.logaddexp(0, same_object), labels)
    odds = _best(np.logaddexp(same_object, same_kind + np.log(_ANOTHER)), labels)
    kinds = _best(same_kind, labels)
    for label in sorted(kinds, key=lambda label: -kinds[label])[:_CONSULTED]:
        own = [lessons[row] for row in np.argsort(-same_kind) if labels[row] == label]
        novelty = _novelty(own[:_CONSULTED])
        odds[label] = float(np.logaddexp(odds[label], kinds[label] + np.log(novelty + 1e-9)))
    return odds


def _best(odds: Floats, labels: Ints) -> dict[int, float]:
    best = dict.fromkeys(labels.tolist(), -np.inf)
    for label, each in zip(labels.tolist(), odds.tolist(), strict=True):
        best[label] = max(best[label], each)
    return best


def _novelty(lessons: Sequence[Look]) -> float:
    """The chance that the next is a new object: after Good and Turing, from the share of the
    lessons that are of an object of their own. One alone may just be a poor view."""
    if len(lessons) < 2:
        return 0.0
    alone = [
        expit(-compare(look, [*lessons[:at], *lessons[at + 1 :]]).same_object.max())
        for at, look in enumerate(lessons)
    ]
    return float(np.mean(alone) ** 2)
