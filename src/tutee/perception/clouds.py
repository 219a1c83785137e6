"""From labelled pixels to objects, each with its cloud and box."""

import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.camera import Frame
from tutee.geometry.cloud import Cloud
from tutee.geometry.compiled import compiled
from tutee.perception.scene import SceneObject, upright_box

_FEWEST_POINTS = 10
_WAYS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)], float)


def objects_of(
    frame: Frame, world_from_camera: Floats, labels: Ints, clean: Ints, furniture: Ints
) -> tuple[SceneObject, ...]:
    """Also renumbers `labels`, if an object turns out to have too few `clean` pixels."""
    owners = labels.ravel()[clean].astype(np.uint16)
    clean = clean[np.argsort(owners, kind="stable")]
    counts = np.bincount(owners, minlength=labels.max() + 1)
    is_kept = counts >= _FEWEST_POINTS
    if not is_kept[1:].all():
        labels[:] = (np.cumsum(is_kept) * is_kept)[labels]
    lens, pose = frame.intrinsics, np.array(world_from_camera, float)
    camera = np.array([lens.fx, lens.fy, lens.cx, lens.cy], float)
    objects: list[SceneObject] = []
    for label, pixels in enumerate(np.split(clean, np.cumsum(counts)[:-1])):
        if is_kept[label]:
            points, colors = _points_at(pixels, frame.depth, camera, pose), None
            if frame.color is not None:
                colors = frame.color.reshape(-1, 3).take(pixels, axis=0) / 255
            cloud, box = Cloud(points, colors, pose[:3, 3]), upright_box(points[_outer(points)])
            objects.append(SceneObject(len(objects) + 1, cloud, *box, furniture=label in furniture))
    return tuple(objects)


@compiled
def _points_at(pixels: Ints, depth: Floats, camera: Floats, pose: Floats) -> Floats:
    points = np.empty((len(pixels), 3))
    for i in range(len(pixels)):
        row, column = divmod(pixels[i], depth.shape[1])
        x, y = (column - camera[2]) / camera[0], (row - camera[3]) / camera[1]
        for k in range(3):
            along = pose[k, 0] * x + pose[k, 1] * y + pose[k, 2]
            points[i, k] = along * depth[row, column] + pose[k, 3]
    return points


@compiled
def _outer(points: Floats) -> Mask:
    """Those that can shape the box: the rest lie within the octagon of the outermost ones."""
    reach, corners, low, high = np.full(8, -np.inf), np.zeros((9, 2)), 0, 0
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        low, high = i if z < points[low, 2] else low, i if z > points[high, 2] else high
        for k in range(8):
            along = x * _WAYS[k, 0] + y * _WAYS[k, 1]
            if along > reach[k]:
                reach[k], corners[k, 0], corners[k, 1] = along, x, y
    corners[8, 0], corners[8, 1] = corners[0, 0], corners[0, 1]
    outer = np.zeros(len(points), np.bool_)
    outer[low] = outer[high] = True
    for k in range(8):
        x, y = corners[k, 0], corners[k, 1]
        dx, dy = corners[k + 1, 0] - x, corners[k + 1, 1] - y
        for i in range(len(points) if dx or dy else 0):
            outer[i] |= dx * (points[i, 1] - y) - dy * (points[i, 0] - x) < 1e-12
    return outer
