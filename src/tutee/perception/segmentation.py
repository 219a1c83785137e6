"""Objects on a table, from one frame."""

import cv2
import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Mask
from tutee.geometry.camera import Frame
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import invert, make_pose, rotation_from_axes, transform
from tutee.perception.scene import Scene, SceneObject


def segment(frame: Frame, *, ignore: Mask | None = None) -> Scene:
    points = frame.points()
    valid = (frame.depth > 0) & (True if ignore is None else ~ignore)
    pose = frame.world_from_camera
    if pose is None:
        sample = points[valid][::50]
        a, b, c = sample[np.random.default_rng(0).integers(len(sample), size=(3, 200))]
        normals = np.cross(b - a, c - a)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
        near = np.abs(sample @ normals.T - (a * normals).sum(1)) < 0.005
        flat = sample[near[:, (near.sum(0) * normals.any(1)).argmax()]]
        centre = flat.mean(0)
        up = np.linalg.svd(flat - centre, full_matrices=False)[2][2]
        up *= -np.sign(up @ centre)
        pose = invert(make_pose(rotation_from_axes(up, np.array([0, -1.0, 1])), centre))
    world = transform(pose, points)
    flat = world[valid & (np.abs(world[..., 2]) < 0.005)][::10, :2]
    outline = cv2.convexHull(flat.astype(np.float32))[:, 0].astype(float)
    jump = ndimage.maximum_filter(frame.depth, 3) - frame.depth > 0.015
    parts, _ = ndimage.label(valid & (world[..., 2] > 0.005) & ~jump)
    labels = np.zeros(parts.shape, np.int32)
    objects: list[SceneObject] = []
    for part in np.flatnonzero(np.bincount(parts.ravel()) > 150)[1:]:
        mask = parts == part
        xyz = world[mask]
        if xyz[:, 2].min() > 0.1:
            continue
        labels[mask] = len(objects) + 1
        colors = None if frame.color is None else frame.color[mask] / 255
        (x, y), sides, _ = cv2.minAreaRect(xyz[:, :2].astype(np.float32))
        top = xyz[:, 2].max()
        cloud = Cloud(xyz, colors, pose[:3, 3])
        size = np.array([max(sides), min(sides), top])
        objects.append(SceneObject(len(objects) + 1, cloud, np.array([x, y, top / 2]), size))
    return Scene(frame, pose, labels, tuple(objects), outline)
