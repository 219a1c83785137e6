import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee import BadInput
from tutee.names import canonical_name


@pytest.mark.parametrize(
    "typed", ["Mug ", "\ufeffMUG", "mu\u200bg\u200e", "\uff4d\uff55\uff47\xa0"]
)
def test_what_looks_alike_is_one_name(typed):
    assert canonical_name(typed) == "mug"


@settings(max_examples=300)
@given(st.text(st.characters(categories=["L", "M", "N", "S", "Z", "Cf"]), max_size=6))
def test_a_stored_name_spells_itself(typed):
    try:
        name = canonical_name(typed)
    except BadInput as error:
        assert error.reason == "bad_name"
    else:
        assert canonical_name(name) == name
