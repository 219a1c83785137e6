from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tutee.agent.cell import open_sim
from tutee.errors import TuteeError

FIRST = """objects:
  - {name: mug, category: mug, at: [0.5, 0.15], yaw_deg: 30}
  - {name: can, category: can, at: [0.45, -0.2]}
"""
NEXT = """objects:
  - {name: bowl, category: bowl, at: [0.6, 0.2]}
  - {name: can, category: can, at: [0.38, 0.1], yaw_deg: 100}
  - {name: twin, category: can, at: [0.6, -0.05]}
  - {name: mug, category: mug, at: [0.42, -0.22], yaw_deg: 200}
"""


@pytest.fixture
def taught(cli):
    Path("first.yaml").write_text(FIRST)
    Path("next.yaml").write_text(NEXT)
    cli("object", "teach", "@0.5,0.15", "Mug", "--sim", "first.yaml")
    cli("object", "teach", "@0.45,-0.2", "can", "--sim", "first.yaml")


def test_things_taught_once_are_named_in_the_next_scene(cli, taught):
    objects = cli("look", "--sim", "next.yaml", "--picture", "new/seen.png")["objects"]
    objects.sort(key=lambda one: one["centre"][1])
    assert [one["category"] for one in objects] == ["mug", "can", "can", None]
    assert Image.open("new/seen.png").width > 300
    assert cli("object", "question", "--sim", "next.yaml")["id"] == objects[3]["id"]
    cli("object", "correct", objects[3]["id"], "bowl", "--sim", "next.yaml")
    assert cli("object", "ask", "BOWL", "--sim", "next.yaml")["category"] == "bowl"


def test_look_lists_the_relations_that_hold(cli):
    Path("scene.yaml").write_text(FIRST + "  - {name: apple, category: apple, at: [0.45, -0.1]}")
    cli("concept", "teach", "near", "--teacher", "builtin:near", "--queries", 25)
    reply = cli("look", "--sim", "scene.yaml")
    can, apple, _ = (one["id"] for one in sorted(reply["objects"], key=lambda o: o["centre"][1]))
    held = {(one["moving"], one["concept"], one["anchor"]) for one in reply["relations"]}
    assert held == {(can, "near", apple), (apple, "near", can)}


def test_references(agent, see, taught):
    agent.teach_object("hammer", see("hammer"))
    scene = open_sim("next.yaml").look()
    mug = agent.find_object(scene, " MUG")
    for reference in (mug.id, f" {mug.id} ", "@0.42,-0.22", "@ .44, \N{MINUS SIGN}.2"):
        assert agent.find_object(scene, reference) is mug
    for reference, reason in {
        "can": "ambiguous_object",
        "hammer": "no_such_object",
        "9": "no_such_object",
        "@0.9,0.9": "no_such_object",
        "mugg": "unknown_category",
        "@0,5,0,1": "bad_reference",
        "@nan,0": "bad_reference",
        "": "bad_name",
    }.items():
        with pytest.raises(TuteeError) as refusal:
            agent.find_object(scene, reference)
        assert refusal.value.reason == reason


def test_a_category_from_files_through_its_life(cli, see):
    for view in range(2):
        np.save(f"{view}.npy", see("pan", view).points)
    assert cli("object", "ask", "0.npy")["category"] is None
    assert cli("object", "teach", "0.npy", "Pan")["views"] == 1
    assert cli("object", "ask", "1.npy")["category"] == "pan"
    assert cli("object", "ask", "1.npy", "--learner", "race")["category"] == "pan"
    cli("object", "set", "pan", "--affordance", "fry", "--property", "hot")
    cli("object", "rename", "pan", "skillet")
    assert cli("object", "forget", "Skillet")["categories"] == []
    cli("undo")
    assert cli("object", "list")["categories"] == [
        {"name": "skillet", "views": 1, "affordances": ["fry"], "properties": ["hot"]}
    ]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("object teach 2 mug", "bad_usage"),
        ("object teach @0.5,0.1 mug", "bad_usage"),
        ("object teach view.pcd", "bad_usage"),
        ("object teach view.pcd mug", "no_such_file"),
        ("object forget mug", "unknown_category"),
        ("look --sim scene.yaml --picture seen.txt", "bad_usage"),
        ("bench objects --data .", "no_views"),
    ],
)
def test_bad_input(cli, arguments, reason):
    assert cli(*arguments.split(), status=2)["reason"] == reason


def test_look_numbers_the_objects_of_a_real_frame(cli, data):
    frame = data / "scenes" / "osd_test45"
    objects = cli("look", "--frame", frame)["objects"]
    assert [one["id"] for one in objects] == list(range(1, len(objects) + 1))
    cli("object", "teach", 2, "thing", "--frame", frame)
    assert cli("object", "ask", 2, "--frame", frame)["confidence"] > 0.9


def test_the_benchmark_runs_on_any_folder_of_views(cli, see):
    for sort in ("mug", "fork", "box", "ball"):
        Path("views", sort).mkdir(parents=True)
        for view in range(8):
            np.save(f"views/{sort}/{view}.npy", see(sort, view).points)
    reply = cli("bench", "objects", "--quick", "--data", "views")
    assert (
        reply["results"]["Teaching protocol: views (4 categories)"]["default"]["categories learned"]
        == 4
    )
    assert Path(reply["out"], "protocol.png").exists()
