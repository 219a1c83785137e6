import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.errors import BadInput, TuteeError, Unknown
from tutee.formats.scene_file import SceneFile
from tutee.geometry.cloud import Cloud
from tutee.memory.records import Payload
from tutee.objects import catalogue
from tutee.objects.catalogue import Catalogue
from tutee.objects.traits import Category

SORTS = ("mug", "can", "hammer", "plate")


def test_spellings_of_a_name_are_one_category_in_any_script(agent, see):
    for view, name in enumerate(["Mug", "mug ", "MUG"]):
        assert agent.teach_object(name, see("mug", view)).views == view + 1
    agent.teach_object("Кружка'; --", see("cup"))
    agent.teach_object("皿", see("plate"))
    assert [one.name for one in agent.list_objects()] == ["mug", "кружка'; --", "皿"]
    assert agent.ask_object(see("plate", 1)).category == "皿"


def test_a_lesson_survives_the_death_of_its_process(agent, see):
    np.save("mug.npy", see("mug").points)
    script = """import os, numpy, tutee
tutee.Agent().teach_object("mug", tutee.Cloud(numpy.load("mug.npy")))
os._exit(9)"""
    assert agent.ask_object(see("mug", 1)).best is None
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert agent.ask_object(see("mug", 1)).category == "mug"


def test_a_correction_moves_a_mistaken_lesson_and_undo_moves_it_back(agent, see):
    agent.teach_object("can", see("can"))
    agent.teach_object("can", see("mug"))
    agent.correct_object("mug", see("mug"))
    assert agent.list_objects() == [Category("can", 1), Category("mug", 1)]
    assert agent.ask_object(see("mug", 1)).category == "mug"
    agent.undo()
    assert agent.list_objects() == [Category("can", 2)]
    assert agent.ask_object(see("mug", 1)).category == "can"


def test_a_correction_holds_against_earlier_captures_of_the_same_scene(agent, see):
    rng, points = np.random.default_rng(0), see("cup").points

    def capture():
        return Cloud(points + rng.normal(0, 3e-4, points.shape))

    for _ in range(4):
        agent.teach_object("mug", capture())
    agent.teach_object("mug", see("mug"))
    agent.correct_object("cup", capture())
    assert agent.list_objects() == [Category("cup", 1), Category("mug", 1)]
    assert [agent.ask_object(capture()).category for _ in range(5)] == ["cup"] * 5


def test_a_correction_keeps_the_lessons_about_a_twin_elsewhere(agent, see):
    agent.teach_object("mine", see("can"))
    agent.correct_object("yours", Cloud(see("can").points + np.array([0.2, 0, 0])))
    assert agent.list_objects() == [Category("mine", 1), Category("yours", 1)]
    assert agent.ask_object(see("can", 1)).category == "yours"
    agent.forget_object("yours")
    assert agent.ask_object(see("can", 1)).category == "mine"


def test_traits_follow_a_rename_and_go_with_the_category(agent, see):
    agent.teach_object("mug", see("mug"))
    agent.set_object("Mug", affordances=["Pour", "contain"], properties="empty")
    agent.set_object("mug", properties=["clean"], remove=["contain"])
    agent.rename("category", "mug", "Beaker")
    described = [Category("beaker", 1, ("pour",), ("clean", "empty"))]
    assert agent.list_objects() == described
    with pytest.raises(Unknown, match="beaker"):
        agent.set_object("mug", properties=["full"])
    with pytest.raises(Unknown, match="pour"):
        agent.set_object("beaker", remove=["pur"])
    with pytest.raises(BadInput):
        agent.set_object("beaker")
    agent.forget_object("beaker")
    assert agent.ask_object(see("mug")).best is None
    agent.undo()
    assert agent.list_objects() == described


names = st.sampled_from(SORTS)
steps = st.one_of(
    st.tuples(st.sampled_from(["teach_object", "correct_object"]), names, names),
    st.tuples(st.just("rename"), st.just("category"), names, names),
    st.tuples(st.just("forget_object"), names),
    st.sampled_from([("undo",), ("redo",)]),
)


