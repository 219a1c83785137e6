"""The kinds of job. Each sets a table, and says what is wanted and how few moves can do it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tutee.bench.jobs.setting import Point, Setting, radius
from tutee.bench.jobs.truth import Wanted
from tutee.bench.place.truth import AT, NEAR


@dataclass(frozen=True)
class Order:
    sentence: str
    wanted: Sequence[Wanted]
    fewest: int  # no way to do it has fewer moves
    bystanders: bool = True  # whether the table may have other objects


def swap(table: Setting) -> Order:
    first, second = _in_ample_room(table, 2)
    wanted = [
        Wanted("where it was", one, spot=table.at(other))
        for one, other in ((first, second), (second, first))
    ]
    return Order(f"Swap {_the(first, second)}.", wanted, 3)


def ring(table: Setting) -> Order:
    names = _in_ample_room(table, 3)
    wanted = [
        Wanted("at", one, spot=table.at(other)) for one, other in pairwise([*names, names[0]])
    ]
    return Order(_at_spots(wanted), wanted, 4)


def taken_spot(table: Setting) -> Order:
    mover, squatter = _in_ample_room(table, 2)
    wanted = [Wanted("at", mover, spot=table.at(squatter))]
    return Order(_at_spots(wanted), wanted, 2)


def stack(table: Setting) -> Order:
    """The sentence names the top first, as the order of the steps is not the speaker's care."""
    side = table.rng.uniform(0.045, 0.055)
    top, middle, bottom = (table.put(table.block(side)) for _ in range(3))
    sentence = f"Put {_the(top)} on {_the(middle)} and {_the(middle)} on {_the(bottom)}."
    if table.rng.random() < 0.5:
        sentence = f"Put {_the(middle)} on {_the(bottom)} and {_the(top)} on {_the(middle)}."
    return Order(sentence, [Wanted("on", top, (middle,)), Wanted("on", middle, (bottom,))], 2)


def from_under(table: Setting) -> Order:
    names = table.stack(int(table.rng.choice([2, 2, 3])))
    wanted = [Wanted("at", names[0], spot=table.spot(0.05))]
    return Order(_at_spots(wanted), wanted, len(names))


def invert_stack(table: Setting) -> Order:
    bottom, top = table.stack(2)
    return Order(f"Put {_the(bottom)} on {_the(top)}.", [Wanted("on", bottom, (top,))], 2)


def pack(table: Setting) -> Order:
    tray, things = table.tray(int(table.rng.integers(3, 5)))
    there = int(table.rng.integers(2))
    names = [
        table.put(mesh, at if index < there else None) for index, (mesh, at) in enumerate(things)
    ]
    wanted = [Wanted("in", name, (tray,)) for name in names]
    return Order(f"Put everything in {_the(tray)}.", wanted, len(names) - there, bystanders=False)


def clear_table(table: Setting) -> Order:
    size = table.rng.uniform((0.28, 0.2, 0.04), (0.32, 0.23, 0.06))
    box, things = table.tray(int(table.rng.integers(5, 8)), size)
    wanted = [Wanted("in", table.put(mesh), (box,)) for mesh, _ in things]
    return Order(f"Clear the table into {_the(box)}.", wanted, len(wanted), bystanders=False)


def take_out(table: Setting) -> Order:
    tray, things = table.tray(int(table.rng.integers(2, 4)))
    stays, *names = (table.put(mesh, at) for mesh, at in things)
    wanted = [Wanted("in", stays, (tray,)), *(Wanted("on the table", name) for name in names)]
    return Order(f"Take {_the(*names)} out of {_the(tray)}.", wanted, len(names))


def between(table: Setting) -> Order:
    angle = table.rng.normal(np.pi / 2, 0.3)
    reach = table.rng.uniform(0.13, 0.16) * np.array([np.cos(angle), np.sin(angle)])
    middle = np.array(table.spot(0.07, [(reach, 0.05), (-reach, 0.05)]))
    one, other = (table.put(table.thing(0.09), tuple(middle + way * reach)) for way in (1, -1))
    (mover,) = table.things(1)
    sentence = f"Put {_the(mover)} between {_the(one, other)}."
    return Order(sentence, [Wanted("between", mover, (one, other))], 1)


def place_setting(table: Setting) -> Order:
    """What belongs on the left starts on the middle one's spot."""
    x, y = spot = table.spot(0.07, [(np.array([0, way * 0.12]), 0.05) for way in (-1, 1)])
    left, middle = table.put(table.thing(0.1), spot), table.put(table.thing(0.1))
    (right,) = table.things(1, 0.1)
    there = np.subtract(table.at(right), spot)
    sentence = (
        f"Put {_the(middle)} at {x},{y}, {_the(left)} to the left of {_the(middle)}, "
        f"and {_the(right)} to the right of {_the(middle)}."
    )
    wanted = [
        Wanted("at", middle, spot=spot),
        Wanted("left of", left, (middle,)),
        Wanted("right of", right, (middle,)),
    ]
    return Order(sentence, wanted, 2 if abs(there[0]) < 2 * there[1] else 3)


def follow(table: Setting) -> Order:
    """The anchor of the first clause is moved by the second."""
    follower, leader = table.things(2)
    x, y = spot = table.spot(0.11)
    sentence = f"Put {_the(follower)} next to {_the(leader)} and {_the(leader)} at {x},{y}."
    wanted = [Wanted("next to", follower, (leader,)), Wanted("at", leader, spot=spot)]
    gap = _apart(table, follower, spot) - radius(table.props[leader].mesh)
    return Order(sentence, wanted, 2 if gap > NEAR + AT else 1)


def line_up(table: Setting) -> Order:
    first, *others = names = table.things(3, 0.1)
    close = any(_apart(table, a, table.at(b)) < 0.36 for a, b in pairwise([*names, first]))
    wanted = [Wanted("in a row", first, (*others,))]
    return Order(f"Line up {_the(*names)}.", wanted, 1 if close else 2)


def sort(table: Setting) -> Order:
    wanted = []
    for count in (1, 2):
        tray, things = table.tray(count)
        names = [
            table.put(mesh, at if n else None, like=tray) for n, (mesh, at) in enumerate(things)
        ]
        wanted += [Wanted("in", name, (tray,)) for name in names]
    return Order("Sort everything by colour.", wanted, 2, bystanders=False)


FAMILIES: dict[str, Callable[[Setting], Order]] = {
    family.__name__.replace("_", " "): family
    for family in (
        *(taken_spot, swap, pack, stack, from_under, place_setting, take_out),
        *(between, invert_stack, follow, line_up, sort, ring, clear_table),
    )
}


def _in_ample_room(table: Setting, count: int) -> list[str]:
    """Each has room for any of the others."""
    meshes = [table.thing() for _ in range(count)]
    return [table.put(mesh, table.spot(max(map(radius, meshes)))) for mesh in meshes]


def _apart(table: Setting, name: str, point: Point) -> float:
    """From its side."""
    return float(np.hypot(*np.subtract(table.at(name), point))) - radius(table.props[name].mesh)


def _the(*names: str) -> str:
    *first, last = (f"the {name} one" for name in names)
    return f"{', '.join(first)} and {last}" if first else last


def _at_spots(wanted: Sequence[Wanted]) -> str:
    clauses = (f"{_the(each.subject)} at {','.join(map(str, each.spot or ()))}" for each in wanted)
    return f"Put {' and '.join(clauses)}."
