"""What depth cameras do to a perfect depth image."""

import cv2
import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Intrinsics

_EDGE_JUMP = 0.015  # metres of depth between neighbouring pixels that make an edge
_BASELINE = 0.05  # metres between a stereo camera's two imagers
_FLYING = 0.3  # share of a stereo camera's edge pixels that lie between both sides
# Pixels across a wave, and its height in metres at a metre. The first stands still.
_WAVES = ((40, 0.0016), (25, 0.0012), (3, 0.0004))
_AROUND = np.ones((3, 3), np.uint8)  # a pixel and its neighbours
_NOTHING = 100.0  # a depth that stands for no surface


def add_sensor_noise(
    depth: Floats, rng: np.random.Generator, strength: float = 1.0, step: int = 1
) -> Floats:
    """Structured light: ragged and missing edges, flying pixels, blotchy noise and depth steps.

    At strength 1 it is about as bad as a Kinect: 1.5 mm of noise and 3 mm steps at a metre.
    With `step`, the image holds only every so many of the sensor's pixels.
    """
    at_edges = strength / step
    height, width = depth.shape
    pixels = np.indices(depth.shape, dtype=np.float32)
    rows = np.clip(np.rint(pixels[0] + 0.45 * at_edges * _blotches(depth, rng)), 0, height - 1)
    columns = np.clip(np.rint(pixels[1] + 0.45 * at_edges * _blotches(depth, rng)), 0, width - 1)
    ragged = depth[rows.astype(np.intp), columns.astype(np.intp)]

    nearest, farthest = cv2.erode(ragged, _AROUND), cv2.dilate(ragged, _AROUND)
    on_edge = farthest - nearest > _EDGE_JUMP * step
    luck = rng.random(depth.shape, np.float32)
    flying = on_edge & (nearest > 0) & (luck > 1 - 0.03 * at_edges)
    ragged[flying] = rng.uniform(nearest[flying], farthest[flying])

    noisy = ragged + strength * (0.0004 + 0.0009 * ragged**2) * _blotches(depth, rng)
    seen = (ragged > 0) & ~(on_edge & (luck < 0.2 * at_edges))
    disparity_step = 0.003 * max(strength, 1e-3)
    stepped = 1 / (np.rint(1 / np.where(seen, noisy, 1) / disparity_step) * disparity_step)
    return np.where(seen, stepped, 0).astype(np.float32)


class StereoSensor:
    """A RealSense: fat edges, flying pixels, shadows beside edges, and waves of 2 mm at a metre.

    The largest waves stand still, so that averaging frames does not remove them.
    """

    def __init__(self, intrinsics: Intrinsics, rng: np.random.Generator, strength: float) -> None:
        self._intrinsics, self._rng, self._strength = intrinsics, rng, strength
        self._standing = self._waves((intrinsics.height, intrinsics.width), *_WAVES[0])

    def read(self, depth: Floats, step: int = 1) -> Floats:
        """With `step`, the image holds only every so many of the sensor's pixels."""
        if not self._strength:
            return depth.copy()
        jump = _EDGE_JUMP * step
        depth = np.where(depth > 0, depth, np.float32(_NOTHING))
        nearest = cv2.erode(depth, _AROUND)
        behind = np.flatnonzero(depth - nearest > jump)
        behind = behind[self._rng.random(len(behind)) < 1 / step]
        depth.flat[behind] = nearest.flat[behind]

        nearest, farthest = cv2.erode(depth, _AROUND), cv2.dilate(depth, _AROUND)
        edges = np.flatnonzero((farthest - nearest > jump) & (farthest < _NOTHING))
        flying = edges[self._rng.random(len(edges)) < _FLYING / step]
        depth.flat[flying] = self._rng.uniform(nearest.flat[flying], farthest.flat[flying])

        # Where each pixel falls in the second imager. It is hidden if one to its right falls left.
        disparity = np.float32(_BASELINE * self._intrinsics.fx / step) / depth
        column = np.arange(depth.shape[1], dtype=np.float32) - disparity
        hidden = np.minimum.accumulate(column[:, ::-1], axis=1)[:, ::-1] < column - 0.5 / step

        waves = self._standing[::step, ::step].copy()
        for pixels, height in _WAVES[1:]:
            waves += self._waves(depth.shape, max(pixels / step, 1), height)
        seen = ~hidden & (depth < _NOTHING)
        noisy: Floats = np.rint(1000 * (depth + depth**2 * waves)) * seen / np.float32(1000)
        return noisy

    def _waves(self, shape: tuple[int, ...], pixels: float, height: float) -> Floats:
        crests = self._rng.standard_normal([int(side / pixels) + 2 for side in shape], np.float32)
        waves = cv2.resize(crests, shape[::-1], interpolation=cv2.INTER_CUBIC)
        scaled: Floats = waves * np.float32(self._strength * height / waves[::3, ::3].std())
        return scaled


def _blotches(like: Floats, rng: np.random.Generator) -> Floats:
    """Unit noise that neighbouring pixels share, as they share a matching window."""
    white = rng.standard_normal(like.shape, np.float32)
    blotches: Floats = 3 * cv2.blur(white, (3, 3), borderType=cv2.BORDER_REFLECT)
    return blotches
