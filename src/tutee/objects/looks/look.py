"""What one view of an object looks like, and how alike two looks are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, unit
from tutee.objects.description import color_histogram
from tutee.objects.looks.model import ImageModel
from tutee.objects.looks.portrait import BACKDROP

_SWATCHES = 64
_EDGE = 1 / 28  # of the picture's side; so near the outline, the table's colour bleeds in


class Look(NamedTuple):
    embedding: Floats  # of unit length
    histogram: Floats
    swatches: Floats  # some pixels, as logs of red over green, yellow over blue, and brightness


def look_of(picture: Ints, model: ImageModel) -> Look:
    """Of an object on the backdrop."""
    whole, patches, _ = model(picture)
    mask = (picture != BACKDROP).any(axis=2)
    mask |= not mask.any()
    cover = Image.fromarray(mask.astype(np.float32)).resize(patches.shape[:2], Image.Resampling.BOX)
    embedding = unit(np.concatenate([unit(whole), unit(np.tensordot(cover, patches, 2))]))
    return Look(embedding, *_colors(picture, mask))


def _colors(picture: Ints, mask: Floats) -> tuple[Floats, Floats]:
    inner = ndimage.minimum_filter(mask, max(3, round(2 * _EDGE * len(mask))))
    colors = picture[inner if inner.sum() > _SWATCHES else mask] / 255
    some = np.random.default_rng(0).integers(len(colors), size=_SWATCHES)
    red, green, blue = np.log(colors[some].T + 0.06)
    swatches = np.stack([red - green, (red + green) / 2 - blue, (red + green + blue) / 6], axis=1)
    return color_histogram(colors).astype(np.float32), swatches.astype(np.float32)


def likenesses(query: Look, others: Sequence[Look]) -> Floats:
    """For each other: the cosines of the embeddings and of the histograms, the log of how far
    each colour of one is from the nearest of the other, and that of their mean tints."""
    embeddings, histograms, swatches = map(np.array, zip(*others, strict=True))
    squares = (swatches**2).sum(axis=2)[..., None] + (query.swatches**2).sum(axis=1)
    gaps = np.sqrt(np.abs(squares - 2 * swatches @ query.swatches.T))
    unmatched = np.log(gaps.min(axis=1).mean(axis=1) + 0.1) + np.log(gaps.min(axis=2).mean(axis=1) + 0.1)
    tint = np.linalg.norm((swatches.mean(axis=1) - query.swatches.mean(axis=0))[:, :2], axis=1)
    columns = [embeddings @ query.embedding, histograms @ query.histogram, unmatched]
    return np.stack([*columns, np.log(tint + 0.15)], axis=1)
