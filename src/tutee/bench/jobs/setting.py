"""Setting a random table for a job. Each object has its own colour, which is also its name."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from tutee.bench.tables import Specimen
from tutee.geometry.arrays import Floats, length
from tutee.geometry.hulls import convex_hull
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import yaw_rotation
from tutee.shapes.library import generate
from tutee.sim.props import Prop, make_prop

COLORS = {
    "red": (0.85, 0.12, 0.12),
    "orange": (0.98, 0.5, 0.08),
    "yellow": (0.92, 0.85, 0.12),
    "green": (0.12, 0.68, 0.2),
    "blue": (0.12, 0.28, 0.85),
    "purple": (0.55, 0.15, 0.78),
    "pink": (0.98, 0.4, 0.7),
    "black": (0.08, 0.08, 0.08),
}
Point = tuple[float, float]
_AREA = (0.36, -0.31), (0.65, 0.31)
_APART = 0.03  # metres between the objects at the start
_FLOOR = 0.008  # metres above the table at which a thing starts in a tray


class NoRoom(Exception):
    """This draw does not fit on the table."""


class Setting:
    def __init__(self, scans: Sequence[Specimen], rng: np.random.Generator) -> None:
        self.props: dict[str, Prop] = {}
        self.rng, self._scans = rng, scans
        self._colors = [str(color) for color in rng.permutation(list(COLORS))]
        self._taken: list[tuple[Floats, float]] = []  # discs

    def block(self, side: float | None = None) -> Mesh:
        width = side or self.rng.uniform(0.035, 0.06)
        size = np.array([width * self.rng.uniform(1, 1.15), width, self.rng.uniform(0.035, 0.05)])
        return cuboid(size)

    def thing(self, widest: float = 1.0) -> Mesh:
        """A scan, two times in three, or else a block."""
        scans = [scan.mesh for scan in self._scans if 2 * radius(scan.mesh) <= widest]
        if scans and self.rng.random() < 2 / 3:
            return scans[self.rng.integers(len(scans))]
        return self.block()

    def spot(self, room: float, discs: Sequence[tuple[Floats, float]] = ()) -> Point:
        """A free place, which is kept free. `discs` are further ones around it."""
        wanted = [(np.zeros(2), room), *discs]
        for _ in range(200):
            at = self.rng.uniform(*_AREA).round(2)
            if all(
                length(at + offset - centre) > size + its + _APART
                for (offset, size), (centre, its) in product(wanted, self._taken)
            ):
                self._taken += [(at + offset, size) for offset, size in wanted]
                return float(at[0]), float(at[1])
        raise NoRoom

    def put(
        self,
        mesh: Mesh,
        at: Sequence[float] | None = None,
        *,
        yaw: float | None = None,
        like: str = "",
    ) -> str:
        """Returns its name. With `like`, it has the colour of that one."""
        color = like or self._colors.pop()
        name = f"{color} {len(self.props)}" if like else color
        turn = yaw_rotation(self.rng.uniform(0, 2 * np.pi) if yaw is None else yaw)
        at = at or self.spot(radius(mesh))
        self.props[name] = make_prop(name, mesh, tuple(at), turn, color=COLORS[color])
        return name

    def things(self, count: int, widest: float = 1.0) -> list[str]:
        return [self.put(self.thing(widest)) for _ in range(count)]

    def stack(self, count: int) -> list[str]:
        """Of blocks, from the bottom up."""
        side = self.rng.uniform(0.045, 0.055)
        (x, y), z, names = self.spot(0.08), 0.0, []
        for _ in range(count):
            names.append(
                self.put(block := self.block(side), (x, y, z), yaw=self.rng.normal(x, 0.1))
            )
            z += block.size[2]
        return names

    def tray(
        self, count: int, size: Floats | None = None
    ) -> tuple[str, list[tuple[Mesh, tuple[float, ...]]]]:
        """With so many things, and places in it that prove that they fit together."""
        tray, yaw = generate("tray", int(self.rng.integers(10**6))), self.rng.normal(np.pi / 2, 0.3)
        if size is not None:
            tray = Mesh(tray.vertices * size / tray.size, tray.faces)
        long, short, _ = tray.size / 2
        turn = yaw_rotation(yaw)[:2, :2]
        ends = [(turn @ (way * (long - 0.8 * short), 0), 1.25 * short) for way in (-1, 1)]
        middle = np.array(self.spot(short, ends))
        packed: list[tuple[Mesh, Floats]] = []
        for _ in range(count):
            mesh = self.thing(0.09)
            room = np.array([long, short]) - radius(mesh) - _APART / 2
            places = self.rng.uniform(-room, room, (300, 2))
            for other, there in packed:
                places = places[length(places - there) > radius(mesh) + radius(other) + 0.025]
            if not len(places):
                raise NoRoom
            packed.append((mesh, places[np.argmin(places.sum(axis=1))]))
        fitted = [(mesh, (*(middle + turn @ there), _FLOOR)) for mesh, there in packed]
        return self.put(tray, tuple(middle), yaw=yaw), fitted

    def at(self, name: str) -> Point:
        prop = self.props[name]
        x, y, _ = prop.mesh.centre @ prop.pose[:3, :3].T + prop.pose[:3, 3]
        return round(float(x), 3), round(float(y), 3)


def cuboid(size: Floats) -> Mesh:
    return convex_hull(np.array(list(product((-0.5, 0.5), repeat=3))) * size)


def radius(mesh: Mesh) -> float:
    return float(length((mesh.vertices - mesh.centre)[:, :2]).max())
