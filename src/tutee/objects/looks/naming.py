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
_MOST_CHANCES = 4  # about as many sides as an object has
_COPY = 0.9  # cosine of embeddings, of nearly the same sight
_CONSULTED = 6  # lessons of a category, and categories


def category_odds(query: Look, lessons: Sequence[Look], labels: Ints) -> dict[int, float]:
    """Logs, against the object's being unknown.

    On the table it must be a taught object, or like those of a category that has several. Photos
    are often of other specimens, so there the kind is enough.
    """
    same_object, same_kind = np.array(compare(query, lessons)) - _chances(lessons, labels)
    if query.is_photo:
        return _best(same_kind + np.logaddexp(0, same_object), labels)
    odds, kinds = _best(same_object, labels), _best(same_kind, labels)
    likeliest = sorted(kinds, key=lambda label: -kinds[label])[:_CONSULTED]
    for label in likeliest:
        own = [lessons[row] for row in np.argsort(-same_kind) if labels[row] == label]
        # Where a red mug and a blue mug have names of their own, a third mug has neither.
        rivals = np.logaddexp.reduce([0, *(kinds[other] for other in likeliest if other != label)])
        another = max(np.log(_ANOTHER) - rivals, np.log(_novelty(own[:_CONSULTED]) + 1e-9))
        odds[label] = float(np.logaddexp(odds[label], kinds[label] + another))
    return odds


def _best(odds: Floats, labels: Ints) -> dict[int, float]:
    return {label: float(odds[labels == label].max()) for label in dict.fromkeys(labels.tolist())}


def _chances(lessons: Sequence[Look], labels: Ints) -> Floats:
    """For each lesson, the log of how many different ones its category has: each is another chance
    for a stranger to match."""
    embeddings, siblings = np.array([look.embedding for look in lessons]), labels[:, None] == labels
    copies = (siblings & (np.einsum("id,jd->ij", embeddings, embeddings) > _COPY)).sum(axis=1)
    logs: Floats = np.log(np.minimum(siblings @ (1 / copies), _MOST_CHANCES))
    return logs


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
