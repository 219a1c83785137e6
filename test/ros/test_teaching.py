import io

import numpy as np
import pytest
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import PointStamped
from PIL import Image
from ros_graph import CAN, CUP, MUG, eventually
from sensor_msgs.msg import Image as ImageMessage
from visualization_msgs.msg import Marker, MarkerArray

from tutee.concepts.builtin import BUILTIN
from tutee.geometry.bodies import State
from tutee.geometry.poses import invert, transform
from tutee.ros import convert
from tutee.ros.calls import ActionCaller
from tutee.ros.inbox import Inbox
from tutee.ros.runtime import LATCHED


def teach_near(graph):
    near = BUILTIN["near"]
    roles = {"moving": list(near.moving or ()), "anchor": list(near.anchor or ())}
    query = graph.call(
        "teacher/teach_concept", "TeachConcept", name="near", brief=True, **roles
    ).query
    for _ in range(30):
        state = State(convert.body_from(query.moving), convert.body_from(query.anchor))
        reply = graph.call("teacher/answer", "Answer", id=query.id, answer=str(near.teacher(state)))
        query = reply.query
    assert reply.belief
    return graph.call("teacher/finish_concept", "FinishConcept")


def test_services_alone_teach_objects_a_concept_and_a_grasp_that_the_arm_then_uses(graph):
    numbers = [str(one.id) for one in graph.call("teacher/look", "Look").objects]
    assert len(numbers) == 3
    assert graph.call("teacher/teach", "Teach", object=MUG, category="Mug").category == "mug"
    graph.call("teacher/teach", "Teach", object=CAN, category="can")
    graph.call("teacher/teach", "Teach", object=CUP, category="vase")
    graph.call("teacher/correct", "Correct", object=CUP, category="cup")
    named = {graph.call("teacher/ask", "Ask", object=number).category for number in numbers}
    assert named == {"mug", "cup", "can"}

    assert teach_near(graph).words
    asked = {"moving": "can", "relation": "near", "anchor": "mug"}
    assert not graph.call("teacher/ask_concept", "AskConcept", **asked).holds
    graph.call("teacher/correct_concept", "CorrectConcept", holds=False, **asked)

    can = next(one for one in graph.call("teacher/look", "Look").objects if one.category == "can")
    top = can.centre.z + can.size.z / 2
    pose = [*graph.position("can")[:2], top - 0.02, 180.0, 0.0, 0.0]
    graph.call("teacher/teach_grasp", "TeachGrasp", object="can", pose=pose, affordance="top")
    assert graph.call("teacher/ask_affordance", "Ask", object="can").category == "top"

    heard = []
    result = graph.place("can", "near", "mug", heard=heard).result
    assert result.ok, result.message
    assert any("Picking up" in words for words in heard)
    assert graph.call("execution/get_plan", "GetPlan", plan_id=result.plan_id).plan.grasp[0].taught
    moved, mug = graph.position("can"), graph.position("mug")
    assert (
        np.linalg.norm(moved - mug) < 0.17 < np.linalg.norm(graph.first_poses["can"][:3, 3] - mug)
    )
    assert moved[2] == pytest.approx(graph.first_poses["can"][2, 3], abs=0.003)
    pair = f"{result.object} near {graph.number('mug')}"
    assert pair in graph.call("teacher/look", "Look").relations

    graph.call("teacher/forget", "Forget", name="top", reason="ambiguous_name")
    graph.call("teacher/forget", "Forget", name="top", kind="affordance")
    assert not graph.call("teacher/list", "List").grasps
    graph.call("teacher/undo", "Command")
    assert graph.call("teacher/list", "List").grasps
    graph.call("teacher/redo", "Command")
    assert not graph.call("teacher/list", "List").grasps


def test_a_grasp_is_read_from_a_guided_arm_with_the_view_from_before(graph):
    planned = graph.act("execution/lift", "Place", moving=CAN, plan_only=True).result
    plan = graph.call("execution/get_plan", "GetPlan", plan_id=planned.plan_id).plan
    graph.call("teacher/point", "Point", object=CAN)
    action = "panda_arm_controller/follow_joint_trajectory"
    person = ActionCaller(graph.runtime, FollowJointTrajectory, action)
    for leg in plan.pick[:2]:
        person.run(FollowJointTrajectory.Goal(trajectory=leg))
    graph.call("teacher/teach_grasp", "TeachGrasp", affordance="guided")
    back = convert.trajectory_from(plan.pick[1]).reversed()
    back = convert.trajectory_message(back, plan.pick[1].joint_names)
    person.run(FollowJointTrajectory.Goal(trajectory=back))
    graph.call("execution/home", "Home")

    again = graph.act("execution/lift", "Place", moving=CAN, plan_only=True).result
    grasp = graph.call("execution/get_plan", "GetPlan", plan_id=again.plan_id).plan.grasp[0]
    graph.call("teacher/forget", "Forget", name="guided", kind="affordance")
    assert grasp.taught
    shown, taken = (convert.xyz(one.pose.position) for one in (plan.grasp[0], grasp))
    assert taken == pytest.approx(shown, abs=0.015)


