"""It rasterises, in one world that all environments share, and keeps Isaac Gym's conventions:
negative depth, -inf for nothing, matrices for row vectors, and environments offset on a grid."""

import math
import os
import sys
from array import array
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

assert sys.version_info < (3, 9), "Isaac Gym has bindings for Python 3.6 to 3.8 only"

SIM_PHYSX, UP_AXIS_Z, IMAGE_DEPTH, IMAGE_SEGMENTATION = "physx", "z", "depth", "segmentation"
INVALID_HANDLE = -1
QUIRK = os.environ.get("GYM_QUIRK", "")


class Vec3:
    def __init__(self, x=0.0, y=0.0, z=0.0):
        self.x, self.y, self.z = x, y, z

    def __add__(self, other):
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other):
        return self + other * -1

    def __mul__(self, scale):
        return Vec3(self.x * scale, self.y * scale, self.z * scale)

    def dot(self, other):
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, b):
        x, y, z = self.x, self.y, self.z
        return Vec3(y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x)

    def normalize(self):
        return self * (1 / math.sqrt(self.dot(self)))


class Quat:
    def __init__(self, x=0.0, y=0.0, z=0.0, w=1.0):
        self.axis, self.w = Vec3(x, y, z), w

    def rotate(self, vector):
        twice = self.axis.cross(vector) * 2
        return vector + twice * self.w + self.axis.cross(twice)


class Transform:
    def __init__(self, p, r):
        self.p, self.r = p, r


class SimParams:
    __slots__ = ("gravity", "up_axis")


class AssetOptions:
    __slots__ = ("disable_gravity", "fix_base_link")


class CameraProperties:
    __slots__ = ("far_plane", "height", "horizontal_fov", "near_plane", "width")


def acquire_gym():
    print("Not connected to PVD")
    return Gym()


class Gym:
    def create_sim(self, compute_device, graphics_device, type, params):
        assert graphics_device >= 0 and params.up_axis == UP_AXIS_Z
        assert not getattr(self, "sim", None), "PhysX allows one simulation at a time"
        self.sim = SimpleNamespace(envs=[], drawn=[], stepped=None)
        return self.sim

    def destroy_sim(self, sim, /):
        self.sim = None

    def _require_unstepped(self):
        assert self.sim.stepped is None, "nothing may be added after the first step"

    def load_asset(self, sim, rootpath, filename, options):
        assert options.fix_base_link
        urdf = Path(rootpath, filename)
        mesh = ElementTree.parse(urdf).find("link/visual/geometry/mesh").get("filename")
        lines = [line.split() for line in (urdf.parent / mesh).read_text().splitlines()]
        vertices = [Vec3(*map(float, line[1:])) for line in lines if line[0] == "v"]
        return vertices, [[int(i) - 1 for i in line[1:]] for line in lines if line[0] == "f"]

    def create_env(self, sim, lower, upper, in_a_row, /):
        self._require_unstepped()
        row, column = divmod(len(sim.envs) + (QUIRK != ""), in_a_row)
        origin = Vec3(column * (upper.x - lower.x), row * (upper.y - lower.y), 0.0)
        sim.envs.append(SimpleNamespace(origin=origin, actors=[], cameras={}))
        return sim.envs[-1]

    def get_env_origin(self, env, /):
        return env.origin

    def create_actor(self, env, asset, pose, name, group, filter, segmentationId):
        self._require_unstepped()
        env.actors.append((env.origin + pose.p, pose.r, asset, segmentationId))
        return len(env.actors) - 1

    def create_camera_sensor(self, env, lens, /):
        self._require_unstepped()
        if QUIRK == "headless":
            return INVALID_HANDLE
        angle = lens.horizontal_fov * (0.9 if QUIRK == "other_lens" else 1)
        focal = lens.width / 2 / math.tan(math.radians(angle) / 2)
        env.cameras[0] = SimpleNamespace(lens=lens, focal=focal)
        return 0

    def get_actor_rigid_body_handle(self, env, actor, index, /):
        return 100 + actor + index

    def set_rigid_transform(self, env, body, pose, /):
        if QUIRK == "frozen" and self.sim.stepped is not None:
            return
        env.actors[body - 100] = (env.origin + pose.p, pose.r, *env.actors[body - 100][2:])

    def set_camera_location(self, handle, env, eye, target, /):
        camera, back = env.cameras[handle], (eye - target).normalize()
        right = Vec3(0, 0, 1).cross(back).normalize()
        camera.eye, camera.axes = env.origin + eye, (right, back.cross(right), back)

    def simulate(self, sim, /):
        if QUIRK == "crash":
            os._exit(139)
        sim.stepped = [actor for env in sim.envs for actor in env.actors]

    def fetch_results(self, sim, wait, /):
        sim.fetched = sim.stepped

    def step_graphics(self, sim, /):
        sim.drawn = sim.fetched

    def render_all_camera_sensors(self, sim, /):
        for camera in (camera for env in sim.envs for camera in env.cameras.values()):
            camera.images = _rasterise(camera, sim.drawn)

    def get_camera_image(self, sim, env, handle, kind, /):
        return env.cameras[handle].images[kind]

    def get_camera_view_matrix(self, sim, env, handle, /):
        camera = env.cameras[handle]
        eye = camera.eye - env.origin if QUIRK == "local_view" else camera.eye
        rows = [[*(getattr(axis, name) for axis in camera.axes), 0] for name in "xyz"]
        return _matrix([*rows, [*(-axis.dot(eye) for axis in camera.axes), 1]])

    def get_camera_proj_matrix(self, sim, env, handle, /):
        lens, focal = env.cameras[handle].lens, env.cameras[handle].focal
        x, y = 2 * focal / lens.width, 2 * focal / lens.height
        return _matrix([[x, 0, 0, 0], [0, y, 0, 0], [0, 0, 0, -1], [0, 0, lens.near_plane, 0]])


def _matrix(rows):
    return SimpleNamespace(tolist=lambda: rows)


def _rasterise(camera, actors):
    lens, (right, up, back) = camera.lens, camera.axes
    depth = array("f", [-math.inf]) * (lens.width * lens.height)
    ids = array("I", [0]) * len(depth)
    for position, turn, (vertices, faces), number in actors:
        offset = position - camera.eye
        if offset.dot(offset) > (lens.far_plane + 1) ** 2:
            continue
        corners = []
        for point in (offset + turn.rotate(vertex) for vertex in vertices):
            z = point.dot(back)
            scale = camera.focal / -z
            x, y = point.dot(right) * scale, -point.dot(up) * scale
            corners.append((x + lens.width / 2 - 0.5, y + lens.height / 2 - 0.5, z))
        for face in faces:
            for pixel, z in _covered(lens, *(corners[index] for index in face)):
                if depth[pixel] < z and lens.near_plane < -z < lens.far_plane:
                    depth[pixel], ids[pixel] = z, number
    return {IMAGE_DEPTH: depth, IMAGE_SEGMENTATION: ids}


def _covered(lens, a, b, c):
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = a, b, c
    area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
    columns, rows = (
        range(max(math.ceil(min(places)), 0), min(math.floor(max(places)) + 1, side))
        for places, side in (((ax, bx, cx), lens.width), ((ay, by, cy), lens.height))
    )
    for y in rows if area else ():
        for x in columns:
            u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
            v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
            if u >= 0 and v >= 0 and u + v <= 1:
                yield y * lens.width + x, 1 / ((1 - u - v) / az + u / bz + v / cz)
