"""A correction is about an object, not about the spot where it stood."""

import numpy as np
import pytest

from tutee import Agent, Cloud
from tutee.agent.cell import open_sim
from tutee.formats.scene_file import SceneFile
from tutee.objects.traits import Category

SPOTS = [(0.5, 0), (0.35, 0.25), (0.62, -0.2), (0.4, -0.25), (0.65, 0.15), (0.33, 0), (0.5, 0.28)]


@pytest.fixture(scope="module")
def can():
    """One can, as the camera sees it on each of several tables."""
    tables = ({"objects": [{"name": "it", "category": "can", "at": at}]} for at in SPOTS)
    return [open_sim(SceneFile.model_validate(each)).look().objects[0].cloud for each in tables]


def names(agent, clouds):
    return {agent.ask_object(cloud).category for cloud in clouds}


def painted(cloud, color):
    return Cloud(cloud.points, np.tile(color, (len(cloud), 1)), cloud.viewpoint)


def test_a_correction_holds_at_other_spots_and_in_other_memories(agent, can, see, tmp_path):
    agent.teach_object("bottle", see("bottle"))
    for cloud in can[:2]:
        agent.teach_object("bottle", cloud)
    assert agent.correct_object("can", can[2]).instead_of == ("bottle",)
    assert names(agent, can) == {"can"} and names(agent, [see("bottle", 1)]) == {"bottle"}
    assert agent.ask_object(can[0], learner="good-color-size").category == "can"
    assert agent.list_objects() == [Category("bottle", 3), Category("can", 1)]

    agent.rename("category", "bottle", "flask")
    agent.export_memory("all.tutee")
    theirs = Agent(tmp_path / "theirs")
    theirs.import_memory("all.tutee")
    assert names(agent, can) == names(theirs, can) == {"can"}

    agent.undo()
    agent.undo()
    assert names(agent, can) == {"bottle"}
    agent.redo()
    assert names(agent, can) == {"can"}


def test_the_latest_of_several_corrections_holds(agent, can):
    for name, cloud in zip(("bottle", "jar", "tin", "can"), [*can[:3], can[2]], strict=True):
        agent.correct_object(name, cloud)
        assert names(agent, can) == {name}


def test_a_correction_spares_a_lookalike_of_another_color(agent, can):
    cola, lemonade = ([painted(each, rgb) for each in can] for rgb in ((0.8, 0, 0), (0.8, 0.8, 0)))
    agent.teach_object("cola", cola[0])
    assert agent.correct_object("lemonade", lemonade[1]).instead_of == ()
    assert names(agent, cola) == {"cola"} and names(agent, lemonade) == {"lemonade"}


def test_lookalikes_that_are_both_corrected_both_keep_their_names(agent, can):
    short = [Cloud(each.points * (1, 1, 0.9), each.colors, each.viewpoint) for each in can]
    agent.teach_object("tall", can[0])
    assert agent.correct_object("short", short[1]).instead_of == ("tall",)
    assert agent.correct_object("tall", can[0]).instead_of == ()
    assert [agent.ask_object(each).best for each in (can[0], short[1])] == ["tall", "short"]


def test_a_corrected_affordance_holds_elsewhere_too(agent, can):
    agent.teach_affordance("pinch", can[0])
    agent.correct_affordance("wrap", can[1])
    assert {agent.ask_affordance(cloud).best for cloud in can} == {"wrap"}
