"""Teaching, asking about and correcting spatial concepts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tutee.agent.base import Context, Part
from tutee.agent.objects import Objects
from tutee.agent.reading import Reading, Reference
from tutee.concepts import records
from tutee.concepts.answers import (
    MOST_OWN_OBJECTS,
    Features,
    LessonSettings,
    OwnObject,
    TableExample,
)
from tutee.errors import BadInput
from tutee.geometry.cloud import Cloud
from tutee.geometry.viewer import VIEWER, viewer_from_world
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

_FEWEST_POINTS, _MOST_POINTS = 100, 1500  # of an object that queries show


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
        anchors: int | None = None,
        scene: Scene | None = None,
    ) -> Concept:
        """Learn from a function, or from `builtin:NAME` or `FILE.py:FUNCTION`."""
        from tutee.concepts.teachers import named_teacher

        if queries < 2:
            raise BadInput(
                "too_few_queries", "A concept needs at least 2 queries; 25 to 50 are usual."
            )
        settings = lesson_settings(seed, moving, anchor, method, features, meshes, anchors)
        if isinstance(teacher, str):
            teacher, settings = named_teacher(teacher, settings)
        elif not callable(teacher):
            raise BadInput("bad_teacher", "A teacher is a function from a State to True or False.")
        return self.begin_lesson(name, settings, fresh=True, scene=scene).learn_from(
            teacher, queries
        )

    def begin_lesson(
        self,
        name: str,
        settings: LessonSettings | None = None,
        *,
        fresh: bool = False,
        more: bool = False,
        scene: Scene | None = None,
    ) -> Lesson:
        """A lesson for a person, one query at a time. It resumes one that was interrupted.

        A new lesson shows the objects of `scene`, in the roles for which it names no categories.
        """
        from tutee.concepts.lesson import Lesson
        from tutee.language.chains import concept_name

        return Lesson(
            self._vocabulary,
            concept_name(name),
            settings,
            fresh=fresh,
            more=more,
            objects=self._own_objects(scene) if scene else (),
            viewer=World.of(scene).viewer if scene else VIEWER,
        )

    def has_lesson_to_resume(self, name: str, *, more: bool) -> bool:
        lessons = records.read_lessons(self.memory, canonical_name(name))
        return any(more or not each.finished or each.only_shown for each in lessons)

    def concept(self, name: str) -> Concept:
        return self._vocabulary.concept(canonical_name(name))

    def concept_names(self) -> list[str]:
        return records.concept_names(self.memory)

    def relation(self, text: str) -> Relation:
        """A concept, or a chain of them."""
        from tutee.concepts.relation import Relation, chain_names
        from tutee.language.chains import parse_chain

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
        """Learn from a scene on the real table. An everyday word becomes the user's own."""
        from tutee.concepts.concept import missing_anchor
        from tutee.concepts.lesson import check_example

        concept = self.concept(name)
        name, example = concept.name, self._example(scene, moving, anchor, holds)
        check_example(name, concept.settings, example)
        if anchor is None and concept.needs_anchor:
            raise missing_anchor(name)
        with self.memory.change(f"correct the concept {name}") as change:
            lessons = records.read_lessons(self.memory, name)
            if not any(lesson.finished for lesson in lessons):
                number = 1 + max((lesson.number for lesson in lessons), default=0)
                lessons.append(records.StoredLesson(name, number, concept.settings))
                lessons[-1].write(change)
                lessons[-1].write_finished(change)
            # A lesson that is under way will replace the concept, so it must know of this too.
            for lesson in lessons:
                with suppress(BadInput):
                    check_example(name, lesson.settings, example)
                    lesson.write_example(change, example)
        return self.concept(name)

    def demonstrate_concept(
        self, scene: Scene, moving: Reference, name: str, anchor: Reference | None, holds: bool
    ) -> Concept | None:
        """As `correct_concept`, but the first yes for a word that is not taught teaches it.

        It returns None for an example that is only kept: a no, or one amid a lesson's answers.
        """
        from tutee.concepts.everyday import EVERYDAY

        name = canonical_name(name)
        if name in self.concept_names() or (name in EVERYDAY and not holds):
            return self.correct_concept(scene, moving, name, anchor, holds)
        example = self._example(scene, moving, anchor, holds)
        under_way = records.find_lesson(self.memory, name, finished=False)
        settings = None if under_way else LessonSettings(anchors=len(example.clouds) - 1)
        lesson = self.begin_lesson(name, settings, scene=scene)
        if holds and not lesson.stored.answers:
            return lesson.learn_from_example(example)
        lesson.demonstrate(example)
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
        world = World.of(scene)
        turn = viewer_from_world(world.viewer)
        clouds = [
            world.entity(one).cloud.transformed(turn) for one in Fact("", subject, anchors).objects
        ]
        return TableExample(clouds[0], (*clouds, None)[1], holds, (*clouds, None, None)[2])

    def _own_objects(self, scene: Scene) -> list[OwnObject]:
        """None, if there are too few to make a scene of."""
        names = self._objects.name_objects(scene)
        things = [thing for thing in scene.objects if len(thing.cloud) >= _FEWEST_POINTS]
        things = sorted(things, key=lambda thing: thing.fixed)[:MOST_OWN_OBJECTS]
        own = []
        for thing in things if len(things) > 1 else ():
            thinned = thing.cloud.select(
                np.arange(0, len(thing.cloud), len(thing.cloud) // _MOST_POINTS + 1)
            )
            # Rounded as the memory will, so that a resumed lesson has the very same objects.
            own.append(
                OwnObject(names[thing.id].category or "object", Cloud(**thinned.to_arrays()))
            )
        return own


def lesson_settings(
    seed: int = 0,
    moving: Iterable[str] | None = None,
    anchor: Iterable[str] | None = None,
    method: str = "tutee",
    features: Features | None = None,
    meshes: str | os.PathLike[str] | None = None,
    anchors: int | None = None,
) -> LessonSettings:
    """Checked, and with names and paths as they are stored."""
    from tutee.shapes.library import Library

    if seed < 0:
        raise BadInput("bad_seed", "A seed cannot be negative.")
    if anchors not in (None, 0, 1, 2) or (anchors and features and features.single_object):
        raise BadInput(
            "bad_anchors", "A concept has 0, 1 or 2 anchors; with 0 it is of one object."
        )
    if anchors == 2 and method != "tutee":
        raise BadInput("bad_anchors", "The paper's method takes at most one anchor.")
    folder = None if meshes is None else str(Path(meshes).expanduser().resolve())
    library = Library(folder)
    roles = [None if names is None else library.chosen(names) for names in (moving, anchor)]
    return LessonSettings(roles[0], roles[1], seed, method, features or Features(), folder, anchors)
