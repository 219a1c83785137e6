"""A task that was shown to the robot, and the planning domain that it amounts to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from tutee.errors import BadInput, Unknown
from tutee.mapping.item import Item
from tutee.tasks.experience import Experience
from tutee.tasks.learning.goal_inference import Clause, Term, generalise
from tutee.tasks.strips import ANY_TYPE, Atom, Domain, Operator, Problem, as_tuples

_PLACE = "place"  # the kind of a region or a spot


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

    @property
    def item(self) -> Item:
        uses = [*self.affordances, *([f"be:{self.category}"] if self.category else [])]
        area = max(self.size[0] * self.size[1], 1e-6)
        return Item(self.hue, area, self.position, uses, self.properties)

    def __str__(self) -> str:
        return f"{self.category or 'object'} {self.id}"


@dataclass(frozen=True)
class Move:
    moving: str  # an object's number
    relation: str  # a concept, a chain or `at`
    anchor: str | None = None  # an object's number, a region's name or `x,y`
    lasts: bool = True  # whether it still held when the task ended

    def __str__(self) -> str:
        return " ".join(filter(None, ("place", self.moving, self.relation, self.anchor)))

    def in_words(self, things: Mapping[str, Thing]) -> str:
        moving, anchor = (things.get(name or "", name) for name in (self.moving, self.anchor))
        return str(Move(str(moving), self.relation, None if anchor is None else str(anchor)))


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
    def cast(self) -> dict[str, Thing]:
        """The objects that take part, in the order of their first step."""
        things = {thing.id: thing for thing in self.things}
        named = [name for move in self.moves for name in (move.moving, move.anchor)]
        return {name: things[name] for name in (*named, *self.arguments) if name in things}

    def role(self, name: str) -> tuple[object, ...]:
        """Equal for objects that the task treats alike."""
        if name in self.arguments or any(move.anchor == name for move in self.moves):
            return (name,)
        return tuple(replace(move, moving="") for move in self.moves if move.moving == name)

    def with_inferred_goal(self, already: Iterable[Move]) -> Demonstration:
        """`already` has what held at the end for objects that nobody had to move."""
        facts = [
            (move.relation, move.moving, *filter(None, [move.anchor]))
            for move in (*self.moves, *already)
            if move.lasts
        ]
        anchors = {move.anchor or "" for move in self.moves}
        clauses = generalise(facts, self._kinds, {*self.arguments, *anchors})
        kinds = {clause.terms[0].kind for clause in clauses if clause.terms[0].name is None}
        return replace(self, every=tuple(sorted(filter(self._treated_alike, kinds))))

    def with_goal(self, category: str, every: bool) -> Demonstration:
        moved = {self.cast[move.moving].category or "" for move in self.moves} - {""}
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
    def clauses(self) -> dict[Clause, Move]:
        """The goal, with a step that shows each part. The predicate is numbered by that step."""
        first: dict[Move, int] = {}
        for index, move in enumerate(self.moves):
            first.setdefault(self._general(move), index)
        return {
            self._clause(self.moves[index], index): self.moves[index] for index in first.values()
        }

    @cached_property
    def experience(self) -> Experience:
        """An operator for each part of the goal, which makes its relation hold."""
        operators = {}
        for clause in self.clauses:
            parameters = ("?moving", "?anchor")[: len(clause.terms)]
            types = ((ANY_TYPE,),) * len(parameters)
            effect = (clause.predicate, *parameters)
            operators[clause.predicate] = Operator(effect[0], parameters, types, (), (effect,), ())
        arities = {name: len(operator.parameters) for name, operator in operators.items()}
        names = {self._general(move): clause.predicate for clause, move in self.clauses.items()}
        plan: list[Atom] = [
            (names[self._general(move)], move.moving, *filter(None, [move.anchor]))
            for move in self.moves
        ]
        domain = Domain("table", {}, {}, arities, operators)
        return Experience(Problem(domain, self._kinds, (), tuple(dict.fromkeys(plan))), tuple(plan))

    def goal_in_words(self) -> str:
        def said(term: Term) -> str:
            if term.name is None:
                return f"every {term.kind}"
            if term.name in self.arguments:
                return f"the given {self.cast[term.name].category or 'object'} ({term.name})"
            if term.name in self.cast:
                return f"this {self.cast[term.name].category or 'object'} ({term.name})"
            return term.name

        return "; ".join(
            " ".join([said(clause.terms[0]), move.relation, *map(said, clause.terms[1:])])
            for clause, move in self.clauses.items()
            if move.lasts
        )

    def move_in_words(self, move: Move) -> str:
        return move.in_words(self.cast)

    @cached_property
    def _kinds(self) -> dict[str, str]:
        places = {move.anchor: _PLACE for move in self.moves if move.anchor}
        return places | {thing.id: thing.category or f"object{thing.id}." for thing in self.things}

    def _treated_alike(self, category: str) -> bool:
        names = [name for name, thing in self.cast.items() if thing.category == category]
        roles = {self.role(name) for name in names}
        return len(roles) == 1 and (names[0],) not in roles

    def _general(self, move: Move) -> Move:
        category = self.cast[move.moving].category
        return replace(move, moving=category) if category in self.every else move

    def _clause(self, move: Move, index: int) -> Clause:
        kind = self._kinds[move.moving]
        terms = [Term(kind, None if kind in self.every else move.moving)]
        terms += [Term(self._kinds[move.anchor], move.anchor)] if move.anchor else []
        return Clause(f"{index + 1}. {move.relation}", tuple(terms))
