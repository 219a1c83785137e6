"""Plain photos: the talk's protocol beside its table for ETH-80, and other objects of a kind."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tutee.bench.objects.courses import summarise
from tutee.bench.run import Options
from tutee.formats.photos import is_photo, read_photo
from tutee.geometry.arrays import Floats, unit
from tutee.objects.description import color_histogram
from tutee.objects.learner import Learner
from tutee.objects.learners import LEARNERS
from tutee.objects.looks.look import picture
from tutee.objects.looks.model import required_model
from tutee.objects.looks.portrait import body_of
from tutee.objects.protocol import FIRST_VIEWS, teach_course
from tutee.objects.published.committee import Committee
from tutee.objects.published.components import ComponentGraphs, outline_layers
from tutee.objects.published.instances import NearestView
from tutee.objects.published.models import OneClass
from tutee.objects.view import View

Files = Mapping[str, list[Path]]


def _colors(view: View) -> Floats:
    pixels = view.by(picture)
    return color_histogram(pixels[body_of(pixels)] / 255)


def _whole_photo(view: View) -> Floats:
    assert view.photo is not None
    return unit(required_model()(view.photo.pixels[..., :3]).whole)


# The talk's learners are given the same cut-outs as the default.
_LEARNERS: dict[str, Callable[[], Learner]] = {
    "default": LEARNERS["default"],
    "dinov2-small, nearest photo": partial(NearestView, _whole_photo),
    "comp": ComponentGraphs,
    "svdd": partial(OneClass, outline_layers),
    "meta": lambda: Committee([*map(NearestView, (outline_layers, _colors)), ComponentGraphs()]),
}


def photo_files(folder: Path) -> Files:
    """`<category>/<object>-<view>` files; none if the first is no photo."""
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("[!.]*/[!.]*")):
        if is_photo(path):
            files.setdefault(path.parent.name, []).append(path)
        elif not files:
            break
    return files if len(files) > 1 else {}


def run_photos(files: Files, options: Options) -> dict[str, dict[str, dict[str, Any]]]:
    required_model()
    views = {name: [View(read_photo(path)) for path in paths] for name, paths in files.items()}
    runs = options.by_size(quick=1, standard=5, full=10)
    names = [*_LEARNERS][: options.by_size(quick=2, standard=None, full=None)]
    courses, others = {}, {}
    for name in names:
        options.progress(f"Teaching {name} on photos")
        rngs = (np.random.default_rng([options.seed, run]) for run in range(runs))
        courses[name] = summarise([teach_course(_LEARNERS[name](), views, rng) for rng in rngs])
        others[name] = _other_objects(_LEARNERS[name], files, views, options)
    return {
        f"Teaching protocol: photos ({len(files)} categories)": courses,
        "Three photos of one object of each kind; photos of the others": others,
    }


def _other_objects(
    make: Callable[[], Learner], files: Files, views: Mapping[str, list[View]], options: Options
) -> dict[str, Any]:
    rng = np.random.default_rng(options.seed)
    every = options.by_size(quick=40, standard=7, full=1)
    outcomes = []
    for _ in range(options.by_size(quick=2, standard=8, full=20)):
        learner, asked = make(), []
        for name, paths in files.items():
            objects = np.array([path.stem.partition("-")[0] for path in paths])
            taught = objects == rng.choice(np.unique(objects))
            for index in rng.permutation(np.flatnonzero(taught))[:FIRST_VIEWS]:
                learner.teach(name, views[name][index])
            asked += [(name, views[name][at]) for at in np.flatnonzero(~taught) if at % every == 0]
        answers = [(name, learner.ask(view)) for name, view in asked]
        outcomes += [(one.category == name, one.best == name) for name, one in answers]
    named, best = np.mean(outcomes, axis=0).tolist() if outcomes else (None, None)
    return {"named rightly": named, "likeliest is right": best, "answers": len(outcomes)}
