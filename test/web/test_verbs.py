"""The verbs that were made for the page."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee.agent.agent import Agent
from tutee.agent.extent import extent
from tutee.concepts.pose_model import PoseModel
from tutee.concepts.records import read_lessons
from tutee.concepts.rules import Condition, Rule
from tutee.errors import BadInput
from tutee.geometry.bodies import Body, State
from tutee.geometry.hulls import volume_and_centroid
from tutee.geometry.isosurface import isosurface
from tutee.geometry.poses import make_pose
from tutee.memory.records import Payload
from tutee.web.wording import Wording

STATE = State(
    Body(make_pose(position=(0.1, 0.1, 0.4)), np.full(3, 0.05)),
    Body(make_pose(position=(0.4, -0.2, 0.35)), np.full(3, 0.05)),
)


def model(*condition):
    return PoseModel([Rule((Condition(*condition),))])


@given(st.floats(4, 7), st.tuples(*[st.floats(8, 11)] * 3))
def test_the_isosurface_of_a_ball_has_its_volume_and_centre(radius, centre):
    grid = np.moveaxis(np.indices((20, 21, 22)), 0, -1)
    volume, found = volume_and_centroid(isosurface(radius - np.linalg.norm(grid - centre, axis=-1)))
    assert volume == pytest.approx(4 / 3 * np.pi * radius**3, rel=0.1)
    assert found == pytest.approx(centre, abs=0.1)


def test_a_distance_holds_in_a_disc_around_the_anchor():
    found = extent(model("distance", False, 0.25), STATE)
    edge = found.edge.reshape(-1, 3) + np.array([0, 0, found.height]) - STATE.anchor.pose[:3, 3]
    assert found.height == 0.4 and np.linalg.norm(edge, axis=1) == pytest.approx(0.25, abs=0.005)
    assert found.patch.area == pytest.approx(np.pi * (0.25**2 - 0.05**2), rel=0.03)
    assert extent(model("off_table", False, 0.1), STATE).height < 0.13
    assert extent(model("distance", False, 5.0), STATE) is True


@pytest.mark.parametrize(("axis", "side"), [("z", "top"), ("x", "front")])
def test_an_attitude_holds_for_a_cone_of_directions(axis, side):
    found = extent(model(f"moving.{axis}@world", False, 0.5, (0.0, 0.0, 1.0)), STATE)
    assert found.side == side
    assert found.directions[:, 2].min() == pytest.approx(np.cos(0.5), abs=0.01)


def test_renaming_keeps_grasps_with_their_affordance_and_tasks_working(own_memory):
    agent = Agent(own_memory)
    agent.teach_region("mat", 0.5, 0, 0.2, 0.2)
    with agent.memory.change("set up") as change:
        for kind, name in (("affordance", "rim"), ("grasp", "rim"), ("category", "cup")):
            change.add(kind, name, "view", Payload())
        change.add("task", "lay", "demonstration", Payload({"needs": [["region", "mat"]]}))
    agent.rename("affordance", "Rim", "Edge")
    assert [vars(each) for each in agent.list_affordances()] == [
        {"name": "edge", "views": 1, "grasps": 1}
    ]
    with pytest.raises(BadInput, match="'lay' uses the region 'mat'"):
        agent.rename("region", "mat", "cloth")
    agent.forget("task", "lay")
    with pytest.raises(BadInput, match="is a category"):
        agent.rename("region", "mat", "cup")
    agent.rename("region", "mat", "cloth")
    assert [region.name for region in agent.list_regions()] == ["cloth"]


def test_discarding_a_lesson_keeps_the_finished_concept(knows_near, own_memory):
    agent = Agent(own_memory)
    lesson = agent.begin_lesson("near", more=True)
    lesson.answer(lesson.query(), True)
    agent.discard_lesson("Near")
    assert [each.finished for each in read_lessons(agent.memory, "near")] == [True]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (
            "Object 1.5 is lost. Check with `tutee look`. Give --fresh.",
            "Object 1.5 is lost. Check the table.",
        ),
        (
            "put the grossmutters (2) at 0.346599,-0.218199",
            "put the Großmutters (2) at the spot at the back left",
        ),
        ("Object 1 can fall (score 0.31). [dropped]", "Can 1 can fall."),
        (
            "Which is 'the can at 1,2 --now'? 1 (@0.50,0.31)",
            "Which is “the can at 1,2 --now”? 1 (on the right)",
        ),
        (
            "Unknown category 'cup'. Known: can, grossmutters.",
            "I do not know the word “cup”. I know: Can, Großmutters.",
        ),
        ("No 'grossmutters' is the task's.", "No “Großmutters” is the task's."),
    ],
)
def test_messages_are_put_in_the_pages_words(own_memory, said, shown):
    words = Wording(Agent(own_memory).memory)
    for typed in ("Großmutters", "Can", "\\g<9>"):
        words.learn(typed)
    words.follow_table({1: "Can 1"}, (1.2, 0))
    assert words.say(said) == shown == words.say(shown)


def test_places_are_told_from_where_the_person_stands(own_memory):
    words = Wording(Agent(own_memory).memory)
    words.follow_table({}, (0.5, 1.0))
    assert [words.place(0.5, 0.3), words.place(0.2, 0)] == ["at the front", "on the right"]
