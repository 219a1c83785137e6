"""Views of meshes on a table, as a depth camera would give them. They have no colour."""

import numpy as np

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.camera import Intrinsics
from tutee.geometry.cloud import Cloud
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose, transform, yaw_rotation
from tutee.shapes.render import Item, render
from tutee.shapes.resting import resting_height, resting_rotations
from tutee.shapes.sensor import add_sensor_noise

_FOCAL = 525.0
_WIDEST = 120  # pixels; a large object is sampled more coarsely
_NOISE = 0.001
_FEWEST_POINTS = 40


def rendered_view(
    mesh: Mesh, rng: np.random.Generator, *, dropped: bool = False, rough: bool = False
) -> Cloud:
    """From 0.7 to 1.2 m, 15 to 75 degrees above the table and any side, with 1 mm of noise.

    The mesh stands as it was modelled or, if `dropped`, in any pose that it can rest in. A
    `rough` view has a real sensor's faults, loses its foot to the table, and may be partly hidden.
    """
    rotation = np.eye(3)
    if dropped:
        rotations, odds = resting_rotations(mesh)
        rotation = rotations[rng.choice(len(odds), p=odds)]
    rotation = yaw_rotation(rng.uniform(0, 2 * np.pi)) @ rotation
    pose = make_pose(rotation, (0, 0, resting_height(mesh, rotation)))
    centre = transform(pose, mesh.centre)
    elevation, distance = np.radians(rng.uniform(15, 75)), rng.uniform(0.7, 1.2)
    eye = centre + distance * np.array([np.cos(elevation), 0, np.sin(elevation)])
    world_from_camera = look_at(eye, centre)

    span = float(length(mesh.size)) / distance
    side = int(np.clip(span * _FOCAL, 24, _WIDEST))
    intrinsics = Intrinsics(side, side, side / span, side / span, side / 2, side / 2)
    depth = render([Item(mesh, pose)], intrinsics, world_from_camera).depth
    seen = depth > 0
    if rough and rng.random() < 0.5:
        depth = add_sensor_noise(depth, rng, rng.uniform(0.3, 1.2))
        seen = depth > 0
    else:
        depth = depth + rng.normal(0, _NOISE * (rng.uniform(0, 1.5) if rough else 1), depth.shape)
    local = intrinsics.rays()[seen] * depth[seen, None]
    cloud = Cloud(transform(world_from_camera, local), viewpoint=eye)
    if rough:
        kept = (cloud.points[:, 2] > rng.uniform(-0.004, 0.012)) & _unhidden(local, rng)
        if kept.sum() >= max(_FEWEST_POINTS, len(cloud) / 3):
            return cloud.select(kept)
    return cloud


def _unhidden(points_camera: Floats, rng: np.random.Generator) -> Mask:
    """One time in five, a neighbour's corner hides part of the object."""
    if rng.random() > 0.2 or len(points_camera) < _FEWEST_POINTS:
        return np.ones(len(points_camera), bool)
    along = points_camera @ yaw_rotation(rng.uniform(0, 2 * np.pi))[:, :2]
    corner = (
        np.quantile(along[:, 0], rng.uniform(0.55, 0.9)),
        np.quantile(along[:, 1], rng.uniform(0, 0.5)),
    )
    return np.asarray((along < corner).any(axis=1))
