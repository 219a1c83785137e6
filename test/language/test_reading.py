"""What holds for any sentence, and for any name that a user may teach."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from sentence_tables import TAUGHT, commands, meaning_of, reading_of, seen, surveyed

from tutee.errors import BadInput, TuteeError
from tutee.geometry.poses import make_pose
from tutee.language.parser import read_command, read_description, read_step
from tutee.language.vocabulary import TaughtWords
from tutee.names import canonical_name

COMMANDS = [pair for pair in commands() if not pair[1].startswith("!") and "row" not in pair[1]]
WORDS = sorted({word for sentence, _ in commands() for word in sentence.split()})
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def knowing(*names, **more):
    return replace(TAUGHT, categories={**TAUGHT.categories, **{n: n for n in names}}, **more)


def refusal_of(sentence, **options):
    with pytest.raises(TuteeError) as refusal:
        meaning_of(sentence, **options)
    return refusal.value


@given(st.sampled_from(COMMANDS), st.sampled_from(["  ", "\t", "\n", "\u00a0"]), st.booleans())
def test_case_spacing_and_width_do_not_matter(command, space, wide):
    typed = command[0].upper().replace(" ", space)
    assert reading_of(typed.translate(FULL_WIDTH) if wide else typed) == reading_of(command[0])


@settings(max_examples=120)
@given(st.sampled_from(commands()), st.data())
def test_a_garbled_command_is_understood_or_refused(command, data):
    words = command[0].split()
    for _ in range(data.draw(st.integers(1, 2))):
        index = data.draw(st.integers(0, len(words)))
        words[index : index + data.draw(st.integers(0, 2))] = data.draw(
            st.lists(st.sampled_from(WORDS), max_size=2)
        )
    try:
        meaning = meaning_of(" ".join(words), which=lambda asked: max(asked.candidates))
        goals = [stage(seen()[0]) for stage in meaning.stages]
    except TuteeError:
        return
    for fact in (fact for goal in goals for fact in goal.facts):
        assert len(set(fact.objects)) == len(fact.objects)
        assert fact.relation == "at" or f"({fact.subject})" in meaning.understood


@settings(max_examples=150)
@given(st.text(max_size=30))
@example("")
@example("@nan,0")
def test_any_text_is_read_or_refused(text):
    for read, typed in ((read_command, text), (read_description, text), (read_step, text)):
        try:
            read(typed, TAUGHT)
        except BadInput as refusal:
            assert refusal.message


@pytest.mark.parametrize(
    "sentence",
    [
        "put the can " + "next to the cup " * 5000,
        "put the can " + "on the cup " * 25,
        "put " + "the cup and " * 24 + "the can " + "near cup " * 3,
        "put the can " + "(" * 900,
        "put the can " + "not " * 200 + "near the cup",
    ],
    ids=["long", "nested", "listed", "brackets", "negated"],
)
def test_too_much_is_refused(sentence):
    assert reading_of(sentence).startswith("!")


@pytest.mark.parametrize(
    ("name", "plural"),
    [
        ("jack in the box", "jacks in the box"),
        ("cup of tea", "cups of tea"),
        ("salt and pepper", "salt and peppers"),
        ("red bull", "red bulls"),
        ("orange", "oranges"),
        ("knife", "knives"),
        ("battery", "batteries"),
        ("scissors", "scissors"),
        ("stack", "stacks"),
        ("top", "tops"),
        ("left shoe", "left shoes"),
        ("7 up", "7 ups"),
        ("jo's $(mug)", "jo's $(mug)s"),
        ("größe tasse", "größe tasses"),
        ("茶碗", "茶碗"),
    ],
)
def test_a_taught_name_may_hold_any_word(name, plural):
    name = canonical_name(name)
    table = {"survey": surveyed(renamed={"red": name, "green": name}), "taught": knowing(name)}
    assert reading_of(f"put all the {plural} in the tray", **table) == "red in tray; green in tray"
    assert reading_of(f"put the can on the green {name}.", **table) == "can on green"
    assert reading_of(f"put the {name} on the left in the tray", **table) == "red in tray"


@given(
    st.text(min_size=1, max_size=12) | st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
)
def test_whatever_name_is_taught_no_other_object_is_moved(typed):
    try:
        name = canonical_name(typed)
    except BadInput:
        return
    assume(not {"tray", "in", "the"} & set(name.split()))
    table = {"survey": surveyed(renamed={"can": name}), "taught": knowing(name)}
    reading = reading_of(f"put the {name} into the tray", **table)
    assert reading == "can in tray" or reading.startswith("!")


def test_a_colour_that_is_also_a_name():
    table = {"survey": surveyed(renamed={"apple": "blue"}), "taught": knowing("blue")}
    assert reading_of("put the blue in the blue cup", **table) == "apple in bluecup"


def test_the_last_word_of_names_means_them_all():
    names = {"red": "red brick", "green": "green_brick"}
    table = {"survey": surveyed(renamed=names), "taught": knowing(*names.values())}
    assert reading_of("stack the bricks", **table) == "red on green"
    assert reading_of("pick up the green brick", **table) == "hold green"


def test_second_names_and_properties():
    taught = replace(
        TAUGHT, categories={**TAUGHT.categories, "tin": "can"}, properties={"fragile": ["cup"]}
    )
    reading = reading_of("put the tins and everything fragile in the tray", taught=taught)
    assert sorted(reading.split("; ")) == ["bluecup in tray", "can in tray", "redcup in tray"]


def test_a_taught_concept_comes_before_an_everyday_word():
    taught = TaughtWords({"cup": "cup", "can": "can"}, concepts=["beside", "front"])
    step = read_step("the front cup beside and not front the can", taught)
    assert (step[0], step[1].relation, step[2]) == (
        "the front cup",
        "beside and not front",
        "the can",
    )
    assert read_step("cup by can", taught)[1].relation == "next to"


def test_an_unknown_word_is_named_with_how_to_teach_it():
    assert "`tutee object teach 'wooden spoon' " in refusal_of("pick up the wooden spoon").message
    assert "`tutee concept teach above`" in refusal_of("put the can above the box").message
    assert "'pour'" in refusal_of("pick up the can and pour it into the bowl").message


def test_the_user_is_asked_which_and_only_once():
    numbers, asked = seen()[1], []
    cups = {numbers["redcup"], numbers["bluecup"]}

    def which(question):
        asked.append(question)
        return numbers["bluecup"]

    sentence = "put the cup on the plate, then put the can next to the cup"
    assert reading_of(sentence, which=which).endswith("can next to bluecup")
    assert [(one.phrase, set(one.candidates)) for one in asked] == [("the cup", cups)]
    for answer in (None, numbers["can"]):
        refusal = refusal_of(sentence, which=lambda _, answer=answer: answer)
        assert set(refusal.details["candidates"]) == cups


def test_two_readings_that_both_fit_the_table_are_asked_about():
    sentence = "put the red cup left of the plate left of the tray"
    assert len(refusal_of(sentence).details["readings"]) == 2
    readings = {reading_of(sentence, which=lambda _, n=number: n) for number in (1, 2)}
    assert readings == {"redcup left of plate", "redcup left of tray"}


def test_sizes_that_the_camera_cannot_tell_apart_are_a_tie():
    table = {"survey": surveyed(renamed={"blue": "cup"})}
    assert reading_of("pick up the shortest cup", **table) == "!ambiguous_object"


def test_every_cup_says_what_is_hidden_or_unnamed():
    world, numbers = seen()
    hidden = world.moved(numbers["redcup"], np.eye(4))
    meaning = meaning_of("put every cup in the tray", survey=surveyed(hidden, {"can": None}))
    doubts = {doubt.object: doubt.included for doubt in meaning.unsure}
    assert doubts == {numbers["redcup"]: True, numbers["can"]: False}
    assert not meaning_of("put every cup in the tray").unsure


def test_every_cup_includes_one_that_comes_into_view():
    world, numbers = seen()
    before = surveyed(world.without(numbers["redcup"]).without(numbers["can"]))
    for sentence, cups in {
        "put every cup in the tray": {"redcup", "bluecup"},
        "put the cups and the apple in the tray": {"redcup", "bluecup", "apple"},
        "put the cup in the tray": {"bluecup"},
    }.items():
        (stage,) = meaning_of(sentence, survey=before).stages
        assert {fact.subject for fact in stage(world).facts} == {numbers[cup] for cup in cups}


def test_left_is_the_viewers_left():
    behind_the_robot = surveyed(replace(seen()[0], viewer=(-0.5, 0.0)))
    assert reading_of("pick up the left cup", survey=behind_the_robot) == "hold bluecup"


def test_it_may_be_what_the_hand_holds():
    holding = replace(surveyed(), held=seen()[1]["can"])
    assert reading_of("put it down", survey=holding) == "can on table"


def test_sorting_without_containers_makes_groups():
    facts = set(reading_of("sort the cups and the red and blue blocks by colour").split("; "))
    pairs = {(frozenset(fact.split()[:: len(fact.split()) - 1]), "not" in fact) for fact in facts}
    assert {pair for pair, apart in pairs if not apart} == {
        frozenset({"red", "redcup"}),
        frozenset({"blue", "bluecup"}),
    }
    assert sum(apart for _, apart in pairs) == 4


def test_a_row_is_straight_in_order_and_then_needs_no_move():
    world, numbers = seen()
    (stage,) = meaning_of("line up the blocks from largest to smallest").stages
    (rows,) = stage(world).choices
    order = [numbers[name] for name in ("blue", "green", "yellow", "red")]
    for row in rows:
        spots = np.array([(fact.anchors[0].x, fact.anchors[0].y) for fact in row.facts])
        assert [fact.subject for fact in row.facts] == order
        assert np.ptp(spots[:, 0]) < 0.025 and np.diff(spots[:, 1]).min() > 0.05
    for fact in rows[0].facts:
        shape, spot = world.entity(fact.subject).shape, fact.anchors[0]
        shift = np.array([spot.x, spot.y, 0]) - [*shape.centre[:2], shape.base]
        world = world.moved(fact.subject, make_pose(np.eye(3), shift))
    assert stage(world).choices == ((rows[0],),)
