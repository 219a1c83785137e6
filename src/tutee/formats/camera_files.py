"""Intrinsics files: our JSON, ROS's two kinds of YAML, and the JSON of Open3D and BOP."""

import json
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, field_validator

from tutee.errors import BadInput
from tutee.formats.config import Config, Model, check_config, read_mapping
from tutee.formats.files import MOST_POINTS
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import is_rigid

BOP_LISTING = "scene_camera"
_MOST_LISTING_MB = 20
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


class Region(NamedTuple):
    """The part of the sensor that was read out, in its pixels. All zero means all of it."""

    x_offset: int
    y_offset: int
    width: int
    height: int


class _CameraFile(Config):
    width: _Pixels
    height: _Pixels
    fx: PositiveFloat
    fy: PositiveFloat
    cx: float
    cy: float
    depth_unit_m: PositiveFloat | None = None
    depth_scale: PositiveFloat | None = None  # as in BOP's camera.json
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


class _BopEntry(Config):
    """One image's in a scene_camera.json. Its world is no robot's base, so its pose is no use."""

    cam_k: _Matrix
    depth_scale: PositiveFloat | None = None


class _RosRegion(Config):
    x_offset: NonNegativeInt = 0
    y_offset: NonNegativeInt = 0
    width: NonNegativeInt = 0
    height: NonNegativeInt = 0
    do_rectify: bool = False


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
    binning_x: NonNegativeInt = 0
    binning_y: NonNegativeInt = 0
    roi: _RosRegion = _RosRegion()


def read_camera_info(path: Path, image: Path, shape: tuple[int, ...]) -> CameraInfo:
    """For the depth image of that name and shape."""
    is_listing = path.name.lower().startswith(BOP_LISTING)
    content = read_mapping(path, _MOST_LISTING_MB) if is_listing else read_mapping(path)
    if content and all(str(key).isdecimal() for key in content):
        content = _entry_for(path, image, content)
    lowered = {str(key).lower(): value for key, value in content.items()}

    def theirs(model: type[Model]) -> Model:
        """Other programs' files hold more keys than are wanted here."""
        return check_config(
            path, {k: v for k, v in lowered.items() if k in model.model_fields}, model
        )

    if "intrinsic_matrix" in lowered:
        open3d = theirs(_Open3dFile)
        by_rows = np.reshape(open3d.intrinsic_matrix, (3, 3)).T
        unit = _unit_of(open3d.depth_scale)
        return CameraInfo(from_matrix(path, open3d.width, open3d.height, by_rows), (), unit)
    if "cam_k" in lowered:
        bop = theirs(_BopEntry)
        intrinsics = from_matrix(path, shape[1], shape[0], bop.cam_k)
        return CameraInfo(intrinsics, (), _unit_of(bop.depth_scale))
    if "camera_matrix" in lowered:
        ros = theirs(_CalibrationFile)
        lens = ros.distortion_model or "", ros.distortion_coefficients.data
        return from_ros(path, ros.image_width, ros.image_height, ros.camera_matrix.data, *lens)
    if "k" in lowered:
        echo = theirs(_EchoFile)
        full = from_ros(path, echo.width, echo.height, echo.k, echo.distortion_model or "", echo.d)
        region = Region(**echo.roi.model_dump(exclude={"do_rectify"}))
        return windowed(full, shape, region, echo.binning_x, echo.binning_y)
    ours = {_OTHER_NAMES.get(key, key): value for key, value in content.items()}
    file = check_config(path, ours, _CameraFile)
    matrix = np.array([file.fx, 0, file.cx, 0, file.fy, file.cy, 0, 0, 1])
    pose = None if file.world_from_camera is None else np.array(file.world_from_camera)
    intrinsics = from_matrix(path, file.width, file.height, matrix)
    return CameraInfo(
        intrinsics, (), file.depth_unit_m or _unit_of(file.depth_scale), pose, file.stamp
    )


def _entry_for(path: Path, image: Path, entries: dict[str, Any]) -> dict[str, Any]:
    """BOP lists each image of a scene under the number that is its name."""
    numbered = {int(key): entry for key, entry in entries.items() if isinstance(entry, dict)}
    numbers = re.findall(r"\d+", image.stem)
    if numbers and int(numbers[-1]) in numbered:
        return numbered[int(numbers[-1])]
    if len({repr([each.get("cam_K"), each.get("depth_scale")]) for each in numbered.values()}) == 1:
        return next(iter(numbered.values()))
    raise BadInput(
        "ambiguous_intrinsics",
        f"{path} lists {len(entries)} images, and not {image.name}. Name the image by its number.",
    )


def _unit_of(depth_scale: float | None) -> float | None:
    """The key means units a metre to Open3D, millimetres a unit to BOP, and metres a unit to
    librealsense. For any real camera, the three lie far apart.
    """
    if (
        depth_scale is None or depth_scale == 1
    ):  # metres or millimetres, which the readings tell apart
        return None
    if depth_scale >= 100:
        return 1 / depth_scale
    return depth_scale if depth_scale < 0.005 else depth_scale / 1000


def windowed(
    camera: CameraInfo, shape: tuple[int, ...], region: Region, binning_x: int, binning_y: int
) -> CameraInfo:
    """ROS calibrates the whole sensor, and says beside that how an image was cut and binned."""
    full, across, down = camera.intrinsics, binning_x or 1, binning_y or 1
    if shape[:2] == (full.height, full.width):  # some drivers have scaled the matrix already
        return camera
    intrinsics = Intrinsics(
        (region.width or full.width) // across,
        (region.height or full.height) // down,
        full.fx / across,
        full.fy / down,
        (full.cx - region.x_offset) / across,
        (full.cy - region.y_offset) / down,
    )
    return replace(camera, intrinsics=intrinsics)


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
