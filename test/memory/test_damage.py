import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fuzzing import rounds

from tutee import Agent, BadInput
from tutee.memory import schema
from tutee.memory.records import KINDS
from tutee.memory.store import Memory

PAGE = 4096


@pytest.fixture
def file(own_memory):
    agent = Agent()
    agent.import_memory(Path(__file__).with_name("format1.tutee"))
    agent.memory.close()
    return own_memory / "memory.sqlite"


def run_sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(statement)


def files_beside(file):
    """The -shm file is SQLite's scratch space."""
    return {each: each.read_bytes() for each in file.parent.iterdir() if "-shm" not in each.name}


def refusal(cli, file):
    before = files_beside(file)
    commands = [("undo",), ("object", "list"), ("region", "teach", "new", "0.5,0,0.1,0.1")]
    (reason,) = {cli(*command, status=2)["reason"] for command in commands}
    assert files_beside(file) == before
    return reason


def everything(folder):
    with closing(Memory(folder)) as memory:
        return [
            (each.name, each.part, each.data, {key: a.tobytes() for key, a in each.arrays.items()})
            for kind in KINDS
            for each in memory.records(kind)
        ]


@pytest.mark.parametrize(
    "statement, reason",
    [
        ("PRAGMA user_version = 2", "newer_memory"),
        ("PRAGMA application_id = 99", "bad_memory"),
        ("DROP TABLE revision", "damaged_memory"),
        ("UPDATE record SET data = '{\"x\": ' WHERE kind = 'region'", "damaged_memory"),
        ("UPDATE record SET data = replace(data, '0.2', '0.3')", "damaged_memory"),
        ("UPDATE record SET arrays = substr(arrays, 1, 300) WHERE part = 'view'", "damaged_memory"),
        ("UPDATE record SET arrays = x'00' WHERE part = 'view'", "damaged_memory"),
        ("UPDATE record SET arrays = 7 WHERE part = 'view'", "damaged_memory"),
    ],
)
def test_an_altered_memory_is_refused_untouched(cli, file, statement, reason):
    run_sql(file, statement)
    assert refusal(cli, file) == reason


@pytest.mark.parametrize("kept", [0, 50, PAGE, 20 * PAGE, -PAGE, -100])
def test_a_cut_off_memory_is_refused_untouched(cli, file, kept):
    file.write_bytes(file.read_bytes()[:kept])
    assert refusal(cli, file) == "damaged_memory"


def test_a_file_that_is_not_sqlite_is_refused_untouched(cli, file):
    file.write_text("Some notes of mine.\n" * 100)
    assert refusal(cli, file) == "damaged_memory"


def test_the_log_of_a_crash_is_left_untouched_too(cli, file, tmp_path):
    with closing(sqlite3.connect(file, isolation_level=None)) as newer:
        newer.execute("PRAGMA user_version = 2")
        shutil.copytree(file.parent, tmp_path / "crashed")
    shutil.copytree(tmp_path / "crashed", file.parent, dirs_exist_ok=True)
    assert refusal(cli, file) == "newer_memory"
    file.unlink()
    assert refusal(cli, file) == "damaged_memory"


def test_a_running_agent_stops_at_a_newer_format(file):
    agent = Agent()
    run_sql(file, "PRAGMA user_version = 2")
    with pytest.raises(BadInput, match="Upgrade"):
        agent.forget_region("mat")


def test_a_large_memory_is_checked_as_it_is_read(file, monkeypatch):
    monkeypatch.setattr(schema, "_MOST_BYTES_CHECKED_WHOLE", 0)
    run_sql(file, "UPDATE record SET data = replace(data, '0.2', '0.3') WHERE kind = 'region'")
    agent = Agent()
    with pytest.raises(BadInput, match="checksum"):
        agent.list_regions()


def test_overwritten_bytes_are_refused_untouched_or_harmless(file):
    sound, expected, refused = file.read_bytes(), everything(file.parent), 0
    for rng in rounds(100):
        size = rng.choice([1, 1, 4, 100, PAGE])
        at = rng.randrange(rng.choice([100, PAGE, len(sound), len(sound)])) // size * size
        content = sound[:at] + rng.choice([bytes, rng.randbytes])(size) + sound[at + size :]
        file.write_bytes(content)
        try:
            assert everything(file.parent) == expected
        except BadInput:
            refused += 1
            assert files_beside(file) == {file: content}
    assert refused > 20
