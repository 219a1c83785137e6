"""The arm as a camera should see it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame
from tutee.geometry.poses import make_pose
from tutee.robot.arm import ArmState
from tutee.robot.description import FINGERS, LINKS, joint_origin, skin
from tutee.robot.kinematics import HAND, Kinematics
from tutee.shapes.render import Item


@dataclass(frozen=True, eq=False)
class Sighting:
    """A frame of the arm at rest, and its joints then. The frame's own pose is not read."""

    frame: Frame
    state: ArmState


def arm_items(kinematics: Kinematics, state: ArmState) -> list[Item]:
    """With Franka's fingers, unless others are fitted."""
    poses = kinematics.links(state.joints)
    items = [Item(skin(link), pose) for link, pose in zip(LINKS, poses, strict=True)]
    if not kinematics.model.hand.finger_extension:
        root = poses[HAND] @ joint_origin("finger_joint1")
        for finger, side in zip(FINGERS, (1, -1), strict=True):
            slide: Floats = make_pose(position=np.array([0, side * state.width / 2, 0]))
            items.append(Item(skin(finger), root @ slide))
    return items
