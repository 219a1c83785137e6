"""Poses, spots and regions as users type them."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tutee
from tutee.agent.placing import parse_numbers
from tutee.geometry.poses import is_rigid
from tutee.grasping.typed_pose import read_pose

number = st.floats() | st.floats(-1, 1) | st.integers() | st.sampled_from([0, 1, 10**400])
scrap = number | st.text(max_size=4) | st.none() | st.lists(number, max_size=2)
lists = st.sampled_from([2, 6, 7, 16]).flatmap(
    lambda size: st.one_of(st.lists(of, min_size=size, max_size=size) for of in (number, scrap))
)
anything = lists | lists.map(str) | scrap | st.text("0123456789.,-e @[]_\N{MINUS SIGN}")


@pytest.mark.filterwarnings("error")
@given(anything)
def test_anything_is_read_or_refused(typed):
    with suppress(tutee.BadInput):
        assert is_rigid(read_pose(typed))
    with suppress(tutee.BadInput):
        x, y = parse_numbers(typed, "X,Y", "")
        assert np.hypot(x, y) < 5


def test_any_region_is_stored_as_given_or_refused():
    agent = tutee.Agent()

    @given(st.sampled_from(["mat", "2", "@1,1", ""]), *[st.floats(0.1, 1) | scrap] * 5)
    def teach(name, x, y, width, height, yaw):
        with suppress(tutee.BadInput):
            region = agent.teach_region(name, x, y, width, height, yaw)
            assert agent.list_regions() == [region] and is_rigid(region.body.pose)

    teach()


@pytest.mark.parametrize("typed", ["0.5 -0.1", "(0.5, \N{MINUS SIGN}0.1)", "@.5;-.1", (0.5, -0.1)])
def test_every_form_of_a_spot_reads_alike(typed):
    assert parse_numbers(typed, "X,Y", "") == [0.5, -0.1]


@pytest.mark.parametrize("typed", ["0,5 -0,1", "0_1,0", "0.5,,0.1", 0.5, (None, 1), (10**400, 0)])
def test_a_slip_is_not_read_as_another_spot(typed):
    with pytest.raises(tutee.BadInput, match="X,Y in metres"):
        parse_numbers(typed, "X,Y", "")
