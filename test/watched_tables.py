"""Frames of a table and of people's arms, rendered without physics."""

import numpy as np

from tutee.bench.jobs.setting import COLORS, cuboid
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose
from tutee.shapes.library import generate
from tutee.shapes.render import Item, render
from tutee.shapes.sensor import add_sensor_noise
from tutee.sim.figure import arm_items

LENS, POSE = Intrinsics.from_fov(480, 360), look_at((0.98, 0.1, 0.9), (0.48, 0, 0.05))
TABLE = Item(cuboid(np.array([1.3, 1.6, 0.04])), make_pose(position=(0.35, 0, -0.02)))


def item(mesh, color, x, y, z=0.0):
    return Item(mesh, make_pose(position=(x, y, z + mesh.size[2] / 2)), COLORS[color])


def block(color, *at, side=0.045, height=0.04):
    return item(cuboid(np.array([side, side, height])), color, *at)


def shaped(category, size, color, *at):
    mesh = generate(category)
    return item(Mesh(mesh.vertices * size / mesh.size, mesh.faces), color, *at)


def can(color, *at):
    return shaped("can", (0.055, 0.055, 0.11), color, *at)


def tray(color, *at):
    return shaped("tray", (0.2, 0.16, 0.04), color, *at)


def arm(aim, back=(0.5, 0.6, 0.6), gap=0.14, flat=False, seed=0):
    tip = np.add(aim, gap * np.array(back) / np.linalg.norm(back))
    return arm_items(tip, np.array(aim), flat, seed)


def frame(*items, calibrated=True):
    view = render([TABLE, *items], LENS, POSE)
    depth = add_sensor_noise(view.depth, np.random.default_rng(0))
    return Frame(depth, LENS, view.color, POSE if calibrated else None)


def number_at(world, x, y):
    return min(world.entities.values(), key=lambda one: np.hypot(*(one.centre[:2] - (x, y)))).id
