"""Where the closing fingers would meet the object."""

from __future__ import annotations

from functools import partial

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.compiled import compiled, inlined, side_by_side
from tutee.robot.hand import MAX_WIDTH
from tutee.world.solid import Solid

# Each finger feels along a 5x5 patch of rays. The inner 3x3 is its pad, and the ring around
# that shows whether the object would slide out.
RAY_SPACING = 0.007
_STRIDE = 0.0025  # metres between the samples along a ray
_GAP = 0.012  # metres of free space that a fingertip needs


def feel(solid: Solid, poses: Floats, spans: Floats) -> Floats:
    """Nx2x5x5: how far out from the TCP each ray of the +y and -y fingers meets the surface.

    Rays are indexed by x, then z, and are -inf where they miss. Each finger starts in the first
    gap beyond half the span; where there is none, its rays miss. So do the unused corner rays.
    """
    cells = np.empty((len(poses), 3, 4))
    cells[..., :3] = poses[:, :3, :3] / solid.grid.step
    cells[..., 3] = (poses[:, :3, 3] - solid.grid.origin) / solid.grid.step
    return side_by_side(partial(_feel, solid.density), cells, np.ascontiguousarray(spans, float))


def spans_through(solid: Solid, points: Floats, axes: Floats) -> Floats:
    """Nx2x2: the ends, along each axis, of the wall at each point and of all that is in reach.

    The first is a rim or a handle, and the second the whole vessel. NaN where it is too wide.
    """
    starts = (points - solid.grid.origin) / solid.grid.step
    return _spans(solid.density, starts, np.ascontiguousarray(axes) / solid.grid.step)


@inlined
def _density(field: Floats, x: float, y: float, z: float) -> float:
    if not (0 <= x < field.shape[0] - 1 and 0 <= y < field.shape[1] - 1):
        return 0.0
    if not -0.5 <= z < field.shape[2] - 1:
        return 0.0
    if field[int(x + 0.5), int(y + 0.5), int(z + 0.5)] == 0:
        return 0.0
    i, j, k = int(x), int(y), int(z)
    a, b, c = x - i, y - j, max(z - k, 0.0)
    low = (field[i, j, k] * (1 - a) + field[i + 1, j, k] * a) * (1 - b)
    low += (field[i, j + 1, k] * (1 - a) + field[i + 1, j + 1, k] * a) * b
    high = (field[i, j, k + 1] * (1 - a) + field[i + 1, j, k + 1] * a) * (1 - b)
    high += (field[i, j + 1, k + 1] * (1 - a) + field[i + 1, j + 1, k + 1] * a) * b
    return float(low * (1 - c) + high * c)


@inlined
def _ray(poses: Floats, n: int, x: float, z: float) -> tuple[float, float, float]:
    """Where it crosses the plane between the fingers, in cells."""
    return (
        poses[n, 0, 0] * x + poses[n, 0, 2] * z + poses[n, 0, 3],
        poses[n, 1, 0] * x + poses[n, 1, 2] * z + poses[n, 1, 3],
        poses[n, 2, 0] * x + poses[n, 2, 2] * z + poses[n, 2, 3],
    )


@compiled
def _feel(field: Floats, poses: Floats, spans: Floats) -> Floats:
    reach = np.empty((len(poses), 2, 5, 5), np.float32)
    reach[:] = -np.inf
    for n in range(len(poses)):
        taken = 0.0
        for finger in range(2):
            side = 1 - 2 * finger
            dx, dy, dz = side * poses[n, 0, 1], side * poses[n, 1, 1], side * poses[n, 2, 1]
            start, ray = spans[n] / 2 + 0.003, 0
            while ray < 9 and start < MAX_WIDTH:  # outwards, until the pad touches nothing
                x, y, z = _ray(poses, n, (ray // 3 - 1) * RAY_SPACING, (ray % 3 - 1) * RAY_SPACING)
                if _density(field, x + start * dx, y + start * dy, z + start * dz) >= 0.5:
                    start, ray = start + 2 * _STRIDE, 0
                else:
                    ray += 1
            taken += start
            if taken > MAX_WIDTH + 0.012:
                break
            for ray in range(25):
                i, j = ray // 5, ray % 5
                if i % 4 == 0 and j % 4 == 0:
                    continue
                x, y, z = _ray(poses, n, (i - 2) * RAY_SPACING, (j - 2) * RAY_SPACING)
                # A ray of the ring may start inside, and then walks outwards.
                out, before, stride = start, -1.0, -_STRIDE
                while start - 0.022 < out < start + 0.014:
                    here = _density(field, x + out * dx, y + out * dy, z + out * dz)
                    if before < 0:
                        stride = _STRIDE if here >= 0.5 else -_STRIDE
                    elif (here >= 0.5) != (before >= 0.5):
                        out -= stride * (here - 0.5) / (here - before)
                        break
                    out, before = out + stride, here
                if out > start - 0.022:
                    reach[n, finger, i, j] = out
    return reach


@compiled
def _spans(field: Floats, points: Floats, axes: Floats) -> Floats:
    ends = np.empty((len(points), 2, 2))
    for n in range(len(points)):
        for end in range(2):
            wall, last, out = np.nan, 0.0, 0.0
            while out < MAX_WIDTH + 0.004:
                out += _STRIDE
                t = out if end else -out
                x, y = points[n, 0] + t * axes[n, 0], points[n, 1] + t * axes[n, 1]
                if _density(field, x, y, points[n, 2] + t * axes[n, 2]) >= 0.4:
                    last = t
                elif np.isnan(wall) and out - abs(last) > _GAP:
                    wall = last
            ends[n, 0, end], ends[n, 1, end] = last if np.isnan(wall) else wall, last
        for kind in range(2):
            if ends[n, kind, 1] - ends[n, kind, 0] > MAX_WIDTH:
                ends[n, kind, 0] = np.nan
    return ends
