"""The pretrained image model: getting it onto this machine once, and running it.

Getting it needs the `vision` extra. Running it needs only the converted file.
"""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs
import safetensors.numpy
from PIL import Image

from tutee.errors import CannotDo, TuteeError, needs_extra
from tutee.formats.files import typed_path, write_whole
from tutee.geometry.arrays import Floats, Ints

NAME = "dinov2-small"
VERSION = f"{NAME}-1"  # raise it when the conversion changes
_REPOSITORY, _WEIGHTS = "facebook/dinov2-small", "model.safetensors"
_SETTING, _OFF = "TUTEE_IMAGE_MODEL", "none"
_GRID, _PATCH = 12, 14  # patches a side, and pixels a patch; 16 patches take twice as long
_PATIENCE_S = 4  # for the hub's first answer
_RETRY_S = 3600  # so that lessons on a robot without a network do not each wait for it


class Tokens(NamedTuple):
    whole: Floats  # numbers about the picture
    patches: Floats  # rows x columns x numbers
    attention: Floats  # rows x columns: where the model looks to describe the whole


class ImageModel:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # more would spin beside the arm's control loop
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, picture: Ints) -> Tokens:
        """Of HxWx3 uint8, which is stretched to a square."""
        square = Image.fromarray(picture).resize((_GRID * _PATCH,) * 2, Image.Resampling.BICUBIC)
        tokens, heads = self._session.run(None, {"pixels": np.asarray(square)})
        attention = heads[1:].mean(axis=1).reshape(_GRID, _GRID)
        return Tokens(tokens[0], tokens[1:].reshape(_GRID, _GRID, -1), attention)


def model_file() -> Path:
    return platformdirs.user_cache_path("tutee") / f"{VERSION}.onnx"


def installed_model() -> ImageModel | None:
    """It never uses the network."""
    if not _is_off() and model_file().is_file():
        with suppress(Exception):  # a damaged file is made anew; its errors share no narrower base
            return _loaded(model_file())
    return None


def required_model() -> ImageModel:
    """Fetched if need be."""
    if _is_off():
        raise CannotDo("no_image_model", f"Photos need the image model, but {_SETTING} is {_OFF}.")
    if model := installed_model():
        return model
    with needs_extra("vision"):
        from tutee.objects.looks.conversion import convert

        source = _weights_file()
    try:
        graph = convert(safetensors.numpy.load_file(source), _GRID)
    except (OSError, KeyError, ValueError, safetensors.SafetensorError) as error:
        raise _unavailable(f"{source} is missing, or holds other weights") from error
    write_whole(model_file(), graph)
    return _loaded(model_file())


def fetch_model_if_possible() -> ImageModel | None:
    """For work that can do without it."""
    failed = model_file().with_suffix(".failed")
    with suppress(OSError):
        if 0 <= time.time() - failed.stat().st_mtime < _RETRY_S:
            return installed_model()
    try:
        return required_model()
    except TuteeError as error:
        if error.reason != "missing_extra" and not _is_off():
            with suppress(TuteeError):
                write_whole(failed, error.message.encode())
        return None


def model_in_words() -> str:
    if installed_model():
        return f"Objects are named by {NAME} ({model_file()}), and by their shape and colours."
    advice = f"{_SETTING} is {_OFF}." if _is_off() else f"`tutee object model` gets {NAME}."
    return f"Objects are named by their shape and colours alone, and not from photos. {advice}"


def _is_off() -> bool:
    return os.environ.get(_SETTING, "").lower() == _OFF


@lru_cache(maxsize=1)
def _loaded(path: Path) -> ImageModel:
    return ImageModel(path)


def _weights_file() -> Path:
    if folder := os.environ.get(_SETTING):
        return typed_path(folder) / _WEIGHTS
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(_REPOSITORY, _WEIGHTS), str):
        return Path(cached)
    # The hub's client waits as long as its environment says, and a name lookup has no limit.
    answered = threading.Event()

    def knock() -> None:
        with suppress(Exception):
            url = hub.hf_hub_url(_REPOSITORY, _WEIGHTS)
            hub.get_hf_file_metadata(url, timeout=_PATIENCE_S)
            answered.set()

    knocking = threading.Thread(target=knock, daemon=True)
    knocking.start()
    knocking.join(_PATIENCE_S)
    if not answered.is_set():
        raise _unavailable("the model hub does not answer")
    try:
        return Path(hub.hf_hub_download(_REPOSITORY, _WEIGHTS))
    except Exception as error:  # those of its HTTP client share no narrower base
        raise _unavailable("the download failed") from error


def _unavailable(cause: str) -> CannotDo:
    return CannotDo(
        "no_image_model",
        f"Cannot get the image model {_REPOSITORY}: {cause}. Run `tutee object model` "
        f"online once, or set {_SETTING} to a folder that holds its {_WEIGHTS}.",
    )
