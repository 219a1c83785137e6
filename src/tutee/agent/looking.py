"""Saying what is on the table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import permutations
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.concepts import Concepts
from tutee.agent.objects import Objects
from tutee.geometry.arrays import Floats
from tutee.geometry.viewer import viewer_from_world
from tutee.perception.scene import Scene
from tutee.world.world import World

if TYPE_CHECKING:
    from PIL.Image import Image

    from tutee.agent.cell import Cell


@dataclass(frozen=True, eq=False)
class SeenObject:
    id: int
    category: str | None  # None if unknown
    confidence: float
    centre: Floats
    size: Floats
    color: str | None = None
    fixed: bool = False  # too large for the arm to move
    support: int | None = None  # what it stands on or lies in; None for the table
    hidden: bool = False  # remembered, and not in view
    seen_by: str = "shape"  # what named it: that, or the image model


@dataclass(frozen=True)
class HeldRelation:
    moving: int
    concept: str
    anchor: int | None  # None for a concept of one object, such as upright
    score: float


@dataclass(frozen=True, eq=False)
class Inventory:
    scene: World
    objects: tuple[SeenObject, ...]
    relations: tuple[HeldRelation, ...]  # those that hold beyond doubt
    pointed_at: int | None = None  # the object that a person points at

    @property
    def gesture(self) -> str:
        """What a person's hand does, as a sentence; empty if there is none."""
        if self.scene.pointing is None:
            return "A hand is in view." * bool(self.scene.hands)
        numbers = [str(number) for number in self.scene.pointing.candidates]
        if len(numbers) > 1:
            return f"A hand points between objects {' and '.join(numbers)}."
        return f"A hand points at {f'object {numbers[0]}' if numbers else 'no object'}."

    def picture(self) -> Image:
        from tutee.perception.picture import draw_scene

        return draw_scene(self.scene, {one.id: one.category or "" for one in self.objects})


class Looking(Part):
    def __init__(self, context: Context, objects: Objects, concepts: Concepts) -> None:
        super().__init__(context)
        self._objects = objects
        self._concepts = concepts

    def look(self, cell: Cell) -> Inventory:
        return self.describe_scene(cell.look())

    def describe_scene(self, scene: Scene) -> Inventory:
        world = World.of(scene)
        known = tuple(sorted(world.entities.values(), key=lambda one: one.id))
        answers = self._objects.name_objects(replace(world, objects=known, hidden=()))
        objects = tuple(
            SeenObject(
                one.id,
                answers[one.id].category,
                answers[one.id].confidence,
                one.centre,
                one.size,
                one.color,
                one.fixed,
                world.support_of(one.id),
                not one.in_view,
                answers[one.id].seen_by,
            )
            for one in known
        )
        return Inventory(world, objects, self._held_relations(world), world.pointed_at)

    def _held_relations(self, world: World) -> tuple[HeldRelation, ...]:
        concepts = [self._concepts.concept(name) for name in self._concepts.concept_names()]
        concepts = [concept for concept in concepts if concept.anchors < 2]
        if not concepts:
            return ()
        from tutee.concepts.relation import SURE

        turn = viewer_from_world(world.viewer)
        shapes = {one.id: one.estimate.moved(turn) for one in world.objects}
        pairs, singles = list(permutations(shapes, 2)), [(number, None) for number in shapes]
        held = []
        for concept in concepts:
            casts = pairs if concept.needs_anchor else singles
            scores = concept.judge_all(
                [(shapes[one], shapes[other or one]) for one, other in casts]
            )
            held += [
                HeldRelation(moving, concept.name, anchor, float(score))
                for (moving, anchor), score in zip(casts, scores, strict=True)
                if score > SURE
            ]
        return tuple(held)
