"""The robot in a calibrated recording, which has no joints to draw it from."""

import cv2
import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats, Mask, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.perception.view import square

_VOXEL = 0.025  # metres; readings in touching cells of this side hang together
# In metres, from the Panda's drawings: its shoulder, its reach from there, and its foot's radius.
_SHOULDER, _REACH, _FOOT = np.array([0, 0, 0.333]), 1.0, 0.17
_BEHIND = 0.35  # how far the elbow swings back
_LOWEST_LINK = 0.2  # lower readings away from the foot are taken for things on the table
# Metres, from simulated arms of both kinds. The Franka Hand is 0.2 wide.
_END, _FOREARM, _SLIMMER = 0.17, 0.2, (0.18, 0.13)


def without_unposed_arm(frame: Frame, world_from_base: Floats) -> Frame:
    """The arm is what rises from the base, and what hangs into the image within its reach."""
    if frame.world_from_camera is None:
        return frame
    coarse, step = frame.coarse(), frame.intrinsics.glimpse_step
    points = transform(invert(world_from_base) @ frame.world_from_camera, coarse.points())
    x, _, z = np.moveaxis(points, -1, 0)
    near = (coarse.depth > 0) & (length(points - _SHOULDER) < _REACH) & (x > -_BEHIND)
    on_foot = near & (length(points[..., :2]) < _FOOT) & (z > 0.015)
    arm = np.zeros(near.shape, bool)

    high = _masses(points, on_foot | (near & (z > _LOWEST_LINK)))
    for mass in np.unique(high[on_foot]):
        heights = z[on_foot & (high == mass)]
        if np.ptp(heights) > _LOWEST_LINK and heights.min() < _SHOULDER[2]:
            arm |= high == mass

    whole = _masses(points, near & (z > 0.015))
    at_border = np.pad(
        np.zeros(np.maximum(np.subtract(near.shape, 4), 0), bool), 2, constant_values=1
    )
    for mass in np.setdiff1d(whole[at_border], whole[z < _LOWEST_LINK]):
        if (its := (whole == mass) & near).any() and not _is_a_persons(points[its]):
            arm |= its
    if not arm.any():
        return frame
    grown: Mask = cv2.dilate(arm.view(np.uint8), square(5)) > 0
    height, width = frame.depth.shape
    return frame.without(grown.repeat(step, axis=0).repeat(step, axis=1)[:height, :width])


def _is_a_persons(points: Floats) -> bool:
    """Whether it is as long as a forearm, and ends slimmer than the Franka Hand."""
    from_the_tip = length(points - points[points[:, 2].argmin()])
    end = points[from_the_tip < _END]
    if from_the_tip.max() < _FOREARM or len(end) < 3:
        return False
    axes = np.linalg.eigh(np.cov(end.T))[1][:, :0:-1]
    return bool((np.ptp(end @ axes, axis=0) < _SLIMMER).all())


def _masses(points: Floats, among: Mask) -> Floats:
    """From 1, a number for each set of these points that hang together."""
    voxels = tuple(((points[among] - _SHOULDER + _REACH) / _VOXEL).astype(int).T)
    filled = np.zeros((round(2 * _REACH / _VOXEL) + 1,) * 3, bool)
    filled[voxels] = True
    masses = np.zeros(among.shape, int)
    masses[among] = ndimage.label(filled, np.ones((3, 3, 3)))[0][voxels]
    return masses
