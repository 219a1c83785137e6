"""One view of an object, as the learners are given it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from tutee.errors import BadInput
from tutee.formats.photos import Photo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.cloud import Cloud
from tutee.geometry.threads import one_blas_thread
from tutee.memory.records import Record

_MOST_POINTS = 20_000
_FEWEST = 30  # points, of a second camera
_NOISE = 0.006  # metres within which two views show the same surface
_Description = TypeVar("_Description")


class View:
    """A cloud or a photo. Each descriptor is computed once, however many learners want it."""

    def __init__(self, raw: Cloud | Photo) -> None:
        self.photo = raw if isinstance(raw, Photo) else None
        if isinstance(raw, Photo):
            raw = Cloud(np.zeros((0, 3)))
        if len(raw) > _MOST_POINTS:
            chosen = np.random.default_rng(0).choice(len(raw), _MOST_POINTS, replace=False)
            raw = raw.select(np.sort(chosen))
        self.raw = raw
        self._descriptions: dict[Callable[[View], Any], Any] = {}

    @cached_property
    def cloud(self) -> Cloud:
        if self.photo:
            raise BadInput("bad_usage", "This needs the object's shape, which a photo lacks.")
        from tutee.geometry.strays import without_strays  # every command loads this module

        return without_strays(self.raw)

    def by(self, descriptor: Callable[[View], _Description]) -> _Description:
        if descriptor not in self._descriptions:
            with one_blas_thread():
                self._descriptions[descriptor] = descriptor(self)
        description: _Description = self._descriptions[descriptor]
        return description

    def to_arrays(self) -> dict[str, Floats]:
        return {"photo": self.photo.pixels} if self.photo else self.raw.to_arrays()

    def coincides_with(self, other: View) -> bool:
        """Whether both show one surface in one place, up to a depth camera's noise."""
        return _lies_on(self.cloud.points, other.cloud.points) and _lies_on(
            other.cloud.points, self.cloud.points
        )


def single_views(seen: Cloud | Photo) -> tuple[list[View], list[float]]:
    """Each camera's, with how much of the object's length it shows beside the best of them."""
    clouds = [] if isinstance(seen, Photo) else [one for one in seen.views if len(one) >= _FEWEST]
    if len(clouds) < 2:
        return [View(clouds[0] if clouds else seen)], [1.0]
    views = [View(cloud) for cloud in clouds]
    lengths = np.array([length(view.cloud.points.std(axis=0)) for view in views]) + 1e-9
    return views, (lengths / lengths.max()).tolist()


def view_of(record: Record) -> View:
    arrays = record.arrays
    return View(Photo(arrays["photo"]) if "photo" in arrays else Cloud(**arrays))


def _lies_on(points: Floats, surface: Floats) -> bool:
    from scipy.spatial import cKDTree

    tree = cKDTree(surface, balanced_tree=False, compact_nodes=False)
    gaps = tree.query(points[:: len(points) // 300 + 1], distance_upper_bound=_NOISE)[0]
    return bool(np.isfinite(gaps).mean() > 0.95)


Descriptor = Callable[[View], Floats]
