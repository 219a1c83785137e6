"""The robot's one model of the table: the latest view, and every entity that it knows of."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.perception.scene import Scene
from tutee.world.entity import Entity

if TYPE_CHECKING:
    from tutee.world.terrain import Terrain


@dataclass(frozen=True, eq=False)
class World(Scene):
    """A value: looking again, or imagining a move, gives another."""

    objects: tuple[Entity, ...]  # those in view
    hidden: tuple[Entity, ...] = ()  # remembered, or imagined elsewhere
    viewer: tuple[float, float] = (1.2, 0.0)  # where the person stands

    @staticmethod
    def of(scene: Scene) -> World:
        """From one view alone."""
        if isinstance(scene, World):
            return scene
        entities = tuple(Entity.seen(scene, thing) for thing in scene.objects)
        return World(
            scene.frame, scene.world_from_camera, scene.labels, entities, scene.table_outline
        )

    @cached_property
    def entities(self) -> dict[int, Entity]:
        return {entity.id: entity for entity in (*self.objects, *self.hidden)}

    def entity(self, number: int) -> Entity:
        if number not in self.entities:
            raise CannotDo("no_such_object", f"There is no object {number}.")
        return self.entities[number]

    @cached_property
    def terrain(self) -> Terrain:
        from tutee.world.terrain import terrain_of

        return terrain_of(self, {one.id: one.shape for one in self.entities.values()})

    def support_of(self, number: int) -> int | None:
        """What it stands on or lies in; None for the table."""
        from tutee.world.shape import support_of

        support = support_of(self, self.entity(number))
        return support.id if support else None

    def standing_on(self, number: int) -> list[int]:
        """Those that would fall off it."""
        from tutee.world.shape import standing_on

        return [other.id for other in standing_on(self, self.entity(number))]

    def container_of(self, number: int) -> int | None:
        support = self.support_of(number)
        hollow = None if support is None else self.entity(support).hollow
        return support if hollow and hollow.holds(self.entity(number).estimate.skin) > 0 else None

    def contents_of(self, number: int) -> list[int]:
        return [other for other in self.entities if self.container_of(other) == number]

    def without(self, number: int) -> World:
        return replace(
            self,
            objects=tuple(one for one in self.objects if one.id != number),
            hidden=tuple(one for one in self.hidden if one.id != number),
        )

    def including(self, entity: Entity) -> World:
        """In place of any that has its number."""
        rest = self.without(entity.id)
        if entity.in_view:
            return replace(rest, objects=(*rest.objects, entity))
        return replace(rest, hidden=(*rest.hidden, entity))

    def moved(self, number: int, motion: Floats) -> World:
        """As it would be after this rigid motion of one entity."""
        return self.including(self.entity(number).moved(motion))
