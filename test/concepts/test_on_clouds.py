from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from PIL import Image

import tutee
from tutee.agent.cell import open_sim
from tutee.bench.concepts.cases import make_cases
from tutee.bench.tables import specimens
from tutee.concepts.builtin import BUILTIN
from tutee.concepts.relation import SURE
from tutee.formats.scene_file import SceneFile
from tutee.geometry.poses import make_pose
from tutee.perception.shape import encoder
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape
from tutee.shapes.library import generate
from tutee.shapes.render import Item
from tutee.shapes.views import view_together


def clouds(anchor, at, seed=0):
    items = [
        Item(generate("apple"), make_pose(None, np.add(at, (0, 0, 0.4)))),
        Item(generate(anchor), make_pose(None, (0, 0, 0.4))),
    ]
    return view_together(items, np.random.default_rng(seed), tutee.Intrinsics.from_fov())


def table(can_y):
    objects = [
        {"name": "can", "category": "can", "at": (0.5, can_y)},
        {"name": "mug", "category": "mug", "at": (0.5, -0.1)},
    ]
    return open_sim(SceneFile.model_validate({"objects": objects})).look()


@pytest.mark.parametrize("name", ["near", "front", "upright"])
def test_it_judges_and_finds_goals_on_scans(agent, data, name):
    scans = [replace(each, mesh=each.mesh.centred()) for each in specimens(data)]
    cases = make_cases(BUILTIN[name], scans, 100, seed=0)
    succeeded, inside = cases.optimization(agent.concept(name), 30, seed=0)
    assert cases.from_clouds(agent.concept(name)) > 0.88
    assert succeeded >= 0.75 and inside < 0.15


@pytest.mark.parametrize(("name", "label"), [("learn44", 4), ("test33", 5), ("test63", 8)])
def test_a_mug_in_a_kinect_frame_is_upright(agent, data, name, label):
    folder = data / f"scenes/osd_{name}"
    scene = tutee.segment(tutee.read_frame(folder))
    number = np.bincount(scene.labels[np.array(Image.open(folder / "label.png")) == label]).argmax()
    assert agent.concept("upright").score(scene.objects[number - 1].cloud) > SURE


def test_a_goal_is_rigid_repeatable_and_satisfies_the_concept(agent):
    moving, anchor = clouds("pan", (-0.1, 0.25, 0))
    front = agent.concept("front")
    goal = front.goal(moving, anchor, seed=3)
    assert np.allclose(goal[:3, :3] @ goal[:3, :3].T, np.eye(3))
    assert np.array_equal(goal, front.goal(moving, anchor, seed=3))
    assert front.score(moving, anchor) < 1 - SURE
    assert front.score(moving.transformed(goal), anchor) > SURE


@pytest.mark.parametrize("anchor", ["ball", "can", "bowl"])
def test_what_has_no_front_is_never_surely_faced(agent, anchor):
    scores = [
        agent.concept("front").score(*clouds(anchor, (0.25, 0, 0), seed)) for seed in range(9)
    ]
    assert max(scores) < SURE and np.median(scores) > 1 - SURE


def test_a_glimpse_gives_an_uncertain_score(agent):
    moving, anchor = clouds("mug", (0.4, 0, 0))
    assert agent.concept("near").score(moving, anchor) < 0.05
    assert agent.concept("near").score(moving.select(np.arange(8)), anchor) == pytest.approx(
        0.5, abs=0.1
    )


def test_chains_and_missing_anchors(agent):
    scene = table(0.2)
    assert agent.ask_concept(scene, "@0.5,-0.1", "upright and not near", "@0.5,0.2").holds
    assert not agent.ask_concept(scene, "@0.5,-0.1", "near or not upright", "@0.5,0.2").holds
    assert agent.ask_concept(scene, "@0.5,-0.1", "upright").sure
    with pytest.raises(tutee.BadInput, match="second one"):
        agent.ask_concept(scene, "@0.5,-0.1", "near")


def test_a_chain_of_concepts_holds_as_its_logic_says(agent):
    moving, anchor = map(estimate_shape, clouds("pan", (0.3, 0, 0)))
    names = "near", "front", "upright"
    truths = {name: agent.concept(name).judge(moving, anchor) > 0.5 for name in names}
    assert (truths["near"], truths["front"]) == (False, True)
    for a, b, c in permutations(names):
        for text in (f"{a} or not {b} and {c}", f"not ({a} or {b}) or {c}", f"{a} and not not {b}"):
            situation = agent.relation(text).bind(moving, anchor)
            assert (situation.score() > 0.5) == eval(text, dict(truths))


def test_many_views_at_once_score_as_each_does_unmoved(agent):
    moving, anchor = clouds("pan", (0.14, 0.05, 0))
    shapes = [*map(estimate_shape, (moving, anchor, moving.select(np.arange(12))))]
    views = [*permutations([*shapes, ShapeEstimate.exact(shapes[1].best)], 2)] * 20
    for concept in map(agent.concept, ("near", "front", "upright")):
        singly = [concept.scores(both, np.eye(4)[None])[0] for both in views[:12]]
        assert concept.judge_all(views) == pytest.approx(singly * 20)
        assert not len(concept.judge_all([]))


def test_it_says_when_the_anchor_is_of_another_category(agent):
    scene = table(0.2)
    agent.teach_object("can", agent.find_object(scene, "@0.5,0.2").cloud)
    (caveat,) = agent.ask_concept(scene, "@0.5,-0.1", "front", "can").caveats
    assert "not can" in caveat


def test_a_correction_moves_the_boundary_and_can_be_undone(agent):
    corrected, similar, far = table(0.1), table(0.08), table(0.3)
    assert not agent.ask_concept(similar, 1, "near", 2).holds
    agent.correct_concept(corrected, 1, "near", 2, True)
    assert [agent.ask_concept(each, 1, "near", 2).holds for each in (corrected, similar, far)] == [
        True,
        True,
        False,
    ]
    agent.undo()
    assert not agent.ask_concept(corrected, 1, "near", 2).holds


def test_another_encoder_rebuilds_the_concept_from_its_answers(agent, tmp_path, monkeypatch):
    said = []
    agent = tutee.Agent(progress=said.append)
    words = agent.concept("near").words
    assert not said
    other = tmp_path / "other.onnx"
    other.write_bytes(encoder._SHIPPED.read_bytes().replace(b"pytorch", b"PyTorch", 1))
    monkeypatch.setenv("TUTEE_ENCODER", str(other))
    assert agent.concept("near").words == words
    assert "35 stored answers" in said[0]
