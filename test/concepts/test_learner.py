import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import Body, State
from tutee.bench.concepts.cases import balanced_accuracy
from tutee.bench.concepts.lessons import Course
from tutee.bench.concepts.others import OTHERS
from tutee.concepts.answers import Answer
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bank import balanced
from tutee.concepts.builtin import BUILTIN, Definition
from tutee.concepts.evidence import Evidence
from tutee.concepts.learner import Learner
from tutee.concepts.quantities import QUANTITIES, VECTORS, Measures
from tutee.concepts.resting_scenes import apart_scenes, resting_scenes
from tutee.concepts.rule_posterior import infer_rules
from tutee.concepts.rule_prior import rule_prior
from tutee.concepts.rules import Condition, Rule
from tutee.concepts.wording import rule_in_words
from tutee.geometry.arrays import angle_between
from tutee.geometry.poses import make_pose, rotation_from_vector


def learn(truth, queries, noise=0.0):
    course = Course(truth)
    answers = course.answers(queries, noise, seed=7)
    belief = course.method(7).belief(answers, thorough=True)
    test = course.stage.uniform(np.random.default_rng(1), 6000).states
    return belief, balanced_accuracy(belief.model.probability(test), truth.labels(test)), answers


def measures_of(answers):
    return Measures(Arrangements.of([answer.query.state for answer in answers]))


@pytest.mark.parametrize(
    ("truth", "words", "in_the_air"),
    [
        (BUILTIN["aligned_vert"], "its top parallel to the anchor's, either way round", True),
        (BUILTIN["above_bb"], "overlapping the anchor by", True),
        (BUILTIN["forward"], "on the anchor's front side", False),
        (OTHERS["ring"], "within 22 cm", False),
        (OTHERS["up and to the right"], "to your left", True),
    ],
)
def test_it_learns_and_words_a_concept_and_floats_objects_only_if_need_be(truth, words, in_the_air):
    # Few scenes lie in a slanted cone, so a third of its lessons are not over after 50 answers.
    belief, accuracy, answers = learn(truth, 80 if truth is OTHERS["up and to the right"] else 50)
    assert accuracy > 0.95 and belief.log_odds_of_sense > 0
    assert words in belief.model.words()
    floating = measures_of(answers).skin("anchor").bottom > 0.005
    # A lesson that is stuck may try a few scenes in the air, and must then come down again.
    assert floating.any() if in_the_air else floating.sum() <= 5 and not floating[-10:].any()
    assert not floating[:3].any()


def test_wrong_answers_are_outvoted():
    assert learn(BUILTIN["near"], 80, noise=0.1)[1] > 0.95


def cone(measures, direction, degrees):
    return angle_between(measures.offset, np.array(direction)) < np.radians(degrees)


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (lambda m: cone(m, (0, 0, 1), 35) | (m.distance < 0.12), ", or "),
        (lambda m: m.size("moving")[:, 2] > m.size("moving")[:, 1], "relative to its width"),
        (OTHERS["flat diamond"].test, "no short rule fits"),
    ],
)
def test_it_finds_alternatives_and_proportions_and_what_no_rule_fits(test, words):
    truth = Definition(test)
    course = Course(truth)
    states = course.stage.uniform(np.random.default_rng(0), 3000).states
    labels = truth.labels(states)
    shown = balanced(labels, 160)
    evidence = Evidence(states[shown], labels[shown], np.ones(160, bool), np.ones(160, int))
    model = Learner(course.stage).believe(evidence).model
    assert balanced_accuracy(model.probability(states), labels) > 0.94 and words in model.words()


def test_a_teacher_who_has_only_said_no_is_shown_every_side_of_the_anchor():
    measures = measures_of(Course(Definition(lambda m: m.distance < 0)).answers(70, 0, seed=0))
    directions = np.random.default_rng(0).normal(size=(200, 3))
    close = measures.distance < 0.3
    assert np.mean([(close & cone(measures, each, 45)).any() for each in directions]) > 0.95


def test_a_surprising_answer_is_followed_by_a_similar_scene():
    course = Course(BUILTIN["near"])
    answers = course.answers(25, 0, seed=0)
    scenes = apart_scenes(course.stage, np.random.default_rng(0), 50)
    surprise = Answer(course.stage.query(scenes, np.argmax(Measures(scenes.states).distance)), True)
    query = course.method(0).next_query([*answers, surprise])
    assert 0 < angle_between(*measures_of([surprise, Answer(query, None)]).offset) < np.radians(20)


