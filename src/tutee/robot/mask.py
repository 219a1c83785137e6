"""The pixels of a frame that show the robot itself."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.robot.arm import ArmState
from tutee.robot.description import LINKS, convex_pieces
from tutee.robot.hand import FINGER_BOXES, hand_corners
from tutee.robot.kinematics import Kinematics

_MARGIN = 0.015  # for calibration error, cables and ragged edges
_HELD_MARGIN = 0.03  # a held object may have shifted in the hand
_NEAREST = 0.1  # no depth camera reads anything closer


def robot_mask(
    frame: Frame, kinematics: Kinematics, state: ArmState, held: Floats | None = None
) -> Mask:
    """HxW. `held` are points around what the hand holds, in the TCP frame."""
    mask = np.zeros(frame.depth.shape, bool)
    if frame.world_from_camera is None:
        return mask
    camera_from_world = invert(frame.world_from_camera)
    for link, pose in zip(LINKS, camera_from_world @ kinematics.links(state.joints), strict=True):
        _cover(mask, frame, transform(pose, convex_pieces(link)[0]), _MARGIN)
    camera_from_tcp = camera_from_world @ kinematics.tcp(state.joints)
    for finger in hand_corners(state.width)[: 2 * len(FINGER_BOXES)].reshape(2, -1, 3):
        roots = finger - (0, 0, kinematics.finger_extension)
        _cover(mask, frame, transform(camera_from_tcp, np.vstack([finger, roots])), _MARGIN)
    if held is not None:
        _cover(mask, frame, transform(camera_from_tcp, held), _HELD_MARGIN)
    return mask


def _cover(mask: Mask, frame: Frame, corners: Floats, margin: float) -> None:
    """Mark a convex piece's outline, except where something else is in front of it."""
    corners = corners[corners[:, 2] > _NEAREST]
    if len(corners) < 3:
        return
    nearest = float(corners[:, 2].min())
    outline = cv2.convexHull(np.rint(frame.intrinsics.project(corners)).astype(np.int32))
    drawn = np.zeros(mask.shape, np.uint8)
    cv2.fillConvexPoly(drawn, outline, 1)
    cv2.polylines(drawn, [outline], True, 1, 1 + round(2 * margin * frame.intrinsics.fx / nearest))
    mask |= drawn.view(bool) & (frame.depth > nearest - margin)
