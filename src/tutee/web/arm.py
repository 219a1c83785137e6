"""The arm as the page draws it: from its measured joints, with what it carries."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from functools import cache

import numpy as np

from tutee.errors import CannotDo, TuteeError
from tutee.geometry.arrays import Floats
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, make_pose
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.arm import ArmState
from tutee.robot.description import FINGERS, LINKS, joint_origin, skin
from tutee.robot.kinematics import HAND, Kinematics
from tutee.web.shapes import Color, View, item
from tutee.web.surfaces import coarsened
from tutee.web.wording import Wording

_WHITE, _DARK = (0.95, 0.95, 0.96), (0.3, 0.32, 0.36)
_INTERVAL = 0.04
_STILL = 0.002  # radians or metres
_AT_REST_AFTER = 0.6  # seconds
_DETAIL = 0.006  # metres; finer would slow the drawing of a motion
_OVER_A_LOAD = 0.55  # the opacity of a hand that holds something


def hand_items(
    kinematics: Kinematics,
    world_from_tcp: Floats,
    width: float,
    color: Color | None = None,
    **look: float,
) -> list[View]:
    palm = world_from_tcp @ invert(kinematics.hand_from_tcp)
    items = [item(_shell(LINKS[HAND]), color or _WHITE, palm, **look)]
    for finger, side in zip(FINGERS, (1, -1), strict=True):
        slide = make_pose(position=(0, side * width / 2, kinematics.model.hand.finger_extension))
        pose = palm @ joint_origin("finger_joint1") @ slide
        items.append(item(skin(finger), color or _DARK, pose, **look))
    return items


class ArmWatch:
    """Reads the arm on a thread of its own, so that a silent driver does not hold up the page."""

    def __init__(self, rig: SupervisedArm, words: Wording, *, remote: bool) -> None:
        self._rig, self._words, self._remote = rig, words, remote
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
                self.view = {**self.view, "carried": carried, "error": self._words.of_error(error)}
                return
            now = np.append(state.joints, 10 * state.width)
            changed = self._last is not None and np.abs(now - self._last).max() > _STILL
            if changed:
                self._moved_at = time.monotonic()
            if changed or looked or self._last is None:
                self._last, self.view = now, self._drawn(state, carried)
            self.view = {**self.view, "error": state.error}

    def _drawn(self, state: ArmState, carried: dict[int, Floats]) -> View:
        rig = self._rig
        if self._remote:
            with suppress(CannotDo):
                rig.state()  # which asks what the hand holds
        links, tcp = rig.kinematics.links(state.joints), rig.kinematics.tcp(state.joints)
        items = [
            item(_shell(link), _WHITE, pose)
            for link, pose in zip(LINKS[:HAND], links, strict=False)
        ]
        if held := rig.held:
            motion = tcp @ invert(held.grasp.world_from_tcp)
            carried = {**carried, held.thing.id: motion.ravel()}
        look = {"glass": _OVER_A_LOAD} if held else {}
        return {
            "items": items + hand_items(rig.kinematics, tcp, state.width, None, **look),
            "carried": carried,
            "holding": held is not None,
            "at_home": rig.at_home(),
        }


@cache
def _shell(link: str) -> Mesh:
    return coarsened(skin(link), _DETAIL)
