"""Meshes for the manipulation benchmarks, and random tables of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from tutee.errors import BadInput, CannotDo
from tutee.formats.meshes import read_mesh
from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull, one_per_cell, surface_points
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import transform, yaw_rotation
from tutee.shapes.library import CATEGORIES, generate
from tutee.shapes.render import render
from tutee.sim.props import Prop, make_prop
from tutee.sim.simulation import Simulation

FLAT = frozenset({"fork", "knife", "spoon", "plate"})  # reported apart
_AREA = np.array([[0.35, -0.3], [0.65, 0.3]])
_GAP = 0.02  # at least, between outlines
_DENSE_AREA, _DENSE_GAP = np.array([[0.38, -0.2], [0.62, 0.2]]), 0.008  # the same, for clutter


@dataclass(frozen=True, eq=False)
class Specimen:
    name: str
    category: str
    mesh: Mesh
    half: str = "generated"  # of a folder: "tuning" or "held out"
    rotation: Floats = field(default_factory=lambda: np.eye(3))  # how it rests


def specimens(data: Path | None, seed: int = 0) -> list[Specimen]:
    """The meshes of a data folder or of its `meshes` folder, or one of each generated category."""
    if data is None:
        return [Specimen(f"{kind}/{seed}", kind, generate(kind, seed)) for kind in CATEGORIES]
    folder = data / "meshes" if (data / "meshes").is_dir() else data
    files = sorted(folder.glob("*/*.ply"))
    if not files:
        raise BadInput("no_meshes", f"{folder} holds no <category>/<mesh>.ply files.")
    return [
        Specimen(
            f"{path.parent.name}/{path.stem}",
            path.parent.name,
            read_mesh(path),
            "held out" if index % 2 else "tuning",
        )
        for index, path in enumerate(files)
    ]


def scatter(
    chosen: Sequence[Specimen], rng: np.random.Generator, dense: bool = False
) -> list[Prop]:
    """At random places and yaws in front of the robot, named by their index: `0`, `1`..."""
    area, gap = (_DENSE_AREA, _DENSE_GAP) if dense else (_AREA, _GAP)
    outlines = [_outline(specimen) for specimen in chosen]
    for _ in range(50):
        props: list[Prop] = []
        taken = np.empty((0, 2))
        for specimen, outline in zip(chosen, outlines, strict=True):
            for _ in range(40):
                turn = yaw_rotation(rng.uniform(0, 2 * np.pi)) @ specimen.rotation
                at = rng.uniform(*area)
                prop = make_prop(
                    str(len(props)), specimen.mesh, at, turn, mass=1.0, category=specimen.category
                )
                covered = transform(prop.pose, outline)[:, :2]
                if not len(taken) or cKDTree(taken).query(covered)[0].min() > gap:
                    props.append(make_prop(prop.name, prop.mesh, at, turn, category=prop.category))
                    taken = np.concatenate([taken, covered])
                    break
            else:
                break
        if len(props) == len(chosen):
            return props
    raise CannotDo("no_room", "These meshes do not fit on the table together. Use smaller ones.")


def in_view(simulation: Simulation, indices: Iterable[int], share: float = 0.5) -> bool:
    """The camera sees so much of each of these props that a user could name them."""
    camera, items = simulation.camera, simulation.world.items()
    view = camera.intrinsics.decimated(camera.intrinsics.glimpse_step), camera.world_from_camera
    ids = render(items, *view).ids
    return all(
        (ids == index).sum() > share * (render([items[index]], *view).ids == 0).sum()
        for index in indices
    )


def _outline(specimen: Specimen) -> Floats:
    """Points all over its shadow on the table, in the mesh's frame."""
    shadow = surface_points(convex_hull(specimen.mesh.vertices), 0.004) @ specimen.rotation.T
    shadow[:, 2] = 0
    outline: Floats = shadow[one_per_cell(shadow, 0.01)] @ specimen.rotation
    return outline
