"""Random placing trials that are false at the start and that the true geometry can solve."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import platformdirs

from tutee.bench.graspable import is_graspable
from tutee.bench.place import truth
from tutee.bench.place.solutions import solvable
from tutee.bench.tables import FLAT, Specimen, in_view, scatter, specimens
from tutee.errors import BadInput, CannotDo
from tutee.formats.files import write_whole
from tutee.formats.scene_file import CameraEntry, Rough
from tutee.geometry.arrays import Floats, length
from tutee.robot.settings import Settings
from tutee.shapes.resting import resting_rotations
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation

RELATIONS = ("near", "at", "on", "in", "upright")
_METHOD = b"trials-4"  # change it with how trials are drawn, or stale ones are served
_ANCHORS = {
    "on": ("box", "book", "can", "plate", "tray"),
    "in": ("bowl", "cup", "mug", "pan", "pot"),
}
_STANDING = ("bottle", "can", "candle", "cup", "milk_carton", "mug", "pitcher", "wineglass")
_DRAWS = 200
_SPOTS = (0.35, -0.35), (0.65, 0.35)
_FAR = 0.2  # from its anchor or spot, at the start


@dataclass(frozen=True, eq=False)
class Crowd:
    objects: int
    longest: float  # on the table, of those that only stand by
    least_in_view: float  # of the object and of its anchor
    dense: bool = False


ROOMY = Crowd(5, np.inf, 0.5)
CLUTTERED = Crowd(10, 0.13, 0.3, dense=True)
_MAIN = CameraEntry()
CAMERAS = {
    "one": (_MAIN,),
    "two": (_MAIN, CameraEntry(at=(0.15, -0.6, 0.8))),
    "wrist": (_MAIN, CameraEntry(wrist=True)),
    "wrist-only": (CameraEntry(wrist=True),),
}


@dataclass(frozen=True, eq=False)
class Trial:
    """The first object is to be moved, and the second is its anchor."""

    number: int
    seed: int  # of the rough cell
    relation: str
    things: Sequence[Specimen]
    poses: Floats
    spot: tuple[float, float] | None = None

    def simulation(self, friction: float = 1.0, cameras: str = "one") -> Simulation:
        """A new rough cell, at the speed of hardware."""
        props = [
            replace(make_prop(str(index), thing.mesh, (0, 0), category=thing.category), pose=pose)
            for index, (thing, pose) in enumerate(zip(self.things, self.poses, strict=True))
        ]
        rough = Rough(seed=self.seed, friction=friction)
        return Simulation.of(props, Settings(), rough=rough, cameras=CAMERAS[cameras])


class Trials:
    """By number; the relations take turns. Drawing is slow, so each is kept in the user's cache.

    Of a data folder they use one half of the meshes: "held out", or "tuning" for development.
    """

    def __init__(
        self, data: Path | None = None, seed: int = 0, half: str = "held out", crowd: Crowd = ROOMY
    ) -> None:
        self._seed, self._crowd = seed, crowd
        self._pool = [one for one in specimens(data, seed) if one.half in (half, "generated")]
        digest = hashlib.sha256(_METHOD + (b"" if crowd is ROOMY else repr(crowd).encode()))
        for one in self._pool:
            digest.update(one.name.encode() + one.mesh.vertices.tobytes())
        self._folder = platformdirs.user_cache_path("tutee") / "trials" / digest.hexdigest()

    def __getitem__(self, number: int) -> Trial:
        relation, path = RELATIONS[number % len(RELATIONS)], self._folder / f"{self._seed}-{number}"
        if not path.exists():
            write_whole(path, json.dumps(self._draw(number, relation)).encode())
        chosen, poses, spot = json.loads(path.read_text())
        things, cell_seed = [self._pool[index] for index in chosen], 100_000 * self._seed + number
        return Trial(number, cell_seed, relation, things, np.array(poses), spot and tuple(spot))

    def _draw(self, number: int, relation: str) -> tuple[object, ...]:
        pool, rng = self._pool, np.random.default_rng([self._seed, number])
        kinds = {one.category for one in pool}
        roles = _STANDING if relation == "upright" else kinds - FLAT, _ANCHORS.get(relation, kinds)
        movers, anchors = (
            [at for at, one in enumerate(pool) if one.category in of] for of in roles
        )
        small = np.flatnonzero([one.mesh.size[:2].max() < self._crowd.longest for one in pool])
        for _ in range(_DRAWS if movers and anchors and len(small) else 0):
            others = small[rng.integers(len(small), size=self._crowd.objects - 2)]
            chosen = [int(at) for at in (rng.choice(movers), rng.choice(anchors), *others)]
            first, *rest = (pool[at] for at in chosen)
            moving = _lying(first) if relation == "upright" else first
            if not (moving and _may_fit(relation, moving, rest[0])):
                continue
            if not is_graspable(moving.mesh, moving.rotation):
                continue
            x, y = rng.uniform(*_SPOTS).round(3).tolist()
            spot = (x, y) if relation == "at" else None
            if simulation := _lay_out([moving, *rest], relation, spot, self._crowd, rng):
                return (
                    chosen,
                    [pose.tolist() for pose in simulation.world.true_poses().values()],
                    spot,
                )
        raise CannotDo("no_trials", f"These meshes make no trial of `{relation}`. Add others.")


def _lay_out(
    things: Sequence[Specimen],
    relation: str,
    spot: tuple[float, float] | None,
    crowd: Crowd,
    rng: np.random.Generator,
) -> Simulation | None:
    """A table on which the trial is fair. Several are tried, so as not to favour small things."""
    for _ in range(8):
        try:
            props = scatter(things, rng, crowd.dense)
        except CannotDo:
            return None
        moving, anchor = (prop.mesh.transformed(prop.pose).centre[:2] for prop in props[:2])
        if relation in ("near", "at") and length(moving - (spot or anchor)) < _FAR:
            continue
        try:
            simulation = Simulation.of(props)
        except BadInput:  # the collision shapes of two close objects overlap
            continue
        world = simulation.world
        begins_false = not truth.holds(world, relation, spot) and (
            relation != "near" or truth.gap(world) > _FAR
        )
        if world.at_rest() and begins_false and in_view(simulation, (0, 1), crowd.least_in_view):
            return simulation if solvable(simulation, relation, spot, rng) else None
    return None


def _may_fit(relation: str, moving: Specimen, anchor: Specimen) -> bool:
    """A quick refusal of what is wider, both ways, than the container."""
    return relation != "in" or moving.mesh.size[:2].min() < anchor.mesh.size[:2].min()


def _lying(specimen: Specimen) -> Specimen | None:
    """In its likeliest pose on its side."""
    rotations, odds = resting_rotations(specimen.mesh)
    on_side = rotations[(np.abs(rotations[:, 2, 2]) < 0.6) & (odds > 0.002)]
    return replace(specimen, rotation=on_side[0]) if len(on_side) else None
