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
from tutee.agent.regions import Regions
from tutee.concepts import records
from tutee.concepts.answers import Features, LessonSettings, TableExample
from tutee.errors import BadInput
from tutee.names import canonical_name
from tutee.perception.scene import Scene, SceneObject

if TYPE_CHECKING:
    from PIL.Image import Image

    from tutee.concepts.concept import Concept
    from tutee.concepts.lesson import Lesson, Teacher
    from tutee.concepts.relation import Relation
    from tutee.concepts.vocabulary import Vocabulary
    from tutee.perception.shape.estimate import ShapeEstimate

Reference = str | int


@dataclass(frozen=True)
class Judgement:
    score: float
    holds: bool
    sure: bool
    caveats: tuple[str, ...]


class Concepts(Part):
    def __init__(self, context: Context, objects: Objects, regions: Regions) -> None:
        super().__init__(context)
        self._objects = objects
        self._regions = regions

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
        from tutee.perception.shape.estimate import estimate_shape

        parsed = self.relation(relation)
        subject = self._objects.find_object(scene, moving)
        other, other_shape = self.find_anchor(scene, anchor, subject)
        score = parsed.bind(estimate_shape(subject.cloud, on_table=True), other_shape).score()
        return Judgement(
            score, score > 0.5, max(score, 1 - score) > SURE, self.caveats(parsed, subject, other)
        )

    def find_anchor(
        self, scene: Scene, reference: Reference | None, moving: SceneObject
    ) -> tuple[SceneObject | None, ShapeEstimate | None]:
        """The object, unless the reference is a region or absent, and the anchor's shape."""
        from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape

        if reference is None:
            return None, None
        if region := self._regions.find_region(scene, reference):
            return None, ShapeEstimate.exact(region.body)
        anchor = self._objects.find_object(scene, reference)
        if anchor.id == moving.id:
            raise BadInput("same_object", f"Both are object {moving.id}. Name two objects.")
        return anchor, estimate_shape(anchor.cloud, on_table=True)

    def caveats(
        self, relation: Relation, moving: SceneObject, anchor: SceneObject | None
    ) -> tuple[str, ...]:
        categories = (
            self._objects.ask_object(one.cloud).category if one else None
            for one in (moving, anchor)
        )
        return tuple(relation.caveats(*categories))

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
        subject = self._objects.find_object(scene, moving)
        other, shape = self.find_anchor(scene, anchor, subject)
        if other is None and shape is not None:
            raise BadInput(
                "region_as_example", "An example needs an object as its anchor, not a region."
            )
        return TableExample(subject.cloud, other.cloud if other else None, holds)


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
