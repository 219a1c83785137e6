import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import TuteeError
from tutee.memory import store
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


def test_a_change_of_nothing_is_no_step_of_undo():
    memory = Memory()
    add(memory, "mat")
    with memory.change("nothing, in a file name that is not UTF-8: \udcff"):
        pass
    assert memory.undo() == "add mat"


def test_a_folder_may_have_any_name(tmp_path):
    add(Memory("a?mode=ro#%20 é"), "mat")
    assert Memory(tmp_path / "a?mode=ro#%20 é").counts("region") == {"mat": 1}
