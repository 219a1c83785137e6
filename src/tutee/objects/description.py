"""The default learner's description of a view: its shape four ways, and its colours.

In each of the shape's parts, two views of one object lie at a squared distance of about 1.
"""

import zlib
from functools import cache

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.objects.measures import measure_shape
from tutee.objects.view import View
from tutee.objects.weights import WEIGHTS_FILE, Weights, run_network, shipped_weights, standardised

# Raise it when the same view gets other numbers; stored views are then described anew.
_VERSION = 1

DETAIL = slice(0, 40)  # the combinations of measures that depend least on the viewpoint
IDENTITY = slice(40, 72)  # learned, to tell one object from another
FAMILY = slice(72, 96)  # learned, to bring together objects of one sort
WHOLE = slice(96, 128)  # learned: most of DETAIL, had the object stood in plain view
DOUBT = slice(128, 129)  # learned: the log distance from this view to the object's others
COLOR = slice(129, 178)  # all zero without colour

_HUES, _SATURATIONS, _GREYS = 12, 4, 13
_COLOR_SAMPLES = 2000


def describe(view: View) -> Floats:
    shape = describe_shape(shipped_weights(), measure_shape(view.cloud.points))
    return np.concatenate([shape, color_histogram(view.cloud.colors)], dtype=np.float32)


def describe_shape(weights: Weights, measures: Floats) -> Floats:
    detail = standardised(weights, "shape", measures) @ weights["detail"]
    return np.concatenate([detail, run_network(weights, "shape", measures)], axis=-1)


@cache
def description_version() -> str:
    return f"{_VERSION}-{zlib.crc32(WEIGHTS_FILE.read_bytes()):08x}"


def color_histogram(colors: Floats | None) -> Floats:
    """Roots of the shares of each hue and saturation. Brightness counts only among greys, since
    it changes with the light."""
    if colors is None:
        return np.zeros(COLOR.stop - COLOR.start)
    red, green, blue = channels = colors[:: len(colors) // _COLOR_SAMPLES + 1].T
    value = channels.max(axis=0)
    saturation = _soft_bins((value - channels.min(axis=0)) / (value + 0.04) / 0.75, _SATURATIONS)
    hue = _soft_bins(
        np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue) / (2 * np.pi) % 1, _HUES + 1
    )
    hue[:, 0] += hue[:, -1]
    colored = saturation[:, 1:].T @ hue[:, :-1]
    grey = saturation[:, 0] @ _soft_bins(np.sqrt(value), _GREYS)
    roots: Floats = np.sqrt(np.concatenate([colored.ravel(), grey]) / len(value))
    return roots


def _soft_bins(shares: Floats, count: int) -> Floats:
    places = np.minimum(shares, 1)[:, None] * (count - 1)
    bins: Floats = np.maximum(1 - np.abs(places - np.arange(count)), 0)
    return bins
