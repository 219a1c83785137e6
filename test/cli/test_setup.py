import re
import sys
from pathlib import Path

import numpy as np
import pytest

from tutee.cli.setup import _write_profile
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.formats.handeye import read_mounting, write_mounting
from tutee.formats.profile import CAMERAS, ROBOTS, read_profile, set_table_height
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import look_at, make_pose
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.kept_views import KeptViews
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import READY
from tutee.robot.settings import Settings
from tutee.ros.recognition import recognise

WRIST = """\
parameters:
  name: wrist
  calibration_type: eye_in_hand
  robot_base_frame: fr3_link0
  robot_effector_frame: fr3_hand
  tracking_base_frame: camera_link
  tracking_marker_frame: marker
  freehand_robot_movement: true
  move_group_namespace: /
  move_group: manipulator
transform:
  translation: {x: 0.05, y: 0.0, z: 0.04}
  rotation: {x: 0.0, y: 0.0, z: 0.7071, w: 0.7071}
"""


@pytest.mark.parametrize(("robot", "camera"), [*zip(ROBOTS, CAMERAS, strict=True)])
def test_a_new_profile_is_safe_and_each_commented_line_works(cli, robot, camera):
    path = Path(
        cli("profile", "init", "lab/cell.yaml", "--robot", robot, "--camera", camera)["path"]
    )
    plain = read_profile(path).parameters()
    assert plain["speed"] == 0.2 and plain["base_frame"] == f"{robot}_link0"
    assert plain["calibration"] == str(path.absolute().with_suffix(".calib"))
    path.write_text(re.sub(r"(?m)^  # ", "  ", path.read_text()))
    full = read_profile(path).parameters()
    assert len(full.pop("obstacles")) == 6 and full == plain
    assert cli("profile", "init", path, status=2)["reason"] == "already_exists"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("table_heigth: 0", "table_height"),
        ("table_height: 0.75", "table_height"),
        ("names: {confirm: 'false'}", "Unknown name"),
        ("names: {arm.driver: generic}", "Unknown name"),
        ("names: {arm.joints: joint1}", "form of"),
        ("workspace: {low: [-1, -1, -0.1], high: [1, 1, 1]}", "under the table"),
        ("obstacles: [{low: [1, 0, 0], high: [0, 1, 1]}]", "less than"),
    ],
)
def test_a_wrong_profile_names_its_fault(line, words):
    Path("cell.yaml").write_text(f"robot: panda\n{line}\n")
    with pytest.raises(BadInput, match=words):
        read_profile("cell.yaml")


def test_easy_handeye2s_file_is_accepted(cli):
    Path("wrist.calib").write_text(WRIST)
    cli("profile", "init", "--calibration", "wrist.calib")
    mounting = read_mounting(Path(read_profile("cell.yaml").calibration))
    assert (mounting.parent, mounting.child) == ("fr3_hand", "camera_link")
    np.testing.assert_allclose(mounting.parent_from_child[:3, 0], (0, 1, 0), atol=1e-6)
    for good, bad in (("x: 0.05", "x: 50"), ("w: 0.7071", "w: 0")):
        Path("wrist.calib").write_text(WRIST.replace(good, bad))
        cli("profile", "init", "other.yaml", "--calibration", "wrist.calib", status=2)


def test_a_calibration_keeps_its_forerunners():
    path, poses = Path("cell.calib"), [look_at((1, side, 1), (0, 0, 0)) for side in range(3)]
    with pytest.raises(CannotDo, match="tutee calibrate"):
        read_mounting(path)
    kept = [write_mounting(path, "base", "camera", pose) for pose in poses]
    for file, pose in zip([*kept[1:], path], poses, strict=True):
        np.testing.assert_allclose(read_mounting(file).parent_from_child, pose, atol=1e-9)


