"""What one view of an object looks like."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image

from tutee.geometry.arrays import Floats, Ints, Mask, length, unit
from tutee.objects.description import FAMILY, color_histogram, describe
from tutee.objects.looks.model import required_model
from tutee.objects.surface import on_principal_axes
from tutee.objects.view import View

VERSION = 1  # raise it when the same view gets another look; stored looks are then made anew

_EDGE = 1 / 14  # of the picture's side; in a band so wide about the outline, the table bleeds in
_ROUNDING = 0.6 / 255  # how far 8 bits take a shaded colour off its hue


class Look(NamedTuple):
    embedding: Floats  # the image model's, of unit length
    histogram: Floats
    tint: Floats  # logs of red over green, and of yellow over blue
    size: Floats  # logs of metres, longest first; NaN for a photo
    shape: Floats  # from its description; NaN for a photo

    @property
    def is_photo(self) -> bool:
        return bool(np.isnan(self.size[0]))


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
    from tutee.objects.looks.portrait import portrait

    if not view.photo:
        return portrait(view.cloud)
    from tutee.objects.looks.subject import subject

    return subject(view.photo.pixels, required_model())


def look_at(view: View) -> Look:
    from tutee.objects.looks.portrait import body_of  # a plain cloud needs no image filters

    pixels = view.by(picture)
    whole, patches, _ = required_model()(pixels)
    body = body_of(pixels)
    cover = Image.fromarray(body.astype(np.float32)).resize(patches.shape[:2], Image.Resampling.BOX)
    embedding = unit(
        np.concatenate([unit(whole), unit(np.tensordot(np.asarray(cover), patches, 2))])
    )
    size, shape = np.full(3, np.nan), np.full(FAMILY.stop, np.nan)
    if not view.photo:
        low, high = np.quantile(on_principal_axes(view.cloud.points), (0.01, 0.99), axis=0)
        size, shape = np.log(high - low + 0.005), view.by(describe)[: FAMILY.stop]
    parts = (embedding, *_colors(pixels, body), size, shape)
    return Look(*(part.astype(np.float32) for part in parts))


def _colors(pixels: Ints, body: Mask) -> tuple[Floats, Floats]:
    from scipy import ndimage

    inner = ndimage.minimum_filter(body, max(3, round(_EDGE * len(body))))
    colors = pixels[inner if inner.sum() > body.sum() / 10 else body] / 255
    red, green, blue = np.log(colors + 0.06).mean(axis=0)
    return color_histogram(colors), np.array([red - green, (red + green) / 2 - blue])
