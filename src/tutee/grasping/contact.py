"""Where the closing fingers would meet the object."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.compiled import compiled
from tutee.grasping.solid import Solid
from tutee.robot.hand import MAX_WIDTH

# Each finger feels along a 5x5 patch of rays. The inner 3x3 is its pad, and the ring around
# that shows whether the object would slide out.
RAY_SPACING = 0.007
_STRIDE = 0.002
_GAP = 0.012  # that a fingertip needs


def feel(solid: Solid, poses: Floats, spans: Floats) -> Floats:
    """Nx2x5x5: how far out from the TCP each ray of the +y and -y fingers meets the surface.

    Rays are indexed by x, then z, and are -inf where they miss. Each finger starts in the first
    gap beyond half the span; where there is none, all of the grasp's rays miss.
    """
    cells = np.empty((len(poses), 3, 4))
    cells[..., :3] = poses[:, :3, :3] / solid.grid.step
    cells[..., 3] = (poses[:, :3, 3] - solid.grid.origin) / solid.grid.step
    return _feel(solid.density, cells, np.ascontiguousarray(spans, float))


def spans_through(solid: Solid, points: Floats, axes: Floats) -> Floats:
    """Nx2x2: the ends, along each axis, of the wall at each point and of all that is in reach.

    The first is a rim or a handle, and the second the whole vessel. NaN where it is too wide.
    """
    starts = (points - solid.grid.origin) / solid.grid.step
    return _spans(solid.density, starts, np.ascontiguousarray(axes) / solid.grid.step)


@compiled
def _density(field: Floats, x: float, y: float, z: float) -> float:
    if not (0 <= x < field.shape[0] - 1 and 0 <= y < field.shape[1] - 1):
        return 0.0
    if not -0.5 <= z < field.shape[2] - 1:
        return 0.0
    i, j, k = int(x), int(y), int(z)
    a, b, c = x - i, y - j, max(z - k, 0.0)
    low = (field[i, j, k] * (1 - a) + field[i + 1, j, k] * a) * (1 - b)
    low += (field[i, j + 1, k] * (1 - a) + field[i + 1, j + 1, k] * a) * b
    high = (field[i, j, k + 1] * (1 - a) + field[i + 1, j, k + 1] * a) * (1 - b)
    high += (field[i, j + 1, k + 1] * (1 - a) + field[i + 1, j + 1, k + 1] * a) * b
    return float(low * (1 - c) + high * c)


@compiled
def _at(field: Floats, pose: Floats, x: float, y: float, z: float) -> float:
    return _density(
        field,
        pose[0, 0] * x + pose[0, 1] * y + pose[0, 2] * z + pose[0, 3],
        pose[1, 0] * x + pose[1, 1] * y + pose[1, 2] * z + pose[1, 3],
        pose[2, 0] * x + pose[2, 1] * y + pose[2, 2] * z + pose[2, 3],
    )


@compiled
def _surface(field: Floats, pose: Floats, x: float, z: float, side: int, start: float) -> float:
    """Walks inwards from `start`. What lies far behind the first contact is a miss."""
    out, before = start, _at(field, pose, x, side * start, z)
    while before >= 0.5:
        if out > start + 0.008:
            return out
        out += 2 * _STRIDE
        before = _at(field, pose, x, side * out, z)
    while out > start - 0.026:
        out -= _STRIDE
        here = _at(field, pose, x, side * out, z)
        if here >= 0.5:
            return out + _STRIDE * (here - 0.5) / (here - before)
        before = here
    return -np.inf


@compiled
def _free_start(field: Floats, pose: Floats, side: int, out: float) -> float:
    """The first place from `out` onwards where the pad touches nothing."""
    ray = 0
    while ray < 9 and out < MAX_WIDTH:
        x, z = (ray // 3 - 1) * RAY_SPACING, (ray % 3 - 1) * RAY_SPACING
        if _at(field, pose, x, side * out, z) >= 0.5:
            out, ray = out + 2 * _STRIDE, 0
        else:
            ray += 1
    return out


@compiled
def _feel(field: Floats, poses: Floats, spans: Floats) -> Floats:
    reach = np.empty((len(poses), 2, 5, 5), np.float32)
    reach[:] = -np.inf
    for n in range(len(poses)):
        plus = _free_start(field, poses[n], np.int64(1), spans[n] / 2 + 0.003)
        minus = _free_start(field, poses[n], np.int64(-1), spans[n] / 2 + 0.003)
        if plus + minus > MAX_WIDTH + 0.012:
            continue
        for finger in range(2):
            start = (minus if finger else plus) + 0.003
            for i in range(5):
                for j in range(5):
                    x, z = (i - 2) * RAY_SPACING, (j - 2) * RAY_SPACING
                    reach[n, finger, i, j] = _surface(field, poses[n], x, z, 1 - 2 * finger, start)
    return reach


@compiled
def _spans(field: Floats, points: Floats, axes: Floats) -> Floats:
    ends = np.empty((len(points), 2, 2))
    for n in range(len(points)):
        for end in range(2):
            wall, last, out = np.nan, 0.0, 0.0
            while out < MAX_WIDTH + 0.004:
                out += 1.5 * _STRIDE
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
