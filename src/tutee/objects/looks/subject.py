"""The object that a photo is of, cut out as it would be on the table."""

import cv2
import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, Mask, unit
from tutee.objects.looks.model import ImageModel
from tutee.objects.looks.portrait import cut_out

# Set by eye, on some fifty photos.
_AIM = 0.22  # of the photo's side: how far from the middle people leave their subject
_OWN = 0.55  # of the best likeness to the subject; a patch of the rim with more is part of it
_ROOM = 1.5  # a closer look's side over the subject's
_CLOSER = 0.55  # of the photo's area; a closer look that keeps more is not worth its time
_TRACED = 96  # pixels across, at which the outline is traced


def subject(photo: Ints, model: ImageModel) -> Ints:
    """Where a photo has a transparent background, its owner has cut the subject out already."""
    if photo.shape[2] == 4:
        return cut_out(np.ascontiguousarray(photo[..., :3]), photo[..., 3] / 255)
    patches = _foreground(photo, model)
    closer = _around(patches, photo)
    if closer.size < photo.size * _CLOSER:
        photo, patches = closer, _foreground(closer, model)
    return cut_out(photo, _traced(photo, patches))


def _foreground(photo: Ints, model: ImageModel) -> Mask:
    """The patches that are more like what the model attends to than like the photo's rim."""
    _, patches, attention = model(photo)
    patches, grid = unit(patches), len(patches)
    offsets = ((np.arange(grid) + 0.5) / grid - 0.5) ** 2
    interest = attention * np.exp(-(offsets[:, None] + offsets) / (2 * _AIM**2))
    rim = np.pad(np.zeros((grid - 2, grid - 2), bool), 1, constant_values=True)
    # In a tight photo, some of the rim is the subject's.
    own = patches @ _mean(patches, interest * (1 - _likeness(patches, rim)))
    rim &= own <= max(np.median(own[rim]), _OWN * own.max())
    like_rim = _likeness(patches, rim)
    interest *= 1 - like_rim
    found = np.ones((grid, grid), bool)
    for weights in (interest, np.sqrt(np.abs(interest))):
        lead = patches @ _mean(patches, weights * found) - like_rim
        parts, count = ndimage.label(lead >= min(0, lead.max()))
        found = parts == 1 + ndimage.sum(interest, parts, np.arange(count) + 1).argmax()
    return found


def _mean(patches: Floats, weights: Floats) -> Floats:
    return unit(np.tensordot(weights, patches, 2))


def _likeness(patches: Floats, chosen: Mask) -> Floats:
    """Of each patch to the three most alike of the chosen."""
    likeness: Floats = np.sort(patches @ patches[chosen].T)[..., -3:].mean(axis=-1)
    return likeness


def _around(patches: Mask, photo: Ints) -> Ints:
    size = np.array(photo.shape[:2])
    corners = np.argwhere(patches)
    low, high = (each * size / len(patches) for each in (corners.min(0), corners.max(0) + 1))
    middle, half = (low + high) / 2, _ROOM * (high - low).max() / 2
    (top, left), (bottom, right) = np.clip([middle - half, middle + half + 1], 0, size).astype(int)
    return np.ascontiguousarray(photo[top:bottom, left:right])


def _traced(photo: Ints, patches: Mask) -> Floats:
    """The share of each pixel that is the subject's, by GrabCut from the patches."""
    size = (_TRACED, _TRACED)
    near = ndimage.binary_dilation(patches, np.ones((3, 3)), iterations=2)
    rough = cv2.resize(patches.astype(np.float32), size)
    outside = cv2.resize(near.astype(np.float32), size) < 0.5
    core = cv2.resize(ndimage.binary_erosion(patches).astype(np.float32), size) > 0.5
    labels = np.select(
        [core, rough > 0.5, outside], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_BGD], cv2.GC_PR_BGD
    ).astype(np.uint8)
    if 0 < (labels % 2).mean() < 1:
        cv2.setRNGSeed(0)  # of this thread; GrabCut starts from random clusters
        small = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
        cv2.grabCut(small, labels, None, None, None, 1, cv2.GC_INIT_WITH_MASK)
    parts, _ = ndimage.label(labels % 2)
    kept = parts == np.bincount(parts.ravel(), ((parts > 0) * rough).ravel()).argmax()
    lost = (kept * rough).sum() < rough.sum() / 4 or not parts.any()
    shares: Floats = cv2.resize(rough if lost else kept.astype(np.float32), photo.shape[1::-1])
    return shares
