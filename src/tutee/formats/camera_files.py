"""Intrinsics files: our JSON, a ROS camera_info YAML, and Open3D's JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field, PositiveFloat, field_validator

from tutee.errors import BadInput
from tutee.formats.config import Config, Model, check_config, read_mapping
from tutee.formats.files import MOST_POINTS
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import is_rigid

_Pixels = Annotated[int, Field(gt=0, le=MOST_POINTS)]
# Nine numbers, which a person may well type as three rows.
_Matrix = Annotated[
    list[float], BeforeValidator(lambda m: np.ravel(m).tolist()), Field(min_length=9, max_length=9)
]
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


class _Open3dFile(Config):
    width: _Pixels
    height: _Pixels
    intrinsic_matrix: _Matrix  # column by column
    depth_scale: PositiveFloat | None = None


class _RosMatrix(Config):
    rows: int = 0
    cols: int = 0
    data: tuple[float, ...] = ()


class _CalibrationFile(Config):
    """Of ROS's camera_calibration."""

    image_width: _Pixels
    image_height: _Pixels
    camera_matrix: _RosMatrix
    distortion_model: str | None = None
    distortion_coefficients: _RosMatrix = _RosMatrix()


class _EchoFile(Config):
    """The output of `ros2 topic echo`."""

    width: _Pixels
    height: _Pixels
    k: _Matrix
    distortion_model: str | None = None
    d: tuple[float, ...] = ()


def read_camera_info(path: Path) -> CameraInfo:
    content = read_mapping(path)
    lowered = {str(key).lower(): value for key, value in content.items()}

    def theirs(model: type[Model]) -> Model:
        """Other programs' files hold more keys than are wanted here."""
        return check_config(
            path, {k: v for k, v in lowered.items() if k in model.model_fields}, model
        )

    if "intrinsic_matrix" in lowered:
        open3d = theirs(_Open3dFile)
        by_rows = np.reshape(open3d.intrinsic_matrix, (3, 3)).T
        unit = 1 / open3d.depth_scale if open3d.depth_scale else None
        return CameraInfo(from_matrix(path, open3d.width, open3d.height, by_rows), (), unit)
    if "camera_matrix" in lowered:
        ros = theirs(_CalibrationFile)
        lens = ros.distortion_model or "", ros.distortion_coefficients.data
        return from_ros(path, ros.image_width, ros.image_height, ros.camera_matrix.data, *lens)
    if "k" in lowered:
        echo = theirs(_EchoFile)
        return from_ros(path, echo.width, echo.height, echo.k, echo.distortion_model or "", echo.d)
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
    if np.size(matrix) != 9:
        raise BadInput("bad_intrinsics", f"The camera matrix of {source} must have nine numbers.")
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
