"""docs/real-arm.md, step by step, with the real franka_ros2 and a simulated FR3 behind it.

It runs in real time, so it needs two idle cores.
"""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import numpy as np
import pytest
from real_driver import FRANKA_SIM, franka_ros2
from real_nodes import LaunchedStack
from real_packages import DRIVERS_ROBOT, PLANNERS, has
from ros_graph import TUTEE, eventually, run_tutee

from tutee.formats.config import write_yaml
from tutee.formats.handeye import read_mounting
from tutee.robot.limits import READY

PLACEMENTS = int(os.environ.get("TUTEE_TEST_PLACEMENTS", "2"))
SPOTS = (0.5, 0.15), (0.4, -0.2), (0.6, 0.0), (0.35, 0.25), (0.5, -0.2)
ASIDE = np.array(READY) + np.eye(7)[0]
CALIBRATION_TURNS = (  # of the first five joints
    (0.5, 0.6, 0, 0.3, 0.6),
    (-0.6, 0.5, 0, 0.3, -0.6),
    (-0.3, 0.9, 0.3, 0.9, 0.5),
    (0.2, 0.9, -0.2, 0.6, -0.5),
    (0, 0.2, 0, 0.1, 0),
)

pytestmark = pytest.mark.skipif(
    not (DRIVERS_ROBOT == "fr3" and has("franka_fr3_moveit_config") and FRANKA_SIM.exists()),
    reason="it needs franka_ros2, and scripts/franka-sim.sh",
)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with franka_ros2(tmp_path_factory.mktemp("robot")) as table:
        yield table


@pytest.fixture(scope="module", params=PLANNERS)
def lab(request, table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    write_yaml(profile := folder / "cell.yaml", {"robot": "fr3", "planner": request.param})
    with LaunchedStack(folder, profile) as stack:
        stack.wait_until_ready()
        yield SimpleNamespace(table=table, robot=("--robot", profile))


def ask(*words, status=0):
    return run_tutee(*words, "--ros", "--yes", status=status)


def at(lab, joints):
    return np.abs(np.array(lab.table.reported) - joints).max() < 0.03


def is_still(lab):
    time.sleep(0.5)
    before = np.array(lab.table.reported)
    time.sleep(1)
    return np.abs(lab.table.reported - before).max() < 0.002


def guide_aside(lab):
    run_tutee("guide", *lab.robot, "--yes")
    lab.table.pull(ASIDE)
    assert at(lab, ASIDE)


def interrupted_on_the_way_home(lab, interruption):
    guide_aside(lab)
    run_tutee("recover", "--ros")
    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(ask, "home", status=1)
        eventually(lambda: lab.table.reported[0] < 0.9 or reply.done())
        interruption()
    assert is_still(lab) and not at(lab, READY)
    return reply.result()["reason"]


def test_setup_calibrates_through_a_reflex_and_touches_the_table(table):
    poses = [READY + np.array([*turns, 0, 0]) for turns in CALIBRATION_TURNS]
    command = [TUTEE, "setup", "--views", "5", "--rest", "1.5", "--yes", "--json"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as setup:
        for line in setup.stderr:
            print(line, end="")
            if "View 2 of" in line:
                table.world.drive.trip()
            elif "View 5" not in line and ("is taken" in line or "further" in line):
                table.pull(poses.pop(0))
        reply = json.loads(setup.stdout.read())
    print(reply)
    assert reply["ok"] and abs(reply["height_error"]) < 0.004
    assert table.world.drive.reflexes == 1
    found = read_mounting(Path("cell.calib")).parent_from_child
    assert np.linalg.norm((found - table.simulation.camera.calibrated)[:3, 3]) < 0.005


def test_doctor_finds_all_and_the_arm_goes_home(lab):
    run_tutee("doctor", *lab.robot)
    ask("home")
    assert at(lab, READY)


def test_placements_trip_no_reflex(lab):
    world = lab.table.world
    reflexes = world.drive.reflexes
    for count in range(PLACEMENTS):
        start, end = world.true_poses()["can"][:2, 3], SPOTS[count % len(SPOTS)]
        ask("place", "@{:.2f},{:.2f}".format(*start), "at", "{},{}".format(*end))
        print("placed", count + 1, world.true_poses()["can"][:2, 3] - end, time.strftime("%T"))
        assert world.true_poses()["can"][:2, 3] == pytest.approx(end, abs=0.015)
    assert lab.table.simulation.referee.ruling()["fall_mm"] < 6
    assert world.drive.reflexes == reflexes


def test_the_arm_gives_way_only_while_it_is_guided(lab):
    guide_aside(lab)
    assert ask("home", status=1)["reason"] == "controller_inactive"
    run_tutee("recover", *lab.robot)
    assert is_still(lab) and at(lab, ASIDE)
    assert lab.table.pull(READY) < 0.05
    ask("home")


def test_a_stop_halts_it(lab):
    assert interrupted_on_the_way_home(lab, lambda: run_tutee("stop")) == "stopped"
    ask("home")
    assert at(lab, READY)


@pytest.mark.parametrize("through_the_stack", [True, False])
def test_a_reflex_stays_until_recovery_which_moves_nothing(lab, through_the_stack):
    assert interrupted_on_the_way_home(lab, lab.table.world.drive.trip) == "reflex"
    assert "tutee recover" in ask("home", status=1)["message"]
    before = np.array(lab.table.reported)
    run_tutee("recover", *(["--ros"] if through_the_stack else lab.robot))
    assert is_still(lab) and at(lab, before)
    ask("home")
    assert at(lab, READY)
