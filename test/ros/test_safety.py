import os
import signal
import subprocess
import sys
from concurrent.futures import TimeoutError
from types import SimpleNamespace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticStatus
from ros_graph import CAN, CUP, FAST, MUG, PAUSED, SETTING_OFF, SLOWEST, TUTEE, eventually
from std_srvs.srv import Trigger
from tutee_ros import srv

from tutee.errors import CannotDo
from tutee.ros.callers import CLIENT, sender_gone
from tutee.ros.runtime import LATCHED
from tutee.ros.workspace import discovery_environment


def still_holds(graph, number):
    arm = graph.call("execution/get_arm", "GetArm")
    return arm.held == number and arm.width < 0.075 and graph.position("can")[2] > 0.1


def short_of_home(graph):
    return np.abs(graph.joints()[1] - graph.stack.cell.settings.look_joints).max() > 0.1


def test_cancel_stop_and_a_reflex_each_halt_the_arm_with_the_hand_shut(graph):
    number = graph.hold(CAN)

    outcome, cancel = graph.start_crawling(number)
    assert graph.place(MUG, "at", "0.4,0").result.reason == "busy"
    graph.call("execution/release", "Command", reason="busy")
    assert not outcome.done()
    cancel.set()
    assert outcome.result().status == GoalStatus.STATUS_CANCELED
    assert outcome.result().result.reason == "stopped"
    assert graph.rests() and short_of_home(graph) and still_holds(graph, number)

    outcome, _ = graph.start_crawling(number)
    graph.pace(PAUSED)
    graph.tutee("stop")
    assert graph.rests() and short_of_home(graph) and still_holds(graph, number)
    assert outcome.result().result.reason == "stopped"

    outcome, _ = graph.start_crawling(number)
    graph.reply("simulator/reflex", Trigger)
    assert outcome.result().result.reason == "reflex"
    assert graph.rests() and still_holds(graph, number)
    graph.call("execution/home", "Home", reason="robot_error")
    graph.tutee("recover")
    assert graph.place(str(number), "at", "0.4,0.1").result.ok
    assert graph.position("can")[:2] == pytest.approx((0.4, 0.1), abs=0.02)


FOREIGN_CLIENT = """
import sys, rclpy, rclpy.action, tutee_ros.action as kinds
rclpy.init()
node = rclpy.create_node("foreign")
client = rclpy.action.ActionClient(node, kinds.Place, "/execution/place")
client.wait_for_server()
client.send_goal_async(kinds.Place.Goal(moving=sys.argv[1], relation="at", anchor="0.4,0.0"))
rclpy.spin(node)
"""


def test_the_arm_halts_however_its_client_ends(graph):
    number = graph.hold(CAN)
    place = [TUTEE, "place", str(number), "at", "0.4,0.0", "--ros"]
    foreign = [sys.executable, "-c", FOREIGN_CLIENT, str(number)]
    for command, ending in (
        (place, signal.SIGKILL),
        (place, signal.SIGTERM),
        (place, None),  # its terminal goes, and it gets no signal
        ([TUTEE, "home"], signal.SIGKILL),
        (foreign, signal.SIGTERM),
    ):
        graph.pace(SETTING_OFF)
        terminal, output = os.openpty()
        variables = os.environ | discovery_environment()
        with subprocess.Popen(command, stdout=output, stderr=output, env=variables) as client:
            os.close(output)
            graph.wait_for_motion()
            graph.pace(PAUSED)
            client.send_signal(ending) if ending else os.close(terminal)
            client.wait(SLOWEST)
        if ending:
            os.close(terminal)
        eventually(lambda: graph.reply("execution/home", srv.Home, plan_only=True).reason != "busy")
        assert graph.rests() and short_of_home(graph) and still_holds(graph, number)


def test_fingers_left_half_open_by_a_stop_are_empty_to_a_client_too(graph):
    graph.pace(SETTING_OFF)
    outcome = graph.later(graph.act, "execution/lift", "Place", moving=MUG)
    graph.wait_for_motion()
    graph.call("execution/stop", "Command")
    assert outcome.result().result.reason == "stopped" and graph.joints()[2] < 0.075
    graph.stack.cell.rig.require_empty_hand()


