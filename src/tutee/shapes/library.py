"""The object library: generated shapes, and a user's own meshes."""

import os
import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from tutee.errors import BadInput, Unknown
from tutee.formats.meshes import MESH_SUFFIXES, read_mesh
from tutee.geometry.mesh import Mesh
from tutee.names import canonical_name
from tutee.shapes.generators import groceries, tableware, tools
from tutee.shapes.generators.solids import Rng, Solid, block, to_mesh

# Each public function of these modules generates the category that it is named after.
_GENERATORS: dict[str, Callable[[Rng], Solid]] = {
    name: function
    for module in (groceries, tableware, tools)
    for name, function in vars(module).items()
    if not name.startswith("_") and getattr(function, "__module__", "") == module.__name__
}
CATEGORIES = tuple(sorted(_GENERATORS))


def _open_box(rng: Rng) -> Solid:
    size = rng.uniform((0.13, 0.11, 0.04), (0.3, 0.22, 0.12))
    wall = rng.uniform(0.003, 0.006)
    return block(list(size)) - block([*(size[:2] - 2 * wall), 0.2]).translate((0, 0, wall))


ON_REQUEST = ("open_box",)  # shown in a lesson that names it, and in no training
_GENERATORS["open_box"] = _open_box


@lru_cache(maxsize=512)
def generate(category: str, seed: int = 0) -> Mesh:
    """One of endlessly many objects of a category, in the object's frame."""
    if category not in _GENERATORS:
        raise Unknown("category", category, CATEGORIES)
    solid = _GENERATORS[category](np.random.default_rng([zlib.crc32(category.encode()), seed]))
    return to_mesh(solid).centred()


class Library:
    """The generated categories, plus the meshes of a folder laid out as `<category>/<mesh>`."""

    def __init__(
        self, mesh_folder: str | os.PathLike[str] | None = None, *, generated: bool = True
    ) -> None:
        self._generated = CATEGORIES if generated else ()
        self.files = {} if mesh_folder is None else _mesh_files(Path(mesh_folder).expanduser())
        self.categories = tuple(sorted({*self._generated, *self.files}))
        self.known = {*self.categories, *ON_REQUEST}
        self._read = lru_cache(maxsize=512)(lambda path: read_mesh(path).centred())

    def mesh(self, category: str, variant: int) -> Mesh:
        """In a category that has both, even variants are the user's and odd ones generated."""
        files = self.files.get(category, [])
        if files and category not in self._generated:
            return self._read(files[variant % len(files)])
        if files and variant % 2 == 0:
            return self._read(files[variant // 2 % len(files)])
        return generate(category, variant)

    def chosen(self, categories: Iterable[str] | None) -> tuple[str, ...]:
        """The library's names for categories that a user typed; None is all."""
        if categories is None:
            return self.categories
        names = {
            _category_name(name)
            for name in ([categories] if isinstance(categories, str) else categories)
        }
        if not names:
            raise BadInput("no_categories", "Name at least one category, or none for all.")
        for name in names - self.known:
            raise Unknown("category", name, sorted(self.known), "A mesh folder can add others.")
        return tuple(sorted(names))


def _category_name(typed: str) -> str:
    # ShapeNet names its categories by number, which `canonical_name` refuses.
    return typed if typed.isdecimal() else canonical_name(typed).replace(" ", "_")


def _mesh_files(folder: Path) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*/**/*")):
        parts = path.relative_to(folder).parts
        if path.suffix.lower() in MESH_SUFFIXES and not any(p.startswith(".") for p in parts):
            files.setdefault(_category_name(parts[0]), []).append(path)
    if not files:
        raise BadInput(
            "no_meshes", f"{folder} holds no <category>/<mesh> files ({', '.join(MESH_SUFFIXES)})."
        )
    return files
