"""Intrinsics files: our JSON, a ROS camera_info YAML, and Open3D's JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PositiveFloat, field_validator

from tutee.errors import BadInput
from tutee.formats.config import Config, check_config, read_mapping
from tutee.formats.files import MOST_POINTS, reading
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import is_rigid

_Pixels = Annotated[int, Field(gt=0, le=MOST_POINTS)]
_Row = Annotated[list[float], Field(min_length=4, max_length=4)]
_OTHER_NAMES = {"img_width": "width", "img_height": "height", "x_offset": "cx", "y_offset": "cy"}


@dataclass(frozen=True, eq=False)
class CameraInfo:
    intrinsics: Intrinsics
    distortion: tuple[float, ...] = ()  # OpenCV's order
    depth_unit_m: float | None = None
    world_from_camera: Floats | None = None
    stamp: float = 0.0


class _CameraFile(Config):
    width: _Pixels
    height: _Pixels
    fx: PositiveFloat
    fy: PositiveFloat
    cx: float
    cy: float
    depth_unit_m: PositiveFloat | None = None
    world_from_camera: Annotated[list[_Row], Field(min_length=4, max_length=4)] | None = None
    stamp: float = 0.0

    @field_validator("world_from_camera")
    @classmethod
    def _is_rigid(cls, rows: list[list[float]] | None) -> list[list[float]] | None:
        if rows is not None and not is_rigid(np.array(rows)):
            raise ValueError("must be a rigid transform, row by row, ending in [0, 0, 0, 1]")
        return rows


def read_camera_info(path: Path) -> CameraInfo:
    with reading(path, "a file of camera intrinsics"):
        content = read_mapping(path)
        if "intrinsic_matrix" in content:  # Open3D stores it column by column
            matrix = np.reshape(content["intrinsic_matrix"], (3, 3)).T
            scale = content.get("depth_scale")
            intrinsics = from_matrix(path, content["width"], content["height"], matrix)
            return CameraInfo(intrinsics, depth_unit_m=1 / scale if scale else None)
        if "camera_matrix" in content:  # camera_calibration
            size = content["image_width"], content["image_height"]
            lens = content.get("distortion_coefficients", {}).get("data", ())
            matrix = content["camera_matrix"]["data"]
            return from_ros(path, *size, matrix, content.get("distortion_model", ""), lens)
        message = {str(key).lower(): value for key, value in content.items()}
        if "k" in message:  # the output of `ros2 topic echo`
            lens = message.get("distortion_model", ""), message.get("d", ())
            return from_ros(path, message["width"], message["height"], message["k"], *lens)
    ours = {_OTHER_NAMES.get(key, key): value for key, value in content.items()}
    file = check_config(path, ours, _CameraFile)
    matrix = np.array([file.fx, 0, file.cx, 0, file.fy, file.cy, 0, 0, 1])
    pose = None if file.world_from_camera is None else np.array(file.world_from_camera)
    intrinsics = from_matrix(path, file.width, file.height, matrix)
    return CameraInfo(intrinsics, (), file.depth_unit_m, pose, file.stamp)


def camera_json(frame: Frame, depth_unit_m: float) -> str:
    content = {**asdict(frame.intrinsics), "depth_unit_m": depth_unit_m, "stamp": frame.stamp}
    if frame.world_from_camera is not None:
        content["world_from_camera"] = frame.world_from_camera.tolist()
    return json.dumps(content, indent=1, default=float)


def from_matrix(source: Path | str, width: int, height: int, matrix: Any) -> Intrinsics:
    (fx, _, cx), (_, fy, cy), last = np.asarray(matrix, float).reshape(3, 3).tolist()
    width, height = int(width), int(height)
    # Fields of view from about 6 to 157 degrees.
    focused = all(0.1 * width < focal < 10 * width for focal in (fx, fy))
    if not (focused and 0 < cx < width and 0 < cy < height and last == [0, 0, 1]):
        raise BadInput(
            "bad_intrinsics",
            f"{source} gives intrinsics fx={fx:g}, fy={fy:g}, cx={cx:g}, cy={cy:g} for "
            f"{width}x{height} pixels, which no camera has. Calibrate it, and give them in pixels.",
        )
    return Intrinsics(width, height, fx, fy, cx, cy)


def from_ros(
    source: Path | str, width: int, height: int, matrix: Any, model: str, coefficients: Any
) -> CameraInfo:
    distortion = tuple(map(float, coefficients)) if any(coefficients) else ()
    if distortion and model not in ("", "plumb_bob", "rational_polynomial"):
        raise BadInput(
            "bad_intrinsics",
            f"{source} has the distortion model {model!r}. Use rectified images and intrinsics.",
        )
    if len(distortion) not in (0, 4, 5, 8, 12, 14) or not np.isfinite(distortion).all():
        raise BadInput(
            "bad_intrinsics", f"The distortion of {source} must be 5 or 8 finite numbers."
        )
    return CameraInfo(from_matrix(source, width, height, matrix), distortion)
