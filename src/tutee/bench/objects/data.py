"""The views that the benchmark teaches and asks about."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tutee.errors import BadInput
from tutee.formats.clouds import read_cloud
from tutee.formats.meshes import read_mesh
from tutee.formats.point_files import CLOUD_SUFFIXES
from tutee.geometry.mesh import Mesh
from tutee.objects.protocol import Views
from tutee.objects.rendered import rendered_view
from tutee.objects.view import View
from tutee.shapes.library import CATEGORIES, Library, generate

Meshes = Mapping[str, Sequence[Mesh]]

_LOOKALIKES = 200
_VIEWS_OF_A_LOOKALIKE = 400


def view_files(folder: Path) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("[!.]*/[!.]*")):
        if path.suffix.lower() in CLOUD_SUFFIXES:
            files.setdefault(path.parent.name, []).append(path)
    if len(files) < 2:
        raise BadInput(
            "no_views", f"{folder} needs <category>/<view or mesh> files of at least 2 categories."
        )
    return files


def read_views(files: Mapping[str, Sequence[Path]]) -> Views:
    return {name: [View(read_cloud(path)) for path in paths] for name, paths in files.items()}


def holds_meshes(folder: Path) -> bool:
    """A PLY file may be a mesh or a view, so one is read to find out."""
    try:
        read_mesh(next(iter(Library(folder).files.values()))[0])
    except BadInput:
        return False
    return True


def read_meshes(folder: Path) -> tuple[Meshes, Meshes]:
    """All of them, and the odd-numbered half, which was not tuned on."""
    files = Library(folder).files
    odd = set(sorted(path for paths in files.values() for path in paths)[1::2])
    meshes = {name: {path: read_mesh(path) for path in paths} for name, paths in files.items()}
    held_out = {name: [own[path] for path in own if path in odd] for name, own in meshes.items()}
    return (
        {name: list(own.values()) for name, own in meshes.items()},
        {name: own for name, own in held_out.items() if own},
    )


def generated_sorts() -> Meshes:
    """Categories of twelve different objects each."""
    return {name: [generate(name, seed) for seed in range(12)] for name in CATEGORIES}


def generated_objects(count: int) -> Meshes:
    """Each object is a category."""
    objects = [(CATEGORIES[i % len(CATEGORIES)], i // len(CATEGORIES)) for i in range(count)]
    return {f"{name} {seed}": [generate(name, seed)] for name, seed in objects}


def render_views(meshes: Meshes, count: int, seed: int, *, dropped: bool = False) -> Views:
    rng = np.random.default_rng(seed)
    return {
        name: [View(rendered_view(own[i % len(own)], rng, dropped=dropped)) for i in range(count)]
        for name, own in meshes.items()
    }


def lookalikes(seed: int) -> Views:
    """Balls that differ only in size. Unlike household things, a few of them bring any learner to
    its breakpoint, which adaptability needs."""
    return {
        f"ball {variant}": _ViewsOnDemand(generate("ball", variant), [seed, variant])
        for variant in range(_LOOKALIKES)
    }


class _ViewsOnDemand(Sequence[View]):
    """A course uses few of the views that it might need."""

    def __init__(self, mesh: Mesh, seed: Sequence[int]) -> None:
        self._view = cache(lambda i: View(rendered_view(mesh, np.random.default_rng([*seed, i]))))

    def __len__(self) -> int:
        return _VIEWS_OF_A_LOOKALIKE

    def __getitem__(self, index: Any) -> Any:
        return self._view(range(len(self))[index])
