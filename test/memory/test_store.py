import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import TuteeError
from tutee.memory import history
from tutee.memory.records import Payload
from tutee.memory.store import Memory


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
def test_undo_and_redo_retrace_every_change(tmp_path_factory, steps):
    memory, states = Memory(tmp_path_factory.mktemp("memory")), []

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
            states.append(before)
        except TuteeError:
            assert content() == before
    states.append(content())
    for before in reversed(states[:-1]):
        revision = memory.revision("region")
        memory.undo()
        assert content() == before and memory.revision("region") > revision
    with pytest.raises(TuteeError, match="nothing to undo"):
        memory.undo()
    for after in states[1:]:
        memory.redo()
        assert content() == after
    with pytest.raises(TuteeError, match="Nothing was undone"):
        memory.redo()


def test_old_changes_expire_and_their_records_stay(monkeypatch):
    monkeypatch.setattr(history, "UNDO_DEPTH", 2)
    memory = Memory()
    for name in "abcd":
        add(memory, name)
    assert [memory.undo().summary, memory.undo().summary] == ["add d", "add c"]
    with pytest.raises(TuteeError):
        memory.undo()
    assert list(memory.counts("region")) == ["a", "b"]


def test_undo_after_a_change_of_nothing_spares_the_change_before():
    memory = Memory()
    add(memory, "mat")
    with memory.change("nothing, in a file name that is not UTF-8: \udcff"):
        pass
    assert memory.undo().summary.startswith("nothing") and memory.counts("region") == {"mat": 1}


def test_a_folder_may_have_any_name(tmp_path):
    add(Memory("a?mode=ro#%20 é"), "mat")
    assert Memory(tmp_path / "a?mode=ro#%20 é").counts("region") == {"mat": 1}
