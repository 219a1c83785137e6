"""One thing on the table, whether or not it is in view just now."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import transform
from tutee.perception.scene import Scene, SceneObject

if TYPE_CHECKING:
    from tutee.geometry.hollow import Skin
    from tutee.perception.shape.estimate import ShapeEstimate
    from tutee.world.shape import Shape


@dataclass(frozen=True, eq=False)
class Entity(SceneObject):
    """Its hidden side is guessed only when that is first needed."""

    guess_shape: Callable[[], Shape]
    guess_estimate: Callable[[], ShapeEstimate]
    in_view: bool = True

    @staticmethod
    def seen(scene: Scene, thing: SceneObject) -> Entity:
        def guess_shape() -> Shape:
            from tutee.world.shape import shape_of

            return shape_of(scene, thing)

        return Entity.of(thing, guess_shape)

    @staticmethod
    def of(thing: SceneObject, guess_shape: Callable[[], Shape]) -> Entity:
        def guess_estimate() -> ShapeEstimate:
            from tutee.perception.shape.estimate import estimate_shape

            return estimate_shape(thing.cloud, on_table=True)

        return Entity(thing.id, thing.cloud, thing.centre, thing.size, guess_shape, guess_estimate)

    @cached_property
    def shape(self) -> Shape:
        """What moving or avoiding it needs."""
        return self.guess_shape()

    @cached_property
    def estimate(self) -> ShapeEstimate:
        """What concepts read."""
        return self.guess_estimate()

    @property
    def hollow(self) -> Skin | None:
        return self.estimate.skin if self.estimate.skin.depth > 0.005 else None

    def moved(self, motion: Floats) -> Entity:
        """As it would be after this rigid motion in the world frame."""
        return replace(
            self,
            cloud=self.cloud.transformed(motion),
            centre=transform(motion, self.centre),
            guess_shape=lambda: self.shape.moved(motion),
            guess_estimate=lambda: self.estimate.moved(motion),
            in_view=False,
        )
