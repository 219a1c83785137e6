import io

import numpy as np
import pytest
from PIL import Image

from tutee import Agent, TuteeError
from tutee.concepts.builtin import BUILTIN
from tutee.concepts.records import read_lessons

NEAR = BUILTIN["near"].teacher


def stored_labels(name):
    return [answer.label for answer in read_lessons(Agent().memory, name)[-1].answers]


def test_a_person_answers_pictures_is_interrupted_and_goes_on(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("undo\nyes\nwhat?\nN\nskip\ny\nundo\n"))
    assert cli("concept", "teach", "Close By", status=1)["reason"] == "interrupted"
    assert stored_labels("close by") == [True, False, None]
    assert len(Image.open("tutee-output/query.png").getcolors(10**6)) > 100
    listed = cli("concept", "list")
    assert (listed["concepts"], listed["unfinished"]) == ([], ["close by"])
    assert "unfinished" in cli("concept", "show", "close by", status=2)["message"]
    assert cli("concept", "teach", "close by", "--seed", 4, status=2)["reason"] == "other_settings"

    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    assert cli("concept", "teach", "close by", "--queries", 4)["enough"] is False
    assert stored_labels("close by") == [True, False, None, False, True]
    assert cli("concept", "list")["concepts"] == [{"name": "close by"}]


def test_a_resumed_lesson_asks_what_it_would_have_asked():
    lesson = Agent().begin_lesson("near")
    for _ in range(4):
        query = lesson.query()
        lesson.answer(query, NEAR(query.state))
    resumed = Agent().begin_lesson("near")
    assert np.array_equal(resumed.query().state.moving.pose, lesson.query().state.moving.pose)
    resumed.take_back()
    assert np.array_equal(lesson.query().state.moving.pose, query.state.moving.pose)


def test_a_first_answer_that_cannot_be_stored_does_not_end_the_lesson():
    lesson = Agent().begin_lesson("near")
    query = lesson.query()
    with pytest.raises(TypeError):
        lesson.answer(query, object())
    lesson.answer(query, True)
    assert stored_labels("near") == [True]


def test_a_slip_is_pointed_out_and_only_chosen_categories_are_shown():
    states = []

    def teacher(state):
        states.append(state)
        return NEAR(state) != (len(states) == 26)

    concept = Agent().teach_concept("near", teacher, 45, moving=["mug", "Cup"], anchor=["can"])
    assert len(states) == 45 and list(concept.summary.contradictions) == [26]
    assert {(s.moving.category, s.anchor.category) for s in states} == {
        ("mug", "can"),
        ("cup", "can"),
    }
    assert concept.words == "within 15 cm of the anchor"


@pytest.mark.parametrize("reason", ["answers_all_alike", "answers_random", "bad_teacher"])
def test_a_useless_lesson_leaves_the_old_concept(agent, reason):
    rng = np.random.default_rng(0)
    answer = {
        "answers_all_alike": lambda: False,
        "answers_random": lambda: rng.random() < 0.5,
        "bad_teacher": lambda: "no",
    }[reason]
    revision = agent.memory.revision("concept")
    with pytest.raises(TuteeError) as refusal:
        agent.teach_concept("near", lambda _: answer(), 40)
    assert refusal.value.reason == reason
    assert agent.memory.revision("concept") == revision


def test_a_concept_survives_rename_forget_undo_and_export(agent, cli, tmp_path):
    words = cli("concept", "show", "NEAR", "--picture", "near.png")["words"]
    assert Image.open("near.png").width > 1000
    cli("concept", "rename", "near", "close")
    cli("concept", "forget", "close")
    refusal = cli("concept", "show", "close", status=2)
    assert (refusal["reason"], refusal["known"]) == ("unknown_concept", ["front", "upright"])
    cli("undo")
    cli("memory", "export", "close.tutee", "close")
    cli("--memory", "other", "memory", "import", "close.tutee")
    assert Agent(tmp_path / "other").concept("close").words == words


def test_a_teacher_in_a_file(cli, tmp_path):
    (tmp_path / "my teacher.py").write_text(
        "def tall(s): return s.moving.size[2] > 0.1\ndef broken(s): 1 / 0\n"
    )
    reply = cli("concept", "teach", "tall", "--teacher", "my teacher.py:tall", "--queries", 30)
    assert reply["words"] == "its height is over 10 cm" and not reply["needs_anchor"]
    for teacher in ("my teacher.py:broken", "my teacher.py:absent", "absent.py:tall", "tall"):
        assert (
            cli("concept", "teach", "x", "--teacher", teacher, status=2)["reason"] == "bad_teacher"
        )
    assert (
        cli("concept", "teach", "x", "--teacher", "builtin:naer", status=2)["reason"]
        == "unknown_teacher"
    )
