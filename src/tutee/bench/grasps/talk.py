"""The experiment of Kasaei et al. (2019): teach 6 objects and try 40, then teach 2 more and retry.

The 40 are five of each of eight affordances, each alone on the table. The teacher shows the first
of an affordance, with a grasp from the search on its true mesh.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, cycle, islice

import numpy as np

from tutee.agent.agent import Agent
from tutee.bench.graspable import holding_grasps, is_graspable
from tutee.bench.grasps.trial import LiftScene, Outcome
from tutee.bench.tables import Specimen
from tutee.errors import BadInput, CannotDo
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.poses import invert, rotation_from_vector, transform, yaw_rotation
from tutee.grasping.grasp import Grasp
from tutee.grasping.judge import Judge
from tutee.grasping.repertoire import Repertoire
from tutee.grasping.templates import transfer
from tutee.shapes.library import generate
from tutee.sim.props import make_prop

WAYS = ("templates without affordances", "templates with affordances", "tutee")
ROUNDS = (6, 8)
_HANDLE, _LYING = "handle", "lying bottle"
_RIMS = ("bowl", "cup")
_AFFORDANCES = {
    _HANDLE: ("mug",),
    "bowl": ("bowl",),
    "cup": ("cup",),
    "standing bottle": ("bottle",),
    "box": ("box",),
    "tool": ("screwdriver", "marker", "hammer", "banana", "remote"),
    "fruit": ("apple", "lemon", "ball", "pear"),
    _LYING: ("bottle",),
}


@dataclass(frozen=True)
class TalkTrial:
    specimen: str
    affordance: str
    taught: int  # how many objects
    way: str
    failure: str
    as_taught: bool  # held by a template of its own affordance, and on the part that was taught


def talk_trials(
    agent: Agent,
    scans: Sequence[Specimen],
    each: int,
    seed: int,
    progress: Callable[[str], None],
) -> Iterator[TalkTrial]:
    rng = np.random.default_rng([seed, 2])
    members = {name: list(islice(_members(name, scans, seed), each)) for name in _AFFORDANCES}
    tried = [
        _Subject(name, specimen, rng.uniform((0.42, -0.15), (0.58, 0.15)), rng.uniform(0, 360))
        for name, group in members.items()
        for specimen in group
    ]
    for before, taught in zip((0, *ROUNDS), ROUNDS, strict=False):
        progress(f"Teaching {taught} objects, and trying {len(tried)}.")
        for name in list(members)[before:taught]:
            _Subject(name, members[name][0], np.array([0.5, 0.0]), 100.0).teach(agent)
        for subject in tried:
            yield from subject.trials(agent, taught)


def _members(affordance: str, scans: Sequence[Specimen], seed: int) -> Iterator[Specimen]:
    """Graspable ones: scans, then generated shapes."""
    categories = _AFFORDANCES[affordance]
    generated = (
        Specimen(f"{category}/{number}", category, generate(category, number))
        for number, category in zip(count(seed), cycle(categories))
    )
    for specimen in chain((scan for scan in scans if scan.category in categories), generated):
        if affordance == _LYING:
            specimen = replace(specimen, rotation=rotation_from_vector((0, np.pi / 2, 0)))
        if is_graspable(specimen.mesh, specimen.rotation):
            yield specimen


class _Subject:
    def __init__(self, affordance: str, specimen: Specimen, at: Floats, yaw_deg: float) -> None:
        self._affordance, self._specimen = affordance, specimen
        turn = yaw_rotation(np.radians(yaw_deg)) @ specimen.rotation
        self._table = LiftScene([make_prop("0", specimen.mesh, at, turn)], CameraEntry(), 0)
        self._number = self._table.number_of(0)
        self._outcomes: dict[bytes, Outcome] = {}

    def teach(self, agent: Agent) -> None:
        def preference(poses: Floats) -> Floats:
            return 5.0 * ~self._on_part(poses, margin=0.01)  # with the pads clear of the body

        for grasp in holding_grasps(self._table.world, "0", preference):
            try:
                scene, pose = self._table.scene, grasp.world_from_tcp
                agent.teach_grasp(scene, self._number or 1, pose, self._affordance)
                return
            except BadInput:
                continue  # on a part that the camera cannot see
        raise CannotDo("no_grasp", f"The teacher found no grasp on {self._specimen.name}.")

    def trials(self, agent: Agent, taught: int) -> Iterator[TalkTrial]:
        name = self._specimen.name
        if self._number is None:
            for way in WAYS:
                yield TalkTrial(name, self._affordance, taught, way, "not_segmented", False)
            return
        for way, sourced in zip(WAYS, self._proposals(agent, self._number), strict=True):
            outcome = self._lift(self._number, [grasp for grasp, _ in sourced])
            used, as_taught = outcome.grasp, False
            if used and not outcome.failure:
                source = next(source for grasp, source in sourced if grasp.resembles(used))
                as_taught = source == self._affordance and bool(self._on_part(used.world_from_tcp))
            yield TalkTrial(name, self._affordance, taught, way, outcome.failure, as_taught)

    def _proposals(self, agent: Agent, number: int) -> list[list[tuple[Grasp, str | None]]]:
        """For each way, its grasps, and the affordance whose template gave each."""
        scene, repertoire = self._table.scene, Repertoire(agent.memory)
        judge = Judge(scene, number)
        filed = [
            (affordance.name, template)
            for affordance in agent.list_affordances()
            for template in repertoire.templates(affordance.name)
        ]
        from_any = transfer([template for _, template in filed], judge)
        recalled = repertoire.recall(agent.find_object(scene, number).cloud, judge)
        return [
            [(one.grasp, filed[one.template][0]) for one in from_any],
            [(one.grasp, recalled.affordance) for one in recalled.transfers],
            [
                (g, recalled.affordance if g.taught else None)
                for g in agent.grasps_for(scene, number)
            ],
        ]

    def _lift(self, number: int, grasps: list[Grasp]) -> Outcome:
        """The physics is deterministic, so the same taught grasps need not be tried twice."""
        key = b"".join(grasp.world_from_tcp.tobytes() for grasp in grasps)
        if key not in self._outcomes:
            self._outcomes[key] = self._table.lift_once(0, number, grasps)
        return self._outcomes[key]

    def _on_part(self, poses: Floats, margin: float = 0.0) -> Mask:
        """Whether each hand is where the teacher wants it: on a handle, on a rim, or anywhere."""
        mesh = self._specimen.mesh
        local = transform(invert(self._table.world.true_poses()["0"]), poses[..., :3, 3])
        wanted: Mask = np.ones(local.shape[:-1], bool)
        if self._affordance == _HANDLE:  # beyond the round body, on the -x side
            wanted = local[..., 0] < mesh.vertices[:, 0].max() - mesh.size[1] - margin
        elif self._affordance in _RIMS:
            wanted = length((local - mesh.centre)[..., :2]) > 0.3 * mesh.size[1]
        return wanted
