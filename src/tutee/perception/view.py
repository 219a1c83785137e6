"""What one depth image says about any point in space: seen through, on a surface, or hidden."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.camera import Frame
from tutee.geometry.compiled import compiled
from tutee.geometry.poses import invert, transform

_WIDEST_FILLED_HOLE = 7  # pixels
_FAR = 100.0  # a depth that stands for no reading
_SURFACE = 0.008  # a reading this near to a point may be of that point


class View:
    """`world_from_camera` is needed only for a frame without a calibration."""

    def __init__(self, frame: Frame, world_from_camera: Floats | None = None) -> None:
        pose = frame.world_from_camera if world_from_camera is None else world_from_camera
        assert pose is not None
        lens = frame.intrinsics
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        self._image_from_world = matrix @ invert(pose)[:3]
        self.frame, self.world_from_camera = frame, pose
        self.eye: Floats = pose[:3, 3]
        self._raw = np.ascontiguousarray(frame.depth, np.float32)
        self._nearest: dict[int, Floats] = {}

    @cached_property
    def depth(self) -> Floats:
        """A small hole takes the farthest depth around it. A large one says nothing, and is 0."""
        return np.where(
            self._raw > 0, self._raw, cv2.dilate(self._raw, square(_WIDEST_FILLED_HOLE))
        )

    def look_up(self, points: Floats, *, slack: int | None = None) -> tuple[Floats, Ints]:
        """How far each point lies behind what its pixel saw, and that pixel's flat index.

        A point in front is negative. Where nothing was read, the answer is NaN; outside the image,
        the pixel is also 0. With `slack`, no hole is filled, and the nearest reading within so
        many pixels counts, which forgives silhouettes.
        """
        depth = self.depth if slack is None else self._nearest_within(slack)
        flat = np.ascontiguousarray(points, np.float32).reshape(-1, 3)
        behind, pixels = _look_up(flat, self._image_from_world, depth)
        return behind.reshape(points.shape[:-1]), pixels.reshape(points.shape[:-1])

    def sees_through(self, points: Floats) -> Mask:
        """Where there is surely nothing."""
        through: Mask = self.look_up(points, slack=2)[0] < -_SURFACE
        return through

    def points_at(self, rows: Ints, columns: Ints) -> Floats:
        rays = self.rays_at(rows, columns)
        points: Floats = self.eye + rays * self.depth[rows, columns, None]
        return points

    def rays_at(self, rows: Ints, columns: Ints) -> Floats:
        """In the world's axes, and as long as one metre of depth."""
        lens = self.frame.intrinsics
        x, y = (columns - lens.cx) / lens.fx, (rows - lens.cy) / lens.fy
        rays: Floats = np.stack([x, y, np.ones_like(x)], axis=-1) @ self.world_from_camera[:3, :3].T
        return rays

    def foremost(self, points: Floats, spacing: float) -> Floats:
        """Of points all over a body, those that it does not hide itself, about `spacing` apart."""
        local = transform(invert(self.world_from_camera), points)
        order = np.argsort(local[:, 2])
        across = local[order, :2] / np.maximum(local[order, 2:], 1e-3) * np.median(local[:, 2])
        cells = np.floor(across / spacing).astype(np.int64) @ (1, 1 << 24)
        front: Floats = points[order[np.unique(cells, return_index=True)[1]]]
        return front

    def _nearest_within(self, slack: int) -> Floats:
        if slack not in self._nearest:
            read = self._raw > 0
            nearest = cv2.erode(np.where(read, self._raw, np.float32(_FAR)), square(2 * slack + 1))
            self._nearest[slack] = nearest * read
        return self._nearest[slack]


def square(side: int) -> Ints:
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
        if distance > 0 and 0 <= u < width and 0 <= v < height:
            pixels[n] = int(v) * width + int(u)
            if 0 < depth[int(v), int(u)] < _FAR:
                behind[n] = distance - depth[int(v), int(u)]
    return behind, pixels
