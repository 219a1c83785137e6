"""The inputs that are timed: a table, a memory and some files, at a multiple of the usual size."""

from __future__ import annotations

import math
import shutil
from dataclasses import dataclass
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
from PIL import Image

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.bench.tasks import problems
from tutee.concepts.builtin import BUILTIN
from tutee.formats.scene_file import CameraEntry, ObjectEntry, SceneFile, write_scene_file
from tutee.shapes.library import generate

_PLACES = {"can": (0.46, -0.24), "cup": (0.46, 0.24), "apple": (0.7, -0.08)}
MOVING, ANCHOR, OTHER = (f"@{x},{y}" for x, y in _PLACES.values())
SPOT = "0.46,-0.08"
WATCHED = "watched"  # a task in the memory
_GRID = tuple(product(np.arange(0.22, 0.83, 0.12), np.arange(-0.4, 0.41, 0.16)))
_SMALL = ("can", "cup", "apple", "candle")
_VIEWS = 3
_WIDEST = 0.072  # metres, of a shape that fits the hand


@dataclass(frozen=True)
class Workload:
    folder: Path
    scale: int
    grasp: tuple[float, ...]  # of the moving object, from above

    @property
    def labels(self) -> int:
        return 50 * self.scale

    def file(self, name: str) -> str:
        return str(self.folder / name)

    def copy_of_memory(self, name: str) -> Path:
        return Path(shutil.copytree(self.folder / "memory", self.folder / name))

    def __str__(self) -> str:
        scale = self.scale
        width, height = _resolution(scale)
        return (
            f"{3 * scale} objects in {width}x{height} pixels, {2 * scale} concepts, {3 * scale} "
            f"categories of {_VIEWS} views, {self.labels} labels, {20 * scale} blocks"
        )


def prepare(folder: Path, scale: int, seed: int) -> Workload:
    folder.mkdir()
    table = _table(scale, np.random.default_rng(seed))
    write_scene_file(folder / "scene.yaml", table)
    moved = table.objects[0].model_copy(update={"at": [0.46, 0.15]})
    after = table.model_copy(update={"objects": [moved, *table.objects[1:]]})
    write_scene_file(folder / "after.yaml", after)
    agent, cell = Agent(folder / "memory"), open_sim(folder / "scene.yaml", seed=seed)
    teachers = islice(cycle(["near", *sorted(BUILTIN.keys() - {"near"})]), 2 * scale)
    for index, name in enumerate(teachers):
        agent.teach_concept(f"{name}{index or ''}", f"builtin:{name}", seed=seed + index)
    for _ in range(_VIEWS):
        scene = cell.look()
        for thing in scene.objects:
            agent.teach_object(f"thing {thing.id}", thing.cloud)
    moving = agent.find_object(scene, MOVING)
    points = moving.cloud.points
    np.save(folder / "view.npy", points)
    agent.watch_task(cell, WATCHED, [str(folder / "after.yaml")])
    agent.memory.close()
    assert scene.frame.color is not None
    rows, columns = np.nonzero(scene.labels == moving.id)
    around = np.s_[rows.min() - 20 : rows.max() + 20, columns.min() - 20 : columns.max() + 20]
    Image.fromarray(scene.frame.color[around]).resize(_resolution(scale)).save(folder / "photo.jpg")

    shutil.copytree(problems.DOMAINS / "stacking", folder, dirs_exist_ok=True)
    (folder / "problem.pddl").write_text(problems.generate("stacking", 20 * scale, seed))
    return Workload(
        folder, scale, (*_PLACES["can"], float(points[:, 2].max()) - 0.02, 180.0, 0.0, 0.0)
    )


def _narrow(category: str, rng: np.random.Generator) -> int:
    """The seed of a shape that fits the hand, and so its place on the table too."""
    while True:
        seed = int(rng.integers(10**6))
        if np.ptp(generate(category, seed).vertices[:, :2], axis=0).max() < _WIDEST:
            return seed


def _resolution(scale: int) -> tuple[int, int]:
    return round(640 * math.sqrt(scale)), round(480 * math.sqrt(scale))


def _table(scale: int, rng: np.random.Generator) -> SceneFile:
    """The others stand as far as they can from the way between the first two."""
    free = [at for at in _GRID if min(math.dist(at, taken) for taken in _PLACES.values()) > 0.05]
    free.sort(key=lambda at: -math.dist(at, (0.46, np.clip(at[1], -0.24, 0.24))))
    placed = [*_PLACES.items(), *zip(cycle(_SMALL), free)][: 3 * scale]
    objects = [
        ObjectEntry(name=str(index), category=kind, at=list(at), seed=_narrow(kind, rng))
        for index, (kind, at) in enumerate(placed)
    ]
    width, height = _resolution(scale)
    return SceneFile(objects=objects, camera=CameraEntry(width=width, height=height))
