"""A task that was shown to the robot, as it is stored, and what was meant by it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from tutee.errors import BadInput, Unknown
from tutee.goals.facts import AT, Anchor, Fact, Region, Spot, Tabletop
from tutee.mapping.item import Item
from tutee.tasks.learning.goal_inference import generalise
from tutee.tasks.strips import as_tuples

_PLACE = "place"  # the kind of a region or a spot
_SAME_PLACE = 0.04  # metres between two spots that count as one


@dataclass(frozen=True)
class Thing:
    """An object as it was first seen."""

    id: str  # its number
    category: str | None
    hue: float | None
    size: tuple[float, float, float]  # long side, short side, height
    position: tuple[float, float]
    affordances: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    color: str | None = None
    depth: float = 0.0  # of its hollow
    fills: tuple[float, float] = (1.0, 1.0)  # the shares of its box's base and volume
    support: str | None = None
    fixed: bool = False

    @property
    def item(self) -> Item:
        uses = [*self.affordances, *([f"be:{self.category}"] if self.category else [])]
        area = max(self.size[0] * self.size[1], 1e-6)
        return Item(self.hue, area, self.position, uses, self.properties)

    def __str__(self) -> str:
        return f"{self.category or 'object'} {self.id}"


@dataclass(frozen=True)
class Move:
    """A step's fact, as it is stored."""

    moving: str  # an object's number
    relation: str  # a concept, a chain or `at`
    anchor: str | None = None  # an object's number, a region's name, `the table` or `x,y`
    lasts: bool = True  # whether it still held when the task ended
    second: str | None = None  # anchor, as `between` has
    held_at_first: bool = False

    @staticmethod
    def of(fact: Fact) -> Move:
        anchor, second, *_ = (*map(str, fact.anchors), None, None)
        return Move(str(fact.subject), fact.relation, anchor, second=second)

    def fact(self, numbers: Mapping[str, int], region: Callable[[str], Region]) -> Fact:
        def meant(anchor: str) -> Anchor:
            if anchor.isdecimal():
                return numbers[anchor]
            return Tabletop() if anchor == str(Tabletop()) else region(anchor)

        anchors = (Spot(*self.spot),) if self.spot else tuple(map(meant, self.anchors))
        return Fact(self.relation, numbers[self.moving], anchors)

    @property
    def anchors(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.anchor, self.second)))

    @property
    def spot(self) -> tuple[float, float] | None:
        x, _, y = (self.anchor or "").partition(",")
        return (float(x), float(y)) if self.relation == AT else None

    def __str__(self) -> str:
        return self.in_words({})

    def in_words(self, things: Mapping[str, object]) -> str:
        moving, *anchors = (str(things.get(name, name)) for name in (self.moving, *self.anchors))
        return f"place {moving} {self.relation} {' and '.join(anchors)}".strip()


