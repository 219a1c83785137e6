import json
import pickle
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from fuzzing import altered, altered_array, damaged, rounds

from tutee import Agent, BadInput, Cloud
from tutee.concepts.records import find_lesson
from tutee.memory.export_file import read_export, write_export
from tutee.memory.records import KINDS, Payload

FORMAT_1 = Path(__file__).with_name("format1.tutee")


@pytest.fixture
def exported(tmp_path):
    agent = Agent(tmp_path / "theirs")
    agent.teach_region("mat", 0.5, 0.1, 0.2, 0.3)
    agent.teach_region("corner", 0.3, 0.3, 0.1, 0.1)
    agent.export_memory(tmp_path / "all.tutee")
    return tmp_path / "all.tutee"


def test_an_import_is_one_step_of_undo_and_repeats_harmlessly(cli, exported):
    assert cli("memory", "import", exported)["imported"] == [
        ["region", "corner"],
        ["region", "mat"],
    ]
    assert Agent().list_regions()[1].width == 0.2
    cli("undo")
    assert Agent().list_regions() == []
    cli("memory", "import", exported)
    assert cli("memory", "import", exported)["imported"] == []
    cli("undo")
    assert len(Agent().list_regions()) == 2


def test_a_clash_imports_nothing_until_told_what_to_do(cli, exported):
    agent = Agent()
    agent.teach_region("mat", 0.4, 0, 0.1, 0.1)
    assert cli("memory", "import", exported, status=2)["clashes"] == [["region", "mat"]]
    assert [region.x for region in agent.list_regions()] == [0.4]
    cli("memory", "import", exported, "--on-clash", "skip")
    assert [region.x for region in agent.list_regions()] == [0.3, 0.4]
    cli("memory", "import", exported, "--on-clash", "replace")
    assert [region.x for region in agent.list_regions()] == [0.3, 0.5]


def test_an_export_follows_needs_and_leaves_out_local_paths(cli, exported, tmp_path):
    cli("memory", "import", exported)
    with Agent().memory.change("a task") as change:
        data = {"needs": [["region", "mat"]], "local": {"meshes": "/secret/folder"}}
        change.add("task", "tidy", "note", Payload(data, {"x": np.ones(3)}))
    reply = cli("memory", "export", "tidy.tutee", "Tidy")
    assert reply["exported"] == [["region", "mat"], ["task", "tidy"]]
    assert b"secret" not in (tmp_path / "tidy.tutee").read_bytes()
    assert cli("memory", "export", "x", "tiddy", status=2)["reason"] == "unknown_name"


def test_a_record_that_cannot_be_read_back_spoils_the_whole_import(cli, tmp_path):
    theirs = Agent(tmp_path / "theirs")
    theirs.teach_region("mat", 0.5, 0.1, 0.2, 0.3)
    with theirs.memory.change("nonsense") as change:
        change.add("concept", "near", "answer", Payload({"lesson": 1}))
    theirs.export_memory("odd.tutee")
    assert cli("memory", "import", "odd.tutee", status=2)["reason"] == "bad_export"
    assert Agent().list_regions() == []


def test_what_was_forgotten_stays_behind(cli, tmp_path):
    agent = Agent()
    agent.teach_region("mat", 0.5, 0.1, 0.123456, 0.3)
    agent.teach_region("mat", 0.5, 0.1, 0.2, 0.3)
    agent.teach_region("secret", 0.3, 0.3, 0.1, 0.1)
    agent.forget_region("secret")
    assert cli("memory", "export", "all.tutee")["exported"] == [["region", "mat"]]
    content = (tmp_path / "all.tutee").read_bytes()
    assert b"secret" not in content and b"123456" not in content


def test_a_task_brings_what_it_depends_on_and_no_more(cli, tmp_path):
    cli("memory", "import", FORMAT_1)
    assert cli("memory", "export", "serve.tutee", "serve")["exported"] == [
        ["category", "can"],
        ["category", "mug"],
        ["concept", "near"],
        ["task", "serve"],
    ]
    assert b"from_camera" not in (tmp_path / "serve.tutee").read_bytes()


