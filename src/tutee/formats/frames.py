"""Recorded frames: a folder, a depth image, a cloud file or a ROS 2 bag."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from tutee.errors import BadInput, needs_extra
from tutee.formats.camera_files import (
    BOP_LISTING,
    CameraInfo,
    camera_json,
    from_matrix,
    read_camera_info,
)
from tutee.formats.files import reading, typed_path, unsupported
from tutee.formats.images import assemble_frame, check_depth, read_image
from tutee.formats.numpy_files import COLOR_KEYS, POINT_KEYS, first_of, points_in, read_arrays
from tutee.formats.point_files import CLOUD_SUFFIXES, in_metres, read_points
from tutee.formats.projection import frame_from_points
from tutee.formats.units import Unit
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.camera import Frame
from tutee.geometry.poses import is_rigid

_DEPTH_SUFFIXES = (".png", ".tif", ".tiff", ".pgm", ".pfm", ".exr")
_COLOR_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".ppm", ".bmp", ".npy")
_BAG_SUFFIXES = (".mcap", ".db3")
_MATRIX_KEYS = ("K", "intrinsics", "camera_matrix")
_INTRINSICS_NAME = re.compile(r".*(intrinsic|camera|calib).*\.(json|ya?ml)", re.IGNORECASE)
_WRITTEN_UNIT_M = 0.001
_FURTHER_VIEW = "tutee-view-{}"


def is_recording(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (*_DEPTH_SUFFIXES, *_BAG_SUFFIXES)


def read_frame(
    path: Path | str,
    *,
    intrinsics: Path | str | None = None,
    color: Path | str | None = None,
    unit: Unit | None = None,
    topic: str | None = None,
) -> Frame:
    """One frame. A depth image's `intrinsics` and `color` files default to those beside it.

    `unit` is that of a cloud file, and `topic` chooses among the cameras of a bag.
    """
    path = typed_path(path)
    with reading(path, "a recorded frame"):
        if is_bag(path):
            with needs_extra("bags"):
                from tutee.formats.bags import read_bag

            return read_bag(path, topic)
        path = _depth_in(path) if path.is_dir() else path
    suffix = path.suffix.lower()
    if suffix in _DEPTH_SUFFIXES:
        return _from_depth(path, read_image(path), {}, intrinsics, color)
    if suffix in (".npy", ".npz"):
        with reading(path, "a NumPy file"), np.errstate(all="ignore"):
            keys = ("depth", "viewpoint", *POINT_KEYS, *COLOR_KEYS, *_MATRIX_KEYS)
            arrays = read_arrays(path, keys)
            depth = first_of(arrays, ("depth", ""))
            if depth is not None and ("depth" in arrays or _is_image(depth)):
                return _from_depth(path, depth, arrays, intrinsics, color)
            return frame_from_points(path, in_metres(path, points_in(path, arrays), unit))
    if suffix in CLOUD_SUFFIXES:
        return frame_from_points(path, read_points(path, unit))
    raise unsupported(
        path, "a frame", "a depth PNG, TIFF or EXR, PCD, PLY, NPY, NPZ or a ROS 2 bag"
    )


def read_views(path: str | os.PathLike[str], posed: bool = False) -> list[Frame]:
    """A frame for each camera. With `posed`, one that has no pose takes a pose.txt beside it."""
    path = typed_path(Path(path))
    with reading(path, "a recorded frame"):
        if is_bag(path):
            with needs_extra("bags"):
                from tutee.formats.bags import read_cameras

            return read_cameras(path)
    frame, file = read_frame(path), (path if path.is_dir() else path.parent) / "pose.txt"
    if not posed or frame.world_from_camera is not None or not file.exists():
        return [frame, *map(read_frame, sorted(path.glob(_FURTHER_VIEW.format("[2-9]"))))]
    with reading(file, "a 4x4 matrix"):
        pose = np.loadtxt(file.read_text("utf-8-sig").replace(",", " ").splitlines())
    if not is_rigid(pose):
        raise BadInput("bad_pose", f"{file} must hold world_from_camera: a rigid 4x4 matrix.")
    return [replace(frame, world_from_camera=pose)]


def write_views(folder: Path, frames: Sequence[Frame]) -> None:
    """For `read_views`. Those after the first get folders within it."""
    for number, frame in enumerate(frames, 1):
        write_frame(folder / _FURTHER_VIEW.format(number) if number > 1 else folder, frame)


def read_film(path: Path) -> Iterator[tuple[Frame, Callable[[], Frame], bool]]:
    """A bag's glimpses, each with a reader of its whole frame, and whether it is the last."""
    with needs_extra("bags"):
        from tutee.formats.bags import read_glimpses

    return read_glimpses(path)


