"""A camera's calibration, in the format of easy_handeye2."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import model_validator
from scipy.spatial.transform import Rotation

from tutee.errors import CannotDo
from tutee.formats.config import Config, read_config, write_yaml
from tutee.formats.files import write_whole
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import make_pose


@dataclass(frozen=True, eq=False)
class Mounting:
    parent: str  # the robot's base, or the link that carries the camera
    child: str  # any frame of the camera
    parent_from_child: Floats
    on_wrist: bool = False


class _Parameters(Config):
    name: str = ""
    calibration_type: Literal["eye_in_hand", "eye_on_base"]
    robot_base_frame: str
    robot_effector_frame: str = ""
    tracking_base_frame: str
    tracking_marker_frame: str = ""
    freehand_robot_movement: bool = True
    move_group_namespace: str = "/"
    move_group: str = ""


class _Vector(Config):
    x: float
    y: float
    z: float


class _Quaternion(_Vector):
    w: float


class _Transform(Config):
    translation: _Vector
    rotation: _Quaternion

    @model_validator(mode="after")
    def _rigid(self) -> _Transform:
        if abs(math.hypot(*(value for _, value in self.rotation)) - 1) > 0.01:
            raise ValueError("the rotation is not a unit quaternion")
        if math.hypot(*(value for _, value in self.translation)) > 5:
            raise ValueError("the translation is over 5, so it cannot be in metres")
        return self


class _File(Config):
    parameters: _Parameters
    transform: _Transform


def read_mounting(path: Path) -> Mounting:
    if not path.exists():
        raise CannotDo(
            "no_calibration",
            f"The camera's calibration, {path}, does not exist. Run `tutee calibrate --robot "
            "PROFILE`, or name easy_handeye2's file in the profile.",
        )
    content = read_config(path, _File)
    names, transform = content.parameters, content.transform
    on_wrist = names.calibration_type == "eye_in_hand"
    rotation = Rotation.from_quat([value for _, value in transform.rotation]).as_matrix()
    return Mounting(
        names.robot_effector_frame if on_wrist else names.robot_base_frame,
        names.tracking_base_frame,
        make_pose(rotation, [value for _, value in transform.translation]),
        on_wrist,
    )


def write_mounting(path: Path, base: str, camera: str, base_from_camera: Floats) -> Path | None:
    """Of a fixed camera. An earlier file is kept, and its new name is returned."""
    quaternion = Rotation.from_matrix(base_from_camera[:3, :3]).as_quat()
    content = {
        "parameters": {
            "name": path.stem,
            "calibration_type": "eye_on_base",
            "robot_base_frame": base,
            "tracking_base_frame": camera,
        },
        "transform": {
            "translation": dict(zip("xyz", base_from_camera[:3, 3].tolist(), strict=True)),
            "rotation": dict(zip("xyzw", quaternion.tolist(), strict=True)),
        },
    }
    kept = None
    if path.exists():
        names = (path.with_name(f"{path.name}.{number}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        write_whole(kept, path.read_bytes())
    write_yaml(path, content)
    return kept
