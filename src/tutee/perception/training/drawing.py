"""A room as a perfect camera sees it, with printed and textured surfaces.

Rooms are mostly large faces, which are filled in many times as fast as `shapes.render` casts rays.
"""

import math
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Ints, length, unit
from tutee.geometry.camera import Intrinsics
from tutee.geometry.compiled import compiled
from tutee.geometry.poses import invert, transform
from tutee.perception.grouping.network import Kind
from tutee.perception.training.clutter import Rng
from tutee.perception.training.rooms import Room

_INKS = 16
_RANGE = 0.2, 4.0  # metres, of a depth camera


@dataclass(frozen=True, eq=False)
class Drawing:
    depth: Floats
    normals: Floats  # in the optical frame, away from the camera
    parts: Ints  # counted through all bodies
    bodies: Ints


def draw(room: Room, lens: Intrinsics) -> Drawing:
    shape, camera_from_world = (lens.height, lens.width), invert(room.world_from_camera)
    nearness, parts = np.zeros(shape, np.float32), np.zeros(shape, np.int32)
    normals, camera = np.zeros((*shape, 3), np.float32), (lens.fx, lens.fy, lens.cx, lens.cy)
    owners: list[int] = []
    for number, body in enumerate(room.bodies):
        for part in body.parts:
            corners = transform(camera_from_world @ part.pose, part.mesh.vertices)
            faces = np.ascontiguousarray(part.mesh.faces, np.int32)
            _fill(
                nearness, parts, normals, np.ascontiguousarray(corners), faces, camera, len(owners)
            )
            owners.append(number)
    depth = 1 / np.maximum(nearness, 0.01)
    depth *= (depth > _RANGE[0]) & (depth < _RANGE[1])
    return Drawing(depth, normals, parts, np.array(owners, np.int32)[parts])


def paint(
    rng: Rng, room: Room, lens: Intrinsics, drawing: Drawing, is_plain: bool, alike: bool
) -> Floats:
    """HxWx3 in 0..1. Plain is as a simple simulator gives it: one colour for each body."""
    count = len(room.bodies)
    paints = rng.uniform(0.05, 0.95, (count, 3))
    if not is_plain:
        grey = rng.uniform(0.08, 0.95, (count, 1))
        paints = grey + rng.choice([0.1, 0.5, 1.0], (count, 1)) * (paints - grey)
    if rng.random() < 0.2:  # look-alikes
        paints[1:] = paints[rng.integers(1, min(3, count), count - 1)]
    kinds = np.array([body.kind for body in room.bodies])
    if alike:
        paints[kinds == Kind.MOVABLE] = paints[-1]
    if count > 1 and kinds[1] == Kind.FIXED and rng.random() < 0.8:  # a bin and its floor
        paints[0] = paints[1]
    is_movable = kinds == Kind.MOVABLE
    inked = rng.random(count) < np.where(is_movable, rng.choice([0.35, 0.7, 0.95]), 0.2)
    share = inked * rng.uniform(0.2, 1, count) * (not is_plain)
    inks = rng.random((count, _INKS, 3)) ** rng.uniform(0.5, 2, (count, _INKS, 1))
    grain = rng.exponential(0.04, (count, 1, 1)) * rng.normal(size=(count, _INKS, 1))
    own = paints[:, None] * (1 + grain * (not is_plain))
    inks = np.where(rng.random((count, _INKS, 1)) < share[:, None, None], inks, own)
    # Blocks that are long one way are bands, labels and the grain of wood.
    blocks = np.exp(rng.uniform(np.log(0.02), np.log(0.25), (count, 3)))
    blocks[rng.random(count) < 0.35, :2] = 9.0
    owners = np.repeat(np.arange(count), [len(body.parts) for body in room.bodies])
    poses = np.array([part.pose for body in room.bodies for part in body.parts])
    poses[:, :3, :3] /= length(poses[:, :3, :3].swapaxes(1, 2))[:, None]
    local = (invert(poses) @ room.world_from_camera)[:, :3]
    pattern = np.column_stack([1 / blocks, rng.random((count, 3)) < (0.4, 0.3, 0.4)])
    light = unit(rng.normal((0, -0.6, -0.7), 0.4))
    camera = lens.fx, lens.fy, lens.cx, lens.cy
    return _ink(
        drawing.depth, drawing.normals, drawing.parts, camera, np.ascontiguousarray(local),
        pattern[owners], inks[owners], light,
    )  # fmt: skip


