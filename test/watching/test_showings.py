"""Tasks that are shown by hand, corrected, and planned on other tables."""

import formats_messages as bags
import numpy as np
import pytest
from manual import ROOT
from watched_tables import LENS, arm, block, can, frame, number_at, shaped, tray

import tutee
from tutee.errors import CannotDo
from tutee.formats.frames import write_frame
from tutee.geometry.poses import transform

TRAY, CAN = tray("black", 0.5, 0.22), can("green", 0.35, -0.1)
LOOSE = [TRAY, block("red", 0.6, -0.2), block("blue", 0.5, -0.05), CAN]
TIDY = [TRAY, block("red", 0.46, 0.2, 0.005), block("blue", 0.54, 0.24, 0.005), CAN]


@pytest.fixture
def agent():
    return tutee.Agent()


def watch(agent, before, *later):
    return agent.watch_task(tutee.open_recording(frame(*before)), "job", [frame(*x) for x in later])


def planned(agent, *items, hints=()):
    """Each step's colour, with its words and where it ends."""
    cell = tutee.open_recording(frame(*items))
    steps, world = agent.do_task(cell, "job", hints=hints).steps, cell.look()
    moved = [world.entity(step.step.moving) for step in steps]
    return [
        (one.color, [*str(step).split(), "aside"][2], transform(step.goal, one.shape.centre))
        for one, step in zip(moved, steps, strict=True)
    ]


def test_all_of_a_kind_means_every_one_and_carries_over_by_a_hint(agent):
    assert watch(agent, LOOSE, TIDY).goal == "every block in the tray"
    blocks = [block(color, 0.6, y) for color, y in (("yellow", 0.0), ("red", 0.1), ("pink", 0.2))]
    other = tray("orange", 0.5, -0.22), can("red", 0.4, 0.05), can("blue", 0.4, 0.2)
    steps = planned(agent, *other, *blocks)
    assert sorted(step[:2] for step in steps) == [("pink", "in"), ("red", "in"), ("yellow", "in")]

    with pytest.raises(CannotDo) as refusal:
        planned(agent, *other)
    assert refusal.value.reason == "needs_hint"
    cell = tutee.open_recording(frame(*other, *arm((0.4, 0.2, 0.06))))
    transfer = agent.propose_mapping(cell, "job")
    agent.hint_by_pointing(cell, transfer, transfer.match.question)
    assert len(agent.carry_out_task(cell, transfer).steps) == 2


def test_a_second_showing_drops_what_was_accidental(agent):
    first = watch(agent, LOOSE, [*TIDY[:3], can("green", 0.5, 0.07)])
    assert "the tall object next to the tray" in first.facts
    there, stays = tray("orange", 0.5, -0.2), can("pink", 0.6, 0.25)
    loose = [block("green", 0.4, 0.1), block("yellow", 0.55, 0.05)]
    tidy = [block("green", 0.46, -0.2, 0.005), block("yellow", 0.55, -0.18, 0.005)]
    second = watch(agent, [there, stays, *loose], [there, stays, *tidy])
    assert (second.goal, second.showings) == ("every block in the tray", 2)
    assert "the tall object next to the tray" in second.dropped

    other = watch(agent, [*loose, stays], [loose[0], block("yellow", 0.4, 0.1, 0.04), stays])
    assert other.showings == 1 and "replaces" in other.words


def test_one_question_settles_two_readings(agent):
    red = [TRAY, block("red", 0.6, -0.2), block("red", 0.5, -0.05), CAN]
    said = watch(agent, red, [*TIDY[:2], block("red", 0.54, 0.24, 0.005), CAN])
    assert said.options == ("every block in the tray", "every red object in the tray")
    assert agent.answer_task_question("job", 2).question is None
    steps = planned(agent, TRAY, can("red", 0.5, -0.2), block("blue", 0.5, -0.05))
    assert [step[0] for step in steps] == ["red"]


def test_blocks_of_one_colour_are_stacked_by_size(agent):
    sides = 0.075, 0.058, 0.042
    loose = [
        block("blue", 0.5, y, side=side) for y, side in zip((0, 0.2, -0.2), sides, strict=True)
    ]
    stack = [block("blue", 0.6, 0.1, 0.04 * at, side=side) for at, side in enumerate(sides)]
    assert "in one stack, from the bottom up: widest first" in watch(agent, loose, stack).goal
    sized = zip(("red", "green", "pink"), (-0.15, 0, 0.15), (0.04, 0.07, 0.055), strict=True)
    steps = planned(agent, *(block(color, 0.5, y, side=side) for color, y, side in sized))
    assert [step[:2] for step in steps] == [("pink", "on"), ("red", "on")]


def test_lookalikes_that_change_places(agent):
    red, blue = (0.5, -0.1), (0.55, 0.15)
    with pytest.raises(CannotDo) as refusal:
        watch(
            agent,
            [block("red", *red), block("red", *blue)],
            [block("red", *blue), block("red", *red)],
        )
    assert refusal.value.reason == "nothing_moved"
    watch(
        agent,
        [block("red", *red), block("blue", *blue)],
        [block("red", *blue), block("blue", *red)],
    )
    ends = {
        color: at[:2]
        for color, _, at in planned(agent, block("red", 0.4, 0.2), block("blue", 0.6, 0))
    }
    assert np.allclose([ends["red"], ends["blue"]], [(0.6, 0), (0.4, 0.2)], atol=0.02)


