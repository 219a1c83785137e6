"""GOOD, the global orthographic object descriptor (Kasaei et al., 2016)."""

import numpy as np
from scipy.special import entr

from tutee.geometry.arrays import Floats
from tutee.objects.view import View

# Metres, as in the authors' code: a point this near to an axis's zero casts no vote on its sign,
# and the projections are this much wider than the object.
_ON_THE_PLANE = 0.0015
_MARGIN = 0.02


def good(view: View, bins: int = 15) -> Floats:
    """Three projections of `bins` squared cells each."""
    points = view.cloud.points - view.cloud.points.mean(axis=0)
    axes = np.linalg.eigh(points.T @ points)[1][:, :0:-1]
    along = points @ axes
    # Each axis by its own vote: the paper's product of signs keeps the eigen-solver's choice.
    votes = (np.sign(along) * (np.abs(along) > _ON_THE_PLANE)).sum(axis=0)
    x, y = (axes * np.where(votes < 0, -1, 1)).T
    points = points @ np.array([x, y, np.cross(x, y)]).T
    side = np.ptp(points, axis=0).max() + _MARGIN
    cells = np.floor((points / side + 0.5) * bins).astype(int)
    planes = []
    for plane in ((1, 2), (0, 2), (0, 1)):
        flat = cells[:, plane]
        inside = flat[((flat >= 0) & (flat < bins)).all(axis=1)]
        planes.append(np.bincount(inside @ (bins, 1), minlength=bins**2) / max(len(inside), 1))
    richest = planes.pop(int(np.argmax(entr(planes).sum(axis=1))))
    index = np.arange(bins**2)
    planes.sort(key=lambda shares: shares @ index**2 - (shares @ index) ** 2)
    return np.concatenate([richest, *planes], dtype=np.float32)


def coarse_good(view: View) -> Floats:
    return good(view, 5)
