"""The pixels of a frame that show the robot itself."""

from __future__ import annotations

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.robot.arm import ArmState
from tutee.robot.description import LINKS, convex_pieces
from tutee.robot.kinematics import HAND, Kinematics

MARGIN = 0.015  # for calibration error, cables and ragged edges
_HELD_MARGIN = 0.015  # more, since a held object may have shifted in the hand
_NEAREST = 0.05  # no depth camera reads anything closer
_STRAIGHT = 0.15  # radians of a joint over which a link's arc is as good as straight


def robot_mask(
    frame: Frame,
    kinematics: Kinematics,
    state: ArmState,
    held: Floats | None = None,
    *,
    until: ArmState | None = None,
    margin: float = MARGIN,
) -> Mask:
    """HxW. `held` are points around what the hand holds, in the TCP frame.

    With `until`, it covers the whole way from `state` to there.
    """
    mask = np.zeros(frame.depth.shape, bool)
    if frame.world_from_camera is None:
        return mask
    until = until or state
    count = 1 + int(np.ceil(np.abs(until.joints - state.joints).max() / _STRAIGHT))
    joints = np.linspace(state.joints, until.joints, count)
    links = invert(frame.world_from_camera) @ kinematics.links(joints)
    for index, link in enumerate(LINKS):
        _cover(mask, frame, transform(links[:, index], convex_pieces(link)[0]), margin)
    camera_from_tcp = links[:, HAND] @ kinematics.hand_from_tcp
    for finger in np.hstack([kinematics.model.hand.fingers(one.width) for one in (state, until)]):
        _cover(mask, frame, transform(camera_from_tcp, finger), margin)
    if (camera := kinematics.model.hand.camera_corners) is not None:
        _cover(mask, frame, transform(camera_from_tcp, camera), margin)
    if held is not None:
        _cover(mask, frame, transform(camera_from_tcp, held), margin + _HELD_MARGIN)
    return mask


def _cover(mask: Mask, frame: Frame, corners: Floats, margin: float) -> None:
    """Mark the outline of the corners' hull, except where something else is in front of it."""
    corners = _in_front(corners.reshape(-1, 3))
    if len(corners) < 3:
        return
    nearest = float(corners[:, 2].min())
    outline = cv2.convexHull(np.rint(frame.intrinsics.project(corners)).astype(np.int32))[:, 0]
    # The margin is for errors of calibration, which shrink towards the camera.
    rim = int(np.ceil(margin * frame.intrinsics.fx / max(nearest, 0.3)))
    left, top = low = np.maximum(outline.min(axis=0) - rim, 0)
    right, bottom = np.maximum(outline.max(axis=0) + rim + 1, 0)
    depth = frame.depth[top:bottom, left:right]
    if depth.size:
        drawn, outline = np.zeros(depth.shape, np.uint8), outline - low
        cv2.fillConvexPoly(drawn, outline, 1)
        cv2.polylines(drawn, [outline], True, 1, 2 * rim)
        mask[top:bottom, left:right] |= drawn.view(bool) & (depth > nearest - margin)


def _in_front(corners: Floats) -> Floats:
    """Corners of the part of a hull that a camera can read, as when it rides on that link."""
    seen = corners[:, 2] > _NEAREST
    if seen.all():
        return corners
    front, back = corners[seen, None], corners[~seen][:: 1 + len(corners) // 60]
    share = (front[..., 2:] - _NEAREST) / (front[..., 2:] - back[:, 2:])
    return np.vstack([corners[seen], (front + share * (back - front)).reshape(-1, 3)])
