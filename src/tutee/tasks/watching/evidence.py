"""How well a clause explains the moves of some showings, if it fits them at all.

Evidence is how unlikely it is that an object was set down so by chance, as a natural logarithm:
roughly the table's area over the area in which the clause would hold.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from tutee.geometry.arrays import Floats, angle_between, length
from tutee.goals.facts import ON
from tutee.tasks.watching.clauses import ORDERS, Cast, Clause
from tutee.tasks.watching.showing import (
    BETWEEN,
    NEAR,
    NEXT_TO,
    SIDES,
    SWAPPED,
    TABLE,
    Pair,
    Showing,
)

Shown = Sequence[tuple[Showing, Sequence[Cast]]]
Fit = tuple[Clause, float]
_TABLE_AREA = 0.35  # square metres that a person uses
# The evidence of one move, by how the object ends.
_RESTS, _IN_A_REGION, _TAKEN_OUT, _IN_A_ROW, _GROUPED = 5.5, 4.2, 4.0, 3.6, 2.6
_SAME_PLACE = 0.035  # metres from the mean, for a person who means one place
_ASKEW, _MOST_ASKEW = 0.55, 0.8  # radians off a side: where its word hardly fits, and does not
_CLOSE, _IN_ONE_ROW = 0.1, 0.16  # metres between neighbours, at most, in a group and in a row
_CROOKED = 0.02  # metres that a row's objects are off its line, on average


def fits_with_anchors(clause: Clause, shown: Shown, rarity: Mapping[str, float]) -> Iterator[Fit]:
    """The clause with each set of words that fits. `rarity` has each taught word's evidence."""
    cases = [(showing, showing.about.get(cast), cast) for showing, casts in shown for cast in casts]
    moves = [(showing, pair) for showing, pair, cast in cases if pair and cast[0] in showing.moved]
    stayed = [pair for showing, pair, cast in cases if cast[0] not in showing.moved]
    if not moves or None in stayed:
        return
    # One move in four may have missed, or be seen badly. What was left alone must have been right.
    count = len(cases) - len(stayed)
    shared = [
        word
        for word in dict.fromkeys(word for _, pair in moves for word in pair.words)
        if sum(word in pair.words for _, pair in moves) >= 0.75 * count
        if all(pair and word in pair.words for pair in stayed)
    ]

    def evidence(words: Sequence[str]) -> float:
        each = [_of_words(showing, pair, words, rarity) for showing, pair in moves]
        return sum(each) - 2.0 * (count - len(moves))

    sides = [word for word in shared if word in SIDES]
    askew = {
        side: np.mean([_off(showing, pair, side) for showing, pair in moves]) for side in sides
    }
    plain = (
        [min(sides, key=askew.__getitem__)] if min(askew.values(), default=9) < _MOST_ASKEW else []
    )
    plain += [word for word in (NEXT_TO, NEAR) if word in shared][:1]
    others = [[word] for word in shared if word not in (NEXT_TO, NEAR, *SIDES)]
    for words in filter(None, [plain, *others]):
        fresh = any({*words} & {*pair.fresh} for _, pair in moves)
        if fresh or (words is plain and NEXT_TO in plain):  # it may be set straight
            value = evidence(words) - 0.5 * (not fresh)
            if rarity.get(words[0], 0) > 1.2:  # the user's own word, where it says as much
                value = max(value, evidence([ON] if ON in shared else plain) + 0.6 * len(moves))
            yield replace(clause, words=tuple(words)), value
    if len(moves) == count and (arranged := _offset(clause, moves, stayed)):
        yield arranged


def _of_words(
    showing: Showing, pair: Pair, words: Sequence[str], rarity: Mapping[str, float]
) -> float:
    if not {*words} <= {*pair.words}:
        return -2.0
    total = 0.0
    for word in words:
        if word == ON:
            place = _TAKEN_OUT if pair.anchors == (TABLE,) else _IN_A_REGION
            total += (_RESTS if pair.anchors[0] in showing.ends else place) * (ON in pair.fresh)
        elif word == SWAPPED:
            total += _RESTS
        elif word == BETWEEN:
            one, other = (
                np.subtract(showing.ends[end], showing.ends[pair.subject]) for end in pair.anchors
            )
            total += 6.0 - 6.0 * float(length(one + other) / length(one - other))
            reach = max(_gap(showing, pair.subject, end) for end in pair.anchors)
            rest = showing.ends.keys() - {*pair.anchors}
            total -= 1.5 * any(_gap(showing, pair.subject, name) < reach for name in rest)
        elif word in SIDES:
            total += 1.4 - 1.8 * _off(showing, pair, word)
        elif word in (NEXT_TO, NEAR):
            total += max((2.3 - 8 * pair.gap) * (word == NEXT_TO), 0.9 - 2 * pair.gap)
        else:
            total += rarity.get(word, _IN_A_REGION)
    return total + _likely_anchor(showing, pair)


