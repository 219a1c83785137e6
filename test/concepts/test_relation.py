import ast
import contextlib
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tutee import BadInput
from tutee.language.chains import concept_name, parse_chain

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


def as_python_reads(node):
    match node:
        case ast.Name(name):
            return name
        case ast.UnaryOp(_, operand):
            return "not", [as_python_reads(operand)]
        case ast.BoolOp(operator, operands):
            return type(operator).__name__.lower(), [*map(as_python_reads, operands)]
    raise SyntaxError


@given(chains, st.data())
def test_with_tokens_left_out_it_accepts_and_groups_as_python_does(chain, data):
    tokens = re.findall(r"\w+|[()]", written(chain).replace("in front of", "front"))
    text = " ".join(token for token in tokens if data.draw(st.integers(0, 7)) < 7)
    assume(not re.search(r"\b(?!(and|or|not)\b)\w+ (?!(and|or|not)\b)\w", text))  # one name to us
    try:
        expected = as_python_reads(ast.parse(text, mode="eval").body)
    except SyntaxError:
        with pytest.raises(BadInput):
            parse_chain(text)
    else:
        assert parse_chain(text) == expected


@given(chains, st.sampled_from(["  ", "\t", "\n", "\u00a0", "\u3000"]), st.booleans())
def test_case_spacing_and_width_do_not_matter(chain, space, wide):
    text = written(chain).upper().replace(" ", space)
    if wide:
        text = text.translate({code: code + 0xFEE0 for code in range(33, 127)})
    assert parse_chain(text) == chain


@pytest.mark.parametrize(
    "text",
    ["", "near and", "(near", "near)", "and", "near not front", "(" * 5000, "not " * 101 + "near"],
    ids=lambda text: text[:20],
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
