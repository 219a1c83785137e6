import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import DescribeParameters, ListParameters
from ros_graph import CAN, SLOWEST, Up, eventually
from sensor_msgs.msg import CameraInfo, Image
from tutee_ros import srv
from visualization_msgs.msg import MarkerArray

from tutee.formats.config import read_mapping
from tutee.ros import convert
from tutee.ros.devices.transforms import Transforms
from tutee.ros.graph import NODES
from tutee.ros.inbox import Inbox
from tutee.ros.parameters import defaults
from tutee.ros.workspace import share


@contextmanager
def lone_node(name, namespace, *arguments):
    """Started by hand, as `ros2 run` does."""
    program = share().parents[1] / "lib" / "tutee_ros" / name
    process = subprocess.Popen([program, "--ros-args", "-r", f"__ns:=/{namespace}", *arguments])
    try:
        yield process
    finally:
        process.terminate()
        assert process.wait(SLOWEST) == 0


def health(graph, node):
    inbox = Inbox(graph.runtime, DiagnosticArray, "/diagnostics", 20)

    def report():
        statuses = [status for array in inbox.take() for status in array.status]
        return [status for status in statuses if status.name == f"tutee: {node}"]

    status = eventually(report)[-1]
    inbox.close()
    return status


def test_every_node_reports_its_health_and_describes_its_parameters(graph):
    inbox, healthy = Inbox(graph.runtime, DiagnosticArray, "/diagnostics", 20), set()

    def all_healthy():
        statuses = [status for array in inbox.take() for status in array.status]
        healthy.update(one.name for one in statuses if one.level == DiagnosticStatus.OK)
        return healthy == {f"tutee: /{node}" for node in NODES}

    eventually(all_healthy)
    inbox.close()
    declared = set()
    for node in NODES:
        names = set(graph.reply(f"{node}/list_parameters", ListParameters).result.names) & {
            *defaults()
        }
        described = graph.reply(f"{node}/describe_parameters", DescribeParameters, names=[*names])
        assert all(one.description for one in described.descriptors)
        declared |= names
    assert declared >= {"speed", "confirm", "camera.depth", "arm.joints", "simulator.pace"}


def test_each_marker_topic_of_the_rviz_configuration_is_drawn_on(graph):
    displays = read_mapping(share("config", "tutee.rviz"))["Visualization Manager"]["Displays"]
    topics = {one["Topic"]["Value"] for one in displays if one["Class"].endswith("MarkerArray")}
    assert all(graph.runtime.node.count_publishers(f"/{topic}") for topic in topics)
    view = read_mapping(share("config", "tutee.rviz"))["Visualization Manager"]["Global Options"]
    Transforms(graph.runtime).base_from(view["Fixed Frame"], 0.0)  # for either robot
    assert "panda" not in view["Fixed Frame"]
    assert graph.place(CAN, "at", "0.4,0.1", plan_only=True).result.ok
    graph.number(CAN)
    inboxes = [
        Inbox(graph.runtime, MarkerArray, one, 1) for one in topics - {"teacher/query_markers"}
    ]
    for inbox in inboxes:
        drawn = eventually(inbox.take)[-1].markers
        assert len(drawn) > 1 and {one.header.frame_id for one in drawn} == {"panda_link0"}
        inbox.close()


def test_a_missing_camera_and_then_a_stale_one_are_named(graph):
    node = graph.runtime.node
    with lone_node("segmentation", "blind", "-p", "camera.timeout:=1", "-p", "camera.color:=''"):
        reply = graph.call("blind/segmentation/observe", "Observe", reason="no_camera")
        assert "/blind/camera/camera" in reply.message
        assert health(graph, "/blind/segmentation").level == DiagnosticStatus.ERROR

        old = convert.header("camera", graph.runtime.now() - 30)
        depth = convert.image_message(np.ones((4, 4), "<u2"), "16UC1")
        depth.header = old
        streams = [
            (node.create_publisher(kind, f"blind/{defaults()[name]}", 1), message)
            for kind, name, message in (
                (Image, "camera.depth", depth),
                (CameraInfo, "camera.info", CameraInfo(header=old)),
            )
        ]
        timer = node.create_timer(0.05, lambda: [one.publish(message) for one, message in streams])
        eventually(
            lambda: graph.reply("blind/segmentation/observe", srv.Observe).reason == "stale_frame"
        )
        timer.cancel()


def test_remapped_topics_work_and_simulated_stamps_on_a_wall_clock_are_named(graph):
    topics = [defaults()[f"camera.{part}"] for part in ("depth", "color", "info")]
    remaps = [word for topic in topics for word in ("-r", f"{topic}:=/{topic}")]
    with lone_node("segmentation", "walled", *remaps, "-p", "camera.timeout:=60"):
        reply = graph.call("walled/segmentation/observe", "Observe", reason="clock_mismatch")
    assert "use_sim_time" in reply.message


def test_a_misnamed_gripper_is_named_before_any_motion(graph):
    controller = f"arm.action:=/{defaults()['arm.action']}"
    with lone_node("execution", "handless", "-p", controller, "-p", "gripper.action:=claw"):
        assert "/handless/claw" in health(graph, "/handless/execution").message


def test_a_node_refuses_a_parameter_out_of_range():
    command = [sys.executable, "-m", "tutee.ros", "segmentation", "--ros-args", "-p", "speed:=1.5"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=SLOWEST)
    assert done.returncode == 2 and "speed must be from 0.01 to 1" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_node_and_its_supervisor_cleanly(tmp_path, number):
    with Up(tmp_path, "--only", "segmentation", "--namespace", "brief") as up:
        up.wait_until_ready()
        os.kill(up.nodes()["segmentation"], number)
        eventually(lambda: "segmentation ended with status 0" in up.log)
        assert up.end(number) == 0
    assert "Traceback" not in up.log
