import numpy as np
import pytest
from PIL import Image

from tutee.geometry.poses import invert
from tutee.shapes.library import generate


def table(tmp_path, *objects):
    path = tmp_path / f"table{len(list(tmp_path.iterdir()))}.yaml"
    path.write_text("objects:\n" + "".join(f"  - {{{entry}}}\n" for entry in objects))
    return path


def test_a_mug_taught_by_its_handle_has_another_lifted_by_its_own(cli, tmp_path):
    first = table(tmp_path, "name: mug, category: mug, at: [0.5, 0], yaw_deg: 90")
    corners = generate("mug", 0).vertices
    end = corners[:, 0].min()
    height = corners[corners[:, 0] < end + 0.015, 2].max() - corners[:, 2].min() - 0.012
    pose = (0.5, end + 0.011, height, 180, 0, 90)
    assert cli("affordance", "teach", 1, "Handled", "--sim", first)["affordance"] == "handled"
    assert cli("grasp", "teach", 1, "--pose", *pose, "--sim", first)["affordance"] == "handled"

    second = table(
        tmp_path,
        "name: other, category: mug, seed: 31, at: [0.5, 0.1], yaw_deg: 250",
        "name: can, category: can, at: [0.45, -0.15]",
    )
    reply = cli("grasp", "try", "@0.5,0.1", "--sim", second, "--picture", "grasp.png")
    size, lifted = generate("mug", 31).size, np.array(reply["true_poses"]["other"])
    assert reply["taught"]
    assert lifted[2, 3] - size[2] / 2 == pytest.approx(0.1, abs=0.02)
    tcp = np.array(reply["grasp"]["world_from_tcp"])[:, 3] + (0, 0, 0.1, 0)
    assert (invert(lifted) @ tcp)[0] < size[0] / 2 - size[1]
    assert Image.open("grasp.png").size == (640, 480)

    (listed,) = cli("grasp", "list")["grasps"]
    assert cli("grasp", "forget", listed["id"])["grasps"] == []
    assert not cli("grasp", "try", "@0.5,0.1", "--sim", second, "--plan-only")["taught"]
    cli("undo")
    assert cli("affordance", "forget", "handled")["affordances"] == []
    assert cli("grasp", "list")["grasps"] == []


def test_a_wrong_affordance_is_corrected(cli, tmp_path):
    source = ("--sim", table(tmp_path, "name: bowl, category: bowl, at: [0.5, 0]"))
    assert cli("affordance", "ask", 1, *source)["affordance"] is None
    cli("affordance", "teach", 1, "handle", *source)
    cli("affordance", "correct", 1, "rim", *source)
    assert cli("affordance", "ask", 1, *source)["affordance"] == "rim"
    assert cli("affordance", "list")["affordances"] == [{"name": "rim", "views": 1, "grasps": 0}]


def test_an_object_too_wide_for_the_hand_is_refused_and_left_alone(cli, tmp_path):
    seed = next(seed for seed in range(99) if generate("ball", seed).size.min() > 0.1)
    scene = table(tmp_path, f"name: ball, category: ball, seed: {seed}, at: [0.5, 0]")
    reply = cli("grasp", "try", 1, "--sim", scene, status=1)
    assert reply["reason"] == "no_grasp"
    assert np.array(reply["true_poses"]["ball"])[:2, 3] == pytest.approx((0.5, 0), abs=0.005)


def test_bad_lessons_say_why_and_store_nothing(cli, tmp_path):
    source = ("--sim", table(tmp_path, "name: can, category: can, at: [0.5, 0]"))
    assert "--pose" in cli("grasp", "teach", 1, *source, status=2)["message"]
    beside = cli("grasp", "teach", "--pose", "0.5,0.3,0.05,180,0,0", 1, *source, status=2)
    assert beside["reason"] == "bad_pose"
    assert cli("grasp", "forget", "mug", status=2)["reason"] == "unknown_grasp"
    assert cli("affordance", "forget", "mug", status=2)["reason"] == "unknown_affordance"
    assert cli("undo", status=1)["reason"] == "nothing_to_undo"
