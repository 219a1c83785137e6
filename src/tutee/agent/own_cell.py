"""A cell made of a user's own cameras and arm, with no ROS."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from tutee.agent.cell import Cell
from tutee.devices.arm import Arm, OwnArm
from tutee.devices.camera import OwnCamera
from tutee.errors import BadInput, CannotDo
from tutee.geometry.camera import Camera
from tutee.motion.intent import intent
from tutee.motion.plans import Plan
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.limits import PANDA
from tutee.robot.settings import Settings
from tutee.world.eyes import CameraEyes

Confirm = Callable[[str], bool] | bool | None


def open_cell(
    cameras: Sequence[Camera], arm: Arm, settings: Settings | None = None, confirm: Confirm = None
) -> Cell:
    """The first fixed camera watches while the arm moves.

    `confirm` is told each motion in words, and answers whether it may go ahead. With True the
    terminal is asked, and with False nobody. By default the terminal is, unless the arm simulates.
    """
    driver, settings = OwnArm(arm), settings or Settings()
    if settings.limits == PANDA:
        settings = replace(settings, limits=driver.limits)
    driver.limits = settings.limits
    if not isinstance(cameras, Sequence) or not cameras:
        raise BadInput("bad_camera", "Give a list of one or more cameras, as in cameras=[camera].")
    checked = [OwnCamera(camera, lambda: driver.state().stamp) for camera in cameras]
    driver.state()  # which says what is wrong with it, before anything relies on it
    eyes = CameraEyes(checked, driver.state, settings)
    rig = ConfirmedArm(driver, eyes, settings)
    if confirm is None:
        confirm = not driver.simulated
    if confirm is False:
        return Cell(eyes, settings, rig)
    if not (confirm is True or callable(confirm)):
        raise BadInput("bad_usage", "`confirm` must be True, False or a function.")
    rig.agrees = _ask_the_terminal if confirm is True else confirm
    return Cell(eyes, settings, rig, confirm=rig.confirm)


class ConfirmedArm(SupervisedArm):
    agrees: Callable[[str], bool] | None = None

    def confirm(self, plan: Plan) -> None:
        self.ask(" ".join([*plan.step.caveats, intent(plan)]))

    def ask(self, words: str) -> None:
        if self.agrees and not self.agrees(words):
            raise CannotDo("needs_confirmation", f"{words} It was not confirmed.", intent=words)

    def home(self) -> None:
        with self.request():
            if way := self.way_home():
                self.ask(f"The arm would go home, in {way.duration:.0f} s.")
                self.follow(way)


def _ask_the_terminal(words: str) -> bool:
    sys.stderr.write(f"{words} Go ahead? [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().casefold() in ("y", "yes")
