"""The Franka Hand's dimensions, in its TCP frame: +z is the approach, fingers slide along y."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import make_pose
from tutee.robot.description import joint_origin

MAX_WIDTH = 0.08
MOVE_SPEED, GRASP_SPEED = 0.1, 0.05  # of the width, in metres a second
TIP_REACH = 0.0095  # of the fingertips beyond the TCP
PALM_DEPTH = 0.0374  # of the palm's face behind the TCP

# Boxes as (least corner, greatest corner), each enclosing a part of Franka's collision model.
# The finger on the +y side, closed: its rubber tip, its slanted middle and its root.
FINGER_BOXES = np.array(
    [
        [[-0.0090, 0.0, -0.009], [0.0090, 0.0155, TIP_REACH]],
        [[-0.0090, 0.0, -0.018], [0.0090, 0.0200, -0.009]],
        [[-0.0110, 0.0, -0.045], [0.0110, 0.0265, -0.018]],
    ]
)
# The palm's narrow face, its body, and the wrist as far as the last joint.
BODY_BOXES = np.array(
    [
        [[-0.0235, -0.104, -0.0640], [0.0235, 0.104, -PALM_DEPTH]],
        [[-0.0320, -0.104, -0.1295], [0.0320, 0.104, -0.0640]],
        [[-0.0450, -0.090, -0.1600], [0.0450, 0.090, -0.1034]],
    ]
)


def hand_boxes(opening: float) -> Floats:
    """Bx2x3: the whole hand, with this gap between its fingers."""
    finger = FINGER_BOXES + np.array([0.0, opening / 2, 0.0])
    other = finger.copy()
    other[:, :, 1] = -finger[:, ::-1, 1]
    return np.concatenate([finger, other, BODY_BOXES])


def hand_corners(opening: float) -> Floats:
    """Bx8x3: the corners of `hand_boxes`. Bit k of a corner's index is its side along axis k."""
    sides = (np.arange(8)[:, None] >> np.arange(3)) & 1
    corners: Floats = hand_boxes(opening)[:, sides, np.arange(3)]
    return corners


@dataclass(frozen=True)
class Hand:
    """The Franka Hand as it is fitted. Longer fingers move the TCP out with their tips."""

    finger_extension: float = 0.0
    camera: tuple[float, ...] = ()  # x, y, z of each corner of one that it carries

    @cached_property
    def camera_corners(self) -> Floats | None:
        """Around the camera, and its bracket to the flange."""
        if not self.camera:
            return None
        return np.vstack([np.reshape(self.camera, (-1, 3)), -self.hand_from_tcp[:3, 3]])

    @cached_property
    def hand_from_tcp(self) -> Floats:
        extension = make_pose(position=(0, 0, self.finger_extension))
        pose: Floats = joint_origin("hand_tcp_joint") @ extension
        return pose

    @property
    def wrist_behind_tcp(self) -> float:
        return 0.21 + self.finger_extension

    def fingers(self, opening: float) -> Floats:
        """2x?x3: corners around each finger, the one on the +y side first."""
        tips = hand_corners(opening)[: 2 * len(FINGER_BOXES)].reshape(2, -1, 3)
        roots = np.minimum(tips - (0, 0, self.finger_extension), (np.inf, np.inf, TIP_REACH))
        return np.concatenate([tips, roots], axis=1)
