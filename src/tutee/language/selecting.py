"""Which objects a description means."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats
from tutee.goals.facts import Anchor, Spot, Tabletop
from tutee.language.command import (
    Besides,
    Description,
    Kind,
    Patch,
    Pile,
    Pronoun,
    Rank,
    Section,
    Several,
    members,
)
from tutee.language.discourse import Discourse, Role
from tutee.language.meaning import Doubt, Question, Which
from tutee.language.narrowing import Narrower
from tutee.language.ranking import SIZES, is_aside, ranked
from tutee.language.references import object_at, object_numbered
from tutee.language.refusals import ambiguous, no_such_object, nothing_pointed_at, same_object
from tutee.language.sections import sections_of
from tutee.language.survey import Survey
from tutee.objects.rivals import best_matches, near_misses

_ALONE = Role()


class Selector:
    def __init__(self, survey: Survey, which: Which | None = None, said: Discourse | None = None):
        self.survey, self.which, self.said = survey, which, said or Discourse()

    def aside(self, said: Discourse) -> Selector:
        """For a phrase within a phrase, whose objects do not count as named afterwards."""
        return Selector(self.survey, self.which, said)

    def objects(self, description: Description, role: Role = _ALONE) -> list[int]:
        """As many as it speaks of. They count as named from here on."""
        chosen: list[int] = []
        each = members(description)
        if isinstance(description.head, Several) and description.head.either:
            either = dict.fromkeys(one for member in each for one in self.fitting(member, role))
            chosen = self._any(description, [*either], role)
            each = ()
        for member in each:
            found = self._settled(member, replace(role, others={*role.others, *chosen}))
            if not member.plural and set(found) <= set(chosen):
                raise same_object(self.survey, found[0])
            chosen += [number for number in found if number not in chosen]
            self.mention(found, member, role.moves)
            # The can and the cup on its left.
            self.said = replace(self.said, topic=self.said.topic or tuple(found) * (len(each) > 1))
        return chosen

    def one(self, description: Description, role: Role = _ALONE) -> int:
        found = self.objects(description, role)
        return found[0] if len(found) == 1 else self.ask(description, found, self.which)

    def anchors(self, description: Description, role: Role = _ALONE) -> list[Anchor]:
        """As `objects`, and also regions and the table."""
        found: list[Anchor] = []
        for member in members(description):
            others = {*role.others, *(one for one in found if isinstance(one, int))}
            found += self.fixture(member) or self.objects(member, replace(role, others=others))
        return found

    def mention(self, numbers: Sequence[int], description: Description, moves: bool) -> None:
        noun = description.head.categories if isinstance(description.head, Kind) else None
        nouns = ((noun, moves), *self.said.nouns) if noun else self.said.nouns
        self.said = replace(self.said, named=(*self.said.named, *numbers), nouns=nouns)

    def fitting(self, description: Description, role: Role = _ALONE) -> list[int]:
        """All that it could mean; refused if there is none."""
        found, head = self.matches(description, role), description.head
        if not found and isinstance(head, Kind) and head.categories and not description.plural:
            nearly = near_misses(self.survey.answers, head.categories)
            anything = replace(description, head=Kind())
            found = self.matches(anything, replace(role, among=nearly)) if nearly else []
        if not found:
            raise no_such_object(self.survey, description)
        return found

    def matches(self, description: Description, role: Role = _ALONE) -> list[int]:
        head = description.head
        if isinstance(head, Several):
            return [
                *dict.fromkeys(one for each in head.members for one in self.fitting(each, role))
            ]
        if isinstance(head, Kind) and head.borrows:
            for noun, moves in sorted(self.said.nouns, key=lambda each: each[1] != role.moves):
                if role.moves and not moves and Besides() in description.tests:
                    break  # "the can in the bowl, and the rest" are no bowls
                found = self.matches(replace(description, head=Kind(noun, head.plural)), role)
                if set(found) - set(role.others) or (len(role.others) > 1 and found):
                    return found
        found = [one for one in self._heads(description, role) if one in (role.among or [one])]
        found = self._passing(description, found, role)
        found = self._pointed(description, found, role)
        ranks = _ranks(description)
        for rank in ranks:
            single = 1 if rank is ranks[-1] and not description.plural else None
            wanted = description.count if rank is ranks[-1] and description.count else single
            if rank.measure in SIZES and isinstance(head, Kind) and not head.categories:
                found = [one for one in found if one not in role.holders]
            origin, measured_from = self.origin(rank, role)
            found = [one for one in found if one != measured_from]
            if len(found) == 1 and rank.plain and not is_aside(self.survey, found[0], rank):
                return []
            found = ranked(self.survey, found, rank, wanted, origin)
        return [one for one in found if one not in role.others] or found

    def support_of(self, number: int) -> int | None:
        """Once the clauses so far are done."""
        return self.said.supports.get(number, self.survey.supports[number])

    def supports_of(self, number: int) -> list[int]:
        """Downwards."""
        below: list[int] = []
        while (support := self.support_of([number, *below][-1])) not in (None, number, *below):
            below.append(support)  # type: ignore[arg-type]
        return below

    def _pointed(self, description: Description, found: list[int], role: Role) -> list[int]:
        """ "This" is where a hand points. "That" is too, unless it fits only something else."""
        pointing, word = self.survey.world.pointing, description.demonstrative
        if not (pointing and word) or {*pointing.candidates} & {*role.others, *self.said.named}:
            return found
        if not pointing.candidates and not isinstance(description.head, Kind):
            raise nothing_pointed_at("The hand points at no object. Bring it nearer to one.")
        meant = [one for one in pointing.candidates if one in found]
        return meant if meant or (word == "this" and pointing.candidates) else found

    def _settled(self, description: Description, role: Role) -> list[int]:
        found = self.fitting(description, role)
        count = description.count
        if count and len(found) < count:
            raise CannotDo(
                "no_such_object",
                f"{description.text!r} needs {count} objects, and fits only "
                f"{self.survey.names(found)}.",
            )
        if description.amount == "any":
            return self._any(description, found, role)
        if description.plural and not count:
            self.note_doubts(description, found, role)
            return found
        if not count and isinstance(head := description.head, Kind) and head.categories:
            found = best_matches({one: self.survey.answer(one) for one in found}, head.categories)
        if len(found) == (count or 1):
            return found
        return [self.ask(description, found, self.which if (count or 1) == 1 else None)]

    def _any(self, description: Description, found: list[int], role: Role) -> list[int]:
        """Those that are the least trouble."""

        def trouble(number: int) -> tuple[bool, float]:
            covered = number in self.survey.supports.values()
            cost = role.cost(number)
            if cost == 0 and Besides() in description.tests:  # another, then
                cost = math.inf
            return number in self.said.moved and role.moves, cost + covered * (cost > 0)

        return sorted(sorted(found, key=trouble)[: description.count or 1])

    def ask(self, description: Description, found: list[int], which: Which | None) -> int:
        candidates = {number: self.survey.located(number) for number in found}
        answer = which(Question(description.text, candidates)) if which else None
        if answer is None or answer not in candidates:
            if description.head == Pronoun("that") and not self.survey.world.pointing:
                raise nothing_pointed_at("No hand in view points at anything.", candidates=found)
            raise ambiguous(description, found, candidates)
        return answer

    def note_doubts(self, description: Description, found: list[int], role: Role) -> None:
        survey, head, phrase = self.survey, description.head, description.text
        if not isinstance(head, Kind):
            return
        doubts = [
            Doubt(one, True, f"I cannot see {survey.name(one)}, and take it to be where it was.")
            for one in found
            if not survey.world.entity(one).in_view and one != survey.held
        ]
        if head.categories:
            unnamed = [
                number
                for number, entity in survey.world.entities.items()
                if survey.answer(number).category is None and not entity.fixed
            ]
            doubts += [
                Doubt(
                    one, False, f"I do not recognise {survey.name(one)}: {phrase!r} leaves it out."
                )
                for one in self._passing(description, unnamed, role, quietly=True)
            ]
        self.said = replace(self.said, doubts=(*self.said.doubts, *doubts))

    def _heads(self, description: Description, role: Role) -> list[int]:
        world, head = self.survey.world, description.head
        if isinstance(head, int):
            return [head if head in world.entities else object_numbered(world, head).id]
        if isinstance(head, Spot):
            return [object_at(world, (head.x, head.y), movable=role.moves).id]
        if isinstance(head, Pronoun):
            return self._pronoun(head, role)
        if isinstance(head, Pile):
            return self._piles(description)
        if isinstance(head, Section) and head.whole:
            wholes = self.fitting(head.whole)
            return sorted({one for each in wholes for one in sections_of(world, each, head.level)})
        if not isinstance(head, Kind):
            raise BadInput("bad_reference", f"{description.text!r} is a place, and no object.")
        if head.categories:
            return [
                one for one in sorted(world.entities)
                if self.survey.answer(one).category in head.categories
            ]  # fmt: skip
        return [
            one for one in sorted(world.entities) if not (role.moves and world.entity(one).fixed)
        ]

    def _pronoun(self, pronoun: Pronoun, role: Role) -> list[int]:
        said, held = self.said, self.survey.held
        if pronoun.word == "itself" and role.subject is not None:
            return [role.subject]
        topic = list(said.topic) or ([] if held is None else [held])
        if pronoun.word == "that":  # without a pointing hand, the user is asked
            pointed = self.survey.world.pointing.candidates if self.survey.world.pointing else ()
            fresh = [one for one in pointed if one not in said.named]
            return fresh or topic or sorted(self.survey.world.entities)
        if pronoun.word == "them" and len(topic) < 2:
            topic = [*dict.fromkeys(said.moved if len(set(said.moved)) > 1 else said.named)]
        last = said.last.objects[1:] if said.last else ()
        if pronoun.word == "it" and len(last) == 1 and (len(topic) > 1 or role.subject in topic):
            topic = list(last)
        if not topic or pronoun.word not in ("it", "them"):
            raise BadInput("bad_sentence", f"{pronoun.word!r} is no object here. Name the object.")
        return topic

    def _piles(self, description: Description) -> list[int]:
        """From the bottom up."""
        raised = [one for one in self.survey.supports if self.is_stacked(one)]
        piles: dict[int, set[int]] = {}
        for number in raised:
            below = [one for one in self.supports_of(number) if not self.survey.is_open(one)]
            piles.setdefault([number, *below][-1], set()).update([number, *below])
        if len(piles) > 1 and not description.text.endswith("s"):
            piles = {base: piles[base] for base in [self.ask(description, [*piles], self.which)]}
        return sorted({*set().union(*piles.values())}, key=lambda one: len(self.supports_of(one)))

    def is_stacked(self, number: int) -> bool:
        support = self.support_of(number)
        return support is not None and not self.survey.is_open(support)

    def _passing(
        self, description: Description, found: list[int], role: Role, quietly: bool = False
    ) -> list[int]:
        inner = self.aside(self.said)
        inner.mention((), description, moves=False)  # the block on the red one
        for test in description.tests:
            if not isinstance(test, Rank) and found:
                found = Narrower(inner).passing(description, test, found, role, quietly)
        return found

    def fixture(self, description: Description) -> list[Anchor]:
        head = description.head
        if isinstance(head, Patch):
            return [self.survey.region(head.name)]
        return [head] if isinstance(head, Tabletop) else []

    def origin(self, rank: Rank, role: Role) -> tuple[Floats | None, Anchor | None]:
        """Where a distance is measured from, and the object there."""
        if rank.measure != "distance" or (rank.anchor and rank.anchor.head == Pronoun("me")):
            return None, None
        if rank.anchor is None:
            return (
                (None, None)
                if role.subject is None
                else (self.survey.place(role.subject), role.subject)
            )
        if rank.anchor.head == Pronoun("robot"):
            return self.survey.place(Spot(0, 0)), None
        if rank.anchor.head == Pronoun("it") and role.subject is not None:
            return self.survey.place(role.subject), role.subject
        anchor, *more = self.aside(self.said).anchors(rank.anchor)
        if more:
            raise BadInput(
                "bad_sentence", f"A distance is from one object, not {rank.anchor.text!r}."
            )
        return self.survey.place(anchor), anchor


def _ranks(description: Description) -> list[Rank]:
    """In "the small cup on the left", the plain word narrows them down and the other chooses."""
    ranks = [test for test in description.tests if isinstance(test, Rank)]
    return sorted(ranks, key=lambda rank: (not rank.plain, rank.measure not in SIZES))
