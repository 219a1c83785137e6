"""The robot's one model of the table: the latest views, and every entity that it knows of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import rotation_angle, transform
from tutee.perception.scene import Scene
from tutee.world.belief import Belief
from tutee.world.entity import Entity, with_supports

if TYPE_CHECKING:
    from tutee.world.pointing import Pointing
    from tutee.world.solid import Solid
    from tutee.world.stacking import Stacking
    from tutee.world.surroundings import Earlier, Surroundings
    from tutee.world.terrain import Terrain

_LEAST_TURN = 0.01  # radians; an object that has turned less keeps its guessed solid


class Occupancy(IntEnum):
    FREE = 0
    OCCUPIED = 1
    UNKNOWN = 2


@dataclass(frozen=True, eq=False)
class WristCamera:
    hand_from_camera: Floats  # in the TCP frame
    intrinsics: Intrinsics


@dataclass(frozen=True, eq=False)
class World(Scene):
    """A value: looking again, or imagining a move, gives another."""

    objects: tuple[Entity, ...]  # those in view
    hidden: tuple[Entity, ...] = ()  # remembered, or imagined elsewhere
    viewer: tuple[float, float] = (1.2, 0.0)  # where the person stands
    earlier: Earlier | None = None
    wrist: WristCamera | None = None
    hands: int = 0  # of people, in view. They are neither entities nor in the terrain
    pointing: Pointing | None = None

    @staticmethod
    def of(
        scene: Scene, seen: Sequence[Entity] | None = None, hidden: Sequence[Entity] = ()
    ) -> World:
        """From one view alone, unless its entities are given."""
        if isinstance(scene, World) and seen is None:
            return scene
        if seen is None:
            seen = [Entity.seen(scene, thing) for thing in scene.objects]
        objects = with_supports(scene, seen, hidden)
        view = scene.frame, scene.world_from_camera, scene.labels
        return World(*view, objects, scene.table_outline, tuple(hidden), merged=scene.merged)

    @cached_property
    def entities(self) -> dict[int, Entity]:
        return {entity.id: entity for entity in (*self.objects, *self.hidden)}

    @property
    def pointed_at(self) -> int | None:
        """The object that a person points at, if it is clear which."""
        candidates = self.pointing.candidates if self.pointing else ()
        return candidates[0] if len(candidates) == 1 else None

    def entity(self, number: int) -> Entity:
        if number not in self.entities:
            raise CannotDo("no_such_object", f"There is no object {number}.")
        return self.entities[number]

    def solid_of(self, number: int) -> Solid:
        """What grasping needs. Its grid cannot turn, so it is guessed again after a turn."""
        from tutee.world.sight import Sight
        from tutee.world.solid import guess_solid

        entity = self.entity(number)
        motion = np.eye(4) if entity.motion is None else entity.motion
        if isinstance(entity.belief, Belief) and rotation_angle(motion) < _LEAST_TURN:
            solid = entity.belief.solid
            return solid.shifted(transform(motion, solid.centre_of_mass) - solid.centre_of_mass)
        return guess_solid(entity.cloud.points, Sight(self, number)).standing_at(entity.shape.base)

    @cached_property
    def surroundings(self) -> Surroundings:
        from tutee.world.surroundings import Surroundings

        view = self.frame, self.world_from_camera, self.labels
        scene = Scene(*view, self.objects, self.table_outline, merged=self.merged)
        return Surroundings(scene, list(self.entities.values()), self.earlier)

    @cached_property
    def terrain(self) -> Terrain:
        from tutee.world.terrain import CLUTTER, NO_DEPTH, Terrain

        around = self.surroundings
        bodies = {number: one.shape.surface for number, one in self.entities.items()}
        no_depth = {NO_DEPTH: around.no_depth} if len(around.no_depth) else {}
        roofs = {CLUTTER, *(one.id for one in self.entities.values() if around.is_as_seen(one))}
        cavities = tuple(one for one in around.cavities if one.roof in roofs)
        bodies = {CLUTTER: around.clutter, **no_depth, **bodies}
        return Terrain(bodies, around.bare.middle, cavities)

    def out_of_sight(self) -> Floats:
        """Points on the obstacles that the image does not show."""
        return np.vstack([self.surroundings.no_depth, *(one.shape.surface for one in self.hidden)])

    def unseen(self, points: Floats) -> Mask:
        """For (..., 2) or (..., 3) points: whether the table under each was never seen.

        The place of a known object counts as seen, also once it is imagined elsewhere.
        """
        unseen: Mask = ~self.surroundings.known.take(self.surroundings.bare.cells(points))
        return unseen

    def occupancy(self, points: Floats) -> Ints:
        """An `Occupancy` for each of (..., 3) points. Unseen space under a surface is occupied."""
        from tutee.world.terrain import NO_DEPTH

        terrain = self.terrain
        seen_through = self.surroundings.view.look_up(points)[0] < 0
        unknown = ~seen_through & (self.unseen(points) | (terrain.only(NO_DEPTH).gaps(points) < 0))
        free = np.where(unknown, Occupancy.UNKNOWN, Occupancy.FREE)
        return np.where(terrain.without(NO_DEPTH).gaps(points) < 0, Occupancy.OCCUPIED, free)

    def support_of(self, number: int) -> int | None:
        """What it stands on or lies in; None for the table."""
        return self._stacking.support_of(self.entity(number).id)

    def container_of(self, number: int) -> int | None:
        """The innermost that it lies in, also on top of other contents."""
        return self._stacking.container_of(self.entity(number).id)

    def contents_of(self, number: int) -> list[int]:
        """Those that lie in it."""
        return self._stacking.contents_of(self.entity(number).id)

    def standing_on(self, number: int) -> list[int]:
        """Those that would fall off it. A piece as small as a cap is taken to be part of it."""
        return self._stacking.standing_on(self.entity(number).id)

    def carried_by(self, number: int) -> list[int]:
        """All in it and on it, and in and on those."""
        return self._stacking.carried_by(self.entity(number).id)

    @cached_property
    def _stacking(self) -> Stacking:
        from tutee.world.stacking import Stacking

        return Stacking(self.entities)

    def without(self, number: int) -> World:
        return self._with([one for one in self.entities.values() if one.id != number])

    def including(self, entity: Entity) -> World:
        """In place of any that has its number."""
        return self._with([*(one for one in self.entities.values() if one.id != entity.id), entity])

    def moved(self, number: int, motion: Floats) -> World:
        """As it would be after this rigid motion of one entity, with all in it and on it."""
        going = {number, *self.carried_by(number)}
        return self._with(
            [one.moved(motion) if one.id in going else one for one in self.entities.values()]
        )

    def _with(self, entities: Sequence[Entity]) -> World:
        objects = tuple(one for one in entities if one.in_view)
        other = replace(self, objects=objects, hidden=tuple(e for e in entities if not e.in_view))
        vars(other)["surroundings"] = self.surroundings
        return other
