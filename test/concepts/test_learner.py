import numpy as np
import pytest

from tutee import Body, State
from tutee.bench.concepts.cases import balanced_accuracy
from tutee.bench.concepts.lessons import Course
from tutee.bench.concepts.others import OTHERS
from tutee.concepts.answers import Answer
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bank import balanced
from tutee.concepts.builtin import BUILTIN, Definition
from tutee.concepts.learner import Evidence, Learner
from tutee.concepts.quantities import Measures
from tutee.concepts.rule_posterior import infer_rules
from tutee.concepts.rule_prior import RulePrior
from tutee.geometry.arrays import angle_between
from tutee.geometry.poses import make_pose, rotation_from_vector


def learn(truth, queries, noise=0.0):
    course = Course(truth)
    answers = course.answers(queries, noise, seed=7)
    belief = course.method(7).belief(answers, thorough=True)
    test = course.stage.uniform(np.random.default_rng(1), 6000).states
    return belief, balanced_accuracy(belief.model.probability(test), truth.labels(test)), answers


@pytest.mark.parametrize(
    ("truth", "words"),
    [
        (BUILTIN["aligned_vert"], "of the anchor's top, either way round"),
        (BUILTIN["above_bb"], "overlap of their footprints"),
        (OTHERS["ring"], "horizontal distance from the anchor is between 12 cm and 22 cm"),
        (OTHERS["up and to the right"], "in the table's axes, its direction"),
    ],
)
def test_it_learns_and_words_a_concept_from_plausible_queries(truth, words):
    belief, accuracy, answers = learn(truth, 55)
    assert accuracy > (0.95 if truth is BUILTIN["above_bb"] else 0.96)
    assert words in belief.model.words()
    assert belief.log_odds_of_sense > 0
    assert len(answers) == 55


def test_wrong_answers_are_outvoted():
    assert learn(BUILTIN["near"], 80, noise=0.1)[1] > 0.95


def test_the_field_takes_over_where_no_rule_fits():
    belief, accuracy, _ = learn(OTHERS["flat diamond"], 60)
    assert accuracy > 0.92 and "how far it is along the table's axes" in belief.model.words()


def cone(measures, direction, degrees):
    return angle_between(measures.offset, np.array(direction)) < np.radians(degrees)


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (lambda m: cone(m, (1, 1, 1), 35) | cone(m, (-2, 1, -1), 35), "), or in the table's axes"),
        (lambda m: np.abs(m.offset @ (0.6, 0.8, 0) - 0.08) < 0.05, ") is between"),
        (lambda m: m.size("moving")[:, 2] > m.size("moving")[:, 1], "relative to its width"),
    ],
)
def test_it_finds_oblique_pairs_oblique_bands_and_proportions(test, words):
    truth = Definition(test)
    course = Course(truth)
    states = course.stage.uniform(np.random.default_rng(0), 3000).states
    labels = truth.labels(states)
    shown = balanced(labels, 160)
    evidence = Evidence(states[shown], labels[shown], np.ones(160, int))
    model = Learner(course.stage).believe(evidence).model
    assert balanced_accuracy(model.probability(states), labels) > 0.94 and words in model.words()


def test_a_teacher_who_has_only_said_no_is_shown_every_side_of_the_anchor():
    asked = Evidence.of(Course(Definition(lambda m: m.distance < 0)).answers(70, 0, seed=0)).states
    measures = Measures(asked)
    in_band = np.abs(measures.distance - 0.185) < 0.065
    directions = np.random.default_rng(0).normal(size=(200, 3))
    assert np.mean([(in_band & cone(measures, each, 45)).any() for each in directions]) > 0.95


def test_a_surprising_answer_is_followed_by_a_similar_scene():
    course = Course(BUILTIN["near"])
    answers = course.answers(25, 0, seed=0)
    scenes = course.stage.ordinary(np.random.default_rng(0), 50)
    far = int(np.argmax(Measures(scenes.states).distance))
    query = course.method(0).next_query([*answers, Answer(course.stage.query(scenes, far), True)])
    offsets = Measures(
        Arrangements.join(scenes.states[[far]], Arrangements.of([query.state]))
    ).offset
    assert 0 < angle_between(*offsets) < np.radians(15)


def test_it_says_enough_only_when_it_is():
    course = Course(BUILTIN["near"])
    answers = course.answers(30, 0, seed=0)
    assert not course.method(0).belief(answers[:6]).enough
    assert course.method(0).belief(answers).enough


def test_the_evidence_of_all_labellings_sums_to_one():
    stage = Course(BUILTIN["near"]).stage
    rng = np.random.default_rng(0)
    prior, measures = (
        RulePrior(Measures(stage.uniform(rng, 500).states)),
        Measures(stage.uniform(rng, 3).states),
    )
    posteriors = [
        infer_rules(measures, np.array(labels, bool), np.ones(3, int), prior, rng, 4, 400)
        for labels in np.ndindex(2, 2, 2)
    ]
    assert sum(np.exp(each.log_evidence) for each in posteriors) == pytest.approx(1, abs=0.08)


def test_wide_containers_as_anchors_are_also_shown_holding_things():
    stage = Course(Definition(None, moving=("ball",), anchor=("bowl",))).stage
    assert (Measures(stage.plausible(np.random.default_rng(0), 400).states)["outside"] < 1).any()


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
    assert {len(rule.conditions) for rule in belief.model.rules} == {1}
