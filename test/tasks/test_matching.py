"""Which objects a task means on another table, from the objects' descriptions alone."""

from dataclasses import replace

import pytest

from tutee import BadInput
from tutee.goals.facts import Region, Spot
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.matching import match_objects
from tutee.tasks.replay import Replay


def thing(number, category, hue=0.0, side=0.07):
    return Thing(str(number), category, hue, (side, side, 0.08), (0.5, 0.1 * number))


CUPS = (thing(1, "tray", 220, 0.2), thing(2, "cup", 0), thing(3, "cup", 120), thing(4, "can"))
BOTH = (Move("2", "near", "1"), Move("3", "near", "1"))
TIDY = Demonstration(CUPS, BOTH).with_inferred_goal([])


def replay_of(shown, here, hints=None):
    starts = {int(each.id): Spot(*each.position) for each in here}
    match = match_objects(shown, here, hints or {})
    return Replay(shown, match, starts, lambda name: Region(name, 0.5, 0, 0.2, 0.2))


def goals(shown, here, hints=None, holding=(), replay=None):
    """Each in turn, as its facts in words."""
    replay = replay or replay_of(shown, here, hints)
    found = replay.goals(here, lambda fact: str(fact) in holding)
    return [[str(fact) for fact in goal.facts] for goal in found]


def test_every_cup_needs_all_cups_there_and_at_least_two():
    assert TIDY.every == ("cup",)
    one = Demonstration(CUPS, BOTH[:1])
    assert one.with_inferred_goal([]).every == ()
    assert one.with_inferred_goal(BOTH[1:]).every == ("cup",)
    assert Demonstration(CUPS[:2], BOTH[:1]).with_inferred_goal([]).every == ()
    assert Demonstration(CUPS, BOTH, arguments=("2",)).with_inferred_goal([]).every == ()


def test_cups_that_go_to_different_places_are_never_every_cup():
    shown = Demonstration(CUPS, (BOTH[0], Move("3", "near", "4"))).with_inferred_goal([])
    assert shown.every == ()
    with pytest.raises(BadInput, match="treats them differently"):
        shown.with_goal("cup", every=True)


def test_the_same_objects_need_no_hint_wherever_they_stand():
    shown = Demonstration(CUPS, (BOTH[0], Move("3", "near", "4")))
    here = [thing(5, "can"), thing(6, "cup", 124), thing(7, "cup", 357), thing(8, "tray", 0, 0.3)]
    match = match_objects(shown, here, {})
    assert match.sure and match.mapping == {"1": "8", "2": "7", "3": "6", "4": "5"}
    assert not match_objects(shown, [*here, thing(9, "cup", 0)], {}).sure


def test_the_only_object_left_is_not_taken_without_a_hint():
    here = [thing(5, "tray"), thing(6, "knife", 50, 0.2)]
    shown = Demonstration(CUPS, BOTH[:1])
    assert match_objects(shown, here, {}).question == "2"
    assert match_objects(shown, here, {"2": "6"}).sure


def test_one_hint_carries_every_cup_over_to_every_mug():
    here = [thing(5, "tray"), *(thing(n, "mug", 60, 0.1) for n in (6, 7, 8)), thing(9, "can", 200)]
    assert not match_objects(TIDY, here, {}).sure
    assert goals(TIDY, here, {"2": "7"}) == [[f"{n} near 5" for n in (7, 6, 8)]]


RINSED = [replace(move, anchor="sink", lasts=False) for move in BOTH]
RINSE = Demonstration(CUPS, (RINSED[0], BOTH[0], RINSED[1], BOTH[1])).with_inferred_goal([])


def test_a_stop_on_the_way_is_made_by_each_object_in_turn():
    end = ["2 near 1", "3 near 1"]
    assert RINSE.goal_in_words() == "every cup near this tray (1)"
    assert goals(RINSE, CUPS) == [["2 near sink"], ["2 near 1", "3 near sink"], end]
    assert goals(RINSE, CUPS, holding=["2 near 1"]) == [["2 near 1", "3 near sink"], end]


def test_a_cup_that_turns_up_later_makes_its_stop_too():
    replay = replay_of(RINSE, CUPS)
    goals(RINSE, CUPS, replay=replay)
    later = goals(RINSE, [*CUPS, thing(9, "cup")], replay=replay)
    assert [goal[-1] for goal in later] == ["9 near sink", "9 near 1"]


@pytest.mark.parametrize(
    "back", [Move("4", "at", "0.5,0.4"), Move("4", "near", "3", held_at_first=True)]
)
def test_there_and_back_goes_there_though_its_end_holds(back):
    shown = Demonstration(CUPS, (Move("4", "near", "1", lasts=False), back))
    end = str(back).removeprefix("place ")
    hints = {name: name for name in shown.participants}
    assert goals(shown, CUPS, hints, holding=[end]) == [["4 near 1"], [end]]


def test_a_swap_means_the_places_here_and_not_the_coordinates_shown():
    moves = (
        Move("4", "at", "0.4,-0.2", False),
        Move("1", "at", "0.5,0.41"),
        Move("4", "at", "0.5,0.1"),
    )
    shown = Demonstration(CUPS, moves)
    assert shown.goal_in_words().startswith("this tray (1) where this can (4) was")
    here = [thing(2, "tray", 220, 0.2), thing(0, "can")]
    assert goals(shown, here) == [["2 at 0.5,0", "0 at 0.5,0.2"]]


def test_a_spot_that_was_only_cleared_stays_that_spot():
    shown = Demonstration(CUPS, (Move("4", "at", "0.4,-0.2"), Move("1", "at", "0.5,0.4")))
    here = [thing(2, "tray", 220, 0.2), thing(0, "can")]
    assert goals(shown, here) == [["0 at 0.4,-0.2", "2 at 0.5,0.4"]]
