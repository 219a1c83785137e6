"""One lift by the whole robot, scored by the true poses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tutee.agent.cell import Cell, open_sim
from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry, SceneFile
from tutee.geometry.arrays import length
from tutee.geometry.poses import invert, rotation_angle, transform
from tutee.grasping.grasp import Grasp
from tutee.motion.handling import lift
from tutee.motion.plans import plan_lift
from tutee.shapes.render import render
from tutee.sim.physics import Physics
from tutee.sim.props import Prop
from tutee.sim.simulation import Simulation

_LIFTED = 0.05  # the rise of the box's centre, as for the graspable list
_OFF_THE_TABLE = 0.01  # metres under a lifted object's lowest point, at least
_DISTURBED = 0.01  # metres; moving another object farther is a failure


@dataclass(frozen=True, eq=False)
class Outcome:
    failure: str = ""  # its cause; empty if the object is held and nothing else moved
    grasp: Grasp | None = None
    turn_deg: float = 0.0  # of the object, from the table into the air
    picks: int = 0


class LiftScene:
    """A simulated table, seen once, on which any number of lifts start from the same moment."""

    def __init__(self, props: Sequence[Prop], camera: CameraEntry, seed: int) -> None:
        self.world = Physics(props)
        self._camera, self._seed = camera, seed
        self.scene = self._cell().look()
        pose, lens = self.scene.world_from_camera, self.scene.frame.intrinsics
        self._true_ids = render(self.world.items(), lens, pose).ids

    def pixels_of(self, index: int) -> int:
        return int(np.count_nonzero(self._true_ids == index))

    def number_of(self, index: int) -> int | None:
        """The number that a person who points at this prop would give."""
        votes = np.bincount(self.scene.labels[self._true_ids == index], minlength=2)[1:]
        return int(votes.argmax()) + 1 if votes.any() else None

    def lift_once(self, index: int, number: int, grasps: Sequence[Grasp]) -> Outcome:
        """With the first of the grasps that the arm can make, and no second try."""

        def attempt(cell: Cell) -> tuple[Grasp | None, int]:
            rig = cell.require_rig()
            lift(rig, plan := plan_lift(self.scene, number, grasps, rig))
            return plan.grasp, 1

        return self.score(index, attempt)

    def score(self, index: int, attempt: Callable[[Cell], tuple[Grasp | None, int]]) -> Outcome:
        prop, before = self.world.props[index], self.world.true_poses()
        with self.world.rehearsal():
            try:
                grasp, picks = attempt(self._cell())
            except CannotDo as error:
                return Outcome(error.reason)
            after = self.world.true_poses()
        turn = float(np.degrees(rotation_angle(after[prop.name] @ invert(before[prop.name]))))
        shifts = [
            length(transform(after[other.name] - before[other.name], other.mesh.centre))
            for other in self.world.props
            if other is not prop
        ]
        failure = ""
        rise = transform(after[prop.name] - before[prop.name], prop.mesh.centre)[2]
        lowest = transform(after[prop.name], prop.mesh.vertices)[:, 2].min()
        if rise < _LIFTED or lowest < _OFF_THE_TABLE:
            failure = "not_lifted"
        elif max(shifts, default=0.0) > _DISTURBED:
            failure = "moved_another"
        return Outcome(failure, grasp, turn, picks)

    def _cell(self) -> Cell:
        cameras = [self._camera]
        return open_sim(Simulation(self.world, cameras, self._seed, SceneFile(objects=[]), Path()))
