"""The YAML file that describes a simulated table."""

from __future__ import annotations

import math
from collections import Counter
from pathlib import Path
from typing import Annotated

from pydantic import Field, model_validator

from tutee.formats.config import Config, write_yaml
from tutee.formats.units import Unit

MOST_OBJECTS = 60

Triple = tuple[float, float, float]
Share = Annotated[float, Field(ge=0, le=1)]


class ObjectEntry(Config):
    name: str = Field(min_length=1)
    mesh: str | None = None  # relative to the scene file
    unit: Unit | None = None
    category: str | None = None
    seed: int = Field(default=0, ge=0)  # which of the category's generated shapes
    at: list[float] = Field(min_length=2, max_length=3)  # box centre's x, y; lowest point's z
    yaw_deg: float = 0.0  # applied after `rpy_deg`
    rpy_deg: Triple = (0.0, 0.0, 0.0)
    mass: float | None = Field(default=None, ge=0.001, le=50)
    color: tuple[Share, Share, Share] | str | None = None

    @model_validator(mode="before")
    @classmethod
    def _scale_byte_colors(cls, entry: object) -> object:
        if isinstance(entry, dict) and isinstance(color := entry.get("color"), list):
            numbers = all(isinstance(part, int | float) for part in color)
            if numbers and max(color, default=0) >= 2:
                return {**entry, "color": [part / 255 for part in color]}
        return entry

    @model_validator(mode="after")
    def _has_a_shape(self) -> ObjectEntry:
        if not (self.mesh or self.category):
            raise ValueError(f"give {self.name!r} a `mesh` file or a built-in `category`")
        return self


class CameraEntry(Config):
    at: Triple = (0.98, 0.1, 0.9)
    look_at: Triple = (0.48, 0.0, 0.05)
    fov_deg: float = Field(default=60.0, ge=10, le=140)
    width: int = Field(default=640, ge=64, le=2048)
    height: int = Field(default=480, ge=48, le=2048)
    noise: float = Field(default=1.0, ge=0, le=10)  # 1 is about a Kinect

    @model_validator(mode="after")
    def _can_see(self) -> CameraEntry:
        if self.at[2] <= 0 or math.dist(self.at, self.look_at) < 0.05:
            raise ValueError("put the camera above the table, and away from what it looks at")
        return self


class SceneFile(Config):
    objects: list[ObjectEntry] = Field(max_length=MOST_OBJECTS)
    camera: CameraEntry = CameraEntry()

    @model_validator(mode="after")
    def _names_differ(self) -> SceneFile:
        for name, count in Counter(entry.name for entry in self.objects).items():
            if count > 1:
                raise ValueError(f"{count} objects are named {name!r}; give each its own name")
        return self


def write_scene_file(path: Path, scene: SceneFile) -> None:
    write_yaml(path, scene.model_dump(mode="json", exclude_defaults=True))
