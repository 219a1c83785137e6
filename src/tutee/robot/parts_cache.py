"""Convex parts of meshes, kept in the user's cache folder since they are slow to come by."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress

import platformdirs
import safetensors.numpy

from tutee.errors import BadInput
from tutee.formats.files import write_whole
from tutee.geometry.arrays import Floats


def cached_parts(key: bytes, make: Callable[[], list[Floats]]) -> list[Floats]:
    name = f"{hashlib.sha256(key).hexdigest()}.safetensors"
    path = platformdirs.user_cache_path("tutee") / "convex" / name
    try:
        return [part for _, part in sorted(safetensors.numpy.load_file(path).items())]
    except (OSError, safetensors.SafetensorError):
        parts = make()
    named = {f"{index:03}": part.copy(order="C") for index, part in enumerate(parts)}
    with suppress(BadInput):  # without a writable cache, they are made anew each time
        write_whole(path, safetensors.numpy.save(named))
    return parts
