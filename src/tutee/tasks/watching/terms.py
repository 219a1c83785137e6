"""Ways to say which objects are meant, that carry over from one table to another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.viewer import viewer_from_world
from tutee.language.survey import DEEP
from tutee.tasks.demonstration import Thing

Point = tuple[float, float]
# Distances between shapes, from generated objects: within one category most are under the first.
ALIKE, TWINS = 0.8, 0.42
_CONTAINER = 0.1  # its least width; a cup is narrower
RANKS = ("biggest", "smallest", "leftmost", "rightmost")


@dataclass(frozen=True)
class Table:
    things: tuple[Thing, ...]
    front: Point  # the direction toward the viewer

    @staticmethod
    def before(viewer: Point, things: Sequence[Thing]) -> Table:
        x, y = viewer_from_world(viewer)[0, :2].tolist()
        return Table(tuple(things), (x, y))

    def thing(self, name: str) -> Thing:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Thing]:
        return {thing.id: thing for thing in self.things}

    def as_seen(self, way: Floats | Point) -> Floats:
        """Toward the viewer, and to the viewer's right."""
        x, y = self.front
        seen: Floats = np.array([[x, y], [-y, x]]) @ way
        return seen

    def in_the_world(self, seen: Point) -> Floats:
        x, y = self.front
        way: Floats = np.array([[x, -y], [y, x]]) @ seen
        return way


@dataclass(frozen=True)
class Term:
    """With none of its tests, it is everything."""

    every: bool = False
    category: str | None = None
    color: str | None = None
    like: tuple[Thing, ...] = ()  # of a kind that has no name, or is not always recognised
    unlike: tuple[Thing, ...] = ()
    container: bool = False
    within: Term | None = None
    but: Term | None = None
    rank: str | None = None
    count: int | None = None  # any so many of them
    place: str | None = None  # a region, or the table
    example: Thing | None = None  # one that was meant in the latest showing

    @property
    def tests(self) -> tuple[str, ...]:
        kind = "category" if self.category else "shape" if self.like else ""
        others = ("color", "container", "within", "but", "rank", "count", "place")
        return (*filter(None, [kind]), *(test for test in others if getattr(self, test)))

    def select(self, table: Table) -> list[Thing]:
        found = [thing for thing in table.things if self._is_of_the_kind(thing)]
        if self.color:
            found = [thing for thing in found if thing.color == self.color]
        if self.container:
            found = [thing for thing in found if is_container(thing)]
        if self.within:
            holders = {thing.id for thing in self.within.select(table)}
            found = [thing for thing in found if thing.support in holders]
        if self.but:
            left_out = self.but.select(table)
            found = [thing for thing in found if thing not in left_out]
        if self.rank and len(found) > 1:
            by_size, sign = self.rank in RANKS[:2], 1 if self.rank in RANKS[1:3] else -1
            values = [bulk(one) if by_size else table.as_seen(one.position)[1] for one in found]
            order = np.argsort(sign * np.array(values))
            clear = abs(values[order[0]] - values[order[1]]) > 0.06  # as a share, or in metres
            found = [found[at] for at in order[: 1 if clear else 2]]
        return found

    def standing_for(self, targets: Sequence[Thing], table: Table) -> Term:
        """Of the same sort, but for these objects."""
        first, others = targets[0], [one for one in table.things if one not in targets]
        term = replace(self, example=first, color=self.color and first.color, within=None)
        if self.category or self.like:
            apart = [one for one in others if min(distance(one, t) for t in targets) > TWINS]
            term = replace(term, category=first.category, like=tuple(targets), unlike=tuple(apart))
        return replace(term, container=self.container and is_container(first))

    def __str__(self) -> str:
        if self.place:
            return self.place if self.place.startswith("the ") else f"the {self.place}"
        noun = "container" if self.container else "object"
        if self.category or self.like:
            noun = self.category or shape_word(self.like[0])
        kind = " ".join(filter(None, [self.rank, self.color, noun]))
        article = "every" if self.every else "the"
        words = f"{article} {kind}".replace("every object", "everything")
        if self.count:
            words = f"{self.count} of the {kind}s" if self.count > 1 else f"any one {kind}"
        return words + f" from {self.within}" * bool(self.within) + " else" * bool(self.but)

    def _is_of_the_kind(self, thing: Thing) -> bool:
        if self.place or (self.category and (thing.category or not self.like)):
            return not self.place and thing.category == self.category
        if not self.like:
            return True
        nearest = min(distance(thing, one) for one in self.like)
        limit = TWINS if self.category else ALIKE
        return nearest < min([limit, *(distance(thing, one) for one in self.unlike)])


def is_container(thing: Thing) -> bool:
    return thing.depth > 0 and thing.size[1] > _CONTAINER


def bulk(thing: Thing) -> float:
    """The logarithm of its mean side."""
    return float(np.log(np.maximum(thing.size, 0.002)).mean())


def distance(one: Thing, other: Thing) -> float:
    """Between their shapes. Proportions count for more than size."""
    return math.dist(_form(one), _form(other))


@lru_cache(maxsize=512)
def _form(thing: Thing) -> tuple[float, ...]:
    sides = np.log(np.add(thing.size, 0.01))
    hollow = 0.8 * (thing.depth > 0)
    return sides.mean(), *(1.5 * (sides - sides.mean())), *np.multiply(thing.fills, 4.0), hollow


def shape_word(thing: Thing) -> str:
    """What to call an object of no known category."""
    (long, short, height), (outline, volume) = thing.size, thing.fills
    if is_container(thing):
        round_ = outline < 0.87
        return ("bowl" if thing.depth > DEEP else "plate") + "-shaped object" if round_ else "tray"
    if thing.depth:
        return "cup-shaped object"
    if long > 2.5 * short:
        return "long object"
    if volume < 0.8 and height < 1.3 * long:
        return "rounded object"
    return "tall object" if height > 1.35 * long else "block" if outline > 0.84 else "low object"