def _likely_anchor(showing: Showing, pair: Pair) -> float:
    """Small things are placed by large ones, and by what is in its place already."""
    if len(pair.anchors) != 1 or pair.anchors[0] not in showing.ends or SWAPPED in pair.words:
        return 0.0
    own, its = (showing.table.thing(one).size[0] for one in (pair.subject, *pair.anchors))
    too_late = showing.moved.get(pair.anchors[0], -1) > showing.moved[pair.subject]
    return float(np.clip(0.3 * math.log(its / own), -0.4, 0.4)) - 1.5 * too_late


def _way(showing: Showing, pair: Pair) -> Floats:
    ends = showing.ends
    return showing.table.as_seen(np.subtract(ends[pair.subject], ends[pair.anchors[0]]))


def _off(showing: Showing, pair: Pair, side: str) -> float:
    return float(angle_between(_way(showing, pair), np.array(SIDES[side], float)))


def _offset(
    clause: Clause, moves: Sequence[tuple[Showing, Pair]], stayed: Sequence[Pair | None]
) -> Fit | None:
    """The arrangement itself. It explains a single move better than words only where none fits."""
    first, pair = moves[0]
    if len(pair.anchors) != 1 or pair.anchors[0] not in first.ends or stayed:
        return None
    if any(ON in pair.words for _, pair in moves) or clause.subject.every != (
        clause.pairing != "one"
    ):
        return None
    ways = np.array([_way(*move) for move in moves])
    if length(ways - ways.mean(axis=0)).max() > _SAME_PLACE:
        return None
    gap = float(np.mean([pair.gap for _, pair in moves]))
    apart = gap > _CLOSE / 2
    wordless = apart and min(_off(first, pair, side) for side in SIDES) > _ASKEW
    value = 1.2 - 1.5 * gap + 1.3 * wordless + (3.0 if apart else 1.5) * (len(moves) - 1)
    x, y = ways.mean(axis=0).round(3).tolist()
    value += sum(_likely_anchor(*move) for move in moves)
    return replace(clause, form="offset", point=(x, y)), value


def fits_alone(clause: Clause, shown: Shown) -> Iterator[Fit]:
    """Arrangements of its objects among themselves, and places on the table."""
    groups = [(showing, [name for name, _ in casts]) for showing, casts in shown if casts]
    moved = sum(name in showing.moved for showing, names in groups for name in names)
    several = [(showing, names) for showing, names in groups if len(names) > 1]
    if not moved:
        return
    if clause.subject.every and several == groups:
        yield from _stack(clause, groups)
    if not all((name, (TABLE,)) in showing.about for showing, names in groups for name in names):
        return
    ends = np.array([showing.ends[name] for showing, names in groups for name in names])
    x, y = ends.mean(axis=0).round(3).tolist()
    reach, most = float(length(ends - (x, y)).max()), max(len(names) for _, names in groups)
    if most == 1 and reach < _SAME_PLACE and not clause.subject.every:
        yield replace(clause, form="spot", point=(x, y)), 0.5 + 4.0 * (moved - 1)
    if not clause.subject.every or moved < 2 or several != groups:
        return
    side = 2 * reach + 0.08
    spread = round(side / math.sqrt(most), 3)
    value = moved * math.log(_TABLE_AREA / side**2) - 3.0
    yield replace(clause, form="spot", point=(x, y), spread=spread), value
    if all(_is_one_group(*group) for group in groups):
        yield replace(clause, form="together"), 1.8 * moved - 1.1 * len(groups)
    yield from _row(clause, groups, moved)
    if not clause.subject.color and all(_is_sorted(*group) for group in groups):
        yield replace(clause, form="colors"), _GROUPED * moved - 2.5 * len(groups)


_Groups = Sequence[tuple[Showing, list[str]]]


