"""Each driver's own quirks, as the simulator plays them."""

import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
from control_msgs.action import FollowJointTrajectory
from ros_cells import apart, arguments_for, imitated, started
from ros_graph import eventually
from std_msgs.msg import Empty

from tutee.errors import CannotDo
from tutee.formats.config import read_mapping, write_yaml
from tutee.formats.handeye import write_mounting
from tutee.geometry.poses import make_pose, yaw_rotation
from tutee.ros import inbox
from tutee.ros.convert import trajectory_message
from tutee.ros.devices.camera import RosCamera
from tutee.ros.devices.franka import open_arm
from tutee.ros.devices.mount import Mount
from tutee.ros.graph import describe
from tutee.ros.moveit.installed import installed_planners, resolve_planner
from tutee.ros.nodes.simulator import Simulator
from tutee.ros.sim.controllers import ArmController


@pytest.fixture(scope="module")
def panda(tmp_path_factory):
    with imitated("panda", "built_in", tmp_path_factory.mktemp("cell")) as cell:
        yield cell


def test_an_object_of_any_width_is_held_and_empty_fingers_show(panda):
    cell = panda.reset()
    cell.arm.grasp(40)
    assert cell.arm.state().width < 0.0008
    with pytest.raises(CannotDo, match="grasping already"):
        cell.arm.grasp(40)
    cell.arm.move_fingers(0.03)
    assert cell.arm.state().width == pytest.approx(0.03, abs=0.002)

    can = cell.world.true_bodies()["can"]
    top = make_pose(np.diag([1.0, -1, -1]), (*can.pose[:2, 3], can.size[2] - 0.015))
    cell.put(cell.kinematics.solutions(top, cell.home)[0])
    cell.arm.grasp(40)
    assert cell.arm.state().width == pytest.approx(can.size[0], abs=0.004)


def test_a_controller_that_ran_on_through_a_reflex_does_not_fling_the_arm(panda):
    cell = panda.reset()
    cell.world.drive.trip()
    cell.arm._mode.expire()
    path = trajectory_message(cell.sweep(0.1), cell.runtime.parameters["arm.joints"])
    path.points = path.points[-1:]
    path.points[0].time_from_start.sec = 0
    assert cell.arm._controller.run(FollowJointTrajectory.Goal(trajectory=path)).status == 4
    assert cell.arm.state().error == "reflex"
    cell.arm.recover()
    assert cell.is_still()
    assert np.abs(cell.joints() - cell.home).max() < 0.002
    cell.arm.recover()  # for which the driver reports failure, with "No errors"


def test_a_streaming_camera_is_glimpsed_and_then_left_alone(panda, tmp_path):
    plain = {"camera.glimpse": "", "use_sim_time": True, "camera.timeout": 60}
    with started("other", arguments_for("panda", tmp_path, **plain), RosCamera) as camera:
        asked, frame = camera._runtime.now(), camera.glimpse()
        assert frame.depth.shape == (120, 160) and frame.color is None and frame.stamp >= asked
        assert (frame.depth > 0).mean() > 0.5
        eventually(lambda: camera._stop_lingering() or not camera._lingering)


def test_a_d405s_colour_is_found_under_its_own_name(tmp_path):
    color = "/camera/camera/color/image_rect_raw"
    with (
        apart("built_in", tmp_path),
        started(
            "simulator", arguments_for("panda", tmp_path, **{"camera.color": color}), Simulator
        ),
        started(
            "other", arguments_for("panda", tmp_path, **{"camera.timeout": 60}), RosCamera
        ) as camera,
    ):
        assert camera.read()[0].color.shape == (480, 640, 3)


def test_a_stop_reaches_a_move_group_in_a_namespace(tmp_path):
    code = """if True:
        from tutee.ros.moveit.setup import Setup
        from tutee.ros.moveit.through_move_group import Backend
        setup = Setup("move_group", "/left", "panda_arm", "panda_link0", [], "", "", [], [], 0.2)
        print(Backend(setup)._client._stops.topic_name, flush=True)
        __import__("os")._exit(0)"""
    with apart("move_group", tmp_path):
        printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert printed.stdout.strip() == "/left/trajectory_execution_event", printed.stderr


def test_a_wrist_cameras_pose_follows_the_arm(panda, tmp_path):
    cell, file = panda.reset(), tmp_path / "wrist.calib"
    hand_from_camera = make_pose(yaw_rotation(0.5), (0.05, 0, 0.04))
    write_mounting(file, "panda_link0", "lens", hand_from_camera)
    content = read_mapping(file)
    content["parameters"].update(calibration_type="eye_in_hand", robot_effector_frame="panda_hand")
    write_yaml(file, content)
    with started("other", arguments_for("panda", tmp_path, calibration=str(file)), Mount) as mount:
        cell.put(cell.home + 0.2)
        eventually(mount._transforms._moving.take)
        pose = mount.world_from("lens", cell.world.time + 3.0, patience=60)
    expected = cell.kinematics.links(cell.joints())[-1] @ hand_from_camera
    np.testing.assert_allclose(pose, expected, atol=0.002)


def test_a_gripper_under_another_name_is_named(panda, tmp_path):
    arguments = arguments_for("panda", tmp_path, **{"gripper.node": "hand"})
    with started("other", arguments, open_arm) as arm:
        assert "Nothing offers /hand/move" in arm.problem()


def test_nothing_moves_while_a_second_driver_has_the_controllers_name(panda, tmp_path):
    def second_controller(runtime):
        return ArmController(runtime, panda.world)

    with started("other", arguments_for("panda", tmp_path), second_controller):
        status = "/panda_arm_controller/follow_joint_trajectory/_action/status"
        eventually(lambda: panda.runtime.node.count_publishers(status) == 2)
        with pytest.raises(CannotDo, match="Two servers"):
            panda.arm.require_driver()


def test_a_real_cell_needs_its_drivers_own_messages(tmp_path):
    with apart("built_in", tmp_path), pytest.raises(CannotDo, match="Source the workspace"):
        arguments = describe([], robot="fr3").ros_arguments()
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(sys.modules, "franka_msgs.action", None)
            with started("caller", arguments, open_arm):
                pass


def test_a_planner_that_is_asked_for_is_never_replaced(tmp_path):
    if "move_group" not in installed_planners():
        with pytest.raises(CannotDo, match="pymoveit2"):
            resolve_planner("move_group")
    with apart("move_group", tmp_path):
        assert resolve_planner("auto") == "moveit_py"
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ROS_DISTRO", "humble")
            assert resolve_planner("auto") == "move_group"


def test_a_topic_that_refills_faster_than_it_is_read_does_not_hold_its_reader(panda, monkeypatch):
    """franka_ros2 sends its large state at 1 kHz."""
    publisher = panda.runtime.node.create_publisher(Empty, "flood", 1)
    box, sent = inbox.Inbox(panda.runtime, Empty, "flood", inbox.best_effort(1)), []

    def refill():
        sent.append(len(sent) < 20 and publisher.publish(Empty()))
        time.sleep(0.01)
        return 0.0

    monkeypatch.setattr(inbox, "time", SimpleNamespace(time=refill))  # called for each message
    assert len(eventually(lambda: publisher.publish(Empty()) or box.take())) == 1
