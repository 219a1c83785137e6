"""The terms that could be meant on the tables of some showings, each with its cost.

A cost is how unlikely it is that people speak so, as a natural logarithm. The costs were set by
hand, so that a name beats a colour and that a place, and checked with `tutee bench watching`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scipy.cluster.hierarchy import linkage

from tutee.errors import BadInput
from tutee.tasks.demonstration import Thing
from tutee.tasks.watching.terms import ALIKE, RANKS, TWINS, Table, Term, distance

# The cost of naming a kind in each way.
_NAMED, _COLORED, _SHAPED, _CONTAINER, _ANYTHING = 0.4, 0.65, 0.55, 0.9, 1.0
_LOOSELY_SHAPED = 1.2  # more, for shapes that are hardly alike
# The further cost of singling objects out in each way.
_AND_COLOR, _ONLY_COLOR, _BY_SIZE, _BY_PLACE, _ANY_ONE = 1.2, 1.5, 1.7, 2.2, 2.8
_TOLD_BY_COLOR = 0.8  # "the red block", to tell it from the other blocks


@dataclass(frozen=True, eq=False)
class Option:
    term: Term
    cost: float
    found: tuple[list[Thing], ...]  # on each table


def options_on(tables: Sequence[Table], moved: Sequence[Thing] = ()) -> list[Option]:
    """A term for one object fits just one on every table."""
    options = []

    def offer(term: Term, cost: float) -> Option | None:
        found = tuple(term.select(table) for table in tables)
        counts = [len(each) for each in found]
        if not any(counts) or not (term.every or term.count or {*counts} == {1}):
            return None
        example = next(each for each in reversed(found) if each)[0]
        options.append(Option(replace(term, example=example), cost, found))
        return options[-1]

    colors = sorted({thing.color for table in tables for thing in table.things if thing.color})
    for kind, cost in [*_kinds(tables, moved), (Term(), _ANYTHING)]:
        every = offer(replace(kind, every=True), cost)
        if every is None or (offer(kind, cost) and kind.tests):
            continue
        for color in colors:
            colored = replace(kind, color=color)
            offer(replace(colored, every=True), cost + _AND_COLOR if kind.tests else _COLORED)
            alone = offer(colored, cost + (_TOLD_BY_COLOR if kind.tests else _ONLY_COLOR))
            if not alone and kind.tests and all(colored.select(table) for table in tables):
                offer(replace(colored, count=1), cost + _ANY_ONE + 0.5)
        for rank in RANKS:
            offer(replace(kind, rank=rank), cost + (_BY_SIZE if rank in RANKS[:2] else _BY_PLACE))
        for count in range(1, min(map(len, every.found))) if kind.tests else ():
            offer(replace(kind, count=count), cost + _ANY_ONE)
    for holder in [one for one in options if not (one.term.every or one.term.count)]:
        if holder.cost < _ANY_ONE:
            offer(Term(every=True, within=holder.term), _ANYTHING + holder.cost / 2)
    return options


def _kinds(tables: Sequence[Table], moved: Sequence[Thing]) -> Iterator[tuple[Term, float]]:
    things = [thing for table in tables for thing in table.things]
    for category in sorted({thing.category for thing in things if thing.category}):
        named = tuple(thing for thing in things if thing.category == category)
        yield Term(category=category, like=named), _NAMED
    yield Term(container=True), _CONTAINER
    # The sensor may make one of a kind look more like another, but the person has told them apart.
    if len(moved) > 1 and all(distance(one, other) < ALIKE for one in moved for other in moved):
        others = tuple(thing for thing in things if thing not in moved)
        yield Term(like=tuple(moved), unlike=others), _SHAPED + _LOOSELY_SHAPED
    # Shapes are joined from the most alike on. A group is a kind if the next is well apart.
    groups, spreads = [[thing] for thing in things], [0.0] * len(things)
    apart = [2 * ALIKE] * (2 * len(things))
    gaps = [distance(one, other) for at, one in enumerate(things) for other in things[at + 1 :]]
    for one, other, gap, _ in linkage(gaps, "single") if gaps else ():
        groups.append(groups[int(one)] + groups[int(other)])
        spreads.append(gap)
        apart[int(one)] = apart[int(other)] = gap
    for group, spread, gap in zip(groups, spreads, apart, strict=False):
        if spread < ALIKE and gap > max(1.1 * spread, 0.75 * TWINS):
            others = tuple(thing for thing in things if thing not in group)
            cost = _SHAPED + _LOOSELY_SHAPED * max(spread / TWINS - 1, 0)
            cost += 2.5 * _LOOSELY_SHAPED * max(1 - gap / ALIKE, 0)
            yield Term(like=tuple(group), unlike=others), cost


def term_for(name: str, table: Table) -> Term:
    """The likeliest way to mean this one object."""
    options = [one for one in options_on([table]) if not one.term.every and one.term.tests]
    fitting = [one for one in options if name in (thing.id for thing in one.found[0])]
    if not fitting:
        raise BadInput("bad_goal", f"The showing had no object {name}. See `tutee task show`.")
    return min(fitting, key=lambda one: one.cost).term
