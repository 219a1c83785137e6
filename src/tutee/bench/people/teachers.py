"""Teachers who waver as people do. They read boxes, in measures of their own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tutee.geometry.arrays import Floats, angle_between, dot, length, unit
from tutee.geometry.bodies import Body, State

SLIPS = 0.02  # share of the answers that are flipped
_SKIPS = 0.25  # of the queries that lie right on the boundary


class Boxes:
    """One role of many states."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        poses = np.array([body.pose for body in bodies])
        self.size = np.array([body.size for body in bodies])
        self.at, self.front, self.top = poses[:, :2, 3], poses[:, :3, 0], poses[:, :3, 2]
        self.extent = (np.abs(poses[:, :3, :3]) @ self.size[..., None])[..., 0]
        self.bottom = poses[:, 2, 3] - self.extent[:, 2] / 2
        self.radius = self.extent[:, :2].mean(axis=1) / 2


@dataclass(frozen=True)
class Word:
    chance: Callable[..., Floats]  # of a yes, from the Boxes of each role
    anchors: int = 1

    def chances(self, states: Sequence[State]) -> Floats:
        roles = ("moving", "anchor", "second")[: 1 + max(self.anchors, 1)]
        return self.chance(*(Boxes([getattr(state, role) for state in states]) for role in roles))

    def answer(self, state: State, rng: np.random.Generator) -> bool | None:
        return waver(float(self.chances([state])[0]), rng)


def waver(chance: float, rng: np.random.Generator) -> bool | None:
    """None is a skip."""
    if rng.random() < _SKIPS * (4 * chance * (1 - chance)) ** 2:
        return None
    return (rng.random() < chance) != (rng.random() < SLIPS)


def under(values: Floats, threshold: float, width: float) -> Floats:
    chances: Floats = expit((threshold - values) / width)
    return chances


def _degrees(a: Floats, b: Floats | tuple[float, ...]) -> Floats:
    return np.degrees(angle_between(a, np.asarray(b, float)))


def _cone(way: tuple[float, float], degrees: float, width: float) -> Callable[..., Floats]:
    return lambda it, other: under(_degrees(it.at - other.at, way), degrees, width)


# These four and `near` are logistic fits to the answers in Platonov and Schubert's study.
left, right = _cone((0, -1), 61, 10), _cone((0, 1), 69, 11)
front, behind = _cone((1, 0), 55, 8), _cone((-1, 0), 52, 10)


def near(it: Boxes, other: Boxes) -> Floats:
    sides = np.minimum(it.radius + other.radius, 0.06)
    return under(length(it.at - other.at) / sides, 5.2, 0.7)


def gap(it: Boxes, other: Boxes) -> Floats:
    gaps: Floats = length(it.at - other.at) - it.radius - other.radius
    return gaps


def close(it: Boxes, other: Boxes) -> Floats:
    return under(gap(it, other), 0.16, 0.022)


def on_table(it: Boxes) -> Floats:
    return under(it.bottom, 0.012, 0.002)


def upright(it: Boxes, _: Boxes) -> Floats:
    return under(_degrees(it.top, (0, 0, 1)), 25, 5)


def _blocks(it: Boxes, other: Boxes) -> Floats:
    """The distance along the table's sides."""
    return under(np.abs(it.at - other.at).sum(axis=1), 0.36, 0.04)


def _off_line(it: Boxes, first: Boxes, second: Boxes) -> Floats:
    return np.abs(dot(it.at - first.at, unit(second.at - first.at)[:, ::-1] * (1, -1)))


def _between(it: Boxes, first: Boxes, second: Boxes) -> Floats:
    detour = (length(it.at - first.at) + length(it.at - second.at)) / length(first.at - second.at)
    return under(detour, 1.12, 0.03)


ONE_CONDITION = {
    "left of": Word(left),
    "right of": Word(right),
    "in front of": Word(front),
    "behind": Word(behind),
    "near": Word(near),
    "far from": Word(lambda it, other: 1 - under(length(it.at - other.at), 0.38, 0.045)),
    "next to": Word(lambda it, other: under(gap(it, other), 0.08, 0.015)),
    "nearer to me": Word(lambda it, other: under((other.at - it.at)[:, 0], -0.03, 0.02)),
    "side by side": Word(lambda it, other: under(np.abs(it.at - other.at)[:, 0], 0.08, 0.015)),
    "front left of": Word(_cone((1, -1), 38, 7)),
    "faced by": Word(
        lambda it, other: under(_degrees(it.at - other.at, other.front[:, :2]), 50, 8)
    ),
    "taller than": Word(lambda it, other: under(other.extent[:, 2] / it.extent[:, 2], 0.9, 0.07)),
    "upright": Word(upright, 0),
}
SEVERAL_CONDITIONS = {
    "close left": Word(lambda it, other: left(it, other) * close(it, other)),
    "close left on the table": Word(lambda a, b: left(a, b) * close(a, b) * on_table(a)),
    "just behind": Word(lambda it, other: behind(it, other) * _blocks(it, other)),
    "far right": Word(lambda it, other: right(it, other) * (1 - close(it, other))),
    "standing near": Word(lambda it, other: near(it, other) * upright(it, other)),
    "near in front on the table": Word(lambda a, b: front(a, b) * near(a, b) * on_table(a)),
}
THREE_OBJECTS = {
    "between": Word(_between, 2),
    "nearer to": Word(
        lambda it, a, b: under(length(it.at - a.at) / length(it.at - b.at), 0.95, 0.07), 2
    ),
    "in line with": Word(lambda *boxes: under(_off_line(*boxes), 0.06, 0.012), 2),
}
