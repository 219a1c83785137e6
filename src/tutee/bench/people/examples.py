"""A word from a few arrangements alone, beside Kartmann and Asfour's model of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tutee.bench.people.cases import accuracy
from tutee.bench.people.teachers import Word
from tutee.concepts.answers import LessonSettings, OwnObject, TableExample
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bootstrapped import Bootstrapper
from tutee.concepts.quantities import Measures
from tutee.concepts.scenes import make_stage
from tutee.concepts.table_examples import SeenExample
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import State
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.shapes.render import Item
from tutee.shapes.views import view_together

_TYPICAL = 0.9  # the teacher shows only what they would nearly always say yes to
_FEWEST_POINTS = 100
# The baseline's least spreads, in metres and radians, and its cut-off in standard deviations.
_SETTINGS = [*product((0.02, 0.04, 0.06, 0.1), (0.15, 0.3, 0.45), (1.5, 2, 2.5, 3, 4))]


@dataclass(frozen=True)
class Trial:
    ours: float
    baselines: Floats  # with each of its settings, of which the best over all trials counts


def trial(
    word: Word,
    states: Sequence[State],
    test: Measures,
    meshes: Sequence[Mesh],
    count: int,
    rng: np.random.Generator,
) -> Trial:
    """The examples are seen by a camera, and are left out of the test."""
    chances, examples = word.chances(states), list[TableExample]()
    of_size = {tuple(mesh.size): mesh for mesh in meshes}
    apart = (test["clear"] > 0.01) & (np.abs(test["off_table"]) < 0.02)
    for index in rng.permutation(np.flatnonzero((chances > _TYPICAL) & apart)):
        items = [Item(of_size[tuple(body.size)], body.pose) for body in states[index].bodies]
        clouds = view_together(items, rng, Intrinsics.from_fov())
        if min(map(len, clouds)) >= _FEWEST_POINTS:
            examples.append(TableExample(clouds[0], clouds[1], True))
            chances[index] = 0.5
        if len(examples) == count:
            break
    settings = LessonSettings(anchors=1)
    stage = make_stage(settings, [OwnObject("object", cloud) for cloud in examples[0].clouds])
    model = Bootstrapper(stage, settings).belief([], examples, thorough=True).model
    shown = Measures(Arrangements.of([SeenExample.of(each).state() for each in examples])).offset
    baselines = [accuracy(_published(shown, test.offset, *each), chances) for each in _SETTINGS]
    return Trial(accuracy(model.probability(test), chances), np.array(baselines))


def _published(shown: Floats, offsets: Floats, metres: float, radians: float, cut: float) -> Floats:
    """A Gaussian over distance and height, and a von Mises over direction."""
    (places, turns), (own_places, own_turns) = map(_cylindrical, (offsets, shown))
    apart = places - own_places.mean(axis=0)
    centred = own_places - own_places.mean(axis=0)
    spread = centred.T @ centred / len(shown) + metres**2 * np.eye(2)
    mean = own_turns.mean()
    sharpness = min(abs(mean) * (2 - abs(mean) ** 2) / (1.000001 - abs(mean) ** 2), radians**-2)
    squares = (apart @ np.linalg.inv(spread) * apart).sum(axis=1)
    squares += 2 * sharpness * (1 - np.cos(np.angle(turns / mean)))
    holds: Floats = squares < cut**2
    return holds


def _cylindrical(offsets: Floats) -> tuple[Floats, Floats]:
    flat = offsets[:, :2] @ (1, 1j)
    return np.column_stack([np.abs(flat), offsets[:, 2]]), np.exp(1j * np.angle(flat))
