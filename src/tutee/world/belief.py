"""All that is believed of one object's shape, in the world frame of the look that it came from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.cloud import Cloud
from tutee.perception.scene import Scene

if TYPE_CHECKING:
    from tutee.perception.shape.estimate import ShapeEstimate
    from tutee.world.registration import Model
    from tutee.world.shape import Shape
    from tutee.world.solid import Solid

_SPACING = 0.003  # metres between the points that are kept


@dataclass(frozen=True, eq=False)
class Stated:
    """A belief that was formed elsewhere, as in another process."""

    shape: Shape
    estimate: ShapeEstimate


@dataclass(frozen=True, eq=False)
class Belief:
    """Each part is guessed when it is first needed, and then kept."""

    scene: Scene
    number: int
    cloud: Cloud  # of the fullest single look
    other_views: Cloud | None = None  # what other looks add to that
    beneath: Sequence[Callable[[], Shape]] = ()  # of the objects that it may stand on

    @cached_property
    def seen(self) -> Cloud:
        """From every view."""
        return Cloud.joined([self.cloud, self.other_views]) if self.other_views else self.cloud

    @cached_property
    def solid(self) -> Solid:
        return self._down_to_the_table.standing_at(self._base)

    @cached_property
    def _down_to_the_table(self) -> Solid:
        from tutee.world.sight import Sight
        from tutee.world.solid import covered_top, guess_solid

        sight = Sight(self.scene, self.number)
        others = [one.cloud.points for one in self.scene.objects if one.id != self.number]
        return guess_solid(self.seen.points, sight, covered_top(self.seen.points, others, sight))

    @cached_property
    def _base(self) -> float:
        from tutee.world.support import base_of

        others = (guess() for guess in self.beneath)
        return base_of(self._down_to_the_table.surface, others, self.scene)

    @cached_property
    def shape(self) -> Shape:
        from tutee.world.shape import shape_of

        return shape_of(self.solid, self._base)

    @cached_property
    def estimate(self) -> ShapeEstimate:
        from tutee.perception.shape.estimate import estimate_shape

        fullest = self.cloud.views[0]  # the encoder has learned from single views
        return replace(estimate_shape(fullest, on_table=True), surface=self.shape.whole)

    @cached_property
    def seen_sparsely(self) -> Cloud:
        from tutee.geometry.hulls import one_per_cell

        return self.seen.select(one_per_cell(self.seen.points, _SPACING))

    @cached_property
    def seen_side(self) -> Model:
        """For finding it again where it has hardly moved. Nothing is guessed for this."""
        from tutee.world.registration import Model

        return Model(self.seen_sparsely.points)

    @cached_property
    def all_sides(self) -> Model:
        """For finding it again after it was turned."""
        from tutee.world.grid import skin
        from tutee.world.registration import Model

        grid, surface = self.solid.grid, self.shape.surface
        filled = (self.solid.density > 0.5) & (grid.axis(2) > self.shape.base)
        guessed: Floats = grid.centres_of(skin(np.pad(filled, 1))[1:-1, 1:-1, 1:-1])
        return Model(np.vstack([surface, guessed[Model(surface).distances(guessed) > 0.005]]))
