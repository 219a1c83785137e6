"""One showing, as it is stored: the table before, what moved, and the words that held after."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from tutee.geometry.arrays import length
from tutee.goals.facts import ON, Fact, Region, Tabletop
from tutee.tasks.demonstration import Thing
from tutee.tasks.watching.changes import Whereabouts, whereabouts
from tutee.tasks.watching.terms import Point, Table
from tutee.world.world import World

NEXT_TO, NEAR, BETWEEN, UPRIGHT, SWAPPED = "next to", "near", "between", "upright", "in place of"
SIDES = {"in front of": (1, 0), "behind": (-1, 0), "left of": (0, -1), "right of": (0, 1)}
TABLE = str(Tabletop())
_FARTHEST = 0.4  # metres between two objects, of which one may be placed by the other
_MOST_ANCHORS, _MOST_ENDS = 8, 4  # of the nearest objects: for most words, and for `between`
_SAME_PLACE = 0.04  # metres between two positions that count as one
_LIKELY = 0.4  # people place things imprecisely, so a word that may hold is taken to


@dataclass(frozen=True)
class Pair:
    """How an object stands to none, one or two others. `on` is also `in`."""

    subject: str
    anchors: tuple[str, ...]
    words: tuple[str, ...]
    fresh: tuple[str, ...] = ()  # those of them that the showing made true
    gap: float = 0.0


@dataclass(frozen=True)
class Showing:
    table: Table  # as it was at first
    ends: dict[str, Point]  # of each object that is still there
    moved: dict[str, int]  # with the look by which it had reached its end
    pairs: tuple[Pair, ...]
    stops: tuple[Pair, ...] = ()  # where objects rested on the way

    @cached_property
    def about(self) -> dict[tuple[str, tuple[str, ...]], Pair]:
        return {(pair.subject, pair.anchors): pair for pair in self.pairs}

    @property
    def gone(self) -> list[Thing]:
        return [thing for thing in self.table.things if thing.id not in self.ends]

    def only(self, pairs: Sequence[Pair]) -> Showing:
        """As if making these true had been all of it."""
        moved = {pair.subject: 0 for pair in pairs if pair.fresh}
        return replace(self, moved=moved, pairs=tuple(pairs), stops=())


@dataclass(frozen=True)
class Vocabulary:
    scores: Callable[[World, Sequence[Fact]], list[float]]
    taught: Mapping[str, int]  # each concept's number of anchors
    regions: Sequence[Region]


def showing_of(
    looks: Sequence[World], things: Callable[[World], list[Thing]], words: Vocabulary
) -> Showing:
    """`looks` are of one table at rest, and number its objects alike while those stay put."""
    first, last = looks[0], looks[-1]
    steps = [whereabouts(first, later) for later in looks[1:]]
    end, known = steps[-1], things(first)
    if brought := {its.number: n for n, its in end.items() if n not in first.entities}:
        new = [thing for thing in things(last) if int(thing.id) in brought]
        known += [replace(one, id=str(brought[int(one.id)]), support=None) for one in new]
    moved, stops = {}, []
    for number, its in end.items():
        way = [step.get(number) for step in steps]
        there = [bool(at and math.dist(at.position, its.position) < _SAME_PLACE) for at in way]
        if its.moved:
            moved[str(number)] = there.index(True)
        for at in way:
            if at and at.moved and at.supports and at.supports[-1] not in its.supports:
                stops.append(Pair(str(number), (str(at.supports[-1]),), (ON,), (ON,)))
    table = Table.before(first.viewer, known)
    pairs = [pair for number in end for pair in _pairs(first, last, number, end, table, words)]
    ends = {str(number): its.position for number, its in end.items()}
    return Showing(table, ends, moved, tuple(pairs), tuple(dict.fromkeys(stops)))


def _pairs(
    first: World,
    last: World,
    number: int,
    end: Mapping[int, Whereabouts],
    table: Table,
    words: Vocabulary,
) -> Iterator[Pair]:
    its, name = end[number], str(number)
    was_on = table.thing(name).support

    def all_judged(asked: Mapping[tuple[int | Region, ...], Sequence[str]]) -> list[Pair]:
        """Words by their anchors. Many anchors take hardly longer than one."""

        def now(anchors: Sequence[int | Region]) -> tuple[int | Region, ...]:
            return tuple(end[one].number or 0 if isinstance(one, int) else one for one in anchors)

        tried = [(word, anchors) for anchors in asked for word in asked[anchors]]
        after = words.scores(last, [Fact(word, its.number or 0, now(at)) for word, at in tried])
        true = [one for one, score in zip(tried, after, strict=True) if score > _LIKELY]
        before = words.scores(first, [Fact(word, number, at) for word, at in true if its.moved])
        fresh = [one for one, score in zip(true, before, strict=False) if score < 0.5]
        return [
            Pair(name, tuple(map(str, anchors)), _said_of(anchors, true), _said_of(anchors, fresh))
            for anchors in asked
        ]

    def judged(anchors: Sequence[int | Region], tried: Sequence[str]) -> Pair:
        return all_judged({tuple(anchors): tried})[0]

    def taught(anchors: int) -> list[str]:
        return [word for word, count in words.taught.items() if count == anchors]

    for support in map(str, its.supports or [TABLE]):
        fresh = its.moved and support != (was_on or TABLE)
        pair = Pair(name, (support,), (ON,), (ON,) * fresh)
        if its.number and support != TABLE and end[int(support)].number:
            more = judged([int(support)], [word for word in taught(1) if word != ON])
            pair = replace(pair, words=(ON, *more.words), fresh=pair.fresh + more.fresh)
        yield pair
    if its.number is None or table.thing(name).fixed:
        return
    alone = judged([], [*dict.fromkeys([UPRIGHT, *taught(0)])])
    yield replace(alone, fresh=alone.fresh * its.tipped)  # else the guess of its pose has changed
    for region in words.regions if first.calibrated else ():
        yield judged([region], [ON])

    surface = KDTree(last.entity(its.number).shape.skin[::2, :2])
    gaps = {
        other: float(surface.query(last.entity(at.number).shape.skin[::4, :2])[0].min())
        for other, at in end.items()
        if at.number and other != number and other not in its.supports
        if number not in at.supports and math.dist(at.position, its.position) < 2 * _FARTHEST
    }
    nearest = sorted((one for one in gaps if gaps[one] < _FARTHEST), key=gaps.__getitem__)
    asked: dict[tuple[int | Region, ...], list[str]] = {(other,): [] for other in gaps}
    for other in nearest[:_MOST_ANCHORS]:
        way = table.as_seen(np.subtract(its.position, end[other].position))
        sides = [word for word, side in SIDES.items() if way @ side > 0.55 * length(way)]
        tried = [*dict.fromkeys([NEXT_TO, NEAR, *sides, *taught(1)])]
        asked[other,] = [word for word in tried if word != ON]
    for other, found in zip(gaps, all_judged(asked), strict=True):
        pair = replace(found, gap=round(gaps[other], 3))
        began = table.thing(str(other)).position
        if its.moved and end[other].moved and math.dist(its.position, began) < _SAME_PLACE:
            pair = replace(pair, words=(*pair.words, SWAPPED), fresh=(*pair.fresh, SWAPPED))
        yield pair
    for one, other in combinations(sorted(nearest[:_MOST_ENDS]), 2) if its.moved else ():
        ways = np.subtract([end[one].position, end[other].position], its.position)
        tried = [*dict.fromkeys([BETWEEN] * bool(ways[0] @ ways[1] < 0) + taught(2))]
        if (pair := judged([one, other], tried)).words:
            yield pair
            yield replace(pair, anchors=pair.anchors[::-1])


def _said_of(anchors: object, said: Sequence[tuple[str, object]]) -> tuple[str, ...]:
    return tuple(word for word, at in said if at == anchors)
