"""The everyday words against what real people said of two blocks."""

import csv
from pathlib import Path

import numpy as np

from tutee.bench.run import ResultTable
from tutee.concepts.bootstrapped import everyday_concept
from tutee.geometry.bodies import Body, State
from tutee.geometry.poses import make_pose

_SIDE = 0.05  # the study gives no size; this is a toy block's
_WORDS = {"to the left of": "left of", "to the right of": "right of"}
_WORDS |= {word: word for word in ("in front of", "behind", "near")}


def agreement(answers: Path) -> ResultTable:
    """Beside it, the most that any one verdict a scene could agree, since people differ."""
    with answers.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["answer"] != "uncertain"]
    table: list[list[str | int | float]] = []
    for asked, name in _WORDS.items():
        said: dict[tuple[float, ...], list[bool]] = {}
        for row in (row for row in rows if row["word"] == asked):
            offset = tuple(round(float(row[axis]), 1) for axis in "xyz")
            said.setdefault(offset, []).append(row["answer"].endswith("yes"))
        count = sum(map(len, said.values()))
        agreed = sum(own.count(_holds(name, offset)) for offset, own in said.items())
        most = sum(max(own.count(True), own.count(False)) for own in said.values())
        table.append([name, count, agreed / count, most / count])
    header = "Word", "Answers", "Agree", "At best"
    return ResultTable("Everyday words against real answers", header, table)


def _holds(name: str, offset: tuple[float, ...]) -> bool:
    """The study's viewer looks along +x, and ours along -x."""
    anchor, size = np.array([0.5, 0, _SIDE / 2]), np.full(3, _SIDE)
    places = anchor + _SIDE * np.multiply(offset, (-1, -1, 1)), anchor
    state = State(*(Body(make_pose(None, place), size) for place in places))
    return everyday_concept(name).score_state(state) > 0.5
