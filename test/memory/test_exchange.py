import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tutee import Agent, BadInput
from tutee.memory.records import Payload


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


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255), st.booleans())
def test_a_damaged_file_is_refused_or_read_right(exported, tmp_path, where, byte, cut):
    content = bytearray(exported.read_bytes())
    at = int(where * len(content))
    content[at : None if cut else at + 1] = [byte]
    (tmp_path / "damaged").write_bytes(content)
    agent = Agent()
    try:
        agent.import_memory(tmp_path / "damaged")
    except BadInput:
        assert agent.list_regions() == []
    else:
        assert agent.list_regions() == Agent(tmp_path / "theirs").list_regions()
        agent.undo()
