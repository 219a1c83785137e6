"""Small simulated scenes for the perception tests."""

import numpy as np
import trimesh

from tutee.bench.segmentation.scenes import FLOOR, TABLE, photograph
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose, rotation_from_vector, yaw_rotation
from tutee.perception.segmentation import segment
from tutee.shapes.library import generate
from tutee.shapes.render import Item, render
from tutee.shapes.sensor import StereoSensor, add_sensor_noise
from tutee.world.tracking import Tracker

RED, GREEN, BLUE, YELLOW = (0.8, 0.1, 0.1), (0.1, 0.7, 0.2), (0.1, 0.2, 0.8), (0.9, 0.8, 0.1)
WALL = Item(FLOOR.mesh, make_pose(rotation_from_vector((0, np.pi / 2, 0)), (-0.55, 0, 0)))
ROOM = (TABLE, FLOOR, WALL)


def block(*size):
    box = trimesh.creation.box(size)
    return Mesh(np.array(box.vertices), np.array(box.faces))


def put(mesh, x, y, color=RED, z=0.0, yaw=0.0):
    mesh = generate(mesh) if isinstance(mesh, str) else mesh
    return Item(mesh, make_pose(yaw_rotation(yaw), (x, y, z + mesh.size[2] / 2)), color)


def camera(elevation=45.0, azimuth=0.0, distance=0.9, roll=0.0):
    up, around = np.radians([elevation, azimuth])
    eye = distance * np.array(
        [np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]
    )
    return look_at(eye, (0, 0, 0)) @ make_pose(yaw_rotation(np.radians(roll)))


def shoot(items, pose=None, room=ROOM, seed=0, intrinsics=None):
    pose = camera() if pose is None else pose
    return photograph(items, pose, np.random.default_rng(seed), room, intrinsics)


def numbers_of(scene, truth):
    """For each true object in view, the number that covers most of it."""
    return {
        int(item): int(
            np.bincount(scene.labels[(truth == item) & (scene.frame.depth > 0)]).argmax()
        )
        for item in np.unique(truth[scene.frame.depth > 0])
        if item
    }


def three_things():
    return [put("mug", 0.05, -0.18), put("can", -0.05, 0, GREEN), put("bowl", 0.05, 0.2, BLUE)]


class Watched:
    """A table under a calibrated camera, and a world that follows it."""

    def __init__(self, seed=0, stereo=True):
        self.tracker, self.world, self.calibrated = Tracker(), None, camera(55)
        self._rng, self._lens = np.random.default_rng(seed), Intrinsics.from_fov()
        self._stereo = StereoSensor(self._lens, self._rng, 1.0) if stereo else None

    def look(self, *items, clear=(), arm=(), holding=False):
        """The world, and each item's number or None. What is `clear` gives no depth."""
        view = render([*items, *clear, *arm, TABLE], self._lens, camera(55))
        if self._stereo:
            depth = self._stereo.read(view.depth)
        else:
            depth = add_sensor_noise(view.depth, self._rng)
        others = view.ids - len(items)
        depth[(others >= 0) & (others < len(clear))] = 0
        frame = Frame(depth, self._lens, view.color, self.calibrated)
        scene = segment(frame, ignore=(others >= len(clear)) & (others < len(clear) + len(arm)))
        self.world = self.tracker.update(scene, holding=holding)
        numbers = numbers_of(self.world, (view.ids + 1) * (others < 0))
        return self.world, [numbers.get(index + 1) or None for index in range(len(items))]
