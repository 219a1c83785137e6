"""Whole placements, scored by the true poses."""

import shutil
from itertools import permutations

import numpy as np
import pytest
from PIL import Image
from placing_tables import block, centre, harm, pointing_at, reason_of, shaped, table

import tutee
from tutee.concepts.builtin import BUILTIN
from tutee.errors import CannotDo
from tutee.geometry.poses import rotation_from_vector
from tutee.goals.facts import Fact, Spot
from tutee.robot.settings import Settings

SCENE = """objects:
  - {name: mug, category: mug, at: [0.5, 0.2]}
  - {name: can, category: can, at: [0.45, -0.2]}
"""


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    agent = tutee.Agent(tmp_path_factory.mktemp("taught"))
    for name in ("near", "above", "upright"):
        agent.teach_concept(name, f"builtin:{name}")
    agent.memory.close()
    return agent.memory.folder


@pytest.fixture
def agent(taught, own_memory):
    return tutee.Agent(shutil.copytree(taught, own_memory))


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    return tmp_path / "scene.yaml"


def holds(world, concept, moving, anchor=None):
    world.settle()
    bodies = world.true_bodies()
    return BUILTIN[concept].teacher(tutee.State(bodies[moving], bodies[anchor or moving]))


def place(agent, cell, moving, relation, anchor=None, **options):
    world = cell.simulation.world
    there = anchor and pointing_at(world, anchor)
    return agent.place(cell, pointing_at(world, moving), relation, there, **options)


def test_near_from_the_command_line_then_nothing_moves(agent, cli, scene):
    reply = cli(
        "place",
        "@0.5,0.2",
        "near",
        "@0.45,-0.2",
        "--sim",
        scene,
        "--save-scene",
        "after.yaml",
        "--picture",
        "plan.png",
    )
    mug, can = (np.array(reply["true_poses"][name])[:3, 3] for name in ("mug", "can"))
    assert 0.08 < np.linalg.norm(mug - can) < 0.145
    assert mug[1] > can[1], "it went further than it had to"
    assert np.allclose(can[:2], (0.45, -0.2), atol=0.002)
    assert np.allclose((np.array(reply["goal"]) @ (0.5, 0.2, mug[2], 1))[:3], mug, atol=0.015)
    assert Image.open("plan.png").size == (640, 480)

    again = cli("place", f"@{mug[0]},{mug[1]}", "near", "@0.45,-0.2", "--sim", "after.yaml")
    assert not again["moved"]
    assert np.allclose(np.array(again["true_poses"]["mug"])[:3, 3], mug, atol=1e-3)


def test_a_chain_with_not_moves_it_away(agent):
    cell, world, _ = table(block("a", (0.5, 0.05)), block("b", (0.5, -0.05)))
    place(agent, cell, "a", "not near and not above", "b")
    assert 0.15 < np.linalg.norm(centre(world, "a") - centre(world, "b")) < 0.26


def test_on_top_of_a_box_and_off_again(agent):
    cell, world, _ = table(block("cube", (0.5, 0.2)), block("box", (0.5, -0.1), (0.14, 0.1, 0.07)))
    number = place(agent, cell, "cube", "above", "box").plan.step.moving
    assert holds(world, "above", "cube", "box")
    assert centre(world, "cube")[2] == pytest.approx(0.1, abs=0.002)
    agent.place(cell, number, "at", (0.45, 0.2))
    assert np.allclose(centre(world, "cube"), (0.45, 0.2, 0.03), atol=0.008)


def test_inside_a_bowl(agent):
    cell, world, _ = table(
        block("tall", (0.5, 0.25), (0.03, 0.03, 0.12)), shaped("bowl", (0.5, -0.1))
    )
    place(agent, cell, "tall", "above", "bowl")
    assert holds(world, "above", "tall", "bowl")
    assert centre(world, "tall")[2] - 0.06 < world.true_bodies()["bowl"].size[2] / 2


@pytest.mark.parametrize("tipped", [(0, 1.57, 0), (1.57, 0, 0)])
def test_a_lying_bottle_is_stood_up(agent, tipped):
    cell, world, _ = table(shaped("bottle", (0.5, 0), 1, rotation_from_vector(tipped)))
    place(agent, cell, "bottle", "upright")
    assert holds(world, "upright", "bottle")


def test_an_upturned_cup_is_stood_up_with_a_regrasp(agent):
    cell, world, arm = table(shaped("cup", (0.5, 0), 0, rotation_from_vector((np.pi, 0, 0))))
    place(agent, cell, "cup", "upright")
    assert holds(world, "upright", "cup")
    assert arm.log.count("grasp") >= 2


def test_a_plain_can_is_stood_up_but_not_claimed_to_be_the_right_way_up(agent):
    cell, world, _ = table(shaped("can", (0.5, 0), 0, rotation_from_vector((1.57, 0, 0))))
    assert reason_of(place, agent, cell, "can", "upright") == "cannot_tell"
    assert abs(world.true_poses()["can"][2, 2]) > 0.99


def test_what_holds_only_in_the_air_is_held_and_never_dropped(agent):
    cell, world, arm = table(
        block("bar", (0.5, 0.2), (0.1, 0.04, 0.04)), block("pin", (0.5, -0.1), (0.012, 0.012, 0.08))
    )
    with pytest.raises(CannotDo) as failure:
        place(agent, cell, "bar", "above", "pin")
    assert failure.value.reason == "needs_hold"
    assert not arm.log
    place(agent, cell, "bar", "above", "pin", hold=True)
    world.step(2.0)
    assert holds(world, "above", "bar", "pin")
    assert world.drive.gripping and centre(world, "bar")[2] > 0.11


