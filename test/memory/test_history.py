"""Undo takes back what the user means, and no change leaves a task or a name in a bad state."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tutee import Agent, BadInput, CannotDo, Cloud
from tutee.memory.records import Payload

HERE = Path(__file__).parent


@pytest.fixture
def agent(own_memory):
    """On a memory of format 1, in which the task `serve` needs can, mug and near."""
    own_memory.mkdir()
    shutil.copy(HERE / "format1.sqlite", own_memory / "memory.sqlite")
    return Agent()


def view_of(agent, name):
    return Cloud(**agent.memory.records("category", name, "view")[0].arrays)


def regions(agent):
    return [region.name for region in agent.list_regions()]


def test_undo_names_its_change_beforehand_and_redo_brings_it_back(agent, cli):
    cli("region", "teach", "tray", "0.5,0,0.1,0.1")
    planned = cli("undo", "--plan-only")
    assert "tray" in planned["would_undo"] and regions(agent) == ["mat", "tray"]
    assert cli("undo")["change"] == planned["change"] and regions(agent) == ["mat"]
    assert "tray" in cli("redo", "--plan-only")["would_redo"] and regions(agent) == ["mat"]
    assert "tray" in cli("redo")["redone"] and regions(agent) == ["mat", "tray"]
    cli("undo")
    cli("region", "teach", "shelf", "0.5,0,0.1,0.1")
    assert cli("redo", status=1)["reason"] == "nothing_to_redo"
    assert cli("undo", "--change", 10**30, status=1)["reason"] == "nothing_to_undo"


def test_redo_ends_at_a_change_by_a_version_that_knows_no_redo(agent):
    agent.undo()
    with closing(sqlite3.connect(agent.memory.file)) as older, older:
        older.execute("INSERT INTO change (summary) VALUES ('a lesson')")
    with pytest.raises(CannotDo, match="Nothing was undone"):
        agent.redo()


def test_one_very_change_is_undone_and_later_lessons_stay(agent):
    agent.forget_region("mat")
    number, other = agent.memory.own_change, Agent()
    other.teach_region("tray", 0.5, 0, 0.1, 0.1)
    assert "mat" in agent.undo(number) and regions(agent) == ["mat", "tray"]
    with pytest.raises(CannotDo, match="already"):
        agent.undo(number)
    assert "mat" in agent.redo() and regions(agent) == ["tray"]
    assert "tray" in agent.undo()


@pytest.mark.parametrize(
    "later",
    [
        lambda other: other.teach_region("mat", 0.4, 0, 0.1, 0.1),
        lambda other: other.teach_object("mat", view_of(other, "can")),
        lambda other: other.set_object("can", also="mat"),
    ],
)
def test_a_change_on_which_a_later_one_depends_is_not_undone(agent, later):
    agent.forget_region("mat")
    later(Agent())
    before = regions(agent), agent.list_objects()
    with pytest.raises(CannotDo) as refusal:
        agent.undo(agent.memory.own_change)
    assert refusal.value.reason == "changed_since"
    assert (regions(agent), agent.list_objects()) == before


def test_a_rename_to_the_same_name_is_what_undo_then_takes_back(agent):
    agent.teach_region("tray", 0.5, 0, 0.1, 0.1)
    agent.rename("region", "tray", "Tray")
    assert "renaming" in agent.undo() and regions(agent) == ["mat", "tray"]


@pytest.mark.parametrize(
    "kind, name", [("concept", "near"), ("category", "mug"), ("region", "tray")]
)
def test_what_a_task_needs_cannot_be_forgotten_renamed_or_undone(agent, kind, name):
    agent.teach_region("tray", 0.5, 0, 0.1, 0.1)
    taught = agent.memory.own_change
    with agent.memory.change("a task") as change:
        change.add("task", "tidy", "demonstration", Payload({"needs": [["region", "tray"]]}))
    for attempt in (lambda: agent.forget(kind, name), lambda: agent.rename(kind, name, "other")):
        with pytest.raises(BadInput) as refusal:
            attempt()
        assert refusal.value.reason == "name_in_use"
    with pytest.raises(CannotDo, match="a task"):
        agent.undo(taught)
    assert (kind, name) in agent.export_memory("tasks.tutee", ["serve", "tidy"])
    agent.forget_task("serve")
    agent.forget_task("tidy")
    agent.forget(kind, name)


def test_an_import_cannot_replace_what_a_task_needs_by_another_kind(agent, tmp_path):
    theirs = Agent(tmp_path / "theirs")
    theirs.teach_region("mug", 0.5, 0, 0.1, 0.1)
    theirs.export_memory("theirs.tutee")
    with pytest.raises(BadInput, match="serve"):
        agent.import_memory("theirs.tutee", "replace")


def test_a_correction_may_take_the_last_view_of_what_a_task_needs(agent):
    for record in agent.memory.records("category", "can", "view"):
        agent.correct_object("tin", Cloud(**record.arrays))
    assert {each.name: each.views for each in agent.list_objects()}["can"] == 0
    assert ("category", "can") in agent.export_memory("serve.tutee", ["serve"])


def test_a_second_name_is_kept_like_the_rest(agent, cli, tmp_path):
    agent.forget_task("serve")
    assert "also called cup" in cli("object", "set", "mug", "--also", "Cup")["message"]
    assert agent.teach_object("cup", view_of(agent, "mug")).category == "mug"
    agent.set_object("cup", also=["beaker"])
    agent.rename("category", "mug", "beaker")
    described = agent.list_objects()[0]
    assert (described.name, described.also, described.affordances) == (
        "beaker",
        ("cup",),
        ("pour",),
    )
    agent.export_memory("all.tutee")
    theirs = Agent(tmp_path / "theirs")
    theirs.import_memory("all.tutee")
    assert theirs.list_objects()[0] == described
    assert agent.set_object("beaker", remove="cup").also == ()
    agent.undo()
    assert agent.list_objects()[0] == described


def test_a_name_has_one_meaning(agent, tmp_path):
    agent.forget_task("serve")
    agent.set_object("mug", also="cup")
    for attempt in (
        lambda: agent.set_object("can", also="cup"),
        lambda: agent.set_object("can", also="mug"),
        lambda: agent.set_object("can", also="mat"),
        lambda: agent.rename("category", "can", "cup"),
        lambda: agent.rename("region", "mat", "cup"),
        lambda: agent.teach_region("cup", 0.5, 0, 0.1, 0.1),
    ):
        with pytest.raises(BadInput) as refusal:
            attempt()
        assert refusal.value.reason == "name_taken"
    agent.export_memory("mug.tutee", ["mug"])
    theirs = Agent(tmp_path / "theirs")
    theirs.teach_object("cup", view_of(agent, "can"))
    for policy, reason in (("refuse", "name_clash"), ("replace", "name_taken")):
        with pytest.raises(BadInput) as refusal:
            theirs.import_memory("mug.tutee", policy)
        assert refusal.value.reason == reason
    assert theirs.import_memory("mug.tutee", "skip") == []
    assert [each.name for each in theirs.list_objects()] == ["cup"]
