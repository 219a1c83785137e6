"""A robot's PC and a workstation, as two network namespaces joined by a veth pair."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from ros_graph import CAN, FAST, SLOWEST, Up, eventually, run_tutee

ROBOT, WORKSTATION = "192.0.2.1", "192.0.2.2"  # reserved for documentation
SET_UP = "ip link set lo up && mount -t tmpfs tmpfs /dev/shm && echo && exec cat"


@pytest.fixture(scope="module")
def machines():
    """For each address, the words that run a command on its machine."""
    with ExitStack() as stack:
        pids = {}
        for address in (ROBOT, WORKSTATION):
            command = ["unshare", "--net", "--mount", "sh", "-c", SET_UP]
            holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            stack.enter_context(holder).stdout.readline()
            pids[address] = holder.pid
        ends = [f"name cable netns {pid}" for pid in pids.values()]
        cable = f"ip link add {ends[0]} type veth peer {ends[1]}"
        subprocess.run(cable.split(), check=True)
        on = {
            address: ["nsenter", f"--target={pid}", "--net", "--mount", "--wd"]
            for address, pid in pids.items()
        }
        for address, prefix in on.items():
            shell(prefix, f"ip address add {address}/24 dev cable && ip link set cable up")
        eventually(
            lambda: all("state UP" in shell(one, "ip link show cable") for one in on.values())
        )
        yield on


def shell(machine, command):
    return subprocess.check_output([*machine, "sh", "-c", command], text=True)


def with_peer(machines, address, peer):
    return [*machines[address], "env", f"ROS_STATIC_PEERS={peer}", "TUTEE_NAMESPACE=left"]


def test_by_default_not_even_a_host_that_names_this_one_finds_the_nodes(machines, tmp_path):
    with Up(
        tmp_path, "--only", "teacher", "--namespace", "left", prefix=machines[WORKSTATION]
    ) as up:
        up.wait_until_ready()
        run_tutee("--namespace", "left", "concept", "list", "--ros", prefix=machines[WORKSTATION])
        outside = with_peer(machines, ROBOT, WORKSTATION)
        assert (
            run_tutee("concept", "list", "--ros", prefix=outside, status=1)["reason"]
            == "node_missing"
        )


def test_a_stack_is_still_found_after_this_hosts_addresses_change(machines, tmp_path):
    """As when a VPN comes up. Fast DDS then takes a new process for one on another host."""
    desk = machines[WORKSTATION]
    with Up(tmp_path, "--only", "teacher", prefix=desk) as up:
        up.wait_until_ready()
        shell(desk, "ip address add 198.51.100.1/24 dev cable")
        try:
            assert run_tutee("concept", "list", "--ros", prefix=desk)["concepts"] == []
        finally:
            shell(desk, "ip address delete 198.51.100.1/24 dev cable")


def test_a_workstation_drives_the_robots_pc_and_each_motion_is_confirmed(machines, tmp_path):
    robot, desk = with_peer(machines, ROBOT, WORKSTATION), with_peer(machines, WORKSTATION, ROBOT)
    timed = ("-p", "use_sim_time=true")
    with (
        Up(
            tmp_path / "robot",
            "--only",
            "simulator",
            *timed,
            "-p",
            f"simulator.pace={FAST}",
            prefix=robot,
        ) as driver,
        Up(tmp_path / "desk", "--without", "simulator", *timed, prefix=desk) as stack,
    ):
        driver.wait_until_ready()
        stack.wait_until_ready()
        assert "Speed: 20%. Each motion waits for confirmation." in stack.log

        place = ("place", CAN, "at", "0.42,0.05", "--ros")
        declined = run_tutee(*place, prefix=desk, typed="no\n", status=1)
        assert declined["reason"] == "needs_confirmation"
        assert np.array(declined["true_poses"]["can"])[:2, 3] == pytest.approx(
            (0.45, 0.24), abs=0.005
        )
        placed = run_tutee(*place, "--yes", prefix=desk)
        assert np.array(placed["true_poses"]["can"])[:2, 3] == pytest.approx((0.42, 0.05), abs=0.02)

        caller = Path(__file__).with_name("confirming_caller.py")
        done = subprocess.run(
            [*desk, sys.executable, caller], capture_output=True, timeout=2 * SLOWEST
        )
        assert done.returncode == 0, done.stderr.decode()
        assert json.loads(done.stdout) == {
            "step": "needs_confirmation",
            "other step with its id": "plan_mismatch",
            "step with its id": "",
            "the id again": "plan_expired",
            "lift": "needs_confirmation",
            "lift by its id alone": "",
            "home": "needs_confirmation",
            "home after a stop": "plan_expired",
        }
        assert run_tutee("home", prefix=desk, typed="y\n")["message"] == "The arm is at home."

        assert stack.end(signal.SIGINT) == driver.end(signal.SIGTERM) == 0
        assert not any(word in stack.log + driver.log for word in ("Traceback", "Killed"))
