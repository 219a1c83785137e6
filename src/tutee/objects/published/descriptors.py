"""Descriptors of a whole view, beside GOOD."""

import numpy as np
from scipy.spatial.distance import cdist

from tutee.geometry.arrays import Floats
from tutee.objects.published.good import coarse_good
from tutee.objects.spin import view_spin_images
from tutee.objects.surface import on_principal_axes
from tutee.objects.view import View
from tutee.objects.weights import shipped_weights

_LEVELS = 4


def word_counts(view: View) -> Floats:
    """How many spin images are nearest to each word of the dictionary."""
    words = shipped_weights()["words"]
    nearest = cdist(view.by(view_spin_images), words, "sqeuclidean").argmin(axis=1)
    return np.bincount(nearest, minlength=len(words)).astype(float)


def word_shares(view: View) -> Floats:
    counts = view.by(word_counts)
    shares: Floats = counts / counts.sum()
    return shares


def color_shares(view: View) -> Floats:
    """An RGB histogram; all zero without colour."""
    if view.cloud.colors is None:
        return np.zeros(_LEVELS**3)
    levels = np.minimum(view.cloud.colors * _LEVELS, _LEVELS - 1).astype(int)
    return np.bincount(levels @ (_LEVELS**2, _LEVELS, 1), minlength=_LEVELS**3) / len(levels)


def log_size(view: View) -> Floats:
    size: Floats = np.log(np.ptp(on_principal_axes(view.cloud.points), axis=0) + 0.005)
    return size


def good_color_size(view: View) -> Floats:
    return np.concatenate([view.by(part) for part in (coarse_good, color_shares, log_size)])
