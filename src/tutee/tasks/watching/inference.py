"""The few clauses that explain the moves best, and the next best reading if it is close."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from tutee.goals.facts import ON
from tutee.tasks.watching.candidates import Candidate, Member, candidates
from tutee.tasks.watching.clauses import Clause
from tutee.tasks.watching.showing import Showing

_BEAM, _TRIED = 30, 14  # readings that are kept, and clauses that are tried for each object
# In the units of `evidence`.
_MADE_ROOM = 1.5  # a move needs no fact if the object is an anchor, or was in the way
_BY_ACCIDENT = (-3.0, 0.6)  # a move with no reason: in the only showing, and in one of several
_IN_PARALLEL = 1.5  # "the red ones here" makes "the blue ones there" likely
_CLOSE_CALL = 0.8  # a reading this near to the best is its rival
_ANSWERED = 3.0  # reward for a clause that the user's answers favour


@dataclass(frozen=True)
class Inferred:
    clauses: tuple[Clause, ...]
    rival: tuple[Clause, ...] | None
    explained: float  # the share of the latest showing's moves


@dataclass(frozen=True)
class _Reading:
    chosen: tuple[Candidate, ...] = ()
    settled: frozenset[Member] = frozenset()
    worth: float = 0.0


def infer(
    showings: Sequence[Showing],
    rarity: Mapping[str, float],
    is_favoured: Callable[[Clause], bool] = lambda _: False,
) -> Inferred:
    """Where things ended, how they were turned, and where they stopped are explained apart."""
    placed = [replace(one, pairs=tuple(p for p in one.pairs if p.anchors)) for one in showings]
    turned = [one.only([pair for pair in one.pairs if not pair.anchors]) for one in showings]
    stopped = [one.only(one.stops) for one in showings]
    turns, stops = (
        _best(part, rarity, is_favoured, words_only=True)[0] for part in (turned, stopped)
    )
    also = [one.clause for one in turns.chosen]
    also += [replace(one.clause, stop=True) for one in stops.chosen]
    excused = {member for one in turns.chosen for member in one.explains}
    best, *others = _best(placed, rarity, is_favoured, excused)
    rival = next((one for one in others if best.worth - one.worth < _CLOSE_CALL), None)

    def clauses(reading: _Reading) -> tuple[Clause, ...]:
        in_turn = sorted(reading.chosen, key=lambda one: _turn(one, showings))
        return (*(one.clause for one in in_turn), *also)

    latest = {(len(showings) - 1, name) for name in showings[-1].moved}
    covered = {m for one in best.chosen for m in one.explains | one.anchors} | excused
    share = len(latest & covered) / len(latest) if latest else float(bool(also))
    return Inferred(clauses(best), clauses(rival) if rival else None, share)


def _turn(candidate: Candidate, showings: Sequence[Showing]) -> tuple[bool, int]:
    first = min((showings[at].moved[name] for at, name in candidate.explains), default=0)
    return candidate.clause.subject.but is not None, first


def _best(
    showings: Sequence[Showing],
    rarity: Mapping[str, float],
    is_favoured: Callable[[Clause], bool],
    excused: set[Member] | None = None,
    words_only: bool = False,
) -> list[_Reading]:
    """A beam search, which settles the smallest object first. The best reading comes first."""
    moves = [(at, name) for at, showing in enumerate(showings) for name in showing.moved]
    if not moves:
        return [_Reading()]
    moves.sort(key=lambda move: showings[move[0]].table.thing(move[1]).size[0])
    excused = {
        *(excused or ()),
        *(move for move in moves if _made_room(showings[move[0]], move[1])),
    }
    found = [
        replace(one, worth=one.worth + _ANSWERED * is_favoured(one.clause))
        for one in candidates(showings, rarity)
        if one.explains and (one.clause.form == "words" or not words_only)
    ]
    found.sort(key=lambda one: (one.anchor_cost - one.worth) / len(one.explains))
    options = {move: [one for one in found if move in one.explains] for move in moves}
    accident = _BY_ACCIDENT[len(showings) > 1]
    hopes = {
        move: max([accident, *(one.worth / len(one.explains) for one in options[move])])
        for move in moves
    }

    def promise(reading: _Reading) -> float:
        explained = {move for one in reading.chosen for move in one.explains}
        anchors = {move for one in reading.chosen for move in one.anchors} | excused
        total = reading.worth
        for move in {*moves} - explained:
            bare = _MADE_ROOM if move in anchors else accident
            total += bare if move in reading.settled else max(bare, hopes[move])
        return total

    beam = [_Reading()]
    for move in moves:
        grown: list[_Reading] = []
        for reading in beam:
            if move not in reading.settled:
                free = [one for one in options[move] if not one.explains & reading.settled]
                grown += filter(None, (_with(reading, one) for one in free[:_TRIED]))
            grown.append(replace(reading, settled=reading.settled | {move}))
        distinct: dict[object, _Reading] = {}
        for reading in sorted(grown, key=promise, reverse=True):
            distinct.setdefault(frozenset(one.reading for one in reading.chosen), reading)
        beam = list(distinct.values())[:_BEAM]
    whole = [one for one in beam if _has_its_exceptions(one)] or beam
    return [replace(reading, worth=promise(reading)) for reading in whole]


def _has_its_exceptions(reading: _Reading) -> bool:
    """ "Everything else" needs a clause about what it leaves out."""
    subjects = [one.clause.subject for one in reading.chosen]
    return all(term.but is None or len(subjects) > 1 for term in subjects)


def _with(reading: _Reading, new: Candidate) -> _Reading | None:
    """None if objects would then be placed by each other, in a circle."""
    order: TopologicalSorter[Member] = TopologicalSorter()
    for one in (*reading.chosen, new):
        for at, casts in enumerate(one.casts):
            for name, anchors in casts if one.anchors else ():
                order.add((at, name), *((at, anchor) for anchor in anchors))
    try:
        order.prepare()
    except CycleError:
        return None
    worth, subject = reading.worth + new.worth, new.clause.subject
    if not any(one.anchors == new.anchors != frozenset() for one in reading.chosen):
        worth -= new.anchor_cost
    worth += _IN_PARALLEL * any(
        subject.every and subject.tests and not one.anchors & new.anchors
        for one in reading.chosen
        if one.clause.subject.every and one.clause.subject.tests == subject.tests
        if one.clause.form == new.clause.form and one.clause.words == new.clause.words
        if (ON in new.clause.words and new.clause.pairing == "one") or new.clause.form == "spot"
    )
    return _Reading((*reading.chosen, new), reading.settled | new.explains, worth)


def _made_room(showing: Showing, name: str) -> bool:
    """Whether it stood on what was moved, or where another went."""
    thing = showing.table.thing(name)
    return thing.support in showing.moved or any(
        math.dist(showing.ends[other], thing.position) < max(thing.size[1], 0.04)
        for other in showing.moved
        if other != name and (other, (name,)) in showing.about
    )
