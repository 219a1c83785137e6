"""What one depth image says about any point in space: seen through, on a surface, or hidden."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.compiled import compiled
from tutee.geometry.poses import invert, transform
from tutee.perception.scene import Scene

_WIDEST_FILLED_HOLE = 7  # pixels
_FAR = 100.0


class Sight:
    """Of one object and its surroundings."""

    def __init__(self, scene: Scene, object_id: int) -> None:
        lens = scene.frame.intrinsics
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        self._image_from_world = matrix @ invert(scene.world_from_camera)[:3]
        self._scene = scene
        self.eye: Floats = scene.world_from_camera[:3, 3]
        self.labels = scene.labels
        # Readings at an object's edge are ragged, and often go unlabelled.
        self.outline: Mask = cv2.dilate((scene.labels == object_id).view(np.uint8), _square(3)) > 0
        # A small hole takes the farthest depth around it. A large one says nothing, and stays 0.
        raw = np.asarray(scene.frame.depth, np.float32)
        self.depth: Floats = np.where(raw > 0, raw, cv2.dilate(raw, _square(_WIDEST_FILLED_HOLE)))
        self._nearest = cv2.erode(np.where(self.depth > 0, self.depth, _FAR), _square(3))

    def look_up(self, points: Floats, *, lenient: bool = False) -> tuple[Floats, Ints]:
        """How far each point lies behind what its pixel saw, and that pixel's flat index.

        A point in front is negative. Where nothing was read, the answer is NaN and pixel 0.
        `lenient` compares with the nearest depth within one pixel, which forgives silhouettes.
        """
        depth = self._nearest if lenient else self.depth
        flat = np.ascontiguousarray(points, np.float32).reshape(-1, 3)
        behind, pixels = _look_up(flat, self._image_from_world, depth)
        return behind.reshape(points.shape[:-1]), pixels.reshape(points.shape[:-1])

    def on_object(self, pixels: Ints) -> Mask:
        covered: Mask = self.outline.ravel()[pixels]
        return covered

    def points_at(self, rows: Ints, columns: Ints) -> Floats:
        lens = self._scene.frame.intrinsics
        x, y = (columns - lens.cx) / lens.fx, (rows - lens.cy) / lens.fy
        rays = np.stack([x, y, np.ones_like(x)], axis=-1)
        return transform(self._scene.world_from_camera, rays * self.depth[rows, columns, None])


def _square(side: int) -> Ints:
    return np.ones((side, side), np.uint8)


@compiled
def _look_up(points: Floats, image_from_world: Floats, depth: Floats) -> tuple[Floats, Ints]:
    height, width = depth.shape
    behind = np.empty(len(points), np.float32)
    pixels = np.empty(len(points), np.int32)
    m = image_from_world
    for n in range(len(points)):
        x, y, z = points[n, 0], points[n, 1], points[n, 2]
        distance = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
        u = (m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]) / distance + 0.5
        v = (m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]) / distance + 0.5
        behind[n], pixels[n] = np.nan, 0
        if distance > 0 and 0 <= u < width and 0 <= v < height and 0 < depth[int(v), int(u)] < _FAR:
            behind[n], pixels[n] = distance - depth[int(v), int(u)], int(v) * width + int(u)
    return behind, pixels
