"""Teaching, asking about and correcting spatial concepts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tutee.agent.base import Context, Part
from tutee.agent.objects import Objects
from tutee.agent.reading import Reading, Reference
from tutee.concepts import records
from tutee.concepts.answers import Features, LessonSettings, TableExample
from tutee.errors import BadInput
from tutee.goals.facts import Fact
from tutee.names import canonical_name
from tutee.perception.scene import Scene
from tutee.world.world import World

if TYPE_CHECKING:
    from PIL.Image import Image

    from tutee.concepts.concept import Concept
    from tutee.concepts.lesson import Lesson, Teacher
    from tutee.concepts.relation import Relation
    from tutee.concepts.vocabulary import Vocabulary


@dataclass(frozen=True)
class Judgement:
    score: float
    holds: bool
    sure: bool
    caveats: tuple[str, ...]


class Concepts(Part):
    def __init__(self, context: Context, objects: Objects, reading: Reading) -> None:
        super().__init__(context)
        self._objects = objects
        self._reading = reading

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        from tutee.concepts.vocabulary import Vocabulary

        return Vocabulary(self.memory, self.progress)

    def teach_concept(
        self,
        name: str,
        teacher: Teacher | str,
        queries: int = 50,
        seed: int = 0,
        moving: Iterable[str] | None = None,
        anchor: Iterable[str] | None = None,
        *,
        method: str = "tutee",
        features: Features | None = None,
        meshes: str | os.PathLike[str] | None = None,
    ) -> Concept:
        """Learn from a function, or from `builtin:NAME` or `FILE.py:FUNCTION`."""
        from tutee.concepts.teachers import named_teacher

        if queries < 2:
            raise BadInput("too_few_queries", "A concept needs at least 2 queries; 50 is usual.")
        settings = lesson_settings(seed, moving, anchor, method, features, meshes)
        if isinstance(teacher, str):
            teacher, settings = named_teacher(teacher, settings)
        elif not callable(teacher):
            raise BadInput("bad_teacher", "A teacher is a function from a State to True or False.")
        return self.begin_lesson(name, settings, fresh=True).learn_from(teacher, queries)

    def begin_lesson(
        self,
        name: str,
        settings: LessonSettings | None = None,
        *,
        fresh: bool = False,
        more: bool = False,
    ) -> Lesson:
        """A lesson for a person, one query at a time. It resumes one that was interrupted."""
        from tutee.concepts.lesson import Lesson
        from tutee.concepts.relation import concept_name

        return Lesson(self._vocabulary, concept_name(name), settings, fresh=fresh, more=more)

    def concept(self, name: str) -> Concept:
        return self._vocabulary.concept(canonical_name(name))

    def concept_names(self) -> list[str]:
        return records.concept_names(self.memory)

    def relation(self, text: str) -> Relation:
        """A concept, or a chain of them."""
        from tutee.concepts.relation import Relation, chain_names, parse_chain

        chain = parse_chain(text)
        return Relation(text, chain, {name: self.concept(name) for name in chain_names(chain)})

    def ask_concept(
        self, scene: Scene, moving: Reference, relation: str, anchor: Reference | None = None
    ) -> Judgement:
        from tutee.concepts.relation import SURE
        from tutee.goals.judging import FactJudge

        world = World.of(scene)
        fact = self._reading.fact(world, moving, relation, anchor)
        score = FactJudge(self.relation).score(world, fact)
        return Judgement(
            score, score > 0.5, max(score, 1 - score) > SURE, self.caveats(world, fact)
        )

    def caveats(self, world: World, fact: Fact) -> tuple[str, ...]:
        clouds = (world.entity(number).cloud for number in fact.objects[:2])
        categories = (self._objects.ask_object(cloud).category for cloud in clouds)
        return tuple(self.relation(fact.relation).caveats(*categories))

    def correct_concept(
        self, scene: Scene, moving: Reference, name: str, anchor: Reference | None, holds: bool
    ) -> Concept:
        """Learn from a scene on the real table."""
        from tutee.concepts.concept import missing_anchor
        from tutee.concepts.lesson import check_takes_examples

        concept = self.concept(name)
        check_takes_examples(concept.settings)
        if anchor is None and concept.needs_anchor:
            raise missing_anchor(concept.name)
        example = self._example(scene, moving, anchor, holds)
        with self.memory.change(f"correct the concept {concept.name}") as change:
            self._vocabulary.lesson(concept.name).write_example(change, example)
        return self.concept(name)

    def demonstrate_concept(
        self, scene: Scene, moving: Reference, name: str, anchor: Reference | None, holds: bool
    ) -> Concept | None:
        """As `correct_concept`. For one not yet taught, it adds to its lesson and returns None."""
        if canonical_name(name) in self.concept_names():
            return self.correct_concept(scene, moving, name, anchor, holds)
        example = self._example(scene, moving, anchor, holds)
        self.begin_lesson(name).demonstrate(example)
        return None

    def concept_examples(self, name: str) -> Image:
        """Imagined scenes in which the concept holds, and others in which it does not."""
        from tutee.concepts.picture import draw_examples
        from tutee.concepts.scenes import make_stage

        concept = self.concept(name)
        return draw_examples(concept, make_stage(concept.settings))

    def forget_concept(self, name: str) -> None:
        with self.memory.change(f"forget the concept {name}") as change:
            change.forget(records.KIND, canonical_name(name))

    def _example(
        self, scene: Scene, moving: Reference, anchor: Reference | None, holds: bool
    ) -> TableExample:
        subject, anchors = self._reading.find_roles(scene, moving, anchor)
        if not all(isinstance(one, int) for one in anchors):
            raise BadInput(
                "region_as_example", "An example needs an object as its anchor, not a region."
            )
        clouds = [self._reading.find_object(scene, str(one)).cloud for one in (subject, *anchors)]
        return TableExample(clouds[0], clouds[1] if anchors else None, holds)


def lesson_settings(
    seed: int = 0,
    moving: Iterable[str] | None = None,
    anchor: Iterable[str] | None = None,
    method: str = "tutee",
    features: Features | None = None,
    meshes: str | os.PathLike[str] | None = None,
) -> LessonSettings:
    """Checked, and with names and paths as they are stored."""
    from tutee.shapes.library import Library

    if seed < 0:
        raise BadInput("bad_seed", "A seed cannot be negative.")
    folder = None if meshes is None else str(Path(meshes).expanduser().resolve())
    library = Library(folder)
    roles = [None if names is None else library.chosen(names) for names in (moving, anchor)]
    return LessonSettings(roles[0], roles[1], seed, method, features or Features(), folder)