def write_frame(folder: Path | str, frame: Frame) -> None:
    """Write a folder that `read_frame` reads back, with depth to the nearest millimetre."""
    folder = Path(folder)
    steps = np.rint(frame.depth / _WRITTEN_UNIT_M)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise BadInput("already_exists", f"{folder} is not empty. Name a new folder.")
        if frame.color is not None:
            Image.fromarray(frame.color).save(folder / "color.png")
        (folder / "intrinsics.json").write_text(camera_json(frame, _WRITTEN_UNIT_M))
        in_range = (steps > 0) & (steps < np.iinfo(np.uint16).max)
        Image.fromarray(np.where(in_range, steps, 0).astype(np.uint16)).save(folder / "depth.png")
    except OSError as error:
        raise BadInput("cannot_write", f"Cannot write to {folder}: {error.strerror}.") from error


def _is_image(array: Floats) -> bool:
    return min(array.shape[:2], default=0) > 9 and array.shape[2:] in ((), (1,)) and array.ndim > 1


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if not file.name.startswith("."))


def is_bag(path: Path) -> bool:
    return path.suffix.lower() in _BAG_SUFFIXES or (path.is_dir() and _holds_bag(path))


def _holds_bag(folder: Path) -> bool:
    return any(file.suffix in _BAG_SUFFIXES for file in _files_in(folder)) or (
        (folder / "metadata.yaml").exists()
        and "rosbag2" in (folder / "metadata.yaml").read_text(errors="replace")
    )


def _depth_in(folder: Path) -> Path:
    files = _files_in(folder)
    named = [file for file in files if "depth" in file.stem.lower() and not file.is_dir()]
    if not named and (folder / "depth").is_dir():  # a scene of BOP
        named = _files_in(folder / "depth")
    images = [file for file in named if file.suffix.lower() in (*_DEPTH_SUFFIXES, ".npy")]
    found = images or [file for file in files if file.suffix.lower() in CLOUD_SUFFIXES]
    if not found:
        raise BadInput(
            "no_depth", f"{folder} holds no depth image (such as depth.png), cloud or ROS 2 bag."
        )
    if len(found) > 1:
        raise BadInput(
            "ambiguous_frame", f"{folder} holds {len(found)} frames. Name one, such as {found[0]}."
        )
    return found[0]


def _from_depth(
    path: Path,
    depth: Floats,
    arrays: dict[str, Floats],
    intrinsics: Path | str | None,
    color: Path | str | None,
) -> Frame:
    check_depth(path, depth)
    matrix = first_of(arrays, _MATRIX_KEYS)
    if intrinsics is None and matrix is not None:
        camera = CameraInfo(from_matrix(path, depth.shape[1], depth.shape[0], matrix))
    else:
        file = Path(intrinsics) if intrinsics else _intrinsics_beside(path)
        camera = read_camera_info(file, path, depth.shape)
    pixels: Ints | None = first_of(arrays, COLOR_KEYS)
    color_file = Path(color) if color else _color_beside(path)
    if color_file and (color or pixels is None):
        pixels = read_image(color_file, "RGB")
    return assemble_frame(path, depth, pixels, camera)


def _intrinsics_beside(depth: Path) -> Path:
    texts = _texts_in(depth.parent)
    if not texts and (scene := _scene_of(depth)):
        texts = _texts_in(scene)
    named = [file for file in texts if _INTRINSICS_NAME.fullmatch(file.name)]
    prefix = depth.stem.lower().partition("depth")[0]
    for found in (
        [file for file in texts if file.stem == depth.stem],
        [file for file in named if prefix and file.name.lower().startswith(prefix)],
        [file for file in named if "depth" in file.stem.lower()],
        [file for file in named if file.stem.lower() == BOP_LISTING],
        named or texts,
    ):
        if len(found) == 1:
            return found[0]
    if named:
        names = ", ".join(file.name for file in named[:5])
        raise BadInput(
            "ambiguous_intrinsics",
            f"Several files could be the intrinsics of {depth}: {names}. Name the right one "
            f"{depth.stem}.json or {depth.stem}.yaml.",
        )
    raise BadInput(
        "missing_intrinsics",
        f"{depth} has no camera intrinsics. Put intrinsics.json (width, height, fx, fy, cx, cy) "
        "or a ROS camera_info.yaml beside it.",
    )


def _texts_in(folder: Path) -> list[Path]:
    return [file for file in _files_in(folder) if file.suffix.lower() in (".json", ".yaml", ".yml")]


def _scene_of(depth: Path) -> Path | None:
    """The folder above, where depth and colour have a folder each."""
    folder = depth.absolute().parent
    return folder.parent if folder.name == "depth" else None


def _color_beside(depth: Path) -> Path | None:
    stems = {depth.stem.lower().replace("depth", word) for word in COLOR_KEYS}
    stems.discard(depth.stem.lower())
    files = (file for file in _files_in(depth.parent) if file.suffix.lower() in _COLOR_SUFFIXES)
    found = [file for file in files if file.stem.lower() in stems]
    if (scene := _scene_of(depth)) and (scene / "rgb").is_dir():
        found += [scene / "rgb" / f"{depth.stem}{suffix}" for suffix in _COLOR_SUFFIXES]
    return next(filter(Path.exists, found), None)
