"""Array types and small vector helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]


def dot(a: Floats, b: Floats) -> Floats:
    """Dot products along the last axis."""
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def length(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(dot(vectors, vectors))
    return lengths


def unit(vectors: Floats) -> Floats:
    """Scale to length one along the last axis; a zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(length(vectors), 1e-12)[..., None]
    return scaled


def angle_between(a: Floats, b: Floats) -> Floats:
    angles: Floats = np.arccos(np.clip(dot(unit(a), unit(b)), -1.0, 1.0))
    return angles
