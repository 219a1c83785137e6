"""Whether a job is done as a person would judge it. It shares nothing with the robot's words."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.spatial import cKDTree

from tutee.bench.place.truth import AT, NEAR, surface
from tutee.geometry.arrays import length
from tutee.sim.physics import Physics

_WHERE_IT_WAS = 0.03  # metres from a place that the robot knows only by sight
_TO_THE_SIDE = np.tan(np.radians(60))  # half angle within which "left of" and the like hold
_OFF_THE_LINE = 0.02  # metres that an object may be off its row
ROW_GAP = 0.12  # metres between neighbours in a row, at most
_AS_SEEN = {"left of": (0, -1), "right of": (0, 1), "in front of": (1, 0), "behind": (-1, 0)}


@dataclass(frozen=True)
class Wanted:
    """Props go by their names."""

    relation: str
    subject: str
    others: tuple[str, ...] = ()
    spot: tuple[float, float] | None = None


def holds(world: Physics, wanted: Wanted) -> bool:
    relation, subject, others = wanted.relation, wanted.subject, wanted.others
    bodies, resting_on = world.true_bodies(), world.footing(subject)[1]
    here, *there = (bodies[name].pose[:2, 3] for name in (subject, *others))
    if relation == "on":
        return resting_on == {*others}
    if relation == "in":
        rim = surface(world, others[0], 0.01)[:, 2].max()
        return resting_on == {*others} and bool(
            surface(world, subject, 0.01)[:, 2].min() < rim - 0.003
        )
    if resting_on != {None}:
        return False
    if wanted.spot:
        return bool(length(here - wanted.spot) <= (AT if relation == "at" else _WHERE_IT_WAS))
    if relation == "next to":
        return gap(world, subject, others[0]) <= NEAR
    if relation in _AS_SEEN:
        ahead, aside = np.array([_AS_SEEN[relation], _AS_SEEN[relation][::-1]]) @ (here - there[0])
        return bool(abs(aside) < _TO_THE_SIDE * ahead)
    if relation == "between":
        line = there[1] - there[0]
        along, aside = np.array([line, (-line[1], line[0])]) @ (here - there[0]) / (line @ line)
        return bool(0.1 < along < 0.9 and abs(aside) < 0.3)
    if relation == "in a row":
        return _in_a_row(world, (subject, *others))
    return relation == "on the table"


def gap(world: Physics, one: str, other: str) -> float:
    tree = cKDTree(surface(world, one, 0.005))
    return float(tree.query(surface(world, other, 0.005))[0].min())


def _in_a_row(world: Physics, names: tuple[str, ...]) -> bool:
    centres = np.array([world.true_bodies()[name].pose[:2, 3] for name in names])
    centres -= centres.mean(axis=0)
    along, aside = np.linalg.svd(centres)[2] @ centres.T
    row = [names[index] for index in np.argsort(along)]
    return (
        bool(np.abs(aside).max() < _OFF_THE_LINE)
        and all(gap(world, *pair) < ROW_GAP for pair in pairwise(row))
        and all(world.footing(name)[1] == {None} for name in names)
    )
