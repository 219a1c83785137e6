"""The kinds of task. Each sets a table, says how a person does it, and judges the result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from tutee.bench.jobs.setting import COLORS, NoRoom, Point, Setting, cuboid, radius
from tutee.bench.jobs.truth import Wanted, holds
from tutee.geometry.arrays import Floats, length
from tutee.geometry.mesh import Mesh
from tutee.shapes.library import generate
from tutee.sim.physics import Physics

KINDS = ("block", "can", "apple", "cup")
_SIZES = {  # of the middle one of three sizes
    "can": (0.05, 0.05, 0.095),
    "apple": (0.06, 0.06, 0.056),
    "cup": (0.066, 0.066, 0.065),
    "plate": (0.15, 0.15, 0.016),
    "bowl": (0.14, 0.14, 0.055),
    "tray": (0.26, 0.19, 0.04),
    "small tray": (0.19, 0.14, 0.04),
}
_ON_THE_TABLE, _ON_A_STACK = 0.012, 0.004  # metres: how imprecisely the person places things


@dataclass(frozen=True)
class Story:
    """What stays the same from table to table."""

    kinds: Sequence[str]
    colors: Sequence[str]
    sign: int
    seed: int


@dataclass(frozen=True)
class Lesson:
    moves: Sequence[tuple[str, Point]]
    is_done: Callable[[Physics], bool]


class Table(Setting):
    def thing_of(
        self, kind: str, color: str = "", at: Point | None = None, yaw: float | None = None
    ) -> str:
        mesh = self.block() if kind == "block" else _mesh(kind, int(self.rng.integers(3)))
        name = self.put(mesh, at, yaw=yaw, like=color or str(self.rng.choice([*COLORS])))
        self.props[name] = replace(self.props[name], category=kind.removeprefix("small "))
        return name

    def some(
        self, kinds: Sequence[str], least: int, most: int, colors: Sequence[str] = ("",)
    ) -> list[str]:
        """The kinds and the colours take turns."""
        count, first = int(self.rng.integers(least, most + 1)), int(self.rng.integers(12))
        turns = range(first, first + count)
        return [self.thing_of(kinds[at % len(kinds)], colors[at % len(colors)]) for at in turns]

    def container(self, kind: str, color: str = "") -> str:
        long, short, _ = np.array(_SIZES[kind]) / 2
        ends = [(np.array([0, way * (long - 0.8 * short)]), 1.2 * short) for way in (-1, 1)]
        return self.thing_of(kind, color, self.spot(short, ends), self.rng.normal(np.pi / 2, 0.1))

    def packed(self, names: Sequence[str], tray: str) -> list[tuple[str, Point]]:
        """Anywhere in it, clear of each other."""
        inner, places = self.props[tray].mesh.size[1::-1] / 2 - 0.018, dict[str, Floats]()
        for name in names:
            own = radius(self.props[name].mesh)
            free = self.rng.uniform(own - inner, np.maximum(inner - own, own - inner), (200, 2))
            for other, at in places.items():
                free = free[length(free - at) > own + radius(self.props[other].mesh) + 0.018]
            if not len(free):
                raise NoRoom
            places[name] = free[0]
        return [(name, _point(at + self.at(tray))) for name, at in places.items()]

    def about(self, at: Floats | Point, error: float = _ON_THE_TABLE) -> Point:
        return _point(self.rng.normal(at, error))

    def room_for(
        self, offsets: Sequence[Point], room: float = 0.04, middle: float = 0.07
    ) -> Floats:
        return np.array(self.spot(middle, [(np.array(offset), room) for offset in offsets]))


def tidy_a_kind(table: Table, story: Story) -> Lesson:
    tray = table.container("tray")
    things = table.some(story.kinds[:1], 2, 4)
    return _into({tray: things}, table, table.some(story.kinds[1:], 1, 2))


def tidy_a_colour(table: Table, story: Story) -> Lesson:
    tray = table.container("tray", story.colors[-1])
    things = table.some(story.kinds, 2, 3, story.colors[:1])
    return _into({tray: things}, table, table.some(story.kinds, 1, 3, story.colors[1:4]))


def clear_the_table(table: Table, story: Story) -> Lesson:
    tray = table.container("tray")
    return _into({tray: table.some(story.kinds, 2, 4)}, table)


def sort_by_colour(table: Table, story: Story) -> Lesson:
    colors = table.rng.permutation(story.colors)[:2].tolist()
    trays = [table.container("small tray", color) for color in colors]
    piles = [table.some(story.kinds[:2], 1, 2, [color]) for color in colors]
    return _into(dict(zip(trays, piles, strict=True)), table)


def sort_by_kind(table: Table, story: Story) -> Lesson:
    trays = [table.container("small tray", color) for color in story.colors[:2]]
    piles = [
        table.some([kind], 2 - at, 2, story.colors[2:]) for at, kind in enumerate(story.kinds[:2])
    ]
    return _into(dict(zip(trays, piles, strict=True)), table)


def empty_the_tray(table: Table, story: Story) -> Lesson:
    tray, things = table.container("tray"), table.some(story.kinds, 2, 3)
    moves = [(name, table.at(name)) for name in things]
    for name, at in table.packed(things, tray):
        prop = table.props[name]
        prop.pose[:3, 3] += (*np.subtract(at, table.at(name)), 0.008)
    table.some(story.kinds, 0, 2)
    return Lesson(moves, _all([Wanted("on the table", name) for name in things]))


def stack_by_size(table: Table, story: Story) -> Lesson:
    blocks = _graded(table, int(table.rng.integers(3, 5)), lambda side: (side, side, 0.035))
    base = table.at(blocks[0]) if story.sign > 0 else table.spot(0.05)
    moves = [(name, table.about(base, _ON_A_STACK)) for name in blocks[story.sign > 0 :]]
    others = table.some(("can", "cup"), 0, 2)
    wanted = [Wanted("on", upper, (lower,)) for lower, upper in pairwise(blocks)]
    return Lesson(moves, _all(wanted, others))


def line_up_by_size(table: Table, story: Story) -> Lesson:
    count = int(table.rng.integers(3, 5))
    offsets = [(0.0, 0.105 * (at - (count - 1) / 2)) for at in range(count)]
    middle = table.room_for(offsets, middle=0.0)
    blocks = _graded(table, count, lambda side: (side, side, side))[:: story.sign]
    moves = [
        (name, table.about(middle + at, 0.008)) for name, at in zip(blocks, offsets, strict=True)
    ]
    wanted = [Wanted("left of", one, (other,)) for one, other in pairwise(blocks)]
    others = table.some(("can", "cup"), 0, 1)
    return Lesson(moves, _all([*wanted, Wanted("in a row", blocks[0], (*blocks[1:],))], others))


def set_the_table(table: Table, story: Story) -> Lesson:
    sides = {"left of": (0.0, -0.145), "right of": (0.0, 0.145), "behind": (-0.145, 0.0)}
    middle = table.room_for([*sides.values()])
    if middle[0] < 0.5:
        raise NoRoom
    plate, moves, wanted = table.thing_of("plate", at=_point(middle)), [], []
    for (side, offset), kind in zip(sides.items(), story.kinds, strict=False):
        moves.append((name := table.thing_of(kind), table.about(middle + offset)))
        wanted += [Wanted(side, name, (plate,)), Wanted("next to", name, (plate,))]
    return Lesson(moves, _all(wanted, table.some(story.kinds[3:], 0, 2)))


def one_on_each(table: Table, story: Story) -> Lesson:
    plates = table.some(["plate"], 2, 3)
    things = table.some(story.kinds[:1], len(plates), len(plates))
    others = table.some(story.kinds[1:], 0, 1)

    def is_done(world: Physics) -> bool:
        under = [world.footing(name)[1] for name in things]
        return all({plate} in under for plate in plates) and _all([], others)(world)

    moves = [
        (name, table.about(table.at(plate))) for name, plate in zip(things, plates, strict=True)
    ]
    return Lesson(moves, is_done)


def gather(table: Table, story: Story) -> Lesson:
    count, turn = int(table.rng.integers(2, 4)), table.rng.uniform(0, 7)
    angles = turn + np.arange(count) * table.rng.uniform(1.2, 2.0)
    offsets = [_point(0.135 * np.array([np.cos(angle), np.sin(angle)])) for angle in angles]
    middle = table.room_for(offsets)
    bowl, things = (
        table.thing_of("bowl", at=_point(middle)),
        table.some(story.kinds[:1], count, count),
    )
    moves = [
        (name, table.about(middle + at, 0.008)) for name, at in zip(things, offsets, strict=True)
    ]
    wanted = [Wanted("next to", name, (bowl,)) for name in things]
    return Lesson(moves, _all(wanted, table.some(story.kinds[1:], 1, 2)))


def put_between(table: Table, story: Story) -> Lesson:
    angle = table.rng.normal(np.pi / 2, 0.5)
    reach = table.rng.uniform(0.12, 0.17) * np.array([np.cos(angle), np.sin(angle)])
    middle = table.room_for([_point(reach), _point(-reach)])
    ends = [
        table.thing_of(kind, at=_point(middle + way * reach))
        for kind, way in zip(story.kinds, (1, -1), strict=False)
    ]
    mover = table.thing_of(story.kinds[2])
    wanted = [Wanted("between", mover, (*ends,))]
    return Lesson([(mover, table.about(middle))], _all(wanted, table.some(story.kinds[3:], 0, 2)))


def no_word_fits(table: Table, story: Story) -> Lesson:
    forward, aside = np.random.default_rng(story.seed).uniform(0.12, 0.15, 2)
    middle = table.room_for([(forward, story.sign * aside)], room=0.07)
    there = middle + np.array([forward, story.sign * aside])
    if there[0] > 0.68 or abs(there[1]) > 0.33:
        raise NoRoom
    table.thing_of("bowl", at=_point(middle))
    mover = table.thing_of(story.kinds[0])
    others = table.some(story.kinds[1:], 0, 2)

    def is_done(world: Physics) -> bool:
        near = length(world.true_bodies()[mover].pose[:2, 3] - there) < 0.04
        return bool(near) and _all([], [mover, *others])(world)

    return Lesson([(mover, table.about(there, 0.008))], is_done)


FAMILIES: dict[str, Callable[[Table, Story], Lesson]] = {
    family.__name__.replace("_", " "): family
    for family in (
        *(tidy_a_kind, set_the_table, sort_by_colour, stack_by_size, line_up_by_size),
        *(tidy_a_colour, clear_the_table, sort_by_kind, empty_the_tray, one_on_each),
        *(gather, put_between, no_word_fits),
    )
}


def _into(piles: dict[str, list[str]], table: Table, others: Sequence[str] = ()) -> Lesson:
    moves = [move for tray, names in piles.items() for move in table.packed(names, tray)]
    wanted = [Wanted("in", name, (tray,)) for tray, names in piles.items() for name in names]
    return Lesson(moves, _all(wanted, others))


def _all(wanted: Sequence[Wanted], others: Sequence[str] = ()) -> Callable[[Physics], bool]:
    """The `others` must still be on the table."""
    every = [*wanted, *(Wanted("on the table", name) for name in others)]
    return lambda world: all(holds(world, each) for each in every)


def _graded(table: Table, count: int, size: Callable[[float], Sequence[float]]) -> list[str]:
    """Blocks in any colours, the largest first."""
    sides = table.rng.uniform(0.064, 0.07) * table.rng.uniform(0.78, 0.83) ** np.arange(count)
    names = [
        table.put(cuboid(np.array(size(side))), like=str(table.rng.choice([*COLORS])))
        for side in sides
    ]
    table.props |= {name: replace(table.props[name], category="block") for name in names}
    return names


@cache
def _mesh(kind: str, variant: int) -> Mesh:
    mesh = generate(kind.removeprefix("small "), variant)
    size = np.array(_SIZES[kind]) * (1 + 0.07 * (variant - 1))
    return Mesh(mesh.vertices * size / mesh.size, mesh.faces)


def _point(at: Floats) -> Point:
    return float(at[0]), float(at[1])
