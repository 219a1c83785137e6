"""Which objects a task means on another table, from the objects' descriptions alone."""

from dataclasses import replace

import pytest

from tutee import BadInput
from tutee.tasks.casting import cast
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.execution import Progress


def thing(number, category, hue=0.0, side=0.07):
    return Thing(str(number), category, hue, (side, side, 0.08), (0.5, 0.1 * number))


CUPS = (thing(1, "tray", 220, 0.2), thing(2, "cup", 0), thing(3, "cup", 120), thing(4, "can"))
BOTH = (Move("2", "near", "1"), Move("3", "near", "1"))
TIDY = Demonstration(CUPS, BOTH).with_inferred_goal([])


def steps(shown, here, hints=None, holding=()):
    progress = Progress(shown, cast(shown, here, hints or {}), here)
    progress.see({each.id for each in here}, [])
    while move := progress.choose(progress.pending(lambda m: m in (*holding, *progress.done))[0]):
        progress.done.append(move)
    return [str(move) for move in progress.done]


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
    casting = cast(shown, here, {})
    assert casting.sure and casting.mapping == {"1": "8", "2": "7", "3": "6", "4": "5"}
    assert not cast(shown, [*here, thing(9, "cup", 0)], {}).sure


def test_the_only_object_left_is_not_taken_without_a_hint():
    here = [thing(5, "tray"), thing(6, "knife", 50, 0.2)]
    shown = Demonstration(CUPS, BOTH[:1])
    assert cast(shown, here, {}).question == "2"
    assert cast(shown, here, {"2": "6"}).sure


def test_one_hint_carries_every_cup_over_to_every_mug():
    here = [thing(5, "tray"), *(thing(n, "mug", 60, 0.1) for n in (6, 7, 8)), thing(9, "can", 200)]
    assert not cast(TIDY, here, {}).sure
    assert steps(TIDY, here, {"2": "7"}) == [f"place {n} near 5" for n in (7, 6, 8)]


def test_a_stack_is_built_from_the_bottom_and_resumes():
    shown = Demonstration(CUPS, (Move("4", "above", "1"), Move("2", "above", "4")))
    assert steps(shown, CUPS) == ["place 4 above 1", "place 2 above 4"]
    assert steps(shown, CUPS, holding=shown.moves[:1]) == ["place 2 above 4"]


def test_a_stop_on_the_way_is_made_by_each_object_in_turn():
    rinse = [replace(move, anchor="sink", lasts=False) for move in BOTH]
    shown = Demonstration(CUPS, (rinse[0], BOTH[0], rinse[1], BOTH[1])).with_inferred_goal([])
    assert shown.goal_in_words() == "every cup near this tray (1)"
    assert steps(shown, CUPS) == [str(move) for move in shown.moves]
    assert steps(shown, CUPS, holding=BOTH[:1]) == ["place 3 near sink", "place 3 near 1"]


def test_a_lost_object_is_known_again_under_a_new_number():
    progress = Progress(TIDY, cast(TIDY, CUPS, {}), CUPS)
    progress.see({"2", "9"}, [replace(CUPS[0], id="9")])
    assert progress.pending(lambda _: False)[0] == [Move("2", "near", "9")]
