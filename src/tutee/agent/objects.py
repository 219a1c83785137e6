"""Teaching, asking about and correcting object categories."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tutee.agent.base import Part
from tutee.errors import BadInput, CannotDo
from tutee.geometry.cloud import Cloud
from tutee.names import canonical_name
from tutee.objects.learner import NOTHING_TAUGHT, SHAPE, Answer
from tutee.objects.rivals import among_rivals
from tutee.objects.traits import (
    KIND,
    Category,
    category_names,
    first_name,
    list_categories,
    set_traits,
)
from tutee.perception.scene import Scene, SceneObject

if TYPE_CHECKING:
    from tutee.formats.photos import Photo
    from tutee.objects.catalogue import Catalogue


@dataclass(frozen=True)
class ObjectLesson:
    category: str
    views: int  # that the category has now
    instead_of: tuple[str, ...] = ()  # the names that a correction took from this object
    seen_by: str = SHAPE  # or the image model's name

    def what_it_replaced(self) -> str:
        """A sentence to append to a reply, or nothing."""
        names = " or ".join(map(repr, self.instead_of))
        return f" Things just like it are no longer called {names}." if names else ""


@dataclass(frozen=True)
class ObjectQuestion:
    object: SceneObject
    answer: Answer
    words: str


class Objects(Part):
    @cached_property
    def _categories(self) -> Catalogue:
        from tutee.objects.catalogue import Catalogue

        return Catalogue(self.memory, KIND)

    def teach_object(self, category: str, cloud: Cloud | Photo) -> ObjectLesson:
        """A cloud or a photo. It is on disk when this returns."""
        name = first_name(self.memory, category)
        return ObjectLesson(name, *self._categories.teach(name, cloud))

    def correct_object(self, category: str, cloud: Cloud | Photo) -> ObjectLesson:
        """Teach the view, over the lessons that gave this object another name anywhere."""
        name = first_name(self.memory, category)
        return ObjectLesson(name, *self._categories.correct(name, cloud))

    def ask_object(self, cloud: Cloud | Photo, learner: str = "default") -> Answer:
        """Any other of `objects.learners.LEARNERS` first learns all the stored views anew."""
        if learner == "default":
            return self._categories.ask(cloud)
        from tutee.objects.learners import make_learner
        from tutee.objects.view import single_views

        other = make_learner(learner)
        if not (isinstance(cloud, Cloud) or other.takes_photos):
            raise BadInput("bad_usage", f"The learner {learner} needs depth, which a photo lacks.")
        return self._categories.replay(other).ask(single_views(cloud)[0][0])

    def hear_category(self, audio: str | os.PathLike[str], language: str = "en") -> str:
        """The name that is spoken in an audio file. Needs the `voice` extra."""
        from tutee.objects.voice import hear_name

        return hear_name(Path(audio), list(category_names(self.memory)), language)

    def name_objects(self, scene: Scene) -> dict[int, Answer]:
        """An answer for each object's number. A lookalike yields to a far better match."""
        if not self.memory.revision(KIND):
            return {thing.id: NOTHING_TAUGHT for thing in scene.objects}
        return among_rivals({thing.id: self.ask_object(thing.cloud) for thing in scene.objects})

    def object_question(self, scene: Scene) -> ObjectQuestion:
        """The robot's own question, about the object that it is least sure of."""
        if not scene.objects:
            raise CannotDo("no_such_object", "The table is empty. Put an object on it.")
        answers = self.name_objects(scene)
        thing = min(scene.objects, key=lambda one: answers[one.id].confidence)
        answer = answers[thing.id]
        which = f"object {thing.id} (@{thing.centre[0]:.2f},{thing.centre[1]:.2f})"
        guess = f" I think it is: {answer.category}." if answer.category else ""
        return ObjectQuestion(thing, answer, f"What is {which}?{guess}")

    def list_objects(self) -> list[Category]:
        return list_categories(self.memory)

    def set_object(
        self,
        category: str,
        *,
        affordances: Iterable[str] = (),
        properties: Iterable[str] = (),
        also: Iterable[str] = (),
        remove: Iterable[str] = (),
    ) -> Category:
        """Add affordances, properties and second names (`also`); `remove` takes some away."""
        return set_traits(self.memory, category, affordances, properties, also, remove)

    def forget_object(self, category: str) -> None:
        name = canonical_name(category)
        with self.memory.change(f"forgetting the category {name}") as change:
            change.forget(KIND, name)
