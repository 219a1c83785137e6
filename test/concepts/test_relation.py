import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee import BadInput
from tutee.concepts.relation import concept_name, parse_chain

chains = st.recursive(
    st.sampled_from(["near", "in front of", "nothing", "android", "近い"]),
    lambda inner: (
        st.tuples(st.just("not"), st.lists(inner, min_size=1, max_size=1))
        | st.tuples(st.sampled_from(["and", "or"]), st.lists(inner, min_size=2, max_size=3))
    ),
    max_leaves=6,
)


def written(chain):
    if isinstance(chain, str):
        return chain
    operator, parts = chain[0], [written(part) for part in chain[1]]
    return f"(not {parts[0]})" if operator == "not" else f"({f' {operator} '.join(parts)})"


@given(chains)
def test_a_written_chain_reads_back(chain):
    assert parse_chain(written(chain)) == chain


def test_not_binds_tighter_than_and_than_or():
    assert parse_chain("a OR not B and c") == ("or", ["a", ("and", [("not", ["b"]), "c"])])


@pytest.mark.parametrize(
    "text", ["", "near and", "(near", "near)", "and", "near not front", "(" * 5000]
)
def test_a_broken_chain_is_refused(text):
    with pytest.raises(BadInput) as refusal:
        parse_chain(text)
    assert refusal.value.reason == "bad_relation"


@given(st.lists(st.sampled_from(["and", "or", "not", "(", ")", " "]) | st.text(max_size=3)))
def test_any_name_that_is_accepted_reads_as_itself(pieces):
    text = "".join(pieces)
    with contextlib.suppress(BadInput):
        parse_chain(text)
    try:
        name = concept_name(text)
    except BadInput:
        return
    assert parse_chain(name) == name
