"""The tabletop domain, solved by the symbolic planner."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from tutee.jobs.ordering import END, PARKED, Needs, order

NUMBERS = range(6)


def fewest_parked(blockers):
    """By trying every set: the others must be able to go one after another."""
    for count in NUMBERS:
        for parked in combinations(blockers, count):
            gone = set(parked)
            while free := {one for one, its in blockers.items() if its <= gone} - gone:
                gone |= free
            if len(gone) == len(blockers):
                return count
    return None


@given(st.lists(st.sets(st.sampled_from(NUMBERS), max_size=2), min_size=6, max_size=6))
def test_no_place_is_taken_twice_and_no_more_are_parked_than_must_be(drawn):
    blockers = {number: its - {number} for number, its in enumerate(drawn)}
    moves = order({number: Needs(blocked_by=its) for number, its in blockers.items()})
    gone = set()
    for number, where in moves:
        assert where == PARKED or blockers[number] <= gone
        gone.add(number)
    assert sorted(number for number, where in moves if where == END) == [*NUMBERS]
    assert len(moves) == len(NUMBERS) + fewest_parked(blockers)


def test_a_stack_that_moves_is_taken_apart_and_built_again():
    needs = {1: Needs(covered_by={2}), 2: Needs(rests_on={1})}
    assert order(needs) == [(2, PARKED), (1, END), (2, END)]


def test_a_better_order_is_kept_unless_it_costs_a_move():
    assert order({1: Needs(better_after=[2]), 2: Needs()}) == [(2, END), (1, END)]
    assert order({1: Needs(better_after=[2]), 2: Needs(blocked_by={1})}) == [(1, END), (2, END)]


def test_the_handiest_of_a_ring_is_parked():
    ring = {n: Needs(blocked_by={(n + 1) % 3}, awkwardness=abs(n - 1)) for n in range(3)}
    assert order(ring)[0] == (1, PARKED)