def test_a_region_is_an_anchor(agent, cli, scene):
    cli("region", "teach", "Mat", "-0.1,0.5,0.3,0.2")
    cli("region", "teach", "mat", "0.62,0,0.3,0.2", "--yaw-deg", "-90")
    assert [region["x"] for region in cli("region", "list")["regions"]] == [0.62]
    can = np.array(cli("place", "@0.45,-0.2", "near", "mat", "--sim", scene)["true_poses"]["can"])
    assert np.linalg.norm(can[:3, 3] - (0.62, 0, 0)) < 0.15
    assert cli("concept", "ask", "@0.5,0.2", "near", "mat", "--sim", scene)["score"] < 0.2
    cli("region", "forget", "mat")
    assert cli("region", "forget", "mat", status=2)["reason"] == "unknown_region"


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["1", "at", "0.95,0.5"], 1, "no_reachable_goal"),
        (["9", "at", "0.5,0"], 1, "no_such_object"),
        (["1", "at", "50,10"], 2, "bad_point"),
        (["1", "at", "nan,0"], 2, "bad_point"),
        (["1", "at"], 2, "bad_point"),
        (["1", "nera", "2"], 2, "unknown_concept"),
        (["1", "near", "1"], 2, "same_object"),
    ],
)
def test_a_refusal_moves_nothing_and_tells_the_true_poses(
    agent, cli, scene, arguments, status, reason
):
    reply = cli("place", *arguments, "--sim", scene, status=status)
    assert reply["reason"] == reason
    assert np.allclose(np.array(reply["true_poses"]["mug"])[:2, 3], (0.5, 0.2), atol=0.002)


def test_a_spot_that_will_not_do_is_told_why(agent):
    cell, _, _ = table(block("a", (0.5, 0.2)), block("b", (0.5, -0.2)))
    for spot, why in (("2,2", "reach"), ("-0.4,0.4", "camera sees"), ("0.5,-0.2", "no room")):
        with pytest.raises(CannotDo, match=why):
            agent.place(cell, "@0.5,0.2", "at", spot)


def test_an_object_wider_than_the_hand_has_no_grasp(agent):
    cell, _, _ = table(block("crate", (0.5, 0), (0.12, 0.12, 0.12)))
    with pytest.raises(CannotDo) as failure:
        agent.place(cell, 1, "at", (0.5, 0.2))
    assert failure.value.reason == "no_grasp"


def test_plan_only_moves_nothing(agent, cli, scene):
    reply = cli("place", "@0.5,0.2", "at", "0.6,0", "--sim", scene, "--plan-only")
    assert (reply["moved"], reply["reach"]) == (False, "checked")
    assert np.allclose((np.array(reply["goal"]) @ (0.5, 0.2, 0, 1))[:2], (0.6, 0), atol=0.02)
    assert np.allclose(np.array(reply["true_poses"]["mug"])[:2, 3], (0.5, 0.2), atol=0.002)


def test_a_real_frame_is_planned_on_with_reach_unchecked(agent, cli, data):
    reply = cli(
        "place", "2", "near", "1", "--frame", data / "scenes/osd_test45", "--picture", "p.png"
    )
    assert (reply["moved"], reply["reach"]) == (False, "unchecked")
    assert reply["score"] > 0.8
    assert "true_poses" not in reply

    too_wide = cli(
        "place", 1, "near", 2, "--frame", data / "scenes/osd_test45", "--picture", "q.png", status=1
    )
    assert too_wide["reason"] == "no_grasp" and too_wide["width"] > 0.09
    assert "cm wide" in too_wide["message"] and "Object 2 can be grasped" in too_wide["message"]
    assert np.shape(too_wide["goal"]) == (4, 4) and Image.open("q.png").size == (640, 480)


def test_facts_judged_together_score_as_each_does_alone(agent):
    cell, _, _ = table(block("a", (0.5, 0.05)), block("b", (0.5, -0.05)), shaped("cup", (0.4, 0.3)))
    world = cell.look()
    words = ("near", "left of", "not near and not above")
    facts = [Fact(word, a, (b,)) for a, b in permutations(world.entities, 2) for word in words]
    facts += [Fact("upright", 1), Fact("at", 1, (Spot(0.5, 0.05),)), Fact("near", 1, (9,))]
    together = agent.jobs.scores(world, facts)
    assert together == pytest.approx([agent.jobs.score(world, fact) for fact in facts])
    assert max(together) > 0.9 and together[-1] == 0


def test_the_empty_hand_leaves_for_home_without_halting(agent):
    cell, world, arm = table(block("a", (0.5, 0.2)), settings=Settings())
    ways, follow = [], arm.follow
    arm.follow = lambda way, *rest: (ways.append(way), follow(way, *rest))
    agent.place(cell, 1, "at", (0.5, -0.1))
    last = ways[-1]
    assert cell.rig.kinematics.tcp(last.positions[0])[2, 3] < 0.07 and cell.rig.at_home()
    speeds = np.linalg.norm(last.at(np.linspace(0.3, last.duration - 0.3, 200), 1), axis=1)
    assert speeds.min() > 0.1
    assert np.allclose(centre(world, "a")[:2], (0.5, -0.1), atol=0.008) and not harm(cell)


@pytest.mark.parametrize(("off", "is_at"), [(0.014, True), (0.019, False)])
def test_at_a_spot_leaves_room_for_the_cameras_error(agent, off, is_at):
    world = table(block("a", (0.5, 0.05)))[0].look()
    x, y, _ = world.entity(1).shape.centre
    assert agent.jobs.score(world, Fact("at", 1, (Spot(x + off, y),))) == is_at