def test_an_export_replaces_only_an_export(cli, exported, own_memory, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert cli("memory", "export", "notes.txt", status=2)["reason"] == "already_exists"
    assert (tmp_path / "notes.txt").read_text() == "mine"
    cli("memory", "export", own_memory / "memory.sqlite-wal", status=2)
    cli("memory", "export", exported)
    assert cli("memory", "import", exported)["imported"] == []


def test_a_region_clashes_with_a_category_of_its_name(cli):
    agent = Agent()
    agent.teach_region("mug", 0.5, 0.1, 0.2, 0.3)
    assert cli("memory", "import", FORMAT_1, status=2)["clashes"] == [["region", "mug"]]
    cli("memory", "import", FORMAT_1, "--on-clash", "skip")
    assert [each.name for each in agent.list_objects()] == ["can"]
    cli("memory", "import", FORMAT_1, "--on-clash", "replace")
    assert [each.name for each in agent.list_regions()] == ["mat"]


def test_an_import_writes_only_the_memory_and_brings_no_path(cli, own_memory, tmp_path):
    items = read_export(FORMAT_1)
    write_export(tmp_path / "odd.tutee", {("region", "../../up"): items["region", "mat"]})
    cli("memory", "import", "odd.tutee")
    assert {file.parent for file in tmp_path.rglob("*")} == {tmp_path, own_memory}
    assert len([*tmp_path.iterdir()]) == 2
    for key, value in (("meshes", "folder"), ("local", {"meshes": "folder"})):
        lesson = Payload({**items["concept", "behind"][0][1].data, key: value})
        write_export(tmp_path / "odd.tutee", {("concept", "behind"): [("lesson", lesson)]})
        assert cli("memory", "import", "odd.tutee", status=2)["reason"] == "bad_export"


def test_a_pickle_is_not_run(cli, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, ("ran", "w")

    (tmp_path / "odd.tutee").write_bytes(pickle.dumps(Trap()))
    assert cli("memory", "import", "odd.tutee", status=2)["reason"] == "bad_export"
    assert not (tmp_path / "ran").exists()


def test_a_damaged_file_is_refused_or_read_right(exported, tmp_path):
    agent, theirs = Agent(), Agent(tmp_path / "theirs").list_regions()
    for rng in rounds(150):
        (tmp_path / "damaged").write_bytes(damaged(exported.read_bytes(), rng))
        try:
            agent.import_memory(tmp_path / "damaged")
        except BadInput:
            assert agent.list_regions() == []
        else:
            assert agent.list_regions() == theirs
            agent.undo()


@pytest.mark.parametrize("kind", KINDS)
def test_a_malformed_record_is_refused_or_usable(kind, tmp_path):
    """The checksum is right, as in a file that another program wrote."""
    items = {item: parts for item, parts in read_export(FORMAT_1).items() if item[0] == kind}
    cloud = Cloud(**read_export(FORMAT_1)["category", "mug"][0][1].arrays)
    agent, refused = Agent(), 0
    for rng in rounds(15):
        item = rng.choice(sorted(items))
        parts = [*items[item]]
        part = rng.choice(sorted({part for part, _ in parts}))
        at = rng.choice([at for at, each in enumerate(parts) if each[0] == part])
        data, arrays = parts[at][1].data, {**parts[at][1].arrays}
        if arrays and rng.random() < 0.5:
            key = rng.choice(sorted(arrays))
            arrays[key] = altered_array(arrays[key], rng)
        elif not isinstance(data := altered(data, rng), dict):
            continue
        parts[at : at + 1] = [(part, Payload(data, arrays))] * rng.choice([1] * 8 + [0, 2])
        write_export(tmp_path / "odd.tutee", {item: parts})
        try:
            taken = agent.import_memory(tmp_path / "odd.tutee")
        except BadInput:
            refused += 1
        else:
            use(agent, taken, cloud)
            if taken:
                agent.undo()
        assert agent.memory.counts(kind) == {}
    assert refused


def use(agent, items, cloud):
    agent.export_memory("again.tutee")
    for kind, name in items:
        if kind == "category":
            assert np.isfinite(agent.ask_object(cloud).confidence)
            json.dumps([asdict(each) for each in agent.list_objects()])
        elif kind == "affordance":
            assert np.isfinite(agent.ask_affordance(cloud).confidence)
        elif kind == "grasp":
            assert all(f"{each.width:.2f}{each.tilt_deg:.0f}" for each in agent.list_grasps())
        elif kind == "region":
            assert all(np.isfinite(each.body.pose).all() for each in agent.list_regions())
        elif kind == "task":
            assert agent.show_task(name).schemata
        elif name in agent.concept_names():
            assert len(set(find_lesson(agent.memory, name, finished=True).labels)) == 2
