"""Views of meshes on a table, as a depth camera would give them. They have no colour."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.camera import Intrinsics
from tutee.geometry.cloud import Cloud
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose, random_rotations, transform, yaw_rotation
from tutee.shapes.render import Item, Rendering, render
from tutee.shapes.resting import resting_height, resting_rotations
from tutee.shapes.sensor import add_sensor_noise

_FOCAL = 525.0  # pixels, as of a Kinect
_WIDEST = 120  # pixels; a large object is sampled more coarsely
_NOISE = 0.001  # metres of depth
_FEWEST_POINTS = 40


@dataclass(frozen=True, eq=False)
class Shot:
    rendering: Rendering
    intrinsics: Intrinsics
    world_from_camera: Floats
    world_from_mesh: Floats

    @property
    def depth(self) -> Floats:
        return self.rendering.depth

    def cloud(self, depth: Floats, seen: Mask) -> Cloud:
        local = Cloud(self.intrinsics.rays()[seen] * depth[seen, None], viewpoint=np.zeros(3))
        return local.transformed(self.world_from_camera)


def rendered_view(mesh: Mesh, rng: np.random.Generator, *, dropped: bool = False) -> Cloud:
    """From 0.7 to 1.2 m, 15 to 75 degrees above the table and any side, with 1 mm of noise.

    The mesh stands as it was modelled or, if `dropped`, in any pose that it can rest in.
    """
    shot = shoot(mesh, dropped_rotation(mesh, rng) if dropped else np.eye(3), rng)
    return shot.cloud(shot.depth + rng.normal(0, _NOISE, shot.depth.shape), shot.depth > 0)


def rough_view(mesh: Mesh, rng: np.random.Generator, *, cluttered: bool) -> Cloud:
    """With a real sensor's faults, and without the foot, which is lost to the table. On a
    `cluttered` table the object may lie or lean, and be partly hidden."""
    rotation = np.eye(3)
    if cluttered and rng.random() < 0.65:
        rotation = (
            dropped_rotation(mesh, rng) if rng.random() < 0.8 else random_rotations(rng, 1)[0]
        )
    shot = shoot(mesh, rotation, rng)
    if rng.random() < 0.55:
        blurred = _blurred(shot.depth, rng.uniform(0.2, 1.5))
        depth = add_sensor_noise(blurred, rng, rng.uniform(0.3, 1.3))
        seen = depth > 0
    else:
        depth = shot.depth + rng.normal(0, _NOISE * rng.uniform(0, 1.5), shot.depth.shape)
        seen = shot.depth > 0
    cloud = shot.cloud(depth, seen)
    kept = cloud.points[:, 2] > rng.uniform(-0.004, 0.016)
    if len(cloud) > _FEWEST_POINTS and rng.random() < (0.45 if cluttered else 0.05):
        kept &= ~behind_a_neighbour(np.argwhere(seen), rng)
    if kept.sum() >= max(_FEWEST_POINTS, len(cloud) / 4):
        return cloud.select(kept)
    return cloud if len(cloud) >= _FEWEST_POINTS else shot.cloud(shot.depth, shot.depth > 0)


def dropped_rotation(mesh: Mesh, rng: np.random.Generator) -> Floats:
    rotations, odds = resting_rotations(mesh)
    rotation: Floats = rotations[rng.choice(len(odds), p=odds)]
    return rotation


def shoot(mesh: Mesh, rotation: Floats, rng: np.random.Generator) -> Shot:
    rotation = yaw_rotation(rng.uniform(0, 2 * np.pi)) @ rotation
    pose = make_pose(rotation, (0, 0, resting_height(mesh, rotation)))
    centre = transform(pose, mesh.centre)
    elevation, distance = np.radians(rng.uniform(15, 75)), rng.uniform(0.7, 1.2)
    eye = centre + distance * np.array([np.cos(elevation), 0, np.sin(elevation)])
    world_from_camera = look_at(eye, centre)

    span = float(length(mesh.size)) / distance
    side = int(np.clip(span * _FOCAL, 24, _WIDEST))
    intrinsics = Intrinsics(side, side, side / span, side / span, side / 2, side / 2)
    rendering = render([Item(mesh, pose)], intrinsics, world_from_camera)
    return Shot(rendering, intrinsics, world_from_camera, pose)


def _blurred(depth: Floats, pixels: float) -> Floats:
    """A matching window rounds edges and fattens outlines, but keeps jumps in depth."""
    share = gaussian_filter((depth > 0).astype(np.float32), pixels)
    smooth = gaussian_filter(depth, pixels) / np.maximum(share, 1e-6)
    rounded = np.where(np.abs(smooth - depth) < 0.004, smooth, depth)
    return np.where((depth == 0) & (share > 0.3), smooth, rounded)


def behind_a_neighbour(pixels: Floats, rng: np.random.Generator) -> Mask:
    """A bar that reaches in from one side, and hides a corner, a notch or a whole end."""
    along, across = (pixels @ yaw_rotation(rng.uniform(0, 2 * np.pi))[:2, :2]).T
    middle, half = rng.uniform(across.min(), across.max()), np.ptp(across) * rng.uniform(0.15, 0.8)
    hidden: Mask = along > np.quantile(along, rng.uniform(0.35, 0.85))
    hidden &= np.abs(across - middle) < half
    return hidden
