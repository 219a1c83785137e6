"""One thing on the table, whether or not it is in view just now."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.perception.scene import Scene, SceneObject, upright_box
from tutee.world.belief import Belief, Stated

if TYPE_CHECKING:
    from tutee.geometry.hollow import Skin
    from tutee.perception.shape.estimate import ShapeEstimate
    from tutee.world.shape import Shape

_UNSEEN_REACH = 0.02  # of an object, past the box around what is seen of it


@dataclass(frozen=True, eq=False)
class Entity(SceneObject):
    """Its `cloud` is this view's. If much of it is hidden, that is the fullest earlier one."""

    belief: Belief | Stated
    motion: Floats | None = None  # since the belief was formed; None if it has not moved
    in_view: bool = True
    evidence: float = 1.0  # the share of its silhouette that the latest view confirms

    @staticmethod
    def seen(scene: Scene, thing: SceneObject) -> Entity:
        belief = Belief(scene, thing.id, thing.cloud)
        parts = thing.id, thing.cloud, thing.centre, thing.size
        return Entity(*parts, belief, furniture=thing.furniture)

    @staticmethod
    def given(
        thing: SceneObject,
        shape: Shape,
        estimate: ShapeEstimate,
        in_view: bool = True,
        evidence: float = 1.0,
        furniture: bool = False,
    ) -> Entity:
        parts = thing.id, thing.cloud, thing.centre, thing.size
        return Entity(*parts, Stated(shape, estimate), None, in_view, evidence, furniture=furniture)

    @cached_property
    def shape(self) -> Shape:
        """What moving or avoiding it needs."""
        shape = self.belief.shape
        return shape if self.motion is None else shape.moved(self.motion).on_or_over_table()

    @cached_property
    def estimate(self) -> ShapeEstimate:
        """What concepts read."""
        estimate = self.belief.estimate
        return estimate if self.motion is None else estimate.moved(self.motion)

    @property
    def hollow(self) -> Skin | None:
        """With its `rim`, `rim_height` and `floor_height`; None if it can hold nothing."""
        return self.shape.hollow

    def moved(self, motion: Floats) -> Entity:
        """As it would be after this rigid motion in the world frame, which no view confirms."""
        cloud = self.cloud.transformed(motion)
        whole = motion if self.motion is None else motion @ self.motion
        parts = self.id, cloud, *upright_box(cloud.points)
        return Entity(*parts, self.belief, whole, False, 0.0, furniture=self.furniture)

    def out_of_view(self) -> Entity:
        return replace(self, in_view=False, evidence=0.0) if self.in_view else self


def with_supports(
    scene: Scene, seen: Sequence[Entity], hidden: Sequence[Entity]
) -> tuple[Entity, ...]:
    """Those seen, with each belief that is new in this scene told what it may stand on."""
    known = {one.id: one for one in (*seen, *hidden)}
    for one in sorted(seen, key=_rank):
        if isinstance(one.belief, Belief) and one.belief.scene is scene:
            beneath = [partial(_shape, other) for other in known.values() if may_bear(other, one)]
            known[one.id] = replace(one, belief=replace(one.belief, beneath=beneath))
    return tuple(known[one.id] for one in seen)


def may_bear(lower: SceneObject, upper: SceneObject) -> bool:
    """A quick test that guesses no shape. It never holds both ways, nor round a ring."""
    reach = (np.hypot(*lower.size[:2]) + np.hypot(*upper.size[:2])) / 2 + _UNSEEN_REACH
    apart = np.hypot(*(lower.centre - upper.centre)[:2])
    return bool(apart < reach and _rank(lower) < _rank(upper))


def _rank(thing: SceneObject) -> float:
    """Its lowest point. A plate and what lies on it are about as low, so breadth counts too."""
    return float(thing.centre[2] - thing.size[2] / 2 - 0.06 * thing.size[1])


def _shape(entity: Entity) -> Shape:
    return entity.shape
