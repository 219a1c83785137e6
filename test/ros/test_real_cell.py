"""A lab's way from a new profile to a placement, with the simulator as its drivers."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from ros_cells import SCENE, apart, arguments_for, started
from ros_graph import Up, eventually

from tutee.formats.handeye import read_mounting, write_mounting
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.poses import invert, look_at, make_pose, rotation_angle, yaw_rotation
from tutee.ros import graph
from tutee.ros.calibrating import Calibrating
from tutee.ros.nodes.simulator import Simulator
from tutee.ros.sensors import open_sensors
from tutee.sim.calibration import posed_sightings
from tutee.sim.simulation import Simulation

PLATE = 0.02
OPTICAL = "camera_color_optical_frame"
TRUTH = make_pose(position=(0, 0, -PLATE)) @ look_at(CameraEntry().at, CameraEntry().look_at)


def new_profile(cli, robot, camera="realsense"):
    path = Path(cli("profile", "init", "--robot", robot, "--camera", camera)["path"]).absolute()
    path.write_text(path.read_text().replace("table_height: 0.0", f"table_height: {-PLATE}"))
    return path


def failed(reply):
    return {check["check"]: check for check in reply["checks"] if not check["ok"]}


@pytest.mark.parametrize(
    ("robot", "camera", "planner"),
    [("panda", "realsense", "move_group"), ("fr3", "azure_kinect", "moveit_py")],
)
def test_an_object_is_placed_through_each_profile(cli, tmp_path, robot, camera, planner):
    profile = new_profile(cli, robot, camera)
    Path("scene.yaml").write_text(SCENE)
    given = ["use_sim_time=true", "simulator.pace=8", f"planner={planner}"]
    words = ["--robot", profile, "--sim", "scene.yaml", *(f"--param={one}" for one in given)]
    place = "place", "@0.5,-0.2", "at", "0.5,0.15", "--ros"
    with apart(planner, tmp_path), Up(tmp_path, *words) as up:
        up.wait_until_ready()
        assert f"Planner: {planner}. Speed: 20%. Each motion waits" in up.log
        assert cli(*place, "--yes", status=1)["reason"] == "no_calibration"
        write_mounting(profile.with_suffix(".calib"), f"{robot}_link0", OPTICAL, TRUTH)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("sys.stdin", io.StringIO("no\n"))
            declined = cli(*place, status=1)
        assert declined["reason"] == "needs_confirmation"
        assert np.array(declined["true_poses"]["can"])[1, 3] == pytest.approx(-0.2, abs=0.002)

        placed = cli(*place, "--yes")
        assert np.array(placed["true_poses"]["can"])[:2, 3] == pytest.approx((0.5, 0.15), abs=0.015)

        assert placed["referee"]["fall_mm"] < 6 and placed["referee"]["seconds"] > 5

        too_far = cli("place", "@0.5,0.15", "at", "0.98,0.78", "--ros", "--yes", status=1)
        assert len(cli("look", "--frame", too_far["frame"])["objects"]) == 1


def test_doctor_calibrate_and_record(cli, tmp_path):
    profile = new_profile(cli, "fr3")
    calibration = profile.with_suffix(".calib")
    with (
        apart("built_in", tmp_path),
        started("simulator", arguments_for(profile, tmp_path), Simulator) as simulator,
    ):
        faults = failed(cli("doctor", "--robot", profile, status=1))
        assert [fault["reason"] for fault in faults.values()] == ["no_calibration"]
        assert not cli("record", "before", "--robot", profile)["calibrated"]

        world, said = simulator._world, []
        poses = posed_sightings(Simulation.load("scene.yaml"), 5)
        with open_sensors(str(profile)) as sensors, ThreadPoolExecutor(1) as thread:
            calibrating = Calibrating(sensors, lambda w: "further" in w or said.append(w))
            outcome = thread.submit(calibrating.collect, 6, 0.1)
            for taken, pose in enumerate(poses, 2):
                eventually(lambda count=taken: len(said) >= count or outcome.done())
                if taken == 4:  # a reflex, after which this driver is silent
                    world.drive.trip()
                    eventually(lambda: "are kept" in said[-1])
                    said.pop()
                    cli("guide", "--robot", profile, "--yes")
                with world.lock:
                    world.drive.put(pose.state.joints)
            outcome.result()
            calibrating.finish()
        # This simulator draws convex links, which are some millimetres fuller than the arm.
        miss = invert(TRUTH) @ read_mounting(calibration).parent_from_child
        assert np.linalg.norm(miss[:3, 3]) < 0.02 and rotation_angle(miss) < np.radians(1.2)

        write_mounting(calibration, "fr3_link0", OPTICAL, TRUTH)
        faults = failed(cli("doctor", "--robot", profile, status=1))  # it is still being guided
        assert faults["controller"]["reason"] == "controller_inactive"
        cli("recover", "--robot", profile)
        assert len(cli("doctor", "--robot", profile)["checks"]) == 17
        assert cli("record", "after", "--robot", profile)["calibrated"]
        assert len(cli("look", "--frame", "after")["objects"]) <= 1  # the arm is none

        for error, check in (
            (make_pose(position=(0, 0, 0.015)), "table"),
            (make_pose(yaw_rotation(0.2), (0.05, 0, 0)), "arm in view"),
        ):
            write_mounting(calibration, "fr3_link0", OPTICAL, error @ TRUTH)
            assert check in failed(cli("doctor", "--robot", profile, status=1))


def test_doctor_names_all_that_is_missing_with_its_fix(cli, tmp_path):
    with apart("built_in", tmp_path):
        faults = failed(cli("doctor", "--robot", "panda", status=1))
    assert set(faults) >= {
        "camera",
        "joint states",
        "robot state",
        "controller",
        "gripper",
        "recovery",
    }
    assert "align_depth.enable:=true" in faults["camera"]["message"]
    assert "/panda_gripper/move" in faults["gripper"]["message"]


def test_a_profile_starts_no_simulator_and_a_parameter_file_tightens_it(cli, capsys):
    profile = new_profile(cli, "fr3")
    Path("slow.yaml").write_text("/**:\n  ros__parameters: {speed: 0.1}\n")
    assert graph.main([f"robot={profile}", "params_file=slow.yaml"]) == 0
    described = json.loads(capsys.readouterr().out)
    assert described["nodes"] == list(graph.STACK)
    assert "speed:=0.1" in described["ros_arguments"]["execution"]
    assert not described["parameters"]["arm.imitated"] and described["base_frame"] == "fr3_link0"


def test_an_azure_kinect_beside_an_fr3_is_said_to_need_humble(cli):
    reply = cli("profile", "init", "--robot", "fr3", "--camera", "azure_kinect")
    assert "Humble" in reply["message"]
