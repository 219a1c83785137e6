"""Reading users' words: a sentence, an object's description, or a relation between objects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from tutee.agent.base import Context, Part
from tutee.agent.objects import Objects
from tutee.agent.regions import Regions
from tutee.concepts.records import concept_names
from tutee.errors import BadInput, CannotDo, Unknown
from tutee.goals.facts import AT, Anchor, Fact, Spot
from tutee.language.command import Command, Description, Kind, Patch
from tutee.language.discourse import Role
from tutee.language.meaning import Doubt, Meaning, Which
from tutee.language.references import object_numbered, parse_reference
from tutee.language.refusals import same_object
from tutee.language.selecting import Selector
from tutee.language.survey import Survey
from tutee.language.vocabulary import TaughtWords
from tutee.names import LONGEST_NAME
from tutee.objects.learner import NOTHING_TAUGHT
from tutee.perception.scene import Scene, SceneObject
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.concepts.relation import Relation

Reference = str | int
_Found = TypeVar("_Found")


class Reading(Part):
    """The grammar is loaded only for more than a name, a number or a point."""

    def __init__(
        self,
        context: Context,
        objects: Objects,
        regions: Regions,
        relation: Callable[[str], Relation],
    ) -> None:
        super().__init__(context)
        self._objects, self._regions, self._relation = objects, regions, relation

    def read(self, sentence: str) -> Command:
        """Needs no table, so a sentence that cannot be read is refused before the robot looks."""
        from tutee.language.parser import read_command

        return read_command(sentence, self._taught())

    def understand(
        self,
        scene: Scene,
        sentence: str | Command,
        which: Which | None = None,
        held: int | None = None,
    ) -> Meaning:
        """`which` is asked where a phrase fits several objects. "It" may be the `held` one."""
        from tutee.language.understanding import understand

        command = self.read(sentence) if isinstance(sentence, str) else sentence
        return understand(self._survey(scene, held), command, which)

    def select(self, scene: Scene, phrase: Reference) -> tuple[list[int], tuple[Doubt, ...]]:
        """All the objects that a phrase fits, and those of which that is unsure."""
        survey = self._survey(scene)

        def every(description: Description) -> tuple[tuple[int, ...], tuple[Doubt, ...]]:
            selector = Selector(survey)
            found = selector.fitting(description)
            selector.note_doubts(description, found, Role())
            return tuple(found), selector.said.doubts

        numbers, doubts = self._settled(phrase, every)
        return list(numbers), doubts

    def find_object(self, scene: Scene, reference: Reference, moves: bool = False) -> SceneObject:
        """The object in view that a name (`mug`), a number (`2`), a point (`@0.5,-0.1`) or a
        phrase (`the red one`) means.
        """
        return object_numbered(scene, self._one(self._survey(scene), reference, Role(moves=moves)))

    def fact(
        self, scene: Scene, moving: Reference, relation: str, anchor: Reference | None = None
    ) -> Fact:
        """Two anchors are given as "A and B"."""
        from tutee.concepts.concept import missing_anchor

        relation = self.relation_words(relation)
        needed = self._relation(relation).anchors
        if anchor is None and needed:
            raise missing_anchor(relation, needed)
        subject, anchors = self.find_roles(scene, moving, anchor)
        if len(anchors) < needed:
            raise missing_anchor(relation, needed)
        if len(anchors) > max(needed, 1):
            message = f"{anchor!r} is {len(anchors)} objects, too many for {relation!r}."
            raise BadInput("ambiguous_object", message, candidates=list(map(str, anchors)))
        return Fact(relation, subject, anchors)

    def find_roles(
        self, scene: Scene, moving: Reference, anchor: Reference | None
    ) -> tuple[int, tuple[Anchor, ...]]:
        """The object, and its anchors: objects, regions or the table."""
        survey = self._survey(scene)
        subject = self._one(survey, moving, Role(moves=True))
        if anchor is None:
            return subject, ()

        def anchors(description: Description) -> tuple[Anchor, ...]:
            selector = Selector(survey)
            selector.mention([subject], self._descriptions(moving)[0], moves=True)
            return tuple(selector.anchors(description, Role(others=[subject], subject=subject)))

        found = self._settled(anchor, anchors)
        if subject in found:
            raise same_object(survey, subject)
        return subject, found

    def relation_words(self, typed: str) -> str:
        """In concepts' own names: "beside" is "next to", unless it was taught."""
        try:
            self._relation(typed)
        except Unknown:
            from tutee.language.parser import read_relation

            with suppress(BadInput):
                return read_relation(typed, self._taught()).relation
            raise
        return typed

    def read_step(self, step: str | Sequence[str]) -> tuple[str, str, str | None]:
        """The object, relation and anchor of `place cup near tray`, or of a shell's arguments."""
        from tutee.concepts.concept import missing_anchor

        if not isinstance(step, str):
            if len(step) < 4 and self._is_relation(step[1]):
                return step[0], step[1], step[2] if step[2:] else None
            step = " ".join(f'"{part}"' if " " in part.strip() else part for part in step)
        from tutee.language.parser import read_step

        taught = self._taught()
        try:
            moving, related, anchor = read_step(step, taught)
        except Unknown as refusal:
            if refusal.reason == "unknown_concept":  # its own refusal knows of unfinished lessons
                self._relation(refusal.details["word"])
            raise
        if related.relation != AT:
            self._relation(related.relation)
        if related.anchors and anchor is None:
            raise missing_anchor(related.relation, related.anchors)
        return taught.bare(moving), related.relation, anchor and taught.bare(anchor)

    def _is_relation(self, words: str) -> bool:
        if words.strip().casefold() == AT:
            return True
        try:
            self.relation_words(words)
        except BadInput as refusal:
            if " " in words.strip() or refusal.reason == "never_holds":
                raise
            return False
        return True

    def _one(self, survey: Survey, reference: Reference, role: Role) -> int:
        return self._settled(reference, lambda one: Selector(survey).one(one, role))

    def _settled(self, phrase: Reference, find: Callable[[Description], _Found]) -> _Found:
        """What all the phrase's readings that fit the table agree on."""
        found, refusals = [], []
        for description in self._descriptions(phrase):
            try:
                found.append(find(description))
            except (BadInput, CannotDo) as refusal:
                refusals.append(refusal)
        if not found:
            raise min(refusals, key=lambda refusal: refusal.reason != "ambiguous_object")
        if len(set(found)) > 1:
            message = f"{phrase!r} can be read in several ways. Name the object by its number."
            raise BadInput("ambiguous_object", message)
        return found[0]

    def _descriptions(self, phrase: Reference) -> tuple[Description, ...]:
        text = str(phrase)
        if len(text) <= LONGEST_NAME and not ("@" in text and " and " in text):
            meant = parse_reference(text)
            if not isinstance(meant, str):
                return (Description(text, meant if isinstance(meant, int) else Spot(*meant)),)
            taught = self._taught()
            if meant in taught.categories:
                return (Description(meant, Kind(frozenset([taught.categories[meant]]))),)
            if meant in taught.regions:
                return (Description(meant, Patch(meant)),)
        from tutee.language.parser import read_description

        return read_description(text, self._taught())

    def _taught(self) -> TaughtWords:
        categories = self._objects.list_objects()
        properties = defaultdict(list)
        for category in categories:
            for name in category.properties:
                properties[name].append(category.name)
        return TaughtWords(
            {name: one.name for one in categories for name in (one.name, *one.also)},
            [region.name for region in self._regions.list_regions()],
            concept_names(self.memory),
            lambda name: self._relation(name).anchors,
            properties,
        )

    def _survey(self, scene: Scene, held: int | None = None) -> Survey:
        taught = bool(self._objects.list_objects())
        return Survey(
            World.of(scene),
            lambda entity: self._objects.ask_object(entity.cloud) if taught else NOTHING_TAUGHT,
            self._relation,
            {region.name: region for region in self._regions.list_regions()},
            held,
        )

    survey, descriptions = _survey, _descriptions
