"""Depth and colour images, and the frame that they make with their intrinsics."""

import math
import warnings
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from tutee.errors import BadInput, needs_extra
from tutee.formats.camera_files import CameraInfo
from tutee.formats.files import MOST_POINTS, check_count, parsing, reading
from tutee.formats.numpy_files import read_arrays
from tutee.formats.points import color_bytes
from tutee.formats.units import depth_scale
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.camera import Frame, Intrinsics

# Pillow goes by the content, and would hand PostScript to Ghostscript.
_FORMATS = ("PNG", "JPEG", "TIFF", "PPM", "BMP", "WEBP")
_SATURATED = 65535  # whatever type the 16 bits were saved as
_FARTHEST_M = 60.0  # short of that many millimetres


def read_image(path: Path, mode: str | None = None) -> Floats:
    with reading(path, "an image"):
        if path.suffix.lower() == ".npy":
            return read_arrays(path, ())[""]
        return _read_exr(path) if path.suffix.lower() == ".exr" else decode_image(path, path, mode)


def decode_image(source: Path | str, file: Path | IO[bytes], mode: str | None = None) -> Floats:
    with parsing(source, "an image"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the size, which is checked here, and odd tags
        try:
            image = Image.open(file, formats=_FORMATS)
        except Image.DecompressionBombError as error:
            raise BadInput(
                "too_large", f"{source} is over the limit of {MOST_POINTS:,} pixels."
            ) from error
        with image:
            check_count(source, image.width * image.height, "pixels")
            return np.asarray(image.convert(mode) if mode else image)


def _read_exr(path: Path) -> Floats:
    """Its depth: the channel Z, or the one picture that all its channels but alpha hold."""
    with needs_extra("exr"):
        import OpenEXR

    low, high = OpenEXR.File(str(path), header_only=True).header()["dataWindow"]
    check_count(path, math.prod(map(int, high.astype(int) - low + 1)), "pixels")
    listed = OpenEXR.File(str(path), separate_channels=True).channels()
    channels = {name: listed[name].pixels for name in listed if name.rpartition(".")[2] != "A"}
    named = [pixels for name, pixels in channels.items() if name.rpartition(".")[2] == "Z"]
    depth, *others = named if len(named) == 1 else channels.values()
    if not all(np.array_equal(depth, other, equal_nan=True) for other in others):
        raise BadInput(
            "bad_depth",
            f"The channels of {path} differ ({', '.join(channels)}), so it is no depth image. "
            "Save the depth alone, or as the channel Z.",
        )
    pixels: Floats = depth.astype(np.float32) if depth.dtype.kind == "f" else depth
    return pixels


def check_depth(source: Path | str, depth: Floats) -> None:
    flat = depth.ndim >= 2 and depth.shape[2:] in ((), (1,))
    if not flat or depth.dtype.itemsize == 1 or depth.dtype.kind not in "fiu":
        raise BadInput(
            "bad_depth",
            f"{source} is not a depth image: it holds {depth.dtype} of shape {depth.shape}. "
            "Save the raw depth as one 16-bit or float channel, not as an 8-bit picture.",
        )


def assemble_frame(
    source: Path | str, depth: Floats, color: Ints | None, camera: CameraInfo
) -> Frame:
    """Check that the parts belong together, and bring the depth to metres."""
    check_depth(source, depth)
    depth = depth[..., 0] if depth.ndim == 3 else depth
    intrinsics = camera.intrinsics
    size = f"{depth.shape[1]}x{depth.shape[0]}"
    if depth.shape != (intrinsics.height, intrinsics.width):
        raise BadInput(
            "size_mismatch",
            f"The depth of {source} has size {size}, but its intrinsics are for "
            f"{intrinsics.width}x{intrinsics.height}. Use the intrinsics of this resolution.",
        )
    if color is not None and color.shape != (*depth.shape, 3):
        raise BadInput(
            "size_mismatch",
            f"The depth of {source} has size {size}, but its colour image "
            f"{'x'.join(map(str, color.shape[1::-1]))}. Record depth that is aligned to the "
            "colour, or leave the colour out.",
        )
    valid = np.isfinite(depth) & (depth > 0)
    valid &= depth != _SATURATED
    if not valid.any():
        raise BadInput("empty_frame", f"{source} is empty: no pixel has a positive depth.")
    scale = camera.depth_unit_m or depth_scale(source, depth[valid])
    with np.errstate(all="ignore"):
        metres = np.multiply(depth, scale, dtype=np.float64).astype(np.float32)
        typical = float(np.median(metres[valid][::17]))
    metres[~valid | (metres > _FARTHEST_M)] = 0
    if not 0.03 < typical < 30:
        raise BadInput(
            "unknown_unit",
            f"With a unit of {scale:g} m, the typical depth of {source} is {typical:.3g} m. "
            "Is it in metres or millimetres? Correct `depth_unit_m` or the image's encoding.",
        )
    color = None if color is None else color_bytes(source, color)
    if camera.distortion:
        metres = _undistorted(metres, intrinsics, camera.distortion)
        color = None if color is None else _undistorted(color, intrinsics, camera.distortion)
    return Frame(metres, intrinsics, color, camera.world_from_camera, camera.stamp)


def _undistorted(image: Floats, intrinsics: Intrinsics, distortion: tuple[float, ...]) -> Floats:
    import cv2

    matrix = np.array(
        [[intrinsics.fx, 0, intrinsics.cx], [0, intrinsics.fy, intrinsics.cy], [0, 0, 1]]
    )
    size = (intrinsics.width, intrinsics.height)
    maps = cv2.initUndistortRectifyMap(matrix, np.array(distortion), None, matrix, size, cv2.CV_32F)
    # Interpolation would invent points between an edge and what lies behind it.
    straight: Floats = cv2.remap(image, *maps, cv2.INTER_NEAREST)
    return straight
