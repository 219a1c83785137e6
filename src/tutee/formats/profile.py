"""The profile of a real cell: its robot and camera, where things stand, and how it may move."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, model_validator

from tutee.errors import BadInput, Unknown
from tutee.formats.config import Config, read_config, read_mapping
from tutee.formats.files import typed_path, write_whole
from tutee.formats.scene_file import MOST_CAMERAS

Robot = Literal["panda", "fr3"]
CameraModel = Literal["realsense", "azure_kinect"]
ROBOTS, CAMERAS = get_args(Robot), get_args(CameraModel)
FROM_TF = "tf"
# What is said of each camera, and the parameter that says it of the first.
CAMERA_PARTS = {
    "info": "camera.info",
    "color": "camera.color",
    "depth": "camera.depth",
    "calibration": "calibration",
}

_PRESETS = Path(__file__).with_name("presets")
_LOWEST_TABLE, _HIGHEST_TABLE = -0.3, 0.1  # against the base; beyond, it is likely the floor's
_Metres = Annotated[float, Field(ge=-5, le=5)]
_Corner = tuple[_Metres, _Metres, _Metres]


class BoxEntry(Config):
    low: _Corner
    high: _Corner

    @model_validator(mode="after")
    def _in_order(self) -> BoxEntry:
        if not all(low < high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError("each number of `low` must be less than that of `high`")
        return self


class ProfileCamera(Config):
    """Its topics are its driver's usual ones, under `namespace`, unless they are given."""

    model: CameraModel = "realsense"
    calibration: str = Field(FROM_TF, min_length=1)
    namespace: str | None = Field(None, pattern=r"^/?([A-Za-z_]\w*/?)+$")
    depth: str | None = Field(None, min_length=1)
    info: str | None = Field(None, min_length=1)
    color: str | None = None  # empty for none

    def topics(self) -> dict[str, str]:
        topics = {}
        for name, usual in _preset(self.model).items():
            if self.namespace:
                usual = f"/{self.namespace.strip('/')}{usual.removeprefix('/camera/camera')}"
            given = getattr(self, part := name.removeprefix("camera."))
            topics[part] = usual if given is None else given
        return topics


class Profile(Config):
    """What is None keeps the default for hardware."""

    robot: Robot
    camera: CameraModel = "realsense"
    calibration: str = Field(FROM_TF, min_length=1)
    cameras: list[ProfileCamera] = Field([], max_length=MOST_CAMERAS)  # in place of those two
    camera_body: BoxEntry | None = None
    table_height: float = Field(0.0, ge=_LOWEST_TABLE, le=_HIGHEST_TABLE)
    workspace: BoxEntry | None = None
    # A heading with every line under it commented out is null.
    obstacles: Annotated[tuple[BoxEntry, ...], BeforeValidator(lambda given: given or ())] = ()
    finger_extension: float | None = None
    look_joints: tuple[float, ...] | None = None
    viewer: tuple[float, float] | None = None
    speed: float | None = None
    grip_force: float | None = None
    longest_drop: float | None = None
    planner: Literal["auto", "moveit_py", "move_group", "built_in"] = "auto"
    names: Annotated[dict[str, str | list[str]], BeforeValidator(lambda given: given or {})] = (
        Field({})
    )

    @model_validator(mode="after")
    def _sound(self) -> Profile:
        if self.workspace and self.workspace.low[2] < 0:
            raise ValueError("the workspace reaches under the table, whose top is z = 0")
        of_one = {"camera", "calibration"} & self.model_fields_set
        if self.cameras and (of_one or any(name.startswith("camera.") for name in self.names)):
            raise ValueError("with `cameras`, give each its model, calibration and topics there")
        depths = [camera.topics()["depth"] for camera in self.cameras]
        files = [camera.calibration for camera in self.cameras if camera.calibration != FROM_TF]
        if len(set(depths)) < len(depths) or len(set(files)) < len(files):
            raise ValueError("give each of the `cameras` its own `namespace` and `calibration`")
        known = _names(self.robot, self.camera)
        for name, value in self.names.items():
            if name not in known:
                raise ValueError(Unknown("name", name, known).message)
            if type(value) is not type(known[name]):
                raise ValueError(f"{name} must have the form of {known[name]}")
        return self

    def parameters(self) -> dict[str, Any]:
        """As the nodes name them."""
        motion = {
            "workspace": self.workspace and [*self.workspace.low, *self.workspace.high],
            "obstacles": [side for box in self.obstacles for side in (*box.low, *box.high)] or None,
            "look_joints": self.look_joints and list(self.look_joints),
            "viewer": self.viewer and list(self.viewer),
            "camera.body": self.camera_body and [*self.camera_body.low, *self.camera_body.high],
            "finger_extension": self.finger_extension,
            "speed": self.speed,
            "grip_force": self.grip_force,
            "longest_drop": self.longest_drop,
        }
        return {
            **_preset(self.robot),
            **_preset(self.camera),
            **self.names,
            **{name: value for name, value in motion.items() if value is not None},
            "calibration": self.calibration,
            "table_height": self.table_height,
            "planner": self.planner,
            **camera_parameters(
                [{**c.topics(), "calibration": c.calibration} for c in self.cameras]
            ),
        }