def _stack(clause: Clause, groups: _Groups) -> Iterator[Fit]:
    stacks, value = [], 0.0
    for showing, names in groups:
        below = {name: _support(showing, name) for name in names}
        stack = [name for name in names if below[name] not in names]
        for under in stack:
            stack += [name for name in names if below[name] == under]
        if len(stack) < len(names) or any(below[top] != under for under, top in pairwise(stack)):
            return
        stacks.append((showing, stack))
        value += _RESTS * sum(name in showing.moved for name in stack[1:])
    # Two objects are no stack yet, but one on another.
    value -= 4.5 * (max(len(names) for _, names in groups) < 3)
    yield from _ordered(replace(clause, form="stack"), stacks, value)


def _support(showing: Showing, name: str) -> str | None:
    rests = (pair for pair in showing.pairs if pair.subject == name and ON in pair.words)
    return next((pair.anchors[0] for pair in rests), None)


def _row(clause: Clause, groups: _Groups, moved: int) -> Iterator[Fit]:
    rows, ways, value = [], [], _IN_A_ROW * moved
    for showing, names in groups:
        places = np.array([showing.table.as_seen(showing.ends[name]) for name in names])
        places -= places.mean(axis=0)
        along, across = np.linalg.svd(places)[2]
        ways.append(bool(abs(along[0]) > abs(along[1])))
        row = [names[at] for at in np.argsort(-places[:, 0] if ways[-1] else places[:, 1])]
        crooked = float(np.sqrt(np.mean((places @ across) ** 2)))
        if crooked > _CROOKED or any(_gap(showing, *pair) > _IN_ONE_ROW for pair in pairwise(row)):
            return
        sizes = [showing.table.thing(name).size[1] for name in row]
        laid_round = max(sizes[1:-1], default=0) > 1.7 * max(sizes[0], sizes[-1])  # as a plate is
        value -= 30 * crooked * len(row) + 1.8 * ({*row} <= {*showing.moved}) + 3.5 * laid_round
        rows.append((showing, row))
    if max(len(row) for _, row in rows) > 2:
        yield from _ordered(replace(clause, form="row", depthwise=all(ways)), rows, value)


def _ordered(clause: Clause, lines: _Groups, value: float) -> Iterator[Fit]:
    yield clause, value
    things = [[showing.table.thing(name) for name in names] for showing, names in lines]
    luck = sum(min(math.lgamma(len(line) + 1), 3.0) for line in things)
    for turn, (order, measure) in enumerate(ORDERS.items()):
        values = [np.array([*map(measure, line)]) for line in things]
        if all(np.diff(line).min() > -0.04 and line[-1] - line[0] > 0.12 for line in values):
            usual = clause.form == "stack" and order == "widest first"
            yield (
                replace(clause, order=order),
                value + luck - 0.3 - (-0.1 if usual else 0.02 * turn),
            )
    for marks in (
        [[t.category for t in line] for line in things],
        [[t.color for t in line] for line in things],
    ):
        longest = max(marks, key=len)
        sequence = tuple(dict.fromkeys(filter(None, longest)))
        listed = replace(clause, sequence=sequence)
        if len(sequence) > 1 and all(listed.in_order(line) == line for line in things):
            again = sum(
                math.lgamma(len({*line} & {*sequence}) + 1) for line in marks if line is not longest
            )
            if None not in longest and (again or len(things) == 1):
                yield listed, value + 0.2 + again


def _gap(showing: Showing, one: str, other: str) -> float:
    pair = showing.about.get((one, (other,)))
    return pair.gap if pair else math.inf


def _is_one_group(showing: Showing, names: Sequence[str]) -> bool:
    close = np.array([[_gap(showing, one, other) < _CLOSE for other in names] for one in names])
    return bool(connected_components(close, directed=False)[0] == 1)


def _is_sorted(showing: Showing, names: Sequence[str]) -> bool:
    """By colour, with no object nearer to another colour than to its own."""
    colors = {name: showing.table.thing(name).color for name in names}
    piles = [[name for name in names if colors[name] == color] for color in {*colors.values()}]
    if not 1 < len(piles) < len(names) or None in colors.values():
        return False
    for pile in piles:
        for one in pile:
            own = min(
                (_gap(showing, one, other) for other in pile if other != one), default=_CLOSE / 2
            )
            if any(_gap(showing, one, other) < own for other in names if other not in pile):
                return False
    return all(_is_one_group(showing, pile) for pile in piles)
