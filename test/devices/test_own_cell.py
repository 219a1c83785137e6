"""A cell of a user's own classes is checked, watched, confirmed and stopped as any other."""

import io
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from own_devices import MyArm, devices
from placing_tables import block, centre, reason_of

import tutee
from tutee.devices.arm import OwnArm
from tutee.robot.limits import READY

FAST = tutee.Settings(speed=0.6)
BLOCK = block("block", (0.5, -0.1))


def test_it_places_once_confirmed_and_waits_for_a_hand_in_its_way(tmp_path):
    simulation, camera, arm = devices(BLOCK, events=[{"when": "carrying", "person": "path"}])
    asked = []

    def agree(words):
        asked.append((words, arm.started))
        return True

    cell = tutee.open_cell(cameras=[camera], arm=arm, settings=FAST, confirm=agree)
    tutee.Agent(tmp_path).place(cell, "@0.5,-0.1", "at", (0.45, 0.2))
    assert np.allclose(centre(simulation.world, "block")[:2], (0.45, 0.2), atol=0.01)
    assert "would go to 0.45,0.20" in asked[0][0] and asked[0][1] == 0
    ruling = simulation.referee.ruling()
    assert ruling["person_n"] == ruling["reflexes"] == 0 and ruling["fall_mm"] < 2


class RealArm:
    """Moves by the wall's clock, and has no physics."""

    def __init__(self):
        self.joints, self.way, self.began = np.array(READY), None, 0.0
        self.halted = threading.Event()

    def state(self):
        if self.way:
            self.joints = self.way.at(time.monotonic() - self.began)
        return tutee.ArmState(self.joints.tolist(), 0.08)

    def start(self, trajectory):
        self.way, self.began = trajectory, time.monotonic()

    def halt(self):
        self.way = None
        self.halted.set()

    move_fingers = grasp = lambda *_: None


LONG = tutee.Trajectory(
    np.array([0, 600.0]), READY + np.outer([0, 1], np.eye(7)[0]), np.zeros((2, 7))
)


def test_a_real_arm_halts_on_a_stop_even_while_the_camera_hangs():
    arm, stop = RealArm(), threading.Event()

    def hang():
        stop.set()
        assert arm.halted.wait(60)
        return False

    assert reason_of(OwnArm(arm).follow, LONG, stop, hang) == "stopped"


def test_a_real_arm_halts_when_no_frame_comes(monkeypatch):
    monkeypatch.setattr("tutee.devices.arm._LONGEST_SILENCE", 0.05)
    arm = RealArm()
    assert reason_of(OwnArm(arm).follow, LONG, None, lambda: not arm.halted.wait(60)) == "no_camera"


def test_ctrl_c_halts_the_arm():
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        OwnArm(arm := RealArm()).follow(LONG, None, interrupt)
    assert arm.halted.is_set()


def test_by_default_a_real_arm_moves_only_after_a_yes(tmp_path, monkeypatch):
    _, camera, _ = devices(BLOCK)
    cell = tutee.open_cell([camera], arm := RealArm())
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    place = tutee.Agent(tmp_path).place
    assert reason_of(place, cell, "@0.5,-0.1", "at", (0.45, 0.2)) == "needs_confirmation"
    assert arm.way is None


def test_after_a_reflex_nothing_moves_until_it_has_recovered_and_home_is_confirmed():
    simulation, camera, arm = devices()
    simulation.world.drive.put(np.add(READY, 0.15))
    answers = [False, True, True, True]
    cell = tutee.open_cell([camera], arm, FAST, confirm=lambda _: answers.pop(0))
    assert reason_of(cell.home) == "needs_confirmation" and arm.started == 0
    for mishap, reason in ((simulation.world.drive.trip, "reflex"), (cell.stop, "stopped")):
        arm.start = lambda way, mishap=mishap: (MyArm.start(arm, way), mishap())
        assert reason_of(cell.home) == reason
        if reason == "reflex":
            assert reason_of(cell.home) == "robot_error"
            cell.recover()
    del arm.start
    cell.home()
    assert np.allclose(arm.state().joints, READY, atol=0.05)


def test_a_frozen_camera_is_noticed():
    _, camera, arm = devices()
    frame = replace(camera.capture(), stamp=7.0)
    camera.capture = lambda: frame
    cell = tutee.open_cell([camera], arm)
    cell.look()
    arm.simulate(1.1)
    assert reason_of(cell.look) == "stale_frame"
