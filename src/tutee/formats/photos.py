"""Plain photos of an object, as phones, browsers and editors save them."""

from __future__ import annotations

import io
import os
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageCms, ImageOps

from tutee.errors import BadInput
from tutee.formats.files import parsing, reading, typed_path
from tutee.geometry.arrays import Ints

# Pillow goes by the content, and would hand PostScript to Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
_SUFFIXES = ".jpg .jpeg .jfif .png .webp .bmp .tif .tiff .gif .avif .heic .heif"
_DEEP_MODES = ("I", "F")  # how Pillow's modes of over 8 bits begin
_MOST_PIXELS = 64_000_000  # to decode; a JPEG is decoded at an eighth of its size
_SMALLEST, _KEPT = 16, 448  # pixels a side
_CUT_OUT = 0.1  # less of a photo is transparent where only its corners are rounded


@dataclass(frozen=True, eq=False, init=False)
class Photo:
    """HxWx3 uint8 RGB, of one object. With a fourth channel, the background is transparent.

    It is kept at 448 pixels a side at most.
    """

    pixels: Ints

    def __init__(self, pixels: ArrayLike) -> None:
        given = np.asarray(pixels)
        if given.dtype != np.uint8 or given.shape[2:] not in ((3,), (4,)) or not given.size:
            message = f"A photo is HxWx3 uint8, not {given.dtype} of shape {given.shape}."
            raise BadInput("bad_frame", message)
        image = Image.fromarray(given)
        image.thumbnail((_KEPT, _KEPT))
        if min(image.size) < _SMALLEST:
            size = f"{given.shape[1]}x{given.shape[0]}"
            raise BadInput("bad_frame", f"A photo of {size} pixels is too small or too narrow.")
        if image.mode == "RGBA" and np.mean(np.asarray(image)[..., 3] < 128) < _CUT_OUT:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image).convert("RGB")
        kept = np.asarray(image)
        if (kept == kept[0, 0]).all() or (kept.shape[2] == 4 and kept[..., 3].max() < 128):
            raise BadInput("empty_frame", "The photo is blank. Take another, of the object.")
        object.__setattr__(self, "pixels", kept)


def read_photo(source: str | os.PathLike[str] | bytes) -> Photo:
    """A JPEG, PNG, WebP, BMP, TIFF, GIF or AVIF file, or its bytes. It comes upright, in sRGB."""
    kind = "a JPEG, PNG or WebP photo"
    if isinstance(source, bytes):
        with parsing("The photo", kind):
            return _decoded("The photo", io.BytesIO(source))
    path = typed_path(source)
    with reading(path, kind):
        return _decoded(path, path)


def is_photo(typed: str | os.PathLike[str]) -> bool:
    """Whether a file is meant as one. An image of one deep channel is depth."""
    path = typed_path(typed)
    if path.suffix.lower() not in _SUFFIXES.split():
        return False
    with suppress(Exception), warnings.catch_warnings():  # reading it names the fault
        warnings.simplefilter("ignore")
        with Image.open(path, formats=_FORMATS) as image:
            return not image.mode.startswith(_DEEP_MODES)
    return True


def _decoded(name: Path | str, file: Path | io.BytesIO) -> Photo:
    too_large = BadInput("too_large", f"{name} has too many pixels. Scale it down.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the size, which is checked here, and odd tags
        try:
            opened = Image.open(file, formats=_FORMATS)
        except Image.DecompressionBombError as error:
            raise too_large from error
        with opened:
            opened.draft(None, (2 * _KEPT, 2 * _KEPT))
            if opened.width * opened.height > _MOST_PIXELS:
                raise too_large
            return Photo(np.asarray(_in_srgb(ImageOps.exif_transpose(opened))))


def _in_srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(_DEEP_MODES):
        return Image.fromarray((np.asarray(image) / 257).round().astype(np.uint8)).convert("RGB")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.info.get("icc_profile") and image.mode in ("RGB", "RGBA", "CMYK"):
        image.thumbnail((2 * _KEPT, 2 * _KEPT))
        with suppress(ImageCms.PyCMSError):  # viewers pass over a broken profile too
            own, srgb = io.BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, own, srgb, outputMode=mode) or image
    return image.convert(mode)
