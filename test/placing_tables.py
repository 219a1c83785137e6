"""Small simulated tables, and an arm that can be made to misbehave."""

from itertools import product

import numpy as np

from tutee.agent.cell import open_sim
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import yaw_rotation
from tutee.shapes.library import generate
from tutee.sim.devices import SimArm, SimCamera
from tutee.sim.physics import SIM_SETTINGS, Physics
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation


def block(name, at, size=(0.04, 0.04, 0.06), yaw_deg=0.0, **options):
    mesh = convex_hull(np.array(list(product((-0.5, 0.5), repeat=3))) * size)
    return make_prop(name, mesh, at, yaw_rotation(np.radians(yaw_deg)), **options)


def shaped(category, at, seed=0, rotation=None):
    return make_prop(category, generate(category, seed), at, rotation)


class ScriptedArm(SimArm):
    """Logs each command, after running what `before` holds for it, such as ("follow", 2)."""

    def __init__(self, world):
        super().__init__(world)
        self.log, self.before = [], {}

    def follow(self, trajectory, stop=None, watch=None):
        super().follow(self._note("follow", trajectory) or trajectory, stop, watch)

    def grasp(self, force):
        self._note("grasp")
        super().grasp(force)

    def move_fingers(self, width):
        self._note("move_fingers")
        super().move_fingers(width)

    def _note(self, command, *arguments):
        self.log.append(command)
        action = self.before.get((command, self.log.count(command)))
        return action and action(*arguments)


def table(*props, settings=SIM_SETTINGS):
    """The cell, its world and its arm."""
    world = Physics(props, settings)
    cell = open_sim(Simulation(world, SimCamera(world)))
    cell.rig.arm = ScriptedArm(world)
    return cell, world, cell.rig.arm


def centre(world, name):
    return world.true_bodies()[name].pose[:3, 3]


def pointing_at(world, name):
    return "@{:.3f},{:.3f}".format(*centre(world, name))
