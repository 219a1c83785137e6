"""What the robot sees. The world has z up, and z = 0 on the table."""

from __future__ import annotations

from dataclasses import dataclass

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.camera import Frame
from tutee.geometry.cloud import Cloud


@dataclass(frozen=True, eq=False)
class SceneObject:
    id: int  # from 1; its value in `Scene.labels`
    cloud: Cloud  # in the world frame, with the camera as its viewpoint
    centre: Floats  # of the upright box around what is seen
    size: Floats  # of that box: long side, short side, height


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    world_from_camera: Floats  # the frame's calibration, or derived from the table
    labels: Ints  # HxW; 0 where there is no object
    objects: tuple[SceneObject, ...]
    table_outline: Floats  # Kx2, the convex outline of the table as seen, anticlockwise

    @property
    def calibrated(self) -> bool:
        """Whether the world's x and y are those of the robot's base."""
        return self.frame.world_from_camera is not None
