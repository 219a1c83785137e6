"""Which earlier lessons a correction contradicts, judged from their descriptions."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import compress

import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.objects.description import COLOR, IDENTITY
from tutee.objects.evidence import metric_weights
from tutee.objects.looks.likeness import compare
from tutee.objects.looks.look import Look

# Squared distances. Sensor noise stays under the first pair. The limits of shape were set on
# generated objects: nine in ten pairs of views of one stay under them, and few of two of a sort.
_RECAPTURE, _RECAPTURE_COLOR = 1.5, 0.02
_SAME_OBJECT, _SAME_OBJECT_UNCOLORED, _SAME_OBJECT_COLOR = 3.0, 2.0, 0.15
_MUCH_NEARER = 0.6  # a view's distance to overruled ones, over that to their correction
_SAME_PHOTO = 0.95  # cosine of embeddings; a photo that is scaled and saved again stays above it
_SURELY = 5.0  # log odds that two looks are of one object


def apart(query: Floats, rows: Floats) -> Floats:
    """Squared distances, in which colour counts only where both views have it."""
    squares = _squares(query, rows)
    distances: Floats = squares @ metric_weights(len(query)).mean(axis=0)
    return distances


def may_be_recaptures(query: Floats, rows: Floats) -> Mask:
    """Views that may be other captures of this very sight."""
    same_color = ((rows - query)[:, COLOR] ** 2).sum(axis=1) < _RECAPTURE_COLOR
    close: Mask = same_color & (apart(query, rows) < _RECAPTURE)
    return close


def show_same_object(query: Floats, rows: Floats) -> Mask:
    """Of one category's views, those that seem to be of this very object, seen elsewhere.

    One that is nearer to another of them, which is not of this object, belongs where it is.
    """
    squares, distances = _squares(query, rows), apart(query, rows)
    most = np.where(_both_colored(query, rows), _SAME_OBJECT, _SAME_OBJECT_UNCOLORED)
    alike: Mask = np.maximum(squares[:, IDENTITY].sum(axis=1), distances) < most
    alike &= squares[:, COLOR].sum(axis=1) < _SAME_OBJECT_COLOR
    others = rows[~alike]
    for row in np.flatnonzero(alike):
        alike[row] = distances[row] < apart(rows[row], others).min(initial=np.inf)
    return alike


def sides_with(query: Floats, overruled: Floats, correction: Floats) -> bool:
    """Whether a new view is so much like overruled ones that they were of another object."""
    nearest = apart(query, overruled).min(initial=np.inf)
    return bool(nearest < _MUCH_NEARER * apart(query, correction[None])[0])


def by_looks(query: Look, lessons: Mapping[int, Look]) -> tuple[list[int], list[int]]:
    """The keys of those that are this very photo, and of those that are surely of this object."""
    if not lessons:
        return [], []
    alike = [*compress(lessons, compare(query, [*lessons.values()]).same_object > _SURELY)]
    photos = [key for key in alike if query.is_photo and lessons[key].is_photo]
    return [key for key in photos if lessons[key].embedding @ query.embedding > _SAME_PHOTO], alike


def _squares(query: Floats, rows: Floats) -> Floats:
    squares: Floats = (rows - query) ** 2
    squares[~_both_colored(query, rows), COLOR] = 0
    return squares


def _both_colored(query: Floats, rows: Floats) -> Mask:
    return np.logical_and(rows[:, COLOR].any(axis=1), query[COLOR].any())
