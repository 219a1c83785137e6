"""What the robot sees. The world has z up, and z = 0 on the table."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.camera import Frame
from tutee.geometry.cloud import Cloud

_LONGEST, _WIDEST = 0.55, 0.33  # metres, of what the arm can move
_BULKIEST, _BULKY_WIDTH = 0.01, 0.22  # cubic metres of its box, if it is also this wide


@dataclass(frozen=True, eq=False)
class SceneObject:
    id: int  # from 1; its value in `Scene.labels`
    cloud: Cloud  # in the world frame, with the camera as its viewpoint
    centre: Floats  # of the upright box around what is seen
    size: Floats  # of that box: long side, short side, height
    furniture: bool = field(default=False, kw_only=True)  # it looks like a bin or a cabinet

    @cached_property
    def color(self) -> str | None:
        """Its main colour as a word, such as "red"; None if the camera gives no colour."""
        from tutee.perception.colors import color_word

        if self.cloud.colors is None:
            return None
        # Light comes from above, and a block under another shows only its sides.
        heights = self.cloud.points[:, 2]
        topless = np.mean(heights > np.quantile(heights, 0.97) - 0.004) < 0.25
        return color_word(self.cloud.colors, in_shade=bool(topless and self.size.max() < 0.1))

    @property
    def fixed(self) -> bool:
        """Whether it is furniture, or else too large for the arm to move."""
        long, short, height = self.size
        bulky = short > _BULKY_WIDTH and long * short * height > _BULKIEST
        return bool(self.furniture or bulky or short > _WIDEST or max(long, height) > _LONGEST)


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    world_from_camera: Floats  # the frame's calibration, or derived from the table
    labels: Ints  # HxW; 0 where there is no object
    objects: tuple[SceneObject, ...]
    table_outline: Floats  # Kx2, the convex outline of the table as seen, anticlockwise
    merged: tuple[Scene, ...] = field(default=(), kw_only=True)  # its views, if it has several

    @property
    def views(self) -> tuple[Scene, ...]:
        """What each camera saw, with the same numbers. `frame` and `labels` are the first's."""
        return self.merged or (self,)

    @property
    def calibrated(self) -> bool:
        """Whether the world's x and y are those of the robot's base."""
        return self.frame.world_from_camera is not None


def upright_box(points: Floats) -> tuple[Floats, Floats]:
    """The centre and size, as `SceneObject` has them."""
    import cv2

    (x, y), sides, _ = cv2.minAreaRect(points[:, :2].astype(np.float32, order="C"))
    low, high = points[:, 2].min(), points[:, 2].max()
    return np.array([x, y, (low + high) / 2]), np.array([max(sides), min(sides), high - low])