def test_it_says_enough_only_when_it_is():
    course = Course(BUILTIN["near"])
    answers = course.answers(25, 0, seed=0)
    assert not course.method(0).belief(answers[:6]).enough
    assert course.method(0).belief(answers).enough


def test_the_evidence_of_all_labellings_sums_to_one():
    stage, rng = Course(BUILTIN["near"]).stage, np.random.default_rng(0)
    prior = rule_prior(Measures(stage.uniform(rng, 500).states), barred=["second"])
    measures = Measures(stage.uniform(rng, 3).states)
    posteriors = [
        infer_rules(measures, np.array(labels), 0, prior, rng, 500, 0)
        for labels in np.ndindex(2, 2, 2)
    ]
    assert sum(np.exp(each.log_evidence) for each in posteriors) == pytest.approx(1, abs=0.08)


def test_resting_scenes_are_as_real_ones_are():
    stage = Course(BUILTIN["near"]).stage
    measures = Measures(resting_scenes(stage, np.random.default_rng(0), 1000).states)
    raised = measures["off_table"] > 0.005
    inside, on_top = measures["held"] > 0, measures["carried"] > 0
    assert np.abs(measures.skin("anchor").bottom).max() < 0.005
    assert (inside | on_top)[raised].mean() > 0.95
    assert inside.sum() > 50 and (on_top & ~inside).sum() > 30


conditions = st.builds(
    lambda key, above, threshold: Condition(
        key, above, threshold, (0.6, -0.8, 0.0) if key in VECTORS else None
    ),
    st.sampled_from(sorted(QUANTITIES)),
    st.booleans(),
    st.floats(0.01, 3),
)
RIDDLES = re.compile(r"\b(axis|axes|not|[xyz])\b|[{}@|]|\d\.\d")


@given(st.lists(conditions, min_size=1, max_size=4), st.booleans())
def test_no_rule_is_worded_with_an_axis_a_vector_or_a_double_negative(conditions, negated):
    assert not RIDDLES.search(rule_in_words(Rule(tuple(conditions), negated)))


def test_every_quantity_has_words():
    for key in QUANTITIES:
        direction = (0.6, -0.8, 0.0) if key in VECTORS else None
        said = {
            rule_in_words(Rule((Condition(key, side, 0.3, direction),))) for side in (False, True)
        }
        assert len(said) == 2 and not any(map(RIDDLES.search, said)), key


def test_a_rule_is_said_as_a_person_would():
    rule = Rule((Condition("distance", False, 0.25), Condition("side:left", False, np.pi / 3)))
    assert rule_in_words(rule) == "to your left of the anchor (give or take 60°), within 25 cm"


@pytest.mark.parametrize(
    ("name", "true", "false"),
    [
        ("near", {"at": (0.149, 0, 0)}, {"at": (0.151, 0, 0)}),
        ("above", {"at": (0.41, 0, 1)}, {"at": (0.42, 0, 1)}),
        ("top", {"at": (0, 0.41, 1)}, {"at": (0, 0, -1)}),
        ("above_bb", {"at": (0.049, 0, 1)}, {"at": (0.051, 0, 1)}),
        ("front", {"at": (1, 0.41, 0)}, {"at": (1, 0.42, 0)}),
        ("forward", {"at": (0.01, 1, 0)}, {"at": (-0.01, 1, 0)}),
        ("upright", {"turn": (0.39, 0, 0)}, {"turn": (np.pi, 0, 0)}),
        ("aligned_vert", {"turn": (np.pi, 0, 0)}, {"turn": (0.4, 0, 0)}),
        ("aligned_horiz", {"turn": (0, 0, np.pi - 0.39)}, {"turn": (0, 0, 0.4)}),
    ],
)
def test_the_builtin_teachers_have_the_papers_boundaries(name, true, false):
    def state(at=(1, 0, 0), turn=(0, 0, 0)):
        size = np.full(3, 0.1)
        return State(Body(make_pose(rotation_from_vector(turn), at), size), Body(np.eye(4), size))

    assert BUILTIN[name].labels(Arrangements.of([state(**true), state(**false)])).tolist() == [
        True,
        False,
    ]


def test_an_answer_on_the_boundary_leaves_no_stray_condition():
    course = Course(BUILTIN["above"])
    belief = course.method(0).belief(course.answers(50, 0.0, seed=0), thorough=True)
    assert len(belief.model.typical_rule.conditions) == 1
