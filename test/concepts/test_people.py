"""Lessons as people give them: wavering, from the picture, and by example."""

import numpy as np
import pytest

import tutee
from tutee.agent.cell import open_sim
from tutee.agent.concepts import lesson_settings
from tutee.bench.people.cases import accuracy, resting_states
from tutee.bench.people.teachers import ONE_CONDITION, SEVERAL_CONDITIONS, THREE_OBJECTS
from tutee.concepts.picture import ANCHOR_COLOR, MOVING_COLOR, SIDE, draw_query
from tutee.concepts.records import read_lessons
from tutee.formats.scene_file import SceneFile
from tutee.geometry.arrays import length, unit
from tutee.geometry.hollow import Skin
from tutee.shapes.library import CATEGORIES, generate

WORDS = ONE_CONDITION | SEVERAL_CONDITIONS | THREE_OBJECTS


def table(viewer=(1.2, 0), **places):
    objects = [{"name": name, "category": name, "at": at} for name, at in places.items()]
    return open_sim(SceneFile.model_validate({"objects": objects, "viewer": viewer})).look()


def at(place):
    return "@{},{}".format(*place)


def accuracy_of(concept, chances_of):
    meshes = [generate(category, 500) for category in CATEGORIES[::3]]
    states = resting_states(meshes, 300, np.random.default_rng(0), max(concept.anchors, 1) + 1)
    return accuracy(np.array([*map(concept.score_state, states)]), chances_of(states))


@pytest.mark.parametrize(
    ("name", "queries", "words"),
    [
        ("left of", 20, "to your left of the anchor"),
        ("just behind", 30, ""),
        ("between", 30, "between"),
    ],
)
def test_a_wavering_teacher_is_understood(name, queries, words):
    word, rng = WORDS[name], np.random.default_rng(0)

    def teacher(state):
        return bool(word.chances([state])[0] > rng.random())

    concept = tutee.Agent().teach_concept("word", teacher, queries, anchors=word.anchors)
    assert concept.anchors == word.anchors and words in concept.words
    assert accuracy_of(tutee.Agent().concept("word"), word.chances) > 0.92


def test_a_teacher_who_sees_only_the_picture_teaches_left():
    lesson = tutee.Agent().begin_lesson("port", lesson_settings(anchors=1))
    for _ in range(20):
        query = lesson.query()
        pixels = unit(np.asarray(draw_query(query, lesson.method.stage, ""), float)[30:-30, :SIDE])
        orange, blue = (
            np.argwhere(length(pixels - unit(np.array(color))) < 0.03)
            for color in (MOVING_COLOR, ANCHOR_COLOR)
        )
        both = np.vstack([orange, blue])
        assert min(len(orange), len(blue)) > 50 and both.min() > 2 and both.max() < SIDE - 3
        lesson.answer(query, bool(orange[:, 1].mean() < blue[:, 1].mean()))

    def by_poses(states):
        ways = unit(np.array([(s.moving.pose - s.anchor.pose)[:2, 3] for s in states]))
        return 0.5 - 2 * ways[:, 1]

    assert accuracy_of(lesson.finish(), by_poses) > 0.95


def test_examples_alone_teach_a_word_from_where_the_viewer_stands():
    agent, mug, viewer = tutee.Agent(), (0.5, 0.05), (0.5, -1.0)
    for count, can in enumerate([(0.35, 0.07), (0.32, -0.02), (0.37, 0.1)], 1):
        scene = table(viewer, can=can, mug=mug)
        concept = agent.demonstrate_concept(scene, at(can), "by", at(mug), True)
        if count == 1:
            clouds = [agent.find_object(scene, at(place)).cloud for place in (can, mug)]
            x, y, z = concept.goal(*clouds)[:3] @ (*can, 0, 1) - (*mug, 0)
            assert -0.25 < y < -0.08 and abs(x) < 0.08 and abs(z) < 0.003
    assert concept.words.startswith("to your left of the anchor")
    for can, mug, holds in [
        ((0.45, -0.2), (0.6, -0.15), True),
        ((0.65, 0.1), (0.5, 0.1), False),
        ((0.28, 0.1), (0.74, 0.1), False),
    ]:
        judged = agent.ask_concept(table(viewer, can=can, mug=mug), at(can), "by", at(mug))
        assert judged.holds == holds
    assert agent.undo() and len(read_lessons(agent.memory, "by")[0].examples) == 2

    lesson = agent.begin_lesson("by")
    query = lesson.query()
    assert len(lesson.stored.examples) == 2 and query.state.moving.category == "object"
    assert "not learned for sure" in agent.relation("by").caveats()[0]


def test_an_unsure_concept_says_so_before_the_arm_moves():
    said = []
    agent = tutee.Agent(progress=said.append)
    agent.demonstrate_concept(
        table(can=(0.5, -0.15), mug=(0.5, 0)), "@0.5,-0.15", "by", "@0.5,0", True
    )

    def stop(_plan):
        raise InterruptedError

    objects = [
        {"name": name, "category": name, "at": (0.5, y)} for name, y in (("can", 0.2), ("mug", 0))
    ]
    cell = open_sim(SceneFile.model_validate({"objects": objects}))
    with pytest.raises(InterruptedError):
        agent.place(cell, "@0.5,0.2", "by", "@0.5,0", on_plan=stop)
    assert any("'by' is not learned for sure" in each for each in said)


