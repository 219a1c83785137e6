"""A classical segmenter: the prism over a RANSAC plane, cut at depth jumps and concave creases.

The cuts follow Tateno, Tombari and Navab (IROS 2015).
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import open3d
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, Mask, dot, length, unit
from tutee.geometry.camera import Frame
from tutee.geometry.poses import rotation_from_axes
from tutee.perception.planes import margins_within, outline_of

_WIDTH = 320  # pixels, about, at which it works
_FARTHEST, _TALLEST, _LARGEST = 1.6, 0.45, 0.45  # metres: of the table, and of an object


@dataclass(frozen=True)
class Tuning:
    tolerance: float = 0.01  # over the plane
    crease: float = 25.0  # degrees
    smallest: float = 0.001  # square metres


TUNINGS = [Tuning(*one) for one in product((0.006, 0.012), (15, 25, 40), (0.0005, 0.0015))]


@dataclass(frozen=True, eq=False)
class Prism:
    """A frame at half resolution or less, with each pixel's height over the largest plane."""

    shape: tuple[int, ...]  # of the whole frame
    points: Floats
    heights: Floats  # zero outside the plane's outline
    areas: Floats

    @staticmethod
    def of(frame: Frame) -> "Prism":
        step = max(round(frame.intrinsics.width / _WIDTH), 1)
        lens, depth = frame.intrinsics.decimated(step), frame.depth[::step, ::step]
        depth = cv2.bilateralFilter(np.ascontiguousarray(depth), 5, 0.01, 2) * (depth > 0)
        points = lens.rays() * depth[..., None]
        some = points[(depth > 0) & (depth < _FARTHEST)][::8].astype(float)
        open3d.utility.random.seed(0)
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(some))
        plane, members = cloud.segment_plane(0.006, 3, 300)
        plane = plane * np.sign(plane[3])
        axes = rotation_from_axes(plane[:3], np.array([1.0, 0, 0]))[:, :2]
        heights = (points @ plane[:3] + plane[3]) * (depth > 0)
        raised = (heights > 0.004) & (heights < _TALLEST)
        outline = outline_of(some[members] @ axes)
        raised[raised] = margins_within(outline, points[raised] @ axes) > -0.02
        return Prism(frame.depth.shape, points, heights * raised, (depth / lens.fx) ** 2)

    def fits_an_object(self, mask: Mask, smallest: float) -> bool:
        if self.areas[mask].sum() < smallest:
            return False
        low, high = np.quantile(self.points[mask], (0.02, 0.98), axis=0)
        return bool(length(high - low) < _LARGEST)

    def enlarged(self, labels: Ints) -> Ints:
        whole: Ints = cv2.resize(labels, self.shape[::-1], interpolation=cv2.INTER_NEAREST)
        return whole


def cut_at_creases(prism: Prism, tuning: Tuning) -> Ints:
    points, raised = prism.points, prism.heights > tuning.tolerance
    normals = unit(np.cross(*(cv2.Sobel(points, -1, *axis) for axis in ((0, 1), (1, 0)))))
    normals = unit(cv2.blur(normals, (3, 3)))
    cut = ~raised
    for axis in (0, 1):
        (p, q), (n, m) = ([np.roll(v, by, axis) for by in (2, -2)] for v in (points, normals))
        cut |= (dot(q - p, m - n) < 0) & (dot(n, m) < np.cos(np.radians(tuning.crease)))
        cut |= np.abs(points[..., 2] - np.roll(points[..., 2], 1, axis)) > 0.012
    pieces = ndimage.label(~cut)[0]
    pieces *= (np.bincount(pieces.ravel(), prism.areas.ravel()) > tuning.smallest)[pieces]
    gaps, nearest = ndimage.distance_transform_edt(pieces == 0, return_indices=True)
    labels: Ints = pieces[tuple(nearest)] * (raised & (gaps < 8))
    for number in np.unique(labels[labels > 0]):
        if not prism.fits_an_object(labels == number, tuning.smallest):
            labels[labels == number] = 0
    return prism.enlarged(
        np.unique(labels, return_inverse=True)[1].reshape(labels.shape).astype("i4")
    )