def camera_parameters(cameras: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    """From each camera's `CAMERA_PARTS`."""
    if not cameras:
        return {}
    return {
        **{name: cameras[0][part] for part, name in CAMERA_PARTS.items()},
        **{f"other_cameras.{part}": [one[part] for one in cameras[1:]] for part in CAMERA_PARTS},
    }


def read_profile(source: Path | str) -> Profile:
    """A file, or a robot's name: that robot with a RealSense whose pose is in tf."""
    path = typed_path(source)
    if str(source) in ROBOTS and not path.is_file():
        return Profile.model_validate({"robot": str(source)})
    if not path.exists():
        raise BadInput(
            "no_such_file",
            f"The profile {path} does not exist. Write one with `tutee profile init`, or name a "
            f"robot: {', '.join(ROBOTS)}.",
        )
    profile = read_config(path, Profile)

    def resolved(one: Profile | ProfileCamera) -> dict[str, str]:
        file = path.absolute().parent / typed_path(one.calibration)
        return {} if one.calibration == FROM_TF else {"calibration": str(file)}

    cameras = [camera.model_copy(update=resolved(camera)) for camera in profile.cameras]
    return profile.model_copy(update={**resolved(profile), "cameras": cameras})


def profile_text(
    robot: str, camera: str, calibration: str, found: Mapping[str, Any] = {}, **motion: Any
) -> str:
    """A commented profile. `motion` has the values of the keys from `workspace` on.

    `found` are the drivers' names, of which those that differ from the usual ones take effect.
    """
    usual = _names(robot, camera)
    names = "".join(
        f"  {'# ' if value == usual[name] else ''}{name}: {json.dumps(value)}\n"
        for name, value in {**usual, **found}.items()
    )
    values = {name: json.dumps(value) for name, value in motion.items()}
    return (
        (_PRESETS / "profile.txt")
        .read_text()
        .format(robot=robot, camera=camera, calibration=json.dumps(calibration), **values)
    ) + names


def set_table_height(path: Path, height: float) -> bool:
    """Changes that one number, and keeps the comments. False if the file has no line for it."""
    line, number = rb"(?m)^(table_height: *)[-+.\d]+", f"{height:.3f}".encode()
    content, count = re.subn(line, lambda match: match[1] + number, path.read_bytes())
    if changed := count == 1 and _LOWEST_TABLE <= height <= _HIGHEST_TABLE:
        write_whole(path, content)
    return changed


@cache
def _preset(name: str) -> dict[str, Any]:
    return read_mapping(_PRESETS / f"{name}.yaml")


def _names(robot: str, camera: str) -> dict[str, Any]:
    """Those that a profile may change."""
    both = {**_preset(robot), **_preset(camera)}
    return {name: value for name, value in both.items() if name not in ("arm.model", "arm.driver")}
