"""What a structured-light depth camera does to a perfect depth image."""

import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats

_EDGE_JUMP = 0.015


def add_sensor_noise(depth: Floats, rng: np.random.Generator, strength: float = 1.0) -> Floats:
    """Ragged and missing edges, flying pixels, blotchy noise and depth steps.

    At strength 1 it is about as bad as a Kinect: 1.5 mm of noise and 3 mm steps at a metre.
    """
    height, width = depth.shape
    pixels = np.indices(depth.shape, dtype=np.float32)
    rows = np.clip(np.rint(pixels[0] + 0.45 * strength * _blotches(depth, rng)), 0, height - 1)
    columns = np.clip(np.rint(pixels[1] + 0.45 * strength * _blotches(depth, rng)), 0, width - 1)
    ragged = depth[rows.astype(np.intp), columns.astype(np.intp)]

    nearest, farthest = ndimage.minimum_filter(ragged, 3), ndimage.maximum_filter(ragged, 3)
    on_edge = farthest - nearest > _EDGE_JUMP
    luck = rng.random(depth.shape, np.float32)
    flying = on_edge & (nearest > 0) & (luck > 1 - 0.03 * strength)
    ragged[flying] = rng.uniform(nearest[flying], farthest[flying])

    noisy = ragged + strength * (0.0004 + 0.0009 * ragged**2) * _blotches(depth, rng)
    seen = (ragged > 0) & ~(on_edge & (luck < 0.2 * strength))
    disparity_step = 0.003 * max(strength, 1e-3)
    stepped = 1 / (np.rint(1 / np.where(seen, noisy, 1) / disparity_step) * disparity_step)
    return np.where(seen, stepped, 0).astype(np.float32)


def _blotches(like: Floats, rng: np.random.Generator) -> Floats:
    """Unit noise that neighbouring pixels share, as they share a matching window."""
    blotches: Floats = 3 * ndimage.uniform_filter(rng.standard_normal(like.shape, np.float32), 3)
    return blotches
