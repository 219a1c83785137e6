"""Every clause that fits all showings, with the moves that it explains and what it is worth."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from tutee.goals.facts import ON
from tutee.tasks.watching.clauses import Cast, Clause
from tutee.tasks.watching.evidence import fits_alone, fits_with_anchors
from tutee.tasks.watching.kinds import Option, options_on
from tutee.tasks.watching.showing import SWAPPED, Showing
from tutee.tasks.watching.terms import Term

Member = tuple[int, str]  # a showing, and one of its objects
# Costs and rewards, in the units of `kinds` and `evidence`. The first three are the costs of any
# clause, of pairing objects off, and of saying "all the others".
_CLAUSE, _SHARING_OUT, _ELSE = 0.5, 0.7, 0.9
_ALSO_OF_THE_KIND = 0.8  # each further object that was treated alike, while others were not
_MATCHING_COLOR = 1.2  # each object that went to its own colour
_EVERY_OF_ONE = 1.0  # to say "every" of what was never there twice
_NO_CONTRAST = 0.8  # to name a kind, though no object of another kind was left alone
_LEFT_ALONE = 1.0  # a showing in which "the cup" happened to be right already


@dataclass(frozen=True, eq=False)
class Candidate:
    clause: Clause
    casts: tuple[tuple[Cast, ...], ...]  # in each showing
    explains: frozenset[Member]
    anchors: frozenset[Member]
    worth: float
    anchor_cost: float  # paid once, however many clauses have that anchor

    @property
    def reading(self) -> tuple[object, ...]:
        """Equal for those that differ only in how they name one object, or a kind."""
        clause, subject = self.clause, self.clause.subject
        kind = tuple(test.replace("category", "shape") for test in subject.tests)
        order = "size" if clause.order else clause.sequence
        shape = clause.form, clause.words, clause.pairing, order
        return self.casts, shape, kind if subject.every else None


def candidates(showings: Sequence[Showing], rarity: Mapping[str, float]) -> list[Candidate]:
    moved = [showing.table.thing(name) for showing in showings for name in showing.moved]
    options = options_on([showing.table for showing in showings], moved)
    subjects = [one for one in options if _share_moved(one, showings) > 0]
    whole = [one for one in subjects if one.term.tests and not one.term.count]
    whole = [one for one in whole if one.cost < 2 and _share_moved(one, showings) == 1]
    subjects += [_all_but(one, showings) for one in whole]
    found: dict[object, Candidate] = {}
    anchorings = list(_anchorings(options, showings))
    for subject in subjects:
        for clause, anchors in anchorings:
            clause = replace(clause, subject=subject.term)
            if clause.pairing == "one" or subject.term.every:
                for one in _fitting(clause, subject, anchors, showings, rarity):
                    key = one.reading, one.clause.order, subject.term.tests
                    if key not in found or _net(one) > _net(found[key]):
                        found[key] = one
    return list(found.values())


def _net(candidate: Candidate) -> float:
    return candidate.worth - candidate.anchor_cost


def _share_moved(option: Option, showings: Sequence[Showing]) -> float:
    both = zip(option.found, showings, strict=True)
    moved = [thing.id in showing.moved for things, showing in both for thing in things]
    return sum(moved) / len(moved)


def _all_but(option: Option, showings: Sequence[Showing]) -> Option:
    term = Term(every=True, but=option.term)
    found = tuple(term.select(showing.table) for showing in showings)
    return Option(term, 1.0 + _ELSE, found)


def _anchorings(
    options: Sequence[Option], showings: Sequence[Showing]
) -> Iterator[tuple[Clause, tuple[Option, ...]]]:
    """Clauses that lack a subject. Each object is named in its cheapest way."""
    bare, cheapest = Clause(Term()), dict[object, Option]()
    for one in sorted(options, key=lambda one: one.cost):
        if (one.term.count or 1) == 1 and one.term.tests and not one.term.within:
            names = tuple(tuple(thing.id for thing in things) for things in one.found)
            cheapest.setdefault((one.term.every, names), one)
    singles = [one for one in cheapest.values() if not one.term.every]
    yield bare, ()
    for one in singles:
        yield replace(bare, anchors=(one.term,)), (one,)
    for one in cheapest.values():
        if one.term.every and max(map(len, one.found)) > 1:
            yield replace(bare, anchors=(one.term,), pairing="color"), (one,)
            yield replace(bare, anchors=(one.term,), pairing="each"), (one,)
    anchors = {pair.anchors for pair in showings[-1].pairs if pair.fresh}
    for one, other in combinations(singles, 2):
        if (one.found[-1][0].id, other.found[-1][0].id) in anchors:
            yield replace(bare, anchors=(one.term, other.term)), (one, other)
    for place in sorted({name for each in anchors for name in each} - showings[-1].ends.keys()):
        option = Option(Term(place=place), 0.0, tuple([] for _ in showings))
        yield replace(bare, anchors=(option.term,)), (option,)


def _fitting(
    clause: Clause,
    subject: Option,
    anchors: Sequence[Option],
    showings: Sequence[Showing],
    rarity: Mapping[str, float],
) -> Iterator[Candidate]:
    # What is too large to go in is not meant by "everything", so resting words are cast apart.
    for words in [(), (ON,)] if anchors and {*subject.term.tests} <= {"but"} else [()]:
        cast = replace(clause, words=words).casts
        casts = tuple(
            tuple(cast(subject.found[at], [one.found[at] for one in anchors], showing.ends))
            for at, showing in enumerate(showings)
        )
        if not (all(casts) or (subject.term.every and any(casts))):
            continue
        if clause.pairing != "one" and max(map(len, casts)) < 2:
            continue
        shown = list(zip(showings, casts, strict=True))
        fits = [
            *fits_with_anchors(clause, shown, rarity),
            *([] if anchors else fits_alone(clause, shown)),
        ]
        for fitted, evidence in fits:
            if (ON in fitted.words) == bool(words) or not {*subject.term.tests} <= {"but"}:
                yield _candidate(fitted, evidence, subject, anchors, showings, casts)


def _candidate(
    clause: Clause,
    evidence: float,
    subject: Option,
    anchors: Sequence[Option],
    showings: Sequence[Showing],
    casts: tuple[tuple[Cast, ...], ...],
) -> Candidate:
    members = {(at, name) for at, each in enumerate(casts) for name, _ in each}
    explains = {(at, name) for at, name in members if name in showings[at].moved}
    used = {(at, one) for at, each in enumerate(casts) for _, its in each for one in its}
    if clause.form == "stack":  # its base may have a place of its own
        used = {
            (at, name)
            for at, name in members
            if not any(ON in _words(showings[at], name, other) for other, _ in casts[at])
        }
        explains -= used
    worth = evidence - subject.cost - _CLAUSE - _SHARING_OUT * (clause.pairing != "one")
    if clause.pairing == "color":
        worth += _MATCHING_COLOR * (len(explains) if len(used) > len(showings) else -2)
    worth -= _EVERY_OF_ONE * (subject.term.every and max(map(len, casts)) < 2)
    if not subject.term.every:
        worth -= _LEFT_ALONE * len(members - explains)
    elif {*subject.term.tests} - {"but"} and _stands_out(clause, showings, members, used):
        worth += _ALSO_OF_THE_KIND * (len(explains) - len({at for at, _ in explains}))
    # Whoever means only some shows others too, and two are of one colour by chance.
    by_chance = clause.pairing == "color" or (subject.term.color and len(members) < 3)
    if subject.term.every and subject.term.tests and by_chance:
        worth -= _NO_CONTRAST * all(
            (at, name) in members | used for at, one in enumerate(showings) for name in one.ends
        )
    return Candidate(
        clause,
        casts,
        frozenset(explains),
        frozenset(() if SWAPPED in clause.words else used),
        worth,
        sum(one.cost + 0.2 for one in anchors),
    )


def _words(showing: Showing, name: str, anchor: str) -> tuple[str, ...]:
    pair = showing.about.get((name, (anchor,)))
    return pair.words if pair else ()


def _stands_out(
    clause: Clause, showings: Sequence[Showing], members: set[Member], anchors: set[Member]
) -> bool:
    """Whether there were other objects, and none of those was put in the same place."""
    others = {(at, name) for at, showing in enumerate(showings) for name in showing.ends}
    others -= members | anchors
    return bool(others) and not any(
        clause.words and {*clause.words} <= {*_words(showings[at], name, anchor)}
        for at, name in others
        for where, anchor in anchors
        if where == at and name in showings[at].moved
    )
