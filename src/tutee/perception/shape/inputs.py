"""A cloud as the encoder takes it: a few surface points in the cloud's principal frame."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats, Ints, dot, length, unit
from tutee.geometry.cloud import Cloud

POINTS = 128
POINT_FEATURES = 11  # position, normal, offset of the neighbours' mean, roughness, height
CONTEXT_FEATURES = 11  # direction of the camera, of up, whether it rests, scale, spreads, count
_MOST_POINTS_READ = 900
_NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class EncoderInput:
    points: Floats
    context: Floats
    # A world point is origin + scale * axes @ local. The axes may be left-handed.
    origin: Floats
    axes: Floats
    scale: float


def encoder_input(cloud: Cloud, resting: bool) -> EncoderInput:
    """Only for a resting object does the result depend on where the world's table is."""
    rng = np.random.default_rng(0)
    world = cloud.points[rng.choice(len(cloud), min(len(cloud), _MOST_POINTS_READ), replace=False)]
    from_middle = length(world - np.median(world, axis=0))
    world = world[from_middle <= 3.0 * np.sort(from_middle)[int(0.88 * len(world))]]

    picked = _evenly_spread((world - world.mean(axis=0)) @ _principal_axes(world)[1])
    distances, neighbours = cKDTree(world).query(
        world[picked], range(1, min(_NEIGHBOURS, len(world)) + 1)
    )
    company = distances[:, min(3, len(world) - 1)]
    kept = np.flatnonzero(company <= max(3.5 * np.median(company), 0.008))[:POINTS]
    surface, patches = world[picked[kept]], world[neighbours[kept]]

    origin = surface.mean(axis=0)
    spreads, axes = _principal_axes(surface)
    scale = max(float(length(spreads)), 0.002)
    to_camera = np.zeros(3) if cloud.viewpoint is None else unit(cloud.viewpoint - origin)
    if cloud.viewpoint is not None and dot(axes[:, 2], to_camera) < 0:
        axes[:, 2] *= -1

    middles = patches.mean(axis=1)
    around = patches - middles[:, None]
    variances, directions = np.linalg.eigh(np.swapaxes(around, 1, 2) @ around)
    total = np.maximum(variances.sum(axis=1), 1e-12)
    facing = axes[:, 2] if cloud.viewpoint is None else to_camera
    normals = directions[..., 0] * np.where(dot(directions[..., 0], facing) < 0, -1, 1)[:, None]
    features = np.column_stack(
        [
            (surface - origin) @ axes / scale,
            normals @ axes,
            (middles - surface) @ axes / np.sqrt(total / _NEIGHBOURS)[:, None],
            3 * np.sqrt(np.abs(variances[:, 0]) / total),
            resting * np.clip(surface[:, 2] / scale, -1, 6) / 2,
        ]
    )
    context = [
        *(to_camera @ axes),
        *(resting * axes[2]),
        resting,
        2 * np.log(scale / 0.05),
        *(3 * spreads[1:] / scale - 1),
        np.log(len(surface) / POINTS),
    ]
    padded = features[np.arange(POINTS) % len(features)].astype(np.float32)
    return EncoderInput(padded, np.array(context, np.float32), origin, axes, scale)


def _principal_axes(points: Floats) -> tuple[Floats, Floats]:
    """Spreads and axes (columns), longest first, each pointing along the points' longer tail."""
    centred = points - points.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(points))
    along = centred @ axes
    axes = axes * np.where((along * along * along).sum(axis=0) < 0, -1, 1)
    return np.sqrt(np.abs(variances[::-1])), axes[:, ::-1]


def _evenly_spread(points: Floats) -> Ints:
    """One point a voxel, so that a thin handle or a glancing face counts as much as its area."""
    wanted = 1.15 * POINTS
    if len(points) <= wanted:
        return np.arange(len(points))
    voxel = max(0.35 * float(np.sqrt(points[:, 0].std() * points[:, 1].std())), 1e-4)
    for _ in range(3):
        keys = np.floor(points / voxel).astype(np.int64) @ (1, 1 << 20, 1 << 40)
        first = np.unique(keys, return_index=True)[1]
        voxel *= np.sqrt(len(first) / wanted)
    chosen = np.zeros(len(points), bool)
    chosen[first] = True
    return np.argsort(~chosen, kind="stable")[: max(len(first), int(wanted))]
