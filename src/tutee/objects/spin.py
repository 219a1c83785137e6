"""Spin images: the local features of RACE, the bag of words and the topic models."""

import numpy as np

from tutee.geometry.arrays import Floats, dot
from tutee.geometry.strays import cell_means, grid_cells
from tutee.objects.surface import on_principal_axes, surface_normals
from tutee.objects.view import View

_SURFACE_STEP = 0.005  # metres between the points of a view
_KEYPOINT_STEP = 0.02  # metres between its spin images
_MOST_POINTS = 1500
_MOST_KEYPOINTS = 80


def spin_images(
    points: Floats, keypoints: Floats, normals: Floats, width: int = 4, support: float = 0.05
) -> Floats:
    """For each keypoint, the share of the nearby points at each radius from its normal
    (`width` + 1 rows) and each height along it (2 `width` + 1 columns), flattened."""
    offsets = points - keypoints[:, None]
    height = (offsets @ normals[..., None])[..., 0]
    radius = np.sqrt(np.abs(dot(offsets, offsets) - height**2))
    image, point = np.nonzero((radius < support) & (np.abs(height) < support))
    row = np.rint(radius[image, point] / support * width).astype(int)
    column = np.rint(height[image, point] / support * width).astype(int) + width
    size = (width + 1) * (2 * width + 1)
    bins = image * size + row * (2 * width + 1) + column
    counts = np.bincount(bins, minlength=len(keypoints) * size).reshape(-1, size)
    images: Floats = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    return images


def view_spin_images(view: View) -> Floats:
    """One for each occupied voxel. Normals point away from the view's centre."""
    points = on_principal_axes(view.cloud.points)
    points = cell_means(points, grid_cells(points, _SURFACE_STEP)[0])
    points = points[:: len(points) // _MOST_POINTS + 1]
    voxel = grid_cells(points, _KEYPOINT_STEP)[0]
    off_centre = points - cell_means(points, voxel)[voxel]
    order = np.argsort(dot(off_centre, off_centre))
    keypoints = points[order[np.unique(voxel[order], return_index=True)[1]]]
    keypoints = keypoints[:: len(keypoints) // _MOST_KEYPOINTS + 1]
    normals = surface_normals(points, keypoints)
    normals *= np.where(dot(normals, keypoints) < 0, -1, 1)[:, None]
    return spin_images(points, keypoints, normals)
