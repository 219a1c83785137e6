"""The usual recipe: Open3D's RANSAC plane, then DBSCAN on 5 mm voxels."""

import numpy as np
import open3d
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Ints
from tutee.geometry.camera import Frame

_VOXEL = 0.005  # metres
_PLANE_TOLERANCE = 0.01  # metres from the plane within which a point is of the table


def plane_and_dbscan(frame: Frame) -> Ints:
    seen = frame.depth > 0
    points = frame.points()[seen].astype(float)
    voxels = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    voxels = voxels.voxel_down_sample(_VOXEL)
    open3d.utility.random.seed(0)
    plane, _ = voxels.segment_plane(_PLANE_TOLERANCE, 3, 200)
    plane = plane * np.sign(plane[3])
    centres = np.asarray(voxels.points)
    voxels = voxels.select_by_index(
        np.flatnonzero(centres @ plane[:3] + plane[3] > _PLANE_TOLERANCE)
    )
    labels = np.zeros(frame.depth.shape, np.int32)
    if voxels.has_points():
        clusters = np.asarray(voxels.cluster_dbscan(0.01, 5)) + 1
        clusters[np.bincount(clusters)[clusters] < 30] = 0
        above = points @ plane[:3] + plane[3] > _PLANE_TOLERANCE
        found = np.zeros(len(points), np.int32)
        found[above] = clusters[cKDTree(np.asarray(voxels.points)).query(points[above])[1]]
        labels[seen] = found
    return labels