@compiled
def _fill(
    nearness: Floats,
    parts: Ints,
    normals: Floats,
    corners: Floats,
    faces: Ints,
    camera: tuple[float, float, float, float],
    part: int,
) -> None:
    """A pixel shows a face if its ray is within the planes through the eye and the edges."""
    (fx, fy, cx, cy), (height, width), planes = camera, nearness.shape, np.empty((3, 3))
    for face in range(len(faces)):
        top, bottom, behind = 1e9, -1e9, 0
        for k in range(3):
            y, z = corners[faces[face, k], 1], corners[faces[face, k], 2]
            behind += z < 0.01
            top, bottom = min(top, y / z * fy + cy), max(bottom, y / z * fy + cy)
        first = 0 if behind else max(math.ceil(top), 0)
        last = height - 1 if behind else min(math.floor(bottom), height - 1)
        if behind == 3 or first > last:
            continue
        nx = ny = nz = 0.0
        for k in range(3):
            a, b = faces[face, k], faces[face, (k + 1) % 3]
            for j in range(3):
                u, v = (j + 1) % 3, (j + 2) % 3
                planes[k, j] = corners[a, u] * corners[b, v] - corners[a, v] * corners[b, u]
            nx, ny, nz = nx + planes[k, 0], ny + planes[k, 1], nz + planes[k, 2]
        a = faces[face, 0]
        offset = nx * corners[a, 0] + ny * corners[a, 1] + nz * corners[a, 2]
        if abs(offset) < 1e-13:
            continue
        scale = math.copysign(1 / math.sqrt(nx * nx + ny * ny + nz * nz), offset)
        for row in range(first, last + 1):
            y, left, right = (row - cy) / fy, 0.0, width - 1.0
            for k in range(3):
                slope, rest = planes[k, 0] * offset, (planes[k, 1] * y + planes[k, 2]) * offset
                if slope > 0:
                    left = max(left, -rest / slope * fx + cx)
                elif slope < 0:
                    right = min(right, -rest / slope * fx + cx)
                elif rest < 0:
                    right = -1.0
            if left > right:
                continue
            start, step = (ny * y + nz - nx * cx / fx) / offset, nx / fx / offset
            for column in range(math.ceil(left), math.floor(right) + 1):
                if start + step * column > nearness[row, column]:
                    nearness[row, column], parts[row, column] = start + step * column, part
                    normals[row, column, 0], normals[row, column, 1] = nx * scale, ny * scale
                    normals[row, column, 2] = nz * scale


@compiled
def _ink(
    depth: Floats,
    normals: Floats,
    parts: Ints,
    camera: tuple[float, float, float, float],
    local: Floats,
    patterns: Floats,
    inks: Floats,
    light: Floats,
) -> Floats:
    """A pattern has blocks per metre, and whether it varies by face, by part and finely."""
    color = np.zeros((*depth.shape, 3), np.float32)
    for row in range(depth.shape[0]):
        for column in range(depth.shape[1]):
            part, z = parts[row, column], depth[row, column]
            x, y = (column - camera[2]) / camera[0] * z, (row - camera[3]) / camera[1] * z
            nx, ny, nz = normals[row, column, 0], normals[row, column, 1], normals[row, column, 2]
            block, small = part * int(patterns[part, 4]), 0
            for k in range(3):
                mx, my, mz = local[part, k, 0], local[part, k, 1], local[part, k, 2]
                place = (mx * x + my * y + mz * z + local[part, k, 3] + 0.013) * patterns[part, k]
                face = patterns[part, 3] * (mx * nx + my * ny + mz * nz) > 0.75
                block = block * 37 + math.floor(place + 0.5) + 5 * face
                small = small * 53 + math.floor(6 * place)
            if patterns[part, 5] and block % 3 == 0:
                block += small
            ink = (block * 2654435761 >> 12) % _INKS
            lit = 0.4 + 0.6 * abs(nx * light[0] + ny * light[1] + nz * light[2])
            for k in range(3):
                color[row, column, k] = inks[part, ink, k] * lit
    return color
