"""Things too flat for depth, such as a blade or a sheet of paper, which only colour shows."""

import cv2
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import transform
from tutee.perception.scene import Scene

_STRIDE = 2
_FLAT = 0.008  # metres of height within which a reading is of the table
_OTHER_COLOR = 45  # of 255, in any channel, from the table's


def table_marks(scene: Scene) -> Floats:
    """Nx3 points of the table that have not its colour. A pattern or a shadow is among them."""
    frame, every = scene.frame, np.s_[::_STRIDE, ::_STRIDE]
    if frame.color is None:
        return np.empty((0, 3))
    near_object = cv2.dilate((scene.labels[every] > 0).view(np.uint8), np.ones((5, 5), np.uint8))
    bare = (frame.depth[every] > 0) & (near_object == 0)
    rays = frame.intrinsics.rays()[every][bare]
    points = transform(scene.world_from_camera, rays * frame.depth[every][bare][:, None])
    flat = np.abs(points[:, 2]) < _FLAT
    colors = frame.color[every][bare][flat].astype(np.int16)
    if not len(colors):
        return points[:0]
    marks: Floats = points[flat][
        np.abs(colors - np.median(colors[::20], axis=0)).max(axis=1) > _OTHER_COLOR
    ]
    return marks
