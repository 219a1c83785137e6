"""Tells a user what their own camera and arm get wrong, before a cell relies on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tutee.agent.health import Report, examine
from tutee.agent.own_cell import Confirm, listed, who_agrees
from tutee.devices.arm import Arm, OwnArm
from tutee.devices.arm_checks import ArmChecks
from tutee.devices.camera import OwnCamera
from tutee.devices.camera_checks import CameraChecks
from tutee.errors import BadInput, Unknown
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera
from tutee.motion.confirmed_arm import require_agreement
from tutee.perception.colors import COLORS
from tutee.robot.settings import Settings


def check_cell(
    cameras: Sequence[Camera] = (),
    arm: Arm | None = None,
    settings: Settings | None = None,
    confirm: Confirm = None,
    color: str | None = None,
) -> Report:
    """Either may be checked alone. The arm moves a little, once confirmed as in `open_cell`.

    `color` is that of something on the table, such as "red", by which BGR is told from RGB.
    """
    if not (listed(cameras) or arm):
        raise BadInput("bad_usage", "Give cameras, an arm or both.")
    if color is not None and color not in COLORS:
        raise Unknown("color", color, COLORS)
    checks = _Checks(settings or Settings())
    if arm is not None:
        checks.arm_at_rest(arm)
    for number, camera in enumerate(cameras, 1):
        checks.camera(camera, f"camera {number}" if len(cameras) > 1 else "camera", color)
    checks.in_motion(confirm)
    return checks.report


class _Checks:
    """A check is left out if one that it rests on has failed."""

    def __init__(self, settings: Settings) -> None:
        self.report, self._settings = Report(), settings
        self._arm: OwnArm | None = None
        self._cameras: dict[str, CameraChecks] = {}

    def arm_at_rest(self, arm: Arm) -> None:
        def state() -> str:
            self._arm = OwnArm(arm, self._settings)
            self._settings = self._arm.settings
            return ArmChecks(self._arm, self._settings).state()

        def clock() -> str:
            assert self._arm
            return ArmChecks(self._arm, self._settings).clock()

        if not (self._passes("arm", state) and self._passes("clock", clock)):
            self._arm = None

    def camera(self, camera: Camera, name: str, color: str | None) -> None:
        def image() -> str:
            # Old frames are looked for once the arm has moved, so no clock is needed here.
            own = OwnCamera(camera, lambda: 0.0)
            self._cameras[name] = CameraChecks(own, self._arm, self._settings)
            return self._cameras[name].image()

        if self._passes(name, image) and self._passes(f"{name} pose", self._cameras[name].geometry):
            self._passes(f"{name} colour", partial(self._cameras[name].color, color))
        else:
            self._cameras.pop(name, None)

    def in_motion(self, confirm: Confirm) -> None:
        if self._arm is None:
            return
        arm, agrees = ArmChecks(self._arm, self._settings), who_agrees(confirm, self._arm)

        def in_view(places: Floats) -> Floats:
            return sum((one.sees(places) for one in self._cameras.values()), np.zeros(len(places)))

        def leave() -> str:
            require_agreement(agrees, arm.plan(in_view))
            return "The arm may be tried."

        if not self._passes("motion", leave):
            return
        if self._passes("fingers", arm.fingers):
            self._passes("grasp", arm.grasp)
        if not self._passes("following", arm.following):
            return
        for name, camera in self._cameras.items():
            if self._passes(f"{name} delay", camera.freshness):
                self._passes(f"{name} pose after moving", camera.geometry)
        self._passes("halting", arm.halting)

    def _passes(self, check: str, probe: Callable[[], str]) -> bool:
        self.report.findings.append(examine(check, probe))
        return self.report.findings[-1].ok
