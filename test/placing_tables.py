"""Small simulated tables, and an arm that can be made to misbehave."""

from itertools import product

import numpy as np
import pytest

from tutee.agent.cell import open_sim
from tutee.errors import CannotDo
from tutee.formats.scene_file import EventEntry
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import yaw_rotation
from tutee.robot.kinematics import Kinematics
from tutee.shapes.library import generate
from tutee.sim.devices import SimArm
from tutee.sim.physics import SIM_SETTINGS
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation


def block(name, at, size=(0.04, 0.04, 0.06), yaw_deg=0.0, **options):
    mesh = convex_hull(np.array(list(product((-0.5, 0.5), repeat=3))) * size)
    return make_prop(name, mesh, at, yaw_rotation(np.radians(yaw_deg)), **options)


def shaped(category, at, seed=0, rotation=None):
    return make_prop(category, generate(category, seed), at, rotation)


class ScriptedArm(SimArm):
    """Logs each command, after running what `before` holds for it, such as ("lower", 1)."""

    def __init__(self, world):
        super().__init__(world)
        self.log, self.before, self._kinematics = [], {}, Kinematics(world.settings)

    def follow(self, trajectory, stop=None, watch=None):
        start, end = self._kinematics.tcp(trajectory.positions[[0, -1]])[:, :3, 3]
        aside, rise = np.linalg.norm((end - start)[:2]), end[2] - start[2]
        kinds = (
            ("carry", "lift", "lower")
            if self._world.drive.gripping
            else ("go", "leave", "approach")
        )
        kind = kinds[0 if aside > 0.06 or abs(rise) > 0.2 else 1 if rise > 0 else 2]
        kind = "correct" if np.linalg.norm(end - start) < 0.03 else kind
        super().follow(self._note(kind, trajectory) or trajectory, stop, watch)

    def grasp(self, force):
        self._note("grasp")
        super().grasp(force)

    def move_fingers(self, width):
        self._note("let_go" if self._world.drive.gripping else "open")
        super().move_fingers(width)

    def _note(self, command, *arguments):
        self.log.append(command)
        action = self.before.get((command, self.log.count(command)))
        return action and action(*arguments)


def table(*props, settings=SIM_SETTINGS, rough=None, events=()):
    """The cell, its world and its arm."""
    entries = [EventEntry(**event) for event in events]
    cell = open_sim(Simulation.of(props, settings, rough=rough, events=entries))
    cell.rig.arm = ScriptedArm(cell.simulation.world)
    return cell, cell.simulation.world, cell.rig.arm


def harm(cell):
    """What the referee has against the robot; empty if nothing."""
    ruling = cell.simulation.referee.ruling()
    ruling["fall_mm"] *= ruling["fall_mm"] > 2
    return {name: amount for name, amount in ruling.items() if amount and name != "seconds"}


def reason_of(call, *arguments, **options):
    with pytest.raises(CannotDo) as failure:
        call(*arguments, **options)
    return failure.value.reason


def centre(world, name):
    return world.true_bodies()[name].pose[:3, 3]


def pointing_at(world, name):
    return "@{:.3f},{:.3f}".format(*centre(world, name))
