"""One wish of a watched task, such as "every cup in the tray"."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.goals.facts import IN, ON
from tutee.language.survey import DEEP, listed
from tutee.tasks.demonstration import Thing
from tutee.tasks.watching.terms import Point, Table, Term, bulk

Cast = tuple[str, tuple[str, ...]]  # an object and its anchors
Form = Literal["words", "offset", "spot", "stack", "row", "together", "colors"]
ORDERS = {
    "largest first": lambda thing: -bulk(thing),
    "smallest first": bulk,
    "widest first": lambda thing: -math.log(thing.size[0] + thing.size[1]),
    "tallest first": lambda thing: -math.log(thing.size[2] + 0.002),
    "lowest first": lambda thing: math.log(thing.size[2] + 0.002),
}


@dataclass(frozen=True)
class Clause:
    subject: Term
    form: Form = "words"
    words: tuple[str, ...] = ()  # all hold, with the same anchors
    anchors: tuple[Term, ...] = ()
    pairing: Literal["one", "color", "each"] = "one"  # how objects share out several anchors
    point: Point = (0.0, 0.0)  # an offset as the viewer sees it, or a spot of the table
    spread: float = 0.0  # the side of a square about that spot, for each object
    order: str = ""  # of a stack or a row, from the bottom, the left or the front
    sequence: tuple[str, ...] = ()  # or else its colours or categories, as shown
    depthwise: bool = False
    stop: bool = False  # on the way to the goal

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.subject, *self.anchors

    def casts(
        self, subjects: Sequence[Thing], anchors: Sequence[Sequence[Thing]], at: Mapping[str, Point]
    ) -> list[Cast]:
        """For what its terms select. Where there is a choice, the nearest by `at` are taken."""
        named = {one.id for found in anchors for one in found}
        subjects = [one for one in subjects if one.id not in named and not one.fixed]
        subjects = [one for one in subjects if one.id in at]
        anchors = [[one for one in found if one.id in at] for found in anchors]
        if places := [term.place for term in self.anchors if term.place]:
            return [(one.id, (*places,)) for one in subjects[: self.subject.count]]
        if not all(anchors):
            return []
        if len(anchors) != 1:
            return [(one.id, tuple(found[0].id for found in anchors)) for one in subjects]
        (options,) = anchors
        if ON in self.words and {*self.subject.tests} <= {"but"}:  # not the other tray
            widest = max(one.size[1] for one in options)
            subjects = [one for one in subjects if one.size[1] < 0.85 * widest]
        ways = np.array([[math.dist(at[s.id], at[a.id]) for a in options] for s in subjects])
        if not subjects:
            return []
        if self.pairing == "each":
            pairs = list(zip(*linear_sum_assignment(ways), strict=True))
        elif self.pairing == "color":
            ways[np.array([[s.color != a.color for a in options] for s in subjects])] = np.inf
            pairs = [(row, own.argmin()) for row, own in enumerate(ways) if own.min() < np.inf]
        else:
            column = np.sort(ways, axis=0)[: self.subject.count].sum(axis=0).argmin()
            pairs = [
                (row, column) for row in sorted(ways[:, column].argsort()[: self.subject.count])
            ]
        return [(subjects[row].id, (options[column].id,)) for row, column in pairs]

    def casts_on(self, table: Table, at: Mapping[str, Point]) -> list[Cast]:
        subjects, *anchors = (term.select(table) for term in self.terms)
        return self.casts(subjects, anchors, at)

    def in_order(self, things: Sequence[Thing]) -> list[Thing]:
        """Those that its order does not tell apart stay as they are given."""
        if self.order:
            return sorted(things, key=ORDERS[self.order])

        def turn(thing: Thing) -> int:
            marks = (at for at, mark in enumerate(self.sequence) if mark in _marks(thing))
            return next(marks, len(self.sequence))

        return sorted(things, key=turn)

    def __str__(self) -> str:
        order = self.order or ", ".join(self.sequence)
        way = "front to back" if self.depthwise else "left to right"
        x, y = self.point
        where = {
            "words": f"{listed(map(self._word, self.words))} {self._anchors}",
            "offset": f"{_offset_words(x, y)} {self._anchors}",
            "spot": f"{'around' if self.spread else 'at'} {x:.2f},{y:.2f}",
            "stack": "in one stack" + f", from the bottom up: {order}" * bool(order),
            "row": f"in a row from {way}" + f": {order}" * bool(order),
            "together": "together",
            "colors": "in groups by colour",
        }[self.form]
        return f"{'on the way, ' * self.stop}{self.subject} {where}".strip()

    @property
    def _anchors(self) -> str:
        words = listed(map(str, self.anchors))
        kind = words.removeprefix("every ").replace("everything", "object")
        return {"one": words, "color": f"the {kind} of its colour", "each": f"its own {kind}"}[
            self.pairing
        ]

    def _word(self, word: str) -> str:
        example = self.anchors[0].example if self.anchors else None
        return IN if word == ON and example and example.depth > DEEP else word


def _marks(thing: Thing) -> tuple[str | None, ...]:
    return thing.color, thing.category


def _offset_words(forward: float, right: float) -> str:
    parts = [
        f"{100 * abs(way):.0f} cm {words[way > 0]}"
        for way, words in ((right, ("left of", "right of")), (forward, ("behind", "in front of")))
        if abs(way) >= 0.005
    ]
    return listed(parts) or "at"
