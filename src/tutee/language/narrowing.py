"""Which of some objects pass a description's tests, such as "red" or "on the plate"."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, compress, product
from typing import Protocol

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.goals.facts import IN, ON, Anchor, Fact, Spot, Tabletop
from tutee.language.command import (
    AnyOf,
    Besides,
    Colored,
    Description,
    Exceeds,
    Kind,
    Not,
    OfCategory,
    Rank,
    Related,
    Test,
    Within,
    members,
)
from tutee.language.discourse import Discourse, Role
from tutee.language.leniency import best_fit
from tutee.language.meaning import Which
from tutee.language.ranking import measured, ranked, tolerance
from tutee.language.references import object_at
from tutee.language.survey import Survey


class Selecting(Protocol):
    """A test may hold another description, which the selector settles."""

    survey: Survey
    which: Which | None
    said: Discourse

    def aside(self, said: Discourse) -> Selecting: ...
    def objects(self, description: Description, role: Role) -> list[int]: ...
    def one(self, description: Description) -> int: ...
    def fitting(self, description: Description) -> list[int]: ...
    def fixture(self, description: Description) -> list[Anchor]: ...
    def origin(self, rank: Rank, role: Role) -> tuple[Floats | None, Anchor | None]: ...
    def ask(self, description: Description, found: list[int], which: Which | None) -> int: ...
    def support_of(self, number: int) -> int | None: ...
    def supports_of(self, number: int) -> list[int]: ...
    def is_stacked(self, number: int) -> bool: ...


class Narrower:
    def __init__(self, selector: Selecting) -> None:
        self._selector, self.survey = selector, selector.survey

    def passing(
        self, description: Description, test: Test, found: list[int], role: Role, quietly: bool
    ) -> list[int]:
        survey, world = self.survey, self.survey.world
        match test:
            case Not(Rank() as rank):
                left_out = ranked(survey, found, rank, None, self._selector.origin(rank, role)[0])
            case Not(Related() as related):
                left_out = self._related(related, found, unique=False, plural=description.plural)
            case Not(inner):
                left_out = self.passing(description, inner, found, role, quietly)
            case Besides(None):
                fresh = [
                    one for one in found if one not in (*self._selector.said.named, *role.others)
                ]
                latest = role.others or self._selector.said.topic
                return fresh or [
                    one for one in found if one not in latest and not description.plural
                ]
            case Besides(Description() as these):
                left_out = [] if quietly else self._excepted(description, these, found)
            case Colored(color):
                if color is None and role.subject is None:
                    raise BadInput("bad_sentence", f"{description.text!r} matches no other colour.")
                wanted = color or world.entity(role.subject or 0).color
                return [one for one in found if wanted and world.entity(one).color == wanted]
            case Exceeds(Rank(measure, most, anchor=Description() as other)):
                values = measured(survey, [self._selector.one(other), *found], measure) * (
                    1 if most else -1
                )
                return [*compress(found, values[1:] > values[0] + tolerance(measure))]
            case AnyOf(tests):
                each_way = [self.passing(description, each, found, role, quietly) for each in tests]
                return [one for one in found if any(one in numbers for numbers in each_way)]
            case OfCategory(categories):
                return [one for one in found if survey.answer(one).category in categories]
            case Related():
                unique = description.amount != "any" and not quietly
                return self._related(test, found, unique, description.plural or not unique)
            case Within(holder):
                return self._related(Related("", holder), found, unique=not quietly)
            case Spot(x, y):
                return [one for one in found if one == object_at(world, (x, y)).id]
            case "empty":
                return [
                    one
                    for one in found
                    if one not in map(self._selector.support_of, world.entities)
                ]
            case "stacked":
                return [one for one in found if self._selector.is_stacked(one)]
            case _:
                return [one for one in found if one == test]
        return [one for one in found if one not in left_out]

    def _excepted(
        self, description: Description, these: Description, found: list[int]
    ) -> list[int]:
        """ "The red one" is looked for among them. What is named outright need not be there."""
        aside = self._selector.aside(replace(self._selector.said, nouns=()))
        left_out = []
        for member in members(these):
            borrows = isinstance(member.head, Kind) and not member.head.categories
            left_out += aside.objects(member, Role(among=found if borrows else None))
        return left_out

    def _related(
        self, test: Related, found: list[int], unique: bool, plural: bool = True
    ) -> list[int]:
        """ "The cup on the plate" is clear, however many plates there are, if one has a cup."""
        if test.anchor is None:
            return [one for one in found if self.survey.holds(Fact(test.relation, one))]
        each = members(test.anchor)
        options = [
            self._selector.fixture(member) or self._selector.fitting(member) for member in each
        ]
        ways: list[tuple[Anchor, ...]] = [(one,) for option in options for one in option]
        if test.anchors == 2:
            ways = [*(product(*options) if len(each) == 2 else combinations(options[0], 2))]
        passing = {
            way: [one for one in found if one not in way and self._stands(test, one, way)]
            for way in ways
        }
        passing = {way: numbers for way, numbers in passing.items() if numbers}
        fitting = {one for numbers in passing.values() for one in numbers}
        if self._selector.said.lenient and len(fitting) != 1 and not (test.converse or plural):
            rivals = [(one, way) for way in ways for one in found if one not in way]
            rivals = [
                (one, way) for one, way in rivals if not fitting or one in passing.get(way, ())
            ]
            if (best := best_fit(self.survey, test.relation, rivals)) is not None:
                return [best]
        single = len(each) == 1 and not test.anchor.plural and test.anchor.amount == "the"
        if unique and single and len({*map(tuple, passing.values())}) > 1:
            candidates = [way[0] for way in passing if isinstance(way[0], int)]
            return passing[(self._selector.ask(test.anchor, candidates, self._selector.which),)]
        if (
            test.anchor.plural
            and len(ways) > 1
            and test.relation not in ("", IN, ON, "near", "next to")
        ):
            every = test.anchors == 1  # left of the cups: of them all
            if every:
                return [one for one in found if all(one in passing.get(way, ()) for way in ways)]
        return [one for one in found if any(one in numbers for numbers in passing.values())]

    def _stands(self, test: Related, number: int, anchors: tuple[Anchor, ...]) -> bool:
        """An empty relation is "on or in it, or on something that is"."""
        anchor, relation = anchors[0], test.relation
        if test.converse and isinstance(anchor, int):
            number, anchor, anchors = anchor, number, (number,)
        if isinstance(anchor, Tabletop):
            if relation not in ("", IN, ON):
                raise BadInput("bad_sentence", f"Nothing can be {relation} the table.")
            return True if not relation else self._selector.support_of(number) is None
        if isinstance(anchor, int) and relation in ("", IN, ON):
            if number in self._selector.said.supports or not relation:
                below = self._selector.supports_of(number)
                return anchor in (below[:1] if relation == ON else below)
            if relation == ON and self._selector.support_of(number) == anchor:
                return True
        return self.survey.holds(Fact(relation or ON, number, anchors))