def test_a_lesson_with_the_users_objects_resumes_and_travels(tmp_path):
    agent, scene = tutee.Agent(), table(can=(0.5, -0.15), bowl=(0.5, 0.15), lemon=(0.35, 0))
    agent.teach_object("bowl", agent.find_object(scene, "@0.5,0.15").cloud)
    lesson = agent.begin_lesson("amid", lesson_settings(anchors=2), scene=scene)
    for label in (True, False):
        lesson.answer(lesson.query(), label)
    query, resumed = lesson.query(), tutee.Agent().begin_lesson("amid")
    assert "bowl" in [body.category for body in query.state.bodies]
    assert np.array_equal(resumed.query().state.second.pose, query.state.second.pose)
    words = resumed.finish().words
    agent.export_memory(tmp_path / "amid.tutee")
    other = tutee.Agent(tmp_path / "other")
    other.import_memory(tmp_path / "amid.tutee")
    assert other.concept("amid").words == words


def inside(state):
    """From the boxes, as a program would judge it."""
    it, container = state.moving, state.anchor
    offset = container.pose[:3, :3].T @ (it.pose - container.pose)[:3, 3]
    bottom = offset[2] - np.abs(it.pose[2, :3]) @ it.size / 2
    within = (
        length(2 * offset[:2] / container.size[:2]) < 0.7 and bottom < container.size[2] / 2 - 0.006
    )
    return bool(within and container.pose[2, 2] > 0.9 and container.category != "box")


def test_inside_is_taught_with_open_containers_and_its_goal_is_within_the_rim():
    agent = tutee.Agent()
    concept = agent.teach_concept("inside", inside, 30, anchor=["bowl", "tray", "open_box"])
    assert "not in the anchor" not in concept.words
    assert "in the anchor" in concept.words and agent.relation("inside").needs_support
    width = generate("bowl").size[0]
    lemon = (0.5, round(0.1 - width / 2 - 0.035, 3))
    scene = table(bowl=(0.5, 0.1), lemon=lemon)
    assert agent.ask_concept(scene, at(lemon), "inside", "@0.5,0.1").score < 0.2
    moving, bowl = (agent.find_object(scene, place).cloud for place in (at(lemon), "@0.5,0.1"))
    placed = moving.transformed(concept.goal(moving, bowl)).points
    assert Skin.of(bowl.points).within_rim(placed).min() > 0 and 0 < placed[:, 2].min() < 0.04


def test_slips_teach_nothing_where_no_query_can_show_the_word():
    asked = []

    def teacher(state):
        asked.append(state)
        return inside(state) or len(asked) in (7, 22)

    with pytest.raises(tutee.CannotDo, match="none of these anchors is open") as refusal:
        tutee.Agent().teach_concept("inside", teacher, 30, anchor=["box"])
    assert refusal.value.reason == "answers_all_alike"


def test_a_correction_makes_an_everyday_word_the_users_own():
    agent = tutee.Agent()
    corrected, similar, close = (table(can=(0.5, y), mug=(0.5, -0.1)) for y in (0.1, 0.12, 0.01))
    assert agent.ask_concept(similar, 1, "near", 2).holds
    agent.correct_concept(corrected, 1, "near", 2, False)
    holding = [agent.ask_concept(each, 1, "near", 2).holds for each in (similar, close)]
    assert holding == [False, True] and agent.concept_names() == ["near"]
    agent.undo()
    assert agent.ask_concept(similar, 1, "near", 2).holds and not agent.concept_names()


@pytest.mark.parametrize("answered_before", [False, True])
def test_a_correction_outlives_a_lesson_that_was_open(agent, answered_before):
    lesson, scene = agent.begin_lesson("near", more=True), table(can=(0.5, 0.1), mug=(0.5, -0.1))
    if answered_before:
        lesson.answer(lesson.query(), None)
    tutee.Agent().correct_concept(scene, 1, "near", 2, True)
    lesson.answer(lesson.query(), None)
    lesson.finish()
    assert agent.ask_concept(scene, 1, "near", 2).holds


def test_no_answer_is_lost_to_another_process():
    agent = tutee.Agent()
    late, first = agent.begin_lesson("word"), agent.begin_lesson("word")
    for label in (True, False):
        first.answer(first.query(), label)
    with pytest.raises(tutee.CannotDo, match="meanwhile"):
        late.query()
    other, build = agent.begin_lesson("word"), first.method.build

    def interrupted(*given, **options):
        first.method.build = build
        other.answer(other.query(), True)
        return build(*given, **options)

    first.method.build = interrupted
    first.finish()
    assert read_lessons(agent.memory, "word")[0].labels == [True, False, True]


@pytest.mark.parametrize("word", ["near", "left of", "behind", "in", "between"])
def test_a_goal_rests_and_touches_nothing(word):
    places = {"lemon": (0.35, -0.25), "bowl": (0.5, 0.1), "can": (0.5, -0.1), "apple": (0.7, -0.25)}
    agent, scene = tutee.Agent(), table(**places)
    lemon, bowl, can, apple = (agent.find_object(scene, at(each)).cloud for each in places.values())
    concept = agent.concept(word)
    moved = lemon.transformed(concept.goal(lemon, bowl, second=apple, others=scene))
    assert concept.score(moved, bowl, apple) > 0.8
    rise = moved.points[:, 2].min() - lemon.points[:, 2].min()
    assert 0 < rise < 0.04 if word == "in" else abs(rise) < 1e-6
    for other in (can, apple, *[bowl] * (word != "in")):
        assert Skin.of(other.points).gap(Skin.of(moved.points)) > 0.01