def test_what_vanishes_into_a_deep_container_is_in_it(agent):
    pot = shaped("cup", (0.12, 0.12, 0.17), "black", 0.5, 0.2)
    said = watch(agent, [pot, block("red", 0.5, -0.1)], [pot, block("red", 0.52, 0.2, 0.01)])
    assert said.goal.startswith("the block in the")


def test_a_stop_on_the_way_is_kept_and_other_order_is_not(agent):
    pad = block("yellow", 0.4, -0.25, side=0.1, height=0.02)
    rest = [TRAY, pad, CAN]
    tables = [
        [*rest, block("red", *at)]
        for at in ((0.6, -0.1), (0.4, -0.25, 0.02), (0.6, 0), (0.5, 0.22, 0.005))
    ]
    facts = watch(agent, *tables).facts
    assert len(facts) == 2 and facts[1].startswith("on the way, the ")
    assert [step[1] for step in planned(agent, *rest, block("red", 0.65, 0.0))] == ["on", "in"]


def test_an_arrangement_without_a_word_is_kept_and_can_be_named(agent):
    said = watch(agent, [CAN, block("red", 0.6, 0.25)], [CAN, block("red", 0.47, 0.02)])
    assert said.unnamed == (1,) and "12 cm right of and 12 cm in front of" in said.goal
    table = can("green", 0.45, 0.1), block("red", 0.6, -0.2)
    assert np.allclose(planned(agent, *table)[0][2][:2], (0.57, 0.22), atol=0.02)
    assert agent.name_arrangement(said, "askew").goal == "the block askew the tall object"
    x, y, _ = planned(agent, *table)[0][2]
    assert x > 0.45 and y > 0.1


def test_a_bag_is_watched_until_the_hand_has_left(agent, tmp_path):
    reaching = frame(*LOOSE, *arm((0.6, -0.2, 0.03), gap=0.03))
    half, tidy = frame(*TIDY[:2], *LOOSE[2:]), frame(*TIDY)
    carrying = frame(*TIDY[:2], CAN, *arm((0.54, 0.24, 0.1), gap=0.02))
    frames = [frame(*LOOSE), reaching, reaching, half, half, carrying, tidy]

    def bag(name, frames):
        depths = [
            bags.image(bags.millimetres(f), "16UC1", time=10 + at) for at, f in enumerate(frames)
        ]
        colors = [bags.image(f.color, "rgb8", time=10 + at) for at, f in enumerate(frames)]
        messages = [(bags.DEPTH, one) for one in depths] + [("/color", one) for one in colors]
        return tutee.open_recording(
            bags.record(tmp_path / name, [(bags.INFO, bags.info(LENS)), *messages])
        )

    said = agent.watch_task(bag("whole", frames), "job")
    assert said.goal == "every block in the tray" and len(said.watching.looks) > 2
    with pytest.raises(CannotDo) as refusal:
        agent.watch_task(bag("cut", [frames[0], carrying]), "job")
    assert refusal.value.reason == "hand_in_view"


def test_the_goal_is_corrected_on_the_command_line(cli, agent, tmp_path):
    for name, items in (("before", LOOSE), ("after", [*TIDY[:2], *LOOSE[2:]])):
        write_frame(name, frame(*items))
    assert cli("task", "watch", "job", "--frame", "before", status=2)["reason"] == "bad_usage"
    shown = ("task", "watch", "job", "--frame", "before", "--then", "after")
    assert cli(*shown)["goal"] == "the red block in the tray"
    assert cli("task", "goal", "job", "strike", "1", status=2)["reason"] == "bad_goal"
    assert cli("task", "goal", "job", "widen", "1")["goal"] == "every red block in the tray"
    assert cli("task", "goal", "job", "widen", "1")["goal"] == "every block in the tray"
    added = cli("task", "goal", "job", "add", "the green one next to the black one")["facts"]
    assert added[1] == "the tall object next to the tray"
    assert cli(*shown)["facts"] == added
    assert cli("task", "goal", "job", "strike", "3", status=2)["reason"] == "bad_goal"
    assert cli("task", "goal", "job", "strike", "2")["facts"] == added[:1]
    assert "1. every block in the tray" in cli("task", "show", "job")["message"]

    agent.export_memory(tmp_path / "all.tutee")
    elsewhere = tutee.Agent(tmp_path / "elsewhere")
    elsewhere.import_memory(tmp_path / "all.tutee")
    world = tutee.open_recording("before").look()
    steps = elsewhere.do_task(tutee.open_recording("before"), "job").steps
    assert {one.step.moving for one in steps} == {
        number_at(world, 0.6, -0.2),
        number_at(world, 0.5, -0.05),
    }


def test_a_simulated_person_is_watched_live(cli):
    scene = ROOT / "examples/scenes/showing.yaml"
    assert cli("task", "watch", "job", "--sim", scene, "--quiet", "1.5")["goal"].endswith(
        "the tray"
    )
    assert len(tutee.Agent().task_goal("job").about[0]) == 2
