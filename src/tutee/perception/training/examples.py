"""Simulated frames, cut into patches whose true bodies are known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Ints
from tutee.perception.grouping.patches import grow_patches
from tutee.perception.grouping.regions import Regions
from tutee.perception.grouping.surface import Surface, raised_surface
from tutee.perception.table import find_table
from tutee.perception.training.clutter import Rng, arrange, generated_mesh, varied_mesh
from tutee.perception.training.kits import rows_of_blocks
from tutee.perception.training.rooms import random_room
from tutee.perception.training.views import random_lens, varied_view
from tutee.shapes.render import Item

FIRST_TRAINING_VARIANT = 1000  # lower variants of each shape are left for benchmarks
_VIEWS_A_SCENE = 5
_MOST_SAMPLES = 30_000  # more would be mostly wall, and slow to learn from
_THEMES = (
    varied_mesh,
    partial(generated_mesh, categories=("box", "book")),
    partial(generated_mesh, categories=("can", "cup", "mug", "bowl", "pot", "bottle", "box")),
)


@dataclass(frozen=True, eq=False)
class Example:
    surface: Surface  # without its samples
    regions: Regions
    truth: Floats  # for each patch, its samples on each body
    kinds: Ints  # of each body


def random_clutter(rng: Rng, batch: int) -> tuple[list[Item], list[Item]]:
    """A table's things, and a few more. One `batch` shares shapes, which are slow to build."""
    first = FIRST_TRAINING_VARIANT + 20 * batch
    theme = _THEMES[rng.choice(len(_THEMES), p=(0.64, 0.2, 0.16))]
    draw = partial(theme, variants=range(first, first + 20))
    count = int(rng.integers(1, rng.choice([7, 12, 18])))
    style = str(rng.choice(["close", "spread", "piled", "stacked"], p=(0.48, 0.26, 0.1, 0.16)))
    things = arrange(rng, count, draw, style)
    return things, arrange(rng, int(rng.integers(1, 3)), draw)


def make_examples(seed: int, scene: int, *, of_blocks: bool = False) -> Iterator[Example]:
    rng = np.random.default_rng([seed, scene])
    things, spare = random_clutter(rng, scene // 300)
    if of_blocks:
        things = rows_of_blocks(rng)
    for _ in range(_VIEWS_A_SCENE):
        room = random_room(rng, things, spare)
        frame, labels = varied_view(rng, room, random_lens(rng, room.distance), alike=of_blocks)
        try:
            surface = raised_surface(frame, find_table(frame))
        except CannotDo:
            continue
        patches = grow_patches(surface)
        kept = patches >= 0
        if not 100 < kept.sum() < _MOST_SAMPLES:
            continue
        truth = np.zeros((patches.max() + 1, len(room.bodies)), np.float32)
        rows, columns = (surface.cells[kept] * surface.step).T
        np.add.at(truth, (patches[kept], labels[rows, columns]), 1)
        regions = Regions.of(surface, patches)
        unused = ("heights", "photo", "index", "cells", "points", "normals", "colors")
        emptied: dict[str, Any] = dict.fromkeys(unused, np.empty(0))
        slim = replace(surface, **emptied)
        yield Example(slim, regions, truth, np.array([body.kind for body in room.bodies]))
