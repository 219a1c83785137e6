"""A coloured cloud as the picture that its camera saw, with nothing behind the object.

A cloud keeps the camera's own pixels, so cloud files and old lessons give pictures too.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, Mask, unit
from tutee.geometry.cloud import Cloud

BACKDROP = (124, 116, 104)  # the mean colour of the image model's training photos
_MARGIN = 1.1  # the picture's side over the object's
_FINEST = 150  # pixels across; about what the image model takes in
_SKIN = 0.015  # metres behind a pixel's nearest point; what is deeper came from another camera
_GAP = 0.04  # of the object's length; narrower gaps are readings that the camera missed


def portrait(cloud: Cloud) -> Ints:
    """Square and upright, HxWx3 uint8."""
    paint = np.full(cloud.points.shape, 0.8) if cloud.colors is None else cloud.colors
    places, depths = _as_seen(cloud)
    side = _native_side(places)
    columns, rows = np.minimum(places * side, side - 1).astype(int).T
    pixels = rows * side + columns
    nearest = np.full(side * side, np.inf)
    np.minimum.at(nearest, pixels, depths)
    front = depths < nearest[pixels] + _SKIN
    counts = np.bincount(pixels[front], minlength=side * side).reshape(side, side)
    sums = [np.bincount(pixels[front], each[front], side * side) for each in paint.T]
    colors = np.stack(sums, axis=-1).reshape(side, side, 3) / np.maximum(counts, 1)[..., None]

    away, source = ndimage.distance_transform_edt(counts == 0, return_indices=True)
    reach = max(_GAP * side, 1.5)
    body = ndimage.distance_transform_edt(away <= reach) > reach
    return cut_out((255 * colors[tuple(source)]).round().astype(np.uint8), body | (counts > 0))


def cut_out(pixels: Ints, mask: Floats) -> Ints:
    """The masked part, in the middle of a square of the backdrop."""
    picture = Image.fromarray(pixels)
    alpha = Image.fromarray((255 * ndimage.gaussian_filter(mask * 1.0, 0.6)).astype(np.uint8))
    rows, columns = (np.flatnonzero((mask >= mask.max() / 2).any(axis=axis)) for axis in (1, 0))
    side = round(_MARGIN * (max(np.ptp(rows), np.ptp(columns)) + 1))
    corner = [(side - int(each[0] + each[-1] + 1)) // 2 for each in (columns, rows)]
    square = Image.new("RGB", (side, side), BACKDROP)
    square.paste(picture, (corner[0], corner[1]), alpha)
    return np.asarray(square)


def body_of(picture: Ints) -> Mask:
    """The pixels that are not the backdrop; all, if the object has its very colour."""
    body: Mask = (picture != BACKDROP).any(axis=2)
    return body if body.any() else ~body


def _as_seen(cloud: Cloud) -> tuple[Floats, Floats]:
    """Each point's place in the picture, right and down in 0..1, and its depth."""
    centre, eye = cloud.points.mean(axis=0), cloud.viewpoint
    if eye is None or np.allclose(eye, centre):  # a view is thinnest along its line of sight
        eye = centre + np.linalg.eigh(np.cov(cloud.points.T))[1][:, 0]
    ahead = unit(centre - eye)
    # A cloud with its camera at the origin is in the optical frame, and any other has z up.
    down = np.array([0.001, 0.002, -1] if eye.any() else [0.001, 1, 0.002])
    right = unit(np.cross(down, ahead))
    seen = (cloud.points - eye) @ np.array([right, np.cross(ahead, right), ahead]).T
    places = seen[:, :2] / np.maximum(seen[:, 2:], 0.01)
    low, high = places.min(axis=0), places.max(axis=0)
    span = (1 + 3 * _GAP) * (high - low).max() + 1e-9
    return (places - (low + high) / 2) / span + 0.5, seen[:, 2]


def _native_side(places: Floats) -> int:
    """The pixels across at which each has about one point."""
    coarse = int(np.clip(len(places) ** 0.5 / 2, 4, 40))
    covered = len(np.unique((places * coarse).astype(int) @ (1, coarse))) / coarse**2
    return int(np.clip((len(places) / covered) ** 0.5, 12, _FINEST))