def test_a_raised_base_raises_the_hand_and_its_solutions_follow():
    level, raised = Kinematics(Settings()), Kinematics(Settings(base_height=0.05))
    joints = np.array(READY)
    pose = raised.tcp(joints)
    np.testing.assert_allclose(
        pose, make_pose(position=(0, 0, 0.05)) @ level.tcp(joints), atol=1e-9
    )
    np.testing.assert_allclose(raised.tcp(raised.solutions(pose, joints)[0]), pose, atol=2e-3)


def test_a_recording_shows_what_its_source_does(cli):
    Path("scene.yaml").write_text("objects:\n  - {name: can, category: can, at: [0.5, 0.1]}\n")
    assert cli("record", "kept", "--sim", "scene.yaml")["calibrated"]
    (seen,) = cli("look", "--frame", "kept")["objects"]
    assert seen["centre"][:2] == pytest.approx((0.5, 0.1), abs=0.02)
    assert cli("record", "kept", "--sim", "scene.yaml", status=2)["reason"] == "already_exists"
    assert cli("record", "other", status=2)["reason"] == "bad_usage"


def test_doctor_passes_here_and_lists_each_fault_with_its_fix(cli, monkeypatch):
    assert all(check["ok"] for check in cli("doctor")["checks"])
    monkeypatch.setitem(sys.modules, "mujoco", None)
    Path("file").touch()
    checks = cli("--memory", "file/memory", "doctor", status=1)["checks"]
    faults = {check["check"]: check["message"] for check in checks if not check["ok"]}
    assert set(faults) == {"libraries", "memory"} and "make setup" in faults["libraries"]


PANDA = ["/panda_arm_controller/follow_joint_trajectory/_action/status"]
REALSENSE = ["/camera/camera/aligned_depth_to_color/image_raw"]


def test_drivers_are_recognised_under_other_names_and_written_to_the_profile():
    topics = [
        "/left/fr3_gripper/grasp/_action/status",
        "/right/panda_gripper/grasp/_action/status",
        "/top/d455/aligned_depth_to_color/image_raw",
        *REALSENSE,
    ]
    found = recognise(topics, "/left", "d455")
    _write_profile(path := Path("cell.yaml"), found.robot, found.camera, names=found.names)
    assert set_table_height(path, -0.0204) and not set_table_height(path, -0.75)
    read = read_profile(path).parameters()
    assert (read["arm.model"], read["gripper.node"]) == ("fr3", "fr3_gripper")
    assert (read["camera.color"], read["table_height"]) == ("/top/d455/color/image_raw", -0.02)


@pytest.mark.parametrize(
    ("topics", "words"),
    [
        (REALSENSE, "No robot's driver"),
        ([f"/lab{PANDA[0]}", *REALSENSE], "--namespace /lab setup"),
        ([*PANDA, "/franka_gripper/joint_states", *REALSENSE], "both run"),
        (PANDA, "No RealSense"),
        ([*PANDA, "/camera/camera/depth/image_rect_raw"], "align_depth.enable:=true"),
        ([*PANDA, *REALSENSE, "/depth_to_rgb/image_raw"], "with --camera"),
    ],
)
def test_drivers_that_leave_a_doubt_say_what_to_do(topics, words):
    with pytest.raises(TuteeError, match=words):
        recognise(topics)


def test_kept_views_come_back_unless_the_camera_has_moved_or_the_file_is_damaged():
    path, frame = Path("views"), Frame(np.ones((6, 8), np.float32), Intrinsics.from_fov(8, 6))
    view = Sighting(frame, ArmState(np.array(READY), 0.08))
    KeptViews(path, frame).add(view)
    (kept,) = KeptViews(path, frame).sightings
    assert kept.state.joints.tolist() == list(READY) and (kept.frame.depth == 1).all()
    whole = path.read_bytes()
    moved = KeptViews(path, Frame(frame.depth + 0.02, frame.intrinsics))
    assert moved.outdated and not moved.sightings and not path.exists()
    path.write_bytes(whole[: len(whole) // 2])
    assert not KeptViews(path, frame).sightings