@dataclass(frozen=True)
class Demonstration:
    things: tuple[Thing, ...]  # all that were on the table
    moves: tuple[Move, ...]
    arguments: tuple[str, ...] = ()
    every: tuple[str, ...] = ()  # the categories of which every object is meant

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Demonstration:
        things = [{key: as_tuples(value) for key, value in each.items()} for each in data["things"]]
        return Demonstration(
            tuple(Thing(**fields) for fields in things),
            tuple(Move(**fields) for fields in data["moves"]),
            tuple(data["arguments"]),
            tuple(data["every"]),
        )

    @cached_property
    def participants(self) -> dict[str, Thing]:
        """The objects that take part, in the order of their first step."""
        things = {thing.id: thing for thing in self.things}
        named = [name for move in self.moves for name in (move.moving, *move.anchors)]
        return {name: things[name] for name in (*named, *self.arguments) if name in things}

    def role(self, name: str) -> tuple[object, ...]:
        """Equal for objects that the task treats alike."""
        if name in self.arguments or any(name in move.anchors for move in self.moves):
            return (name,)
        own = (move for move in self.moves if move.moving == name)
        return tuple(replace(move, moving="", held_at_first=False) for move in own)

    def with_inferred_goal(self, already: Iterable[Move]) -> Demonstration:
        """`already` has what held at the end for objects that nobody had to move."""
        facts = [
            (move.relation, move.moving, *move.anchors)
            for move in (*self.moves, *already)
            if move.lasts
        ]
        anchors = {anchor for move in self.moves for anchor in move.anchors}
        clauses = generalise(facts, self._kinds, {*self.arguments, *anchors})
        kinds = {clause.terms[0].kind for clause in clauses if clause.terms[0].name is None}
        return replace(self, every=tuple(sorted(filter(self._treated_alike, kinds))))

    def with_goal(self, category: str, every: bool) -> Demonstration:
        moved = {self.participants[move.moving].category or "" for move in self.moves} - {""}
        if category not in moved:
            raise Unknown("category", category, moved, "Name one that the task moves.")
        if every and not self._treated_alike(category):
            raise BadInput(
                "bad_goal",
                f"The task cannot mean every {category}: it treats them differently, or one is an "
                "anchor or an argument. Teach it again with the same steps for each.",
            )
        others = {*self.every} - {category}
        return replace(self, every=tuple(sorted(others | {category} if every else others)))

    @cached_property
    def swaps(self) -> dict[Move, str]:
        """Last steps to where another object began, if those objects changed places in a ring."""
        taken = {
            move: name
            for move in self.moves
            for name, thing in self.participants.items()
            if move.lasts and move.spot and name != move.moving
            if math.dist(move.spot, thing.position) < _SAME_PLACE
        }
        while True:
            ring = {move.moving for move in taken} & {*taken.values()}
            if all({move.moving, name} <= ring for move, name in taken.items()):
                return taken
            taken = {move: name for move, name in taken.items() if {move.moving, name} <= ring}

    def only_parks(self, index: int) -> bool:
        """Whether that step just cleared the way for others, which the planner sees to itself."""
        move, thing = self.moves[index], self.participants[self.moves[index].moving]
        later = [each.moving for each in self.moves[index + 1 :]]
        if move.lasts or move.moving not in later:
            return False
        meanwhile = self.moves[index + 1 :][: later.index(move.moving)]
        places = [(each.spot, _SAME_PLACE) for each in meanwhile if each.spot]
        places += [
            (other.position, other.size[1] / 2)
            for each in meanwhile
            for name in (each.moving, *each.anchors)
            if name != move.moving and (other := self.participants.get(name))
        ]
        return any(
            math.dist(place, thing.position) < max(radius, thing.size[1] / 2)
            for place, radius in places
        )

    def comes_back(self, move: Move) -> bool:
        """Whether all that its object ends in held before the task too: it goes there and back."""
        start = self.participants[move.moving].position
        ends = [each for each in self.moves if each.moving == move.moving and each.lasts]
        return bool(ends) and all(
            math.dist(end.spot, start) < _SAME_PLACE if end.spot else end.held_at_first
            for end in ends
        )

    def goal_in_words(self) -> str:
        def said(name: str) -> str:
            if name not in self.participants:
                return name
            category = self.participants[name].category or "object"
            if category in self.every:
                return f"every {category}"
            return f"{'the given' if name in self.arguments else 'this'} {category} ({name})"

        def clause(move: Move) -> str:
            if move in self.swaps:
                return f"{said(move.moving)} where {said(self.swaps[move])} was"
            anchors = " and ".join(map(said, move.anchors))
            return f"{said(move.moving)} {move.relation} {anchors}".strip()

        return "; ".join(dict.fromkeys(clause(move) for move in self.moves if move.lasts))

    def move_in_words(self, move: Move) -> str:
        return move.in_words(self.participants)

    @cached_property
    def _kinds(self) -> dict[str, str]:
        places = {anchor: _PLACE for move in self.moves for anchor in move.anchors}
        return places | {thing.id: thing.category or f"object{thing.id}." for thing in self.things}

    def _treated_alike(self, category: str) -> bool:
        names = [name for name, thing in self.participants.items() if thing.category == category]
        roles = {self.role(name) for name in names}
        return len(roles) == 1 and (names[0],) not in roles
