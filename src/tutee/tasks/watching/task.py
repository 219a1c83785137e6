"""A watched task as it is stored: its showings, its goal, and what the user has said of that."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from tutee.errors import BadInput
from tutee.goals.facts import AT
from tutee.tasks.demonstration import Demonstration, Move
from tutee.tasks.store import WATCHED
from tutee.tasks.watching.clauses import Cast, Clause
from tutee.tasks.watching.inference import infer
from tutee.tasks.watching.showing import NEAR, SWAPPED, Showing
from tutee.tasks.watching.terms import Term

MOST_SHOWINGS = 5  # the latest are kept
_SAME_TASK = 0.5  # the share of a showing's moves that a goal shared with earlier ones explains


@dataclass(frozen=True)
class WatchedTask:
    showings: tuple[Showing, ...] = ()
    clauses: tuple[Clause, ...] = ()
    rival: tuple[Clause, ...] | None = None  # another reading, until the user has chosen
    # These outlast further showings.
    struck: tuple[Clause, ...] = ()
    added: tuple[Clause, ...] = ()
    favoured: tuple[Clause, ...] = ()

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> WatchedTask:
        return _adapter().validate_python(data[WATCHED])

    def to_json(self) -> dict[str, Any]:
        own = _adapter().dump_python(self, mode="json", exclude_defaults=True)
        return {**self.demonstration.to_json(), WATCHED: own}

    @property
    def facts(self) -> list[Clause]:
        """Its clauses, one word at a time."""
        return _facts(self.clauses)

    @property
    def options(self) -> tuple[list[Clause], ...]:
        """What each of two readings has that the other lacks."""
        if self.rival is None:
            return ()
        own = [one for one in self.clauses if one not in self.rival]
        return own, [one for one in self.rival if one not in self.clauses]

    @property
    def demonstration(self) -> Demonstration:
        """The latest showing as steps, whose objects are those that hints speak of."""
        showing, moves, kinds = self.showings[-1], [], set()
        for clause in self.clauses:
            for name, anchors in clause.casts_on(showing.table, showing.ends):
                spot = "{:.3f},{:.3f}".format(*showing.ends[name])
                anchor, second, *_ = *anchors, None, None
                words = [word for word in clause.words if word != SWAPPED]
                relation = " and ".join(words) or (NEAR if anchor else AT)
                anchor = spot if relation == AT else anchor
                moves.append(Move(name, relation, anchor, not clause.stop, second))
            kinds |= {term.category for term in clause.terms if term.every and term.category}
        return Demonstration(showing.table.things, tuple(moves), every=tuple(sorted(kinds)))

    def with_showing(self, showing: Showing, rarity: Mapping[str, float]) -> WatchedTask:
        """One that has little in common with the earlier ones begins the task anew."""
        task = replace(self, showings=(*self.showings, showing)[-MOST_SHOWINGS:])
        inferred = infer(task.showings, rarity, task._is_favoured)
        if self.showings and inferred.explained < _SAME_TASK:
            return WatchedTask().with_showing(showing, rarity)
        clauses = task._corrected(inferred.clauses)
        rival = inferred.rival and task._corrected(inferred.rival)
        differs = rival and {*map(str, rival)} != {*map(str, clauses)}
        return replace(task, clauses=clauses, rival=rival if differs else None)

    def fact(self, number: int) -> Clause:
        if not 0 < number <= len(self.facts):
            raise BadInput("bad_goal", f"There is no fact {number}. Give 1 to {len(self.facts)}.")
        return self.facts[number - 1]

    def without(self, fact: Clause) -> WatchedTask:
        added = _without(self.added, fact)
        struck = self.struck if fact in _facts(self.added) else (*self.struck, fact)
        clauses = _without(self.clauses, fact)
        return replace(self, clauses=clauses, rival=None, struck=struck, added=added)

    def including(self, fact: Clause) -> WatchedTask:
        if str(fact) in map(str, self.facts):
            return self
        return replace(self, clauses=(*self.clauses, fact), rival=None, added=(*self.added, fact))

    def with_subject(self, old: Term, new: Term) -> WatchedTask:
        """In every fact of those objects, since half of "left of and next to" is another wish."""
        task = self
        for fact in self.facts:
            if fact.subject == old:
                task = task.without(fact).including(replace(fact, subject=new))
        return task

    def answered(self, number: int) -> WatchedTask:
        if self.rival is None or number not in (1, 2):
            cause = "Give 1 or 2." if self.rival else "No question is open."
            raise BadInput("bad_goal", f"There is no reading {number} to choose. {cause}")
        clauses, chosen = (self.clauses, self.rival)[number - 1], self.options[number - 1]
        return replace(self, clauses=clauses, rival=None, favoured=(*self.favoured, *chosen))

    def is_the_same(self, one: Clause, other: Clause) -> bool:
        """By the objects that they are about in some showing, whatever they call them."""
        alike = (one.form, one.words, one.stop) == (other.form, other.words, other.stop)
        both = zip(self._casts(one), self._casts(other), strict=True)
        return alike and any(ours and ours == theirs for ours, theirs in both)

    def _casts(self, clause: Clause) -> list[list[Cast]]:
        return [clause.casts_on(showing.table, showing.ends) for showing in self.showings]

    def _is_favoured(self, clause: Clause) -> bool:
        return any(
            (one.subject.tests, one.subject.every) == (clause.subject.tests, clause.subject.every)
            and (one.order, one.sequence) == (clause.order, clause.sequence)
            and self.is_the_same(one, clause)
            for one in self.favoured
        )

    def _corrected(self, clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
        for fact in _facts(clauses):
            if any(self.is_the_same(fact, one) for one in (*self.struck, *_facts(self.added))):
                clauses = _without(clauses, fact)
        return *clauses, *self.added


def wider(term: Term) -> Term | None:
    """From one to all of its kind, then whatever their colour, and then to everything."""
    if not term.every:
        return replace(term, every=True, rank=None, count=None)
    if len(term.tests) > 1:
        return replace(term, color=None, within=None)
    return Term(every=True, example=term.example) if term.tests else None


def _facts(clauses: tuple[Clause, ...]) -> list[Clause]:
    return [
        fact
        for clause in clauses
        for fact in [replace(clause, words=(word,)) for word in clause.words] or [clause]
    ]


def _without(clauses: tuple[Clause, ...], fact: Clause) -> tuple[Clause, ...]:
    kept = []
    for clause in clauses:
        if fact not in _facts((clause,)):
            kept.append(clause)
        elif words := tuple(word for word in clause.words if word not in fact.words):
            kept.append(replace(clause, words=words))
    return tuple(kept)


@cache
def _adapter() -> TypeAdapter[WatchedTask]:
    return TypeAdapter(WatchedTask)
