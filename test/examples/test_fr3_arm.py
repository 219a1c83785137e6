"""The example arm, through Franka's own pylibfranka, against a third party's simulated FR3."""

import subprocess
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import tutee
from tutee.devices.arm import OwnArm

PYTHON = Path(__file__).parents[2] / ".venv" / "franka-sim" / "bin" / "python"
SERVER = Path(__file__).with_name("franka_sim_server.py")


@pytest.fixture
def arm(tmp_path):
    assert PYTHON.exists(), "Run scripts/franka-sim.sh"
    log = tmp_path / "franka-sim.log"
    command = [PYTHON, "-I", SERVER, "--gripper-object-width", "0.012"]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as server:
        try:
            while "Starting Genesis simulator (headless)" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.05)
            with closing(import_module("fr3_arm").FR3("127.0.0.1", realtime=False)) as arm:
                yield arm
        finally:
            server.kill()
            print(log.read_text()[-3000:])


def test_it_conforms_and_recovers_from_a_broken_limit(arm):
    driver = OwnArm(arm)
    arm.grasp(40)
    assert driver.state().width == pytest.approx(0.012)
    report = tutee.check_cell(arm=arm, confirm=False)
    print(report)
    assert [one.check for one in report.findings if not one.ok] == ["grasp"], report
    assert "12 mm" in str(report)  # the simulator's fingers always hold that object

    here = driver.state().joints
    ends = np.array([here, here + 2.4 * np.eye(7)[0]])
    with pytest.raises(tutee.CannotDo, match="joint_velocity_violation") as failure:
        driver.follow(tutee.Trajectory(np.array([0, 0.7]), ends, np.zeros((2, 7))))
    assert failure.value.reason == "reflex" and driver.state().error

    tripped = driver.state().stamp
    while driver.state().stamp < tripped + 0.5:  # by the robot's clock, for it to come to rest
        driver.wait(0.02)
    driver.recover()
    here = driver.state().joints
    ends = np.array([here, here - 0.1 * np.eye(7)[0]])
    driver.follow(tutee.Trajectory(np.array([0, 0.5]), ends, np.zeros((2, 7))))
    assert driver.state().joints[0] == pytest.approx(ends[1, 0], abs=0.01)