@pytest.mark.parametrize("anchors", [0, 2])
def test_a_lesson_may_have_no_anchor_or_two_and_show_the_tables_objects(graph, anchors):
    asked = {"name": f"with{anchors}", "anchors": anchors, "own_objects": True, "brief": True}
    query = graph.call("teacher/teach_concept", "TeachConcept", **asked).query
    assert (query.anchors, len(query.second)) == (anchors, anchors // 2)


def test_a_query_has_a_picture_and_markers_and_takes_one_answer(graph):
    meshes = Inbox(graph.runtime, MarkerArray, "teacher/query_markers", 1)
    query = graph.call("teacher/teach_concept", "TeachConcept", name="beside").query
    assert Image.open(io.BytesIO(bytes(query.picture.data))).width > 400
    assert [one.type for one in query.markers.markers].count(Marker.CUBE) == 2
    assert Marker.TRIANGLE_LIST in [one.type for one in eventually(meshes.take)[-1].markers]
    assert eventually(Inbox(graph.runtime, ImageMessage, "teacher/query_image", LATCHED).take)
    meshes.close()

    graph.call("teacher/answer", "Answer", id=query.id, answer="perhaps", reason="unknown_answer")
    graph.call("teacher/answer", "Answer", id=query.id, answer="yes")
    graph.call("teacher/answer", "Answer", id=query.id, answer="yes", reason="stale_query")
    graph.call("teacher/finish_concept", "FinishConcept", reason="answers_all_alike")
    assert graph.call("teacher/answer", "Answer", answer="undo").query.words == query.words


def test_a_click_in_any_frame_singles_an_object_out(graph):
    scene = graph.stack.cell.look()
    cup = next(one for one in scene.objects if one.id == graph.number(CUP))
    graph.call("teacher/point", "Point", object="@0.9,0.6", reason="no_such_object")
    graph.call("teacher/ask", "Ask", reason="nothing_pointed_at")

    clicks = graph.runtime.node.create_publisher(PointStamped, "clicked_point", 1)
    eventually(clicks.get_subscription_count)
    point = convert.point_message(transform(invert(scene.world_from_camera), cup.cloud.points[0]))
    clicks.publish(PointStamped(header=convert.header("camera_color_optical_frame"), point=point))
    eventually(lambda: f"now means object {cup.id}" in graph.up.log)
    graph.call("teacher/teach_affordance", "Teach", category="rim")
    assert graph.call("teacher/ask_affordance", "Ask", object=CUP).category == "rim"
    graph.call("teacher/undo", "Command")


def test_bad_requests_get_reasons(graph):
    graph.call("teacher/ask", "Ask", object="999", reason="no_such_object")
    graph.call("teacher/ask", "Ask", object="teapot", reason="unknown_category")
    graph.call(
        "teacher/ask_concept", "AskConcept", moving=MUG, relation="far", reason="unknown_concept"
    )
    graph.call("teacher/teach_region", "TeachRegion", name="mat", reason="bad_region")
    assert graph.place(MUG, "at", "here").result.reason == "bad_point"


def test_commands_with_ros_use_the_stacks_memory_and_arm(graph, own_memory, tmp_path):
    graph.tutee("region", "teach", "mat", "0.4,0,0.2,0.2", "--ros")
    assert list(graph.call("teacher/list", "List").regions) == ["mat"]
    assert not own_memory.exists()
    assert len(graph.tutee("look", "--ros")["objects"]) == 3
    assert graph.tutee("place", MUG, "far", CAN, "--ros", status=2)["reason"] == "unknown_concept"

    placed = graph.tutee(
        "place", CAN, "at", "0.42,0.05", "--ros", "--picture", tmp_path / "plan.png"
    )
    assert np.array(placed["true_poses"]["can"])[:2, 3] == pytest.approx((0.42, 0.05), abs=0.02)
    assert (tmp_path / "plan.png").exists()


def test_task_and_grasp_commands_move_through_execution(graph):
    graph.tutee("task", "teach", "shift", "--step", f"place {CAN} at 0.42,0.05", "--ros")
    assert graph.position("can")[:2] == pytest.approx((0.42, 0.05), abs=0.02)
    hint = f"{CAN}=@0.42,0.05"
    assert graph.tutee("task", "do", "shift", "--hint", hint, "--ros")["skipped"]
    graph.call("teacher/forget", "Forget", name="shift")

    lifted = graph.tutee("grasp", "try", MUG, "--ros")
    assert lifted["held"] and lifted["true_poses"]["mug"][2][3] > 0.1
    graph.tutee("release")
    assert graph.call("execution/get_arm", "GetArm").width > 0.079
