"""Tables of coloured blocks, each named by its colour."""

import numpy as np
from placing_tables import block

from tutee.agent.cell import open_sim
from tutee.bench.jobs.setting import COLORS
from tutee.shapes.library import generate
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation

CUBE = (0.042, 0.042, 0.042)


def cube(color, *at, size=CUBE):
    return block(color, at, size, color=COLORS[color])


def thing(color, category, *at, seed=0):
    rgb = COLORS[color.rstrip("2")]
    return make_prop(color, generate(category, seed), at, color=rgb, category=category)


def table(*props):
    return open_sim(Simulation.of(props))


def where(cell, name):
    return cell.simulation.world.true_bodies()[name].pose[:3, 3]


def is_at(cell, name, *spot):
    return np.linalg.norm(where(cell, name)[:2] - spot) < 0.02


def rests_on(cell, name):
    """None for the table."""
    (support,) = cell.simulation.world.footing(name)[1]
    return support


def carry(cell, name, x, y):
    """As a person would."""
    world = cell.simulation.world
    pose = world.true_poses()[name].copy()
    pose[:2, 3] = x, y
    world.put(name, pose)
    world.settle()