@settings(max_examples=15)
@given(st.lists(st.lists(steps, min_size=1, max_size=4), min_size=2, max_size=5))
def test_a_running_agent_answers_as_a_fresh_one_whatever_another_does(see, bursts):
    with tempfile.TemporaryDirectory() as folder:
        writer, reader = Agent(folder), Agent(folder)
        for sort in SORTS[:2]:
            writer.teach_object(sort, see(sort, 2))
        for burst in bursts:
            for verb, *arguments in burst:
                if verb in ("teach_object", "correct_object"):
                    arguments[1] = see(arguments[1])
                try:
                    getattr(writer, verb)(*arguments)
                except TuteeError as error:
                    assert error.reason.startswith(("unknown_category", "name_taken", "nothing_to"))
            for sort in SORTS[:2]:
                running, fresh = (one.ask_object(see(sort)) for one in (reader, Agent(folder)))
                assert (running.category, running.best) == (fresh.category, fresh.best)
                assert running.confidence == pytest.approx(fresh.confidence)


def test_threads_may_teach_and_ask_at_once(agent, see):
    def lesson(sort, cloud):
        agent.correct_object(sort, cloud)
        return agent.ask_object(cloud).category

    with ThreadPoolExecutor(4) as pool:
        clouds = [see(sort, view) for view in range(3) for sort in SORTS]
        assert tuple(pool.map(lesson, SORTS * 3, clouds)) == SORTS * 3


def test_a_new_descriptor_is_rebuilt_from_the_stored_views_once(agent, see, monkeypatch):
    for sort in SORTS:
        agent.teach_object(sort, see(sort))
    described, describe = [], catalogue.describe

    def another(view):
        described.append(view)
        return -describe(view)

    monkeypatch.setattr(catalogue, "describe", another)
    monkeypatch.setattr(catalogue, "description_version", lambda: "next")
    for _ in range(2):
        assert Agent().ask_object(see("hammer", 1)).category == "hammer"
    assert len(described) == len(SORTS) + 2


def test_kinds_are_separate_and_extra_numbers_count(agent, see):
    def height(view):
        return 50 * view.cloud.points[:, 2:].max(axis=0)

    shelves, mug = Catalogue(agent.memory, "shelf", height), see("mug")
    shelves.teach("low", mug)
    shelves.teach("high", Cloud(mug.points + np.array([0, 0, 0.1])))
    assert shelves.ask(see("mug", 1)).category == "low"
    assert shelves.ask(Cloud(mug.points + np.array([0, 0, 0.5]))).category is None
    assert agent.ask_object(mug).best is None


def test_any_learner_can_answer_from_the_stored_views(agent, see):
    for sort in SORTS:
        agent.teach_object(sort, see(sort))
    assert agent.ask_object(see("hammer"), learner="GOOD").category == "hammer"


def test_a_correction_retracts_a_lesson_from_an_earlier_noisy_frame(agent):
    table = {"objects": [{"name": "cup", "category": "cup", "at": (0.64, -0.02)}]}
    cell = open_sim(SceneFile.model_validate(table))
    for _ in range(6):
        agent.teach_object("vase", cell.look().objects[0].cloud)
        agent.correct_object("cup", cell.look().objects[0].cloud)
        assert [category.name for category in agent.list_objects()] == ["cup"]


def test_a_stored_view_that_cannot_be_described_is_passed_over(agent, see):
    with agent.memory.change("an earlier version's lesson") as change:
        change.add("category", "speck", "view", Payload({}, {"points": np.zeros((3, 3))}))
    agent.teach_object("mug", see("mug"))
    assert agent.ask_object(see("mug", 1)).category == "mug"
    agent.forget_object("mug")
    assert agent.ask_object(see("mug", 1)).best is None


def test_a_category_cannot_take_the_name_of_a_region(agent, see):
    agent.teach_region("mat", 0.5, 0, 0.2, 0.2)
    for verb in (agent.teach_object, agent.correct_object):
        with pytest.raises(BadInput, match="region"):
            verb("Mat", see("plate"))
