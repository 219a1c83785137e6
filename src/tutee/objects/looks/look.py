"""What one view of an object looks like, and how alike two looks are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, Mask, length, unit
from tutee.objects.description import FAMILY, IDENTITY, color_histogram, describe
from tutee.objects.looks.model import required_model
from tutee.objects.looks.portrait import body_of, portrait
from tutee.objects.surface import on_principal_axes
from tutee.objects.view import View

VERSION = 1  # raise it when the same view gets another look; stored looks are then made anew

LIKENESSES = ("embedding", "histogram", "swatches", "tint", "larger", "smaller", "identity", "family")
_SWATCHES = 64
_EDGE = 1 / 14  # of the picture's side; in a band so wide about the outline, the table bleeds in
_MOST_UNLIKE = 0.7  # as a log: twice the size is as bad as any more
_ROUNDING = 0.6 / 255  # how far 8 bits take a shaded colour off its hue


class Look(NamedTuple):
    embedding: Floats  # the image model's, of unit length
    histogram: Floats
    swatches: Floats  # some pixels, as logs of red over green, yellow over blue, and brightness
    size: Floats  # logs of metres, longest first; NaN for a photo
    shape: Floats  # from its description; NaN for a photo


def has_texture(view: View) -> bool:
    """Whether it is a real camera's picture, and no rendering in one shaded colour.

    Without a viewpoint, it could be drawn from behind.
    """
    if view.photo or view.cloud.colors is None or view.cloud.viewpoint is None:
        return bool(view.photo)
    colors = view.cloud.colors[:: len(view.cloud) // 200 + 1]
    colors = colors[(colors.min(axis=1) < 1) & (colors.max(axis=1) > 0)] + 0.5 / 255
    if not len(colors):
        return False
    hue = unit(np.median(unit(colors), axis=0))
    return bool(np.median(length(np.cross(colors, hue))) > _ROUNDING)


def picture(view: View) -> Ints:
    """The object alone, on the backdrop."""
    if not view.photo:
        return portrait(view.cloud)
    from tutee.objects.looks.subject import subject

    return subject(view.photo.pixels, required_model())


def look_at(view: View) -> Look:
    pixels = view.by(picture)
    whole, patches, _ = required_model()(pixels)
    body = body_of(pixels)
    cover = Image.fromarray(body.astype(np.float32)).resize(patches.shape[:2], Image.Resampling.BOX)
    embedding = unit(np.concatenate([unit(whole), unit(np.tensordot(cover, patches, 2))]))
    size, shape = np.full(3, np.nan), np.full(FAMILY.stop, np.nan)
    if not view.photo:
        low, high = np.quantile(on_principal_axes(view.cloud.points), (0.01, 0.99), axis=0)
        size, shape = np.log(high - low + 0.005), view.by(describe)[: FAMILY.stop]
    parts = (embedding, *_colors(pixels, body), size, shape)
    return Look(*(part.astype(np.float32) for part in parts))


def likenesses(query: Look, others: Sequence[Look]) -> Floats:
    """Others x `LIKENESSES`: two cosines, then logs of differences. The last four need depth."""
    other = Look(*map(np.array, zip(*others, strict=True)))
    squares = (other.swatches**2).sum(axis=2)[..., None] + (query.swatches**2).sum(axis=1)
    gaps = np.sqrt(np.abs(squares - 2 * other.swatches @ query.swatches.T))
    tints = length((other.swatches.mean(axis=1) - query.swatches.mean(axis=0)) * (1, 1, 0))
    growth, apart = query.size - other.size, (query.shape - other.shape) ** 2
    columns = [
        other.embedding @ query.embedding,
        other.histogram @ query.histogram,
        sum(np.log(gaps.min(axis=axis).mean(axis=1) + 0.1) for axis in (1, 2)),
        np.log(tints + 0.15),
        growth[:, :2].max(axis=1).clip(0, _MOST_UNLIKE),
        (-growth[:, 0]).clip(0, _MOST_UNLIKE),
        *(np.log(apart[:, part].sum(axis=1) + 0.3) for part in (IDENTITY, FAMILY)),
    ]
    return np.stack(columns, axis=1)


def _colors(pixels: Ints, body: Mask) -> tuple[Floats, Floats]:
    inner = ndimage.minimum_filter(body, max(3, round(_EDGE * len(body))))
    colors = pixels[inner if inner.sum() > _SWATCHES else body] / 255
    some = np.random.default_rng(0).integers(len(colors), size=_SWATCHES)
    red, green, blue = np.log(colors[some].T + 0.06)
    swatches = np.stack([red - green, (red + green) / 2 - blue, (red + green + blue) / 6], axis=1)
    return color_histogram(colors), swatches
