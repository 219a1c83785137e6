"""The arm as the page draws it: from its measured joints, with what it carries."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from functools import cache

import numpy as np

from tutee.errors import CannotDo, TuteeError
from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import convex_hull
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.arm import ArmState
from tutee.robot.description import FINGERS, LINKS, convex_pieces, joint_origin
from tutee.robot.kinematics import HAND, Kinematics
from tutee.web.actions import without_commands
from tutee.web.shapes import Color, View, item

_WHITE, _DARK = (0.95, 0.95, 0.96), (0.3, 0.32, 0.36)
_INTERVAL = 0.04
_STILL = 0.002  # radians or metres
_AT_REST_AFTER = 0.6  # seconds
_UNCOLORED = (0.6, 0.6, 0.6)


def hand_items(
    kinematics: Kinematics,
    world_from_tcp: Floats,
    width: float,
    color: Color | None = None,
    **look: float,
) -> list[View]:
    palm = world_from_tcp @ invert(kinematics.hand_from_tcp)
    items = [item(hull, color or _WHITE, palm, **look) for hull in _hulls(LINKS[HAND])]
    for finger, side in zip(FINGERS, (1, -1), strict=True):
        slide = make_pose(position=(0, side * width / 2, kinematics.model.hand.finger_extension))
        pose = palm @ joint_origin("finger_joint1") @ slide
        items += [item(hull, color or _DARK, pose, **look) for hull in _hulls(finger)]
    return items


class ArmWatch:
    """Reads the arm on a thread of its own, so that a silent driver does not hold up the page."""

    def __init__(self, rig: SupervisedArm, *, remote: bool) -> None:
        self._rig, self._remote = rig, remote
        self._lock = threading.Lock()
        self._last: Floats | None = None
        self._moved_at = -np.inf
        self.view: View = {"items": [], "carried": {}, "holding": False, "at_home": True}

    @property
    def moving(self) -> bool:
        return bool(time.monotonic() - self._moved_at < _AT_REST_AFTER)

    def watch(self, closing: threading.Event) -> None:
        while not closing.wait(_INTERVAL if self.moving else 3 * _INTERVAL):
            self.read()

    def read(self, *, looked: bool = False) -> None:
        """With `looked`, objects that were put down are left to the table's new picture."""
        with self._lock:
            carried = {} if looked else self.view["carried"]
            try:
                state = self._rig.arm.state()
            except TuteeError as error:
                self.view = {**self.view, "carried": carried, "error": without_commands(error)}
                return
            now = np.append(state.joints, 10 * state.width)
            changed = self._last is not None and np.abs(now - self._last).max() > _STILL
            if changed:
                self._moved_at = time.monotonic()
            if changed or looked or self._last is None:
                self._last, self.view = now, self._drawn(state, carried)
            self.view = {**self.view, "error": state.error}

    def _drawn(self, state: ArmState, carried: dict[int, View]) -> View:
        rig = self._rig
        if self._remote:
            with suppress(CannotDo):
                rig.state()  # which asks what the hand holds
        links, tcp = rig.kinematics.links(state.joints), rig.kinematics.tcp(state.joints)
        items = [
            item(hull, _WHITE, pose)
            for link, pose in zip(LINKS[:HAND], links, strict=False)
            for hull in _hulls(link)
        ]
        if held := rig.held:
            motion = tcp @ invert(held.grasp.world_from_tcp)
            carried = {**carried, held.thing.id: item(held.thing.cloud, _UNCOLORED, motion)}
        return {
            "items": items + hand_items(rig.kinematics, tcp, state.width),
            "carried": carried,
            "holding": held is not None,
            "at_home": rig.at_home(),
        }


@cache
def _hulls(link: str) -> list[Mesh]:
    return [convex_hull(piece) for piece in convex_pieces(link)]
