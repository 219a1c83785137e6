import shutil
from pathlib import Path

import numpy as np
import pytest

from tutee import Agent, Body, Cloud, State
from tutee.geometry.poses import make_pose

HERE = Path(__file__).parent


@pytest.mark.parametrize("travelled", [False, True])
def test_a_memory_of_format_1_opens_whole(own_memory, travelled):
    """The two files stand for users' memories and exports: never write them again."""
    if travelled:
        Agent().import_memory(HERE / "format1.tutee")
    else:
        own_memory.mkdir()
        shutil.copy(HERE / "format1.sqlite", own_memory / "memory.sqlite")
    agent = Agent()

    size, near = np.full(3, 0.08), agent.concept("near")
    states = [
        State(Body(make_pose(None, (x, 0, 0)), size), Body(np.eye(4), size)) for x in (0.1, 0.3)
    ]
    assert [near.score_state(state) > 0.5 for state in states] == [True, False]
    assert [answer.label for answer in agent.begin_lesson("behind").stored.answers] == [True]
    for view in agent.memory.records("category", part="view"):
        assert agent.ask_object(Cloud(**view.arrays)).category == view.name
    assert [(each.name, list(each.affordances)) for each in agent.list_objects()] == [
        ("can", []),
        ("mug", ["pour"]),
    ]
    assert [grasp.affordance for grasp in agent.list_grasps()] == ["from above"]
    assert [(region.name, region.width) for region in agent.list_regions()] == [("mat", 0.2)]
    assert "near" in agent.show_task("serve").schemata[0]
    assert "pick-up" in agent.show_task("towers").schemata[0]
    if not travelled:
        assert [agent.undo(), agent.undo()][1] == "forget the region gone"
        assert len(agent.list_regions()) == 2
