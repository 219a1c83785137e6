"""Simulated frames, cut into patches whose true objects are known."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import invert
from tutee.perception.grouping.patches import grow_patches
from tutee.perception.grouping.regions import Regions
from tutee.perception.grouping.surface import Surface, raised_surface
from tutee.perception.table import find_table
from tutee.perception.training.clutter import arrange, generated_mesh
from tutee.perception.training.views import cropped_to, random_viewpoint, varied_view
from tutee.shapes.library import CATEGORIES

FIRST_TRAINING_VARIANT = 1000  # lower variants of each shape are left for benchmarks
_VIEWS_A_SCENE = 2
_THEMES = CATEGORIES, ("box", "book"), ("can", "cup", "mug", "bowl", "pot", "bottle")


@dataclass(frozen=True, eq=False)
class Example:
    surface: Surface  # without its samples
    regions: Regions
    truth: Floats  # for each patch, its samples on the table and on each object


def make_examples(seed: int) -> list[Example]:
    rng = np.random.default_rng([1, seed])
    count = int(rng.integers(2, rng.choice([6, 11, 18])))
    # A few shapes at a time, so that each is built once for many scenes.
    first = FIRST_TRAINING_VARIANT + 20 * (seed // 200)
    theme = _THEMES[rng.choice(len(_THEMES), p=(0.6, 0.25, 0.15))]
    draw = partial(generated_mesh, variants=range(first, first + 20), categories=theme)
    items = arrange(rng, count, draw)
    examples = []
    for _ in range(_VIEWS_A_SCENE if items else 0):
        hides = len(items) > 1 and rng.random() < 0.4
        in_line = rng.permutation(len(items))[:2] if hides else np.empty(0, int)
        pose = random_viewpoint(rng, [items[index] for index in in_line])
        lens = cropped_to(items, Intrinsics.from_fov(640, 480, rng.uniform(54, 72)), invert(pose))
        frame, labels = varied_view(rng, items, lens, pose)
        try:
            surface = raised_surface(frame, find_table(frame))
        except CannotDo:
            continue
        patches = grow_patches(surface)
        kept = patches >= 0
        if kept.sum() < 100:
            continue
        truth = np.zeros((patches.max() + 1, len(items) + 1), np.float32)
        rows, columns = (surface.cells[kept] * surface.step).T
        np.add.at(truth, (patches[kept], labels[rows, columns]), 1)
        nothing = np.empty(0)
        slim = replace(
            surface, index=nothing, cells=nothing, points=nothing, normals=nothing, colors=nothing
        )
        examples.append(Example(slim, Regions.of(surface, patches), truth))
    return examples
