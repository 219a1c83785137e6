"""Colours as people name them, whatever the shading."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats

COLORS = (
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey",
)  # fmt: skip

_HUE_ENDS = (12, 42, 70, 185, 258, 312, 340)  # degrees, where the names below change
_HUE_NAMES = np.array(["red", "orange", "yellow", "green", "blue", "purple", "pink", "red"])
_PALEST = 0.2  # saturation; lamps and white balance tint a white thing nearly this much
_PALEST_BLUE = 0.3  # shade is bluish
_NOISE = 0.055  # of a channel, which gives a dark pixel any hue
_LIT = 0.85  # quantile of a surface's brightness that is taken for its lit colour
_VIVID = 0.75  # saturation; wood and cardboard have less, and stay brown in any light
_SHADE = 1.42  # how much brighter a top would be than a side
_BLACK, _DIM = 0.2, 0.28  # values under which any colour, and a dull one, is called black
_MOST_READ = 1500


def color_word(colors: Floats, *, in_shade: bool = False) -> str:
    """For Nx3 colours in 0..1: the word that fits most of them."""
    rgb = colors[:: len(colors) // _MOST_READ + 1].astype(np.float32)
    hues, saturations, values = cv2.cvtColor(rgb[None], cv2.COLOR_RGB2HSV)[0].T
    names = _HUE_NAMES[np.searchsorted(_HUE_ENDS, hues)]
    palest = np.where(names == "blue", _PALEST_BLUE, _PALEST)
    names[(saturations < palest) | (saturations * values < _NOISE)] = ""
    found, counts = np.unique(names, return_counts=True)
    # People call a white carton with a large red label red.
    name = str(found[np.argmax(counts * np.where(found == "", 0.7, 1))])
    its = names == name
    value, saturation = float(np.quantile(values[its], _LIT)), float(np.median(saturations[its]))
    if in_shade and (not name or (name == "orange" and saturation > _VIVID)):
        value *= _SHADE
    elif in_shade:  # it stays the darker of two words, but is no black thing
        value = max(value, min(_SHADE * value, _DIM))
    return _shade_of(name, saturation, value)


def tints(colors: Floats) -> Floats:
    """Nx4, for comparing: shading changes brightness far more than the share of each channel."""
    total = colors.sum(axis=1, keepdims=True)
    return np.hstack([(colors + 0.02) / (total + 0.06), total / 15])


def _shade_of(name: str, saturation: float, value: float) -> str:
    if value < _BLACK or (value < _DIM and saturation < 0.45):
        return "black"
    if not name:
        return "white" if value > 0.68 else "grey"
    if name == "orange" and (value < 0.58 or saturation < 0.45):
        return "brown"
    if name == "red" and saturation < 0.47:
        return "pink" if value > 0.76 else "brown"
    if name == "pink" and value < 0.45:
        return "purple"
    return name
