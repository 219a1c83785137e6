import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import TuteeError
from tutee.memory import store
from tutee.memory.records import Payload
from tutee.memory.store import Memory

WRITER = """
import sys, numpy as np
from tutee.memory.records import Payload
from tutee.memory.store import Memory
memory = Memory(sys.argv[1])
for number in range(int(sys.argv[3])):
    with memory.change("both") as change:
        for part in "ab":
            change.add("region", sys.argv[2], part, Payload({"n": number}, {"x": np.ones(9000)}))
    print(number, flush=True)
"""


def writer(folder, name, count, before=""):
    command = [sys.executable, "-c", before + WRITER, folder, name, str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def numbers(folder, name, part):
    return [record.data["n"] for record in Memory(folder).records("region", name, part)]


def add(memory, name, **data):
    with memory.change(f"add {name}") as change:
        change.add("region", name, "patch", Payload(data, {"x": np.arange(6.0).reshape(2, 3).T}))


def test_a_record_reads_back_in_another_connection(own_memory):
    add(Memory(), "'; DROP TABLE record; --", width=0.25)
    (record,) = Memory(own_memory).records("region")
    assert (record.name, record.data) == ("'; DROP TABLE record; --", {"width": 0.25})
    assert record.arrays["x"].tolist() == [[0, 3], [1, 4], [2, 5]]


@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "forget", "rename"]), *[st.sampled_from("abc")] * 2),
        max_size=8,
    )
)
def test_undo_retraces_every_change(tmp_path_factory, steps):
    memory, history = Memory(tmp_path_factory.mktemp("memory")), []

    def content():
        return [(record.name, record.data) for record in memory.records("region")]

    for number, (verb, name, other) in enumerate(steps):
        before = content()
        try:
            with memory.change(verb) as change:
                if verb == "add":
                    change.add("region", name, "patch", Payload({"n": number}))
                else:
                    getattr(change, verb)("region", name, *[other] * (verb == "rename"))
            history.append(before)
        except TuteeError:
            assert content() == before
    for before in reversed(history):
        revision = memory.revision("region")
        memory.undo()
        assert content() == before and memory.revision("region") > revision
    with pytest.raises(TuteeError, match="nothing to undo"):
        memory.undo()


def test_old_changes_expire_and_their_records_stay(monkeypatch):
    monkeypatch.setattr(store, "UNDO_DEPTH", 2)
    memory = Memory()
    for name in "abcd":
        add(memory, name)
    assert [memory.undo(), memory.undo()] == ["add d", "add c"]
    with pytest.raises(TuteeError):
        memory.undo()
    assert list(memory.counts("region")) == ["a", "b"]


def test_four_writers_create_and_fill_one_memory(own_memory):
    writers = [writer(own_memory, name, 25) for name in "wxyz"]
    assert [each.communicate()[1] for each in writers] == [""] * 4
    assert all(numbers(own_memory, name, "b") == [*range(25)] for name in "wxyz")


def test_a_kill_loses_nothing_acknowledged_and_halves_nothing(own_memory):
    for round_ in range(8):
        process = writer(own_memory, f"r{round_}", 10**6)
        first = process.stdout.readline()
        time.sleep(random.Random(round_).uniform(0, 0.03))
        process.kill()
        acknowledged = (first + process.stdout.read()).split()
        process.communicate()
        kept = numbers(own_memory, f"r{round_}", "a")
        assert kept == numbers(own_memory, f"r{round_}", "b")
        assert len(kept) >= len(acknowledged) > 0


def test_a_full_disk_is_reported_and_loses_nothing(own_memory):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    printed, errors = writer(own_memory, "full", 100, limit).communicate()
    assert "free disk" in errors
    assert numbers(own_memory, "full", "b") == [int(line) for line in printed.split()] != []


@pytest.mark.parametrize("reason", ["newer_memory", "damaged_memory", "bad_memory"])
def test_a_memory_that_cannot_be_read_is_left_untouched(own_memory, cli, reason):
    with closing(Memory()) as memory:
        add(memory, "mat")
    file = own_memory / "memory.sqlite"
    if reason == "damaged_memory":
        file.write_bytes(b"garbage!" * 20 + file.read_bytes()[160:])
    else:
        with closing(sqlite3.connect(file)) as connection:
            connection.execute(
                f"PRAGMA {'user_version' if reason == 'newer_memory' else 'application_id'} = 99"
            )
    before = file.read_bytes()
    assert cli("undo", status=2)["reason"] == reason
    assert file.read_bytes() == before