@pytest.mark.parametrize("name", [f"{CLIENT}_1", "foreign"])
def test_a_caller_whose_name_arrives_late_has_not_ended(name):
    listeners = [SimpleNamespace(node_name="_NODE_NAME_UNKNOWN_", endpoint_gid=[1])]
    node = SimpleNamespace(get_subscriptions_info_by_topic=lambda _: listeners)
    gone = sender_gone(SimpleNamespace(node=node), SimpleNamespace(action="/execution/place"))
    assert not gone()
    listeners[0].node_name = name
    assert not gone()
    listeners.clear()
    assert gone() == (name == "foreign")


def test_stop_on_the_stacks_host_needs_no_ros(graph):
    code = "from tutee.cli.main import main; import sys; main(['stop']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "Stopped." in printed and not {"rclpy", "numpy"} & set(printed.split())


def test_stop_is_answered_between_two_calls_that_wait_for_another_node(graph):
    pid = graph.up.nodes()["segmentation"]
    os.kill(pid, signal.SIGSTOP)
    try:
        looks = [graph.later(graph.reply, "teacher/look", srv.Look) for _ in range(2)]
        graph.call("execution/stop", "Command")
        assert not any(look.done() for look in looks)
    finally:
        os.kill(pid, signal.SIGCONT)
    # On a very slow machine, the frozen node may have been given up for dead.
    assert all(look.result().ok or look.result().reason == "node_lost" for look in looks)


def test_nothing_moves_while_a_second_execution_node_has_the_same_name(graph):
    node = graph.runtime.node
    twin = node.create_publisher(DiagnosticStatus, "execution/alive", LATCHED)
    try:
        eventually(lambda: graph.reply("execution/home", srv.Home).reason == "two_stacks")
    finally:
        node.destroy_publisher(twin)


def test_with_execution_dead_stop_reaches_the_controller_and_the_next_one_knows_the_hand(graph):
    number = graph.hold(CAN)
    outcome, _ = graph.start_crawling(number)
    graph.pace(PAUSED)
    with graph.killed("execution") as kill:
        assert "at the controller" in graph.tutee("stop")["message"]
        assert graph.rests() and short_of_home(graph)
        kill()
        assert outcome.exception().reason == "node_lost"
    assert still_holds(graph, number)

    outcome, _ = graph.start_crawling(number)
    graph.pace(PAUSED)
    with graph.killed("execution") as kill:
        kill()
        assert outcome.exception().reason == "node_lost"
    eventually(lambda: "Cancelled a motion that was left running" in graph.up.log)
    assert graph.rests() and short_of_home(graph)
    assert graph.place(MUG, "at", "0.4,0.0").result.reason == "hand_full"
    assert graph.place(str(number), "at", "0.4,0.1").result.ok
    assert graph.position("can")[:2] == pytest.approx((0.4, 0.1), abs=0.02)


@pytest.mark.parametrize(
    "node", ["segmentation", "concept_inference", "goal_generation", "grasp_planning"]
)
def test_a_killed_stage_fails_the_request_and_rejoins(graph, node):
    old_number = graph.number(CUP)
    with graph.killed(node) as kill:
        outcome = graph.later(graph.place, CAN, "at", "0.4,0.1", plan_only=True)
        with pytest.raises(TimeoutError):
            outcome.result(0.7)
        kill()
        result = outcome.result(30).result
        assert result.reason in ("node_lost", "node_missing") and node in result.message
    assert graph.place(CAN, "at", "0.4,0.1", plan_only=True).result.ok
    if node == "segmentation":
        graph.call("teacher/ask", "Ask", object=str(old_number), reason="no_such_object")


def test_a_killed_teacher_fails_the_call_and_resumes_its_lesson(graph):
    graph.call("teacher/teach_concept", "TeachConcept", name="over", brief=True)
    words = graph.call("teacher/answer", "Answer", answer="no").query.words
    with graph.killed("teacher") as kill:
        look = graph.later(graph.call, "teacher/look", "Look")
        with pytest.raises(TimeoutError):
            look.result(0.5)
        kill()
        assert isinstance(look.exception(30), CannotDo)
    graph.call("teacher/answer", "Answer", answer="no", reason="no_lesson")
    assert (
        graph.call("teacher/teach_concept", "TeachConcept", name="over", brief=True).query.words
        == words
    )


def test_a_killed_driver_fails_the_motion_and_rejoins(graph):
    outcome, _ = graph.start_crawling(graph.hold(CAN))
    with graph.killed("simulator") as kill:
        kill()
        assert outcome.result(30).result.reason in ("driver_lost", "stale_joints")
    graph.pace(FAST)
    assert graph.call("execution/get_arm", "GetArm").held == 0
    assert graph.place(CAN, "at", "0.4,0.1").result.ok
