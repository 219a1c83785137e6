"""What needs the workspace, but no running graph."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from ament_index_python import get_package_share_path
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message

from tutee.errors import CannotDo
from tutee.geometry.poses import make_pose, random_rotations
from tutee.robot.arm import Trajectory
from tutee.robot.settings import Settings
from tutee.ros import convert
from tutee.ros.cell import settings_from
from tutee.ros.graph import STACK, describe
from tutee.ros.parameters import SPECS, check, defaults
from tutee.ros.proposals import Proposals
from tutee.ros.workspace import discovery_environment, share


def test_the_defaults_are_complete_valid_and_those_for_hardware():
    assert defaults().keys() == SPECS.keys()
    assert all(check(name, value) == value for name, value in defaults().items())
    assert settings_from(defaults()) == Settings() and defaults()["confirm"]


@pytest.mark.parametrize(
    ("package", "name", "expected"),
    [
        (
            "tf2_msgs",
            "msg/TFMessage",
            "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087",
        ),
        (
            "control_msgs",
            "action/FollowJointTrajectory",
            "738ebcb7a2d7cfa42f9f1001cc99ce3a4383d1cfe508015d9be8485e4b1c66f6",
        ),
    ],
)
def test_the_stand_ins_have_jazzys_type_hashes(package, name, expected):
    description = get_package_share_path(package) / f"{name}.json"
    if not description.exists():
        pytest.skip("Humble has no type hashes")
    assert (
        json.loads(description.read_text())["type_hashes"][0]["hash_string"] == f"RIHS01_{expected}"
    )


def test_the_launch_file_gets_the_description_that_up_uses(own_memory):
    program = share().parents[1] / "lib" / "tutee_ros" / "describe"
    printed = subprocess.run([program, "namespace=left", "scene="], capture_output=True, check=True)
    described, graph = json.loads(printed.stdout), describe(namespace="left")
    assert described["nodes"] == graph.nodes
    assert all(described["ros_arguments"][one] == graph.ros_arguments(one) for one in graph.nodes)
    assert "/clock:=clock" in graph.ros_arguments()


def test_without_its_own_simulator_a_stack_keeps_the_defaults_for_hardware():
    assert describe().own["execution"]["confirm"] is False
    assert set(describe(STACK).own["execution"]) == {"memory"}


def test_the_subnet_that_ros_chooses_by_itself_is_not_taken_for_a_wish(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    monkeypatch.setenv("ROS_DISTRO", "humble")
    variables = discovery_environment()
    assert (variables["ROS_AUTOMATIC_DISCOVERY_RANGE"], variables["ROS_LOCALHOST_ONLY"]) == (
        "LOCALHOST",
        "1",
    )
    assert discovery_environment("subnet")["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "SUBNET"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("/**: {ros__parameters: {sped: 0.1}}", "unknown_parameter"),
        ("/**: {ros__parameters: {speed: 20}}", "bad_parameter"),
        ("/**: {ros__parameters: {speed: .nan}}", "bad_parameter"),
        ("/**: {ros__parameters: {confirm: 'false'}}", "bad_parameter"),
        ("/**: {ros__parameters: {obstacles: [1, 2]}}", "bad_parameter"),
        ("executoin: {ros__parameters: {speed: 0.1}}", "bad_parameter"),
        ("/**: {ros__parameters: {workspace: [0, -0.5, 0, 1, 0.5, 1]}}", "bad_parameter"),
        ("/**: {ros__parameters: {speed: &slow 0.1, finger_extension: *slow}}", "bad_parameter"),
        ("/**: {ros__parameters: {obstacles: }}", "bad_parameter"),
        ("speed: 0.1", "bad_parameter"),
        ("[", "bad_config"),
        ("", "empty_file"),
    ],
)
def test_a_wrong_parameter_file_starts_nothing(cli, tmp_path, text, reason):
    (tmp_path / "cell.yaml").write_text(text)
    assert cli("up", "--params", tmp_path / "cell.yaml", status=2)["reason"] == reason


def test_a_plan_expires_and_a_newer_one_replaces_it():
    proposals = Proposals(lifetime=60)
    old, new = (proposals.add(["place", "mug"], None, is_open=True) for _ in range(2))
    new.made = time.monotonic() - 61
    for proposal in (old, new):
        with pytest.raises(CannotDo, match="expired"):
            proposals.claim(proposal.id, ["place", ""])


@given(st.integers(0, 2**32 - 1))
def test_poses_and_trajectories_survive_the_wire(seed):
    rng = np.random.default_rng(seed)

    def sent(message):
        return deserialize_message(serialize_message(message), type(message))

    pose = make_pose(random_rotations(rng, 1)[0], rng.normal(size=3))
    assert np.allclose(convert.pose_from(sent(convert.pose_message(pose))), pose, atol=1e-12)
    path = Trajectory(np.cumsum(rng.random(5)), *rng.normal(size=(2, 5, 7)))
    back = convert.trajectory_from(sent(convert.trajectory_message(path, "abcdefg")))
    assert all(np.allclose(vars(back)[name], part, atol=1e-9) for name, part in vars(path).items())


@pytest.mark.skipif(
    os.geteuid() or "4294967295" not in Path("/proc/self/uid_map").read_text(),
    reason="only root can become another user",
)
def test_the_robots_container_runs_as_the_owner_of_the_drivers():
    script = """mount -t tmpfs tmpfs /opt && cd /opt && cat >entrypoint.sh && chmod +x entrypoint.sh
        mkdir -p tutee/install drivers/install memory && chown 1234:77 drivers
        touch tutee/install/setup.bash drivers/install/local_setup.bash
        DRIVER_WORKSPACE=/opt/drivers TUTEE_MEMORY=/opt/memory ./entrypoint.sh sh -c \\
        'touch memory/lesson && id -u && id -g'"""
    entrypoint = (Path(__file__).parents[2] / "docker" / "entrypoint.sh").read_bytes()
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script], input=entrypoint, capture_output=True
    )
    assert done.stdout.split() == [b"1234", b"77"], done.stderr
