"""Simulated partial views, which a low-dimensional concept labels to train a cloud model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.scenes import Stage, uniform_arrangements
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.poses import invert
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape
from tutee.shapes.views import imperfect_view

if TYPE_CHECKING:
    from collections.abc import Callable

_VIEWS_A_ROLE = 180
_VIEWS_AN_OBJECT = 3
_FIRST_VARIANT = 1000  # beyond the objects that queries show
_STATES_DRAWN = 30_000


@dataclass(frozen=True, eq=False)
class Views:
    """Each view is in its object's frame, so it can be put at any pose without rendering again."""

    true_sizes: Floats
    estimates: list[ShapeEstimate]


@dataclass(frozen=True, eq=False)
class LabelledViews:
    """About as many true states as false ones, with a view of both objects in each."""

    states: Arrangements
    labels: Mask
    moving: list[ShapeEstimate]  # in the objects' frames
    anchor: list[ShapeEstimate]
    base_rate: float  # the share of true states before balancing


class Bank:
    def __init__(self, stage: Stage) -> None:
        rendered = {names: _render(stage, names) for names in set(stage.categories)}
        self.roles = [rendered[names] for names in stage.categories]

    def label(
        self, labeller: Callable[[Arrangements], Mask], count: int, rng: np.random.Generator
    ) -> LabelledViews:
        drawn = max(_STATES_DRAWN, 10 * count)
        moving, anchor = (rng.integers(len(views.estimates), size=drawn) for views in self.roles)
        states = uniform_arrangements(
            rng, self.roles[0].true_sizes[moving], self.roles[1].true_sizes[anchor]
        )
        labels = labeller(states)
        kept = balanced(labels, count)
        return LabelledViews(
            states[kept],
            labels[kept],
            [self.roles[0].estimates[index] for index in moving[kept]],
            [self.roles[1].estimates[index] for index in anchor[kept]],
            float(labels.mean()),
        )


def balanced(labels: Mask, count: int) -> Ints:
    """The first `count / 2` of each label, or as many as there are."""
    return np.concatenate([np.flatnonzero(side)[: count // 2] for side in (labels, ~labels)])


def _render(stage: Stage, categories: tuple[str, ...]) -> Views:
    rng = np.random.default_rng(0)
    sizes, estimates = [], []
    for index in range(max(_VIEWS_A_ROLE // _VIEWS_AN_OBJECT, len(categories))):
        mesh = stage.library.mesh(
            categories[index % len(categories)], _FIRST_VARIANT + index // len(categories)
        )
        for _ in range(_VIEWS_AN_OBJECT):
            cloud, pose = imperfect_view(mesh, rng, resting=False)
            estimates.append(estimate_shape(cloud, on_table=False).moved(invert(pose)))
            sizes.append(mesh.size)
    return Views(np.array(sizes), estimates)
