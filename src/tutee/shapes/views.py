"""Partial views of objects, as a depth camera and a segmenter would deliver them."""

from collections.abc import Sequence

import numpy as np

from tutee.geometry.arrays import Floats, Mask, dot, length, unit
from tutee.geometry.camera import Intrinsics
from tutee.geometry.cloud import Cloud
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose, random_rotations, transform, yaw_rotation
from tutee.shapes.render import Item
from tutee.shapes.renderers import view_renderer
from tutee.shapes.resting import resting_height, resting_rotations
from tutee.shapes.sensor import add_sensor_noise

FEWEST_POINTS = 30
_MOST_PIXELS_ACROSS = 84
_KEPT_AS_MADE = 0.65  # on a table, most things stand the way that they were made to


def random_eye(rng: np.random.Generator, target: Floats) -> Floats:
    """0.7 to 1.2 m away, 15 to 75 degrees above the table."""
    azimuth, elevation = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(15, 75))
    flat = np.cos(elevation)
    toward = np.array([flat * np.cos(azimuth), flat * np.sin(azimuth), np.sin(elevation)])
    eye: Floats = target + rng.uniform(0.7, 1.2) * toward
    return eye


def view_together(
    items: Sequence[Item], rng: np.random.Generator, intrinsics: Intrinsics, noise: float = 0.001
) -> list[Cloud]:
    """One cloud for each item, from one random camera. The items hide one another."""
    target = np.mean([item.pose[:3, 3] for item in items], axis=0)
    world_from_camera = look_at(random_eye(rng, target), target)
    image = view_renderer()(items, intrinsics, world_from_camera)
    seen = np.nonzero(image.ids >= 0)
    depth = image.depth[seen] + rng.normal(0, noise, len(seen[0]))
    points = transform(world_from_camera, intrinsics.rays()[seen] * depth[:, None])
    eye = world_from_camera[:3, 3]
    return [Cloud(points[image.ids[seen] == index], None, eye) for index in range(len(items))]


def resting_rotation(mesh: Mesh, rng: np.random.Generator) -> Floats:
    rotation = np.eye(3)
    if rng.random() > _KEPT_AS_MADE:
        rotations, odds = resting_rotations(mesh)
        rotation = rotations[rng.choice(len(odds), p=odds)]
    turned: Floats = yaw_rotation(rng.uniform(0, 2 * np.pi)) @ rotation
    return turned


def imperfect_view(mesh: Mesh, rng: np.random.Generator, resting: bool) -> tuple[Cloud, Floats]:
    """A view with occlusion, noise and stray points, and the object's true pose."""
    while True:
        if resting:
            rotation = resting_rotation(mesh, rng)
            support = rng.uniform(0.01, 0.2) if rng.random() < 0.12 else rng.normal(0, 0.0015)
            pose = make_pose(rotation, (0, 0, support + resting_height(mesh, rotation)))
        else:
            support, pose = -np.inf, make_pose(random_rotations(rng, 1)[0], (0, 0, 0.5))
        eye = random_eye(rng, pose[:3, 3])
        points = _measured_points(Item(mesh, pose), eye, rng)
        points = points[points[:, 2] > support + rng.uniform(-0.003, 0.008)]
        if len(points) >= FEWEST_POINTS:
            return Cloud(_with_strays(points, eye, support, rng), None, eye), pose


def _measured_points(item: Item, eye: Floats, rng: np.random.Generator) -> Floats:
    """In the world, through a camera that is cropped to the object."""
    centre, diagonal = item.pose[:3, 3], float(length(item.mesh.size))
    pixel = max(
        float(np.exp(rng.uniform(np.log(0.001), np.log(0.005)))), diagonal / _MOST_PIXELS_ACROSS
    )
    side, focal = int(diagonal / pixel) + 3, float(length(eye - centre)) / pixel
    intrinsics = Intrinsics(side, side, focal, focal, side / 2, side / 2)
    world_from_camera = look_at(eye, centre)
    image = view_renderer()([item], intrinsics, world_from_camera)
    depth, seen = image.depth, image.ids >= 0
    if rng.random() < 0.3:
        depth = add_sensor_noise(depth, rng, rng.uniform(0.4, 1.4))
        glancing = np.abs(image.normals[..., 2]) < rng.uniform(0, 0.3)
        seen = (depth > 0) & ~(glancing & seen)
    else:
        depth = depth + rng.uniform(0.0001, 0.0016) * rng.standard_normal(depth.shape)
    rays = intrinsics.rays()[seen]
    shown = _unoccluded(rays[:, :2], rng) if len(rays) and rng.random() < 0.35 else slice(None)
    return transform(world_from_camera, (rays * depth[seen][:, None])[shown])


def _unoccluded(places: Floats, rng: np.random.Generator) -> Mask:
    """Hide a share of the image places behind an edge, a disc or a bar."""
    offsets = places - places[rng.integers(len(places))]
    across = dot(offsets, unit(rng.normal(size=2)))
    closeness = (across, length(offsets), np.abs(across))[rng.choice(3, p=(0.45, 0.35, 0.2))]
    hidden = 0.9 * rng.beta(1.0, 2.2)
    shown: Mask = closeness >= np.sort(closeness)[int(hidden * len(places))]
    return shown


def _with_strays(points: Floats, eye: Floats, support: float, rng: np.random.Generator) -> Floats:
    luck, count = rng.random(), int(len(points) * rng.uniform(0.002, 0.04)) + 1
    strays = points[rng.integers(len(points), size=count)]
    if luck < 0.1:  # background, or flying pixels
        strays += unit(strays - eye) * rng.exponential(rng.choice([0.015, 0.3]), (count, 1))
    elif luck < 0.14:  # a sliver of a neighbour
        strays = strays[0] + rng.normal(0, 0.02, 3) + rng.normal(0, 0.004, (count, 3))
    elif luck < 0.22 and np.isfinite(support):  # a skirt of table
        strays = points[np.argsort(points[:, 2])[:count]] + rng.normal(0, 0.005, (count, 3))
        strays[:, 2] = support + rng.normal(0.002, 0.001, count)
    else:
        return points
    return np.concatenate([points, strays])
