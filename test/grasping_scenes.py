"""Rendered tables for the grasping tests, with their true shapes."""

from itertools import product

import numpy as np

from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.hulls import convex_hull, surface_points
from tutee.geometry.poses import invert, look_at, make_pose, transform, yaw_rotation
from tutee.grasping.grasp import APPROACH_LENGTH
from tutee.grasping.judge import Judge
from tutee.grasping.search import search
from tutee.perception.scene import Scene
from tutee.perception.segmentation import segment
from tutee.robot.hand import hand_boxes
from tutee.shapes.render import Item, render
from tutee.shapes.resting import resting_height
from tutee.shapes.sensor import add_sensor_noise

ON_ITS_SIDE = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])


def box(*size):
    return convex_hull(np.array(list(product((-0.5, 0.5), repeat=3))) * size)


TABLE = Item(box(1.6, 1.6, 0.02), make_pose(position=(0.5, 0, -0.01)), (0.8, 0.7, 0.6))


def resting(mesh, x=0.5, y=0.0, yaw_deg=0.0, tilt=None, color=(0.2, 0.4, 0.9)):
    turn = yaw_rotation(np.radians(yaw_deg)) @ (np.eye(3) if tilt is None else tilt)
    return Item(mesh, make_pose(turn, (x, y, resting_height(mesh, turn))), color)


def seen(items, elevation_deg=50.0, spoil=lambda depth, ids: depth) -> tuple[Scene, int]:
    """From the side opposite the robot. Also the number of the first item."""
    angle, lens = np.radians(elevation_deg), Intrinsics.from_fov()
    camera = look_at((0.5 + 0.9 * np.cos(angle), 0, 0.9 * np.sin(angle)), (0.5, 0, 0.03))
    view = render([*items, TABLE], lens, camera)
    depth = spoil(add_sensor_noise(view.depth, np.random.default_rng(0)), view.ids)
    scene = segment(Frame(depth, lens, view.color, camera))
    return scene, int(np.bincount(scene.labels[view.ids == 0])[1:].argmax()) + 1


def true_surface(items):
    return np.concatenate([surface_points(i.mesh.transformed(i.pose), 0.003) for i in items])


def deepest_intrusion(grasp, surface):
    """How far any point gets inside the hand on its way in; negative if none does."""
    boxes = hand_boxes(grasp.opening)
    boxes[:, 0, 2] -= APPROACH_LENGTH
    points = transform(invert(grasp.world_from_tcp), surface)[:, None]
    return np.minimum(points - boxes[:, 0], boxes[:, 1] - points).min(axis=2).max()


def tilt_deg(grasp):
    return np.degrees(np.arccos(-grasp.world_from_tcp[2, 2]))


def find_grasps(scene, object_id, **options):
    return search(Judge(scene, object_id), **options)
