"""Tasks taught in one simulated scene and done in another, scored by the true poses."""

import io
import re
import shutil
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tutee
from tutee.agent.cell import open_sim
from tutee.errors import TuteeError
from tutee.formats.scene_file import ObjectEntry, SceneFile, write_scene_file

RED, GREEN, BLUE, YELLOW = (0.8, 0.1, 0.1), (0.1, 0.7, 0.2), (0.1, 0.2, 0.8), (0.85, 0.8, 0.1)


def entry(name, category, x, y, seed=0, color=None):
    return ObjectEntry(name=name, category=category, at=[x, y], seed=seed, color=color)


def table(*entries):
    return SceneFile(objects=list(entries))


def at(thing):
    return f"@{thing.at[0]},{thing.at[1]}"


def saved(scene, path):
    write_scene_file(path, scene)
    return path


def centres(poses):
    return {name: np.array(pose)[:3, 3] for name, pose in poses.items()}


def bodies(cell):
    cell.simulation.world.settle()
    return cell.simulation.world.true_bodies()


def holds(cell, moving, concept, anchor):
    from tutee.concepts.builtin import BUILTIN

    now = bodies(cell)
    return BUILTIN[concept].teacher(tutee.State(now[moving], now[anchor]))


def carry(cell, name, x, y):
    world = cell.simulation.world
    pose = world.true_poses()[name].copy()
    pose[:2, 3] = x, y
    world.put(name, pose)
    world.settle()


TRAY = entry("tray", "tray", 0.5, 0.0, 7, BLUE)
TWO_CUPS = table(
    TRAY, entry("a", "cup", 0.42, 0.25, 0, RED), entry("b", "cup", 0.55, -0.26, 4, GREEN)
)
FOUR_CUPS = table(
    entry("tray", "tray", 0.48, 0.02, 7, BLUE),
    entry("there", "cup", 0.43, 0.135, 0, YELLOW),
    entry("a", "cup", 0.36, 0.3, 3, RED),
    entry("b", "cup", 0.56, 0.3, 4, GREEN),
    entry("c", "cup", 0.38, -0.28, 0, RED),
)
TIDY = ["place cup near tray"] * 2


@pytest.fixture(scope="module")
def schooled(tmp_path_factory):
    """A memory with a `near` of its own, cups and trays, and the task of tidying cups."""
    folder = tmp_path_factory.mktemp("schooled")
    agent = tutee.Agent(folder)
    agent.teach_concept("near", "builtin:near")
    for y, seeds in ((0.2, (0, 3, 4, 7)), (-0.2, (7, 4, 0, 3))):
        spots = [(0.38, y), (0.58, y), (0.4, 0.0), (0.6, 0.0)]
        cups = [
            entry(f"cup{index}", "cup", *spot, seed, color)
            for index, (spot, seed, color) in enumerate(
                zip(spots, seeds, (RED, GREEN, YELLOW, RED), strict=True)
            )
        ]
        things = [*cups, entry("tray", "tray", 0.48, -y, 7, BLUE)]
        scene = open_sim(table(*things)).look()
        for thing in things:
            agent.teach_object(thing.category, agent.find_object(scene, at(thing)).cloud)
    agent.teach_task(open_sim(TWO_CUPS), "tidy", TIDY)
    agent.memory.close()
    return folder


@pytest.fixture
def agent(schooled, own_memory):
    shutil.copytree(schooled, own_memory)
    return tutee.Agent(own_memory)


def test_two_cups_teach_four_and_one_that_is_there_stays(agent, cli, tmp_path):
    assert "every cup near this tray" in cli("task", "show", "tidy")["message"]
    assert "repeat:\n    place each cup near tray" in cli("task", "show", "tidy")["message"]
    reply = cli("task", "do", "tidy", "--sim", saved(FOUR_CUPS, tmp_path / "four.yaml"))
    now = centres(reply["true_poses"])
    assert len(reply["done"]) == 3 and len(reply["skipped"]) == 1
    assert np.allclose(now["there"][:2], (0.43, 0.135), atol=0.005)
    assert all(np.linalg.norm(now[cup] - now["tray"]) < 0.15 for cup in "abc")


def test_the_goal_can_be_corrected_and_the_correction_undone(agent, cli, tmp_path):
    four = saved(FOUR_CUPS, tmp_path / "four.yaml")
    assert cli("task", "goal", "tidy", "this", "Cup")["every"] == []
    unsure = cli("task", "do", "tidy", "--sim", four, status=1)
    assert unsure["reason"] == "needs_hint"
    assert cli("task", "goal", "tidy", "every", "tray", status=2)["reason"] == "unknown_category"
    cli("undo")
    planned = cli("task", "do", "tidy", "--sim", four, "--plan-only")
    assert len(planned["steps"]) == 3 and not planned["moved"]
    assert np.allclose(centres(planned["true_poses"])["a"][:2], (0.36, 0.3), atol=0.005)


def test_every_cup_is_not_said_to_hold_beside_an_object_that_it_cannot_name(agent):
    stranger = entry("stranger", "banana", 0.45, -0.3, 0, YELLOW)
    outcome = agent.do_task(open_sim(table(*FOUR_CUPS.objects[:2], stranger)), "tidy")
    assert len(outcome.unknown) == 1 and not outcome.moved
    assert "not sure" in outcome.verdict and "holds" not in outcome.verdict


def test_prompted_steps_and_one_cup_of_two_is_this_cup(agent, cli, tmp_path, monkeypatch):
    typed = "place cup nera tray\nPlace @0.42,0.25 near the tray\n\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    reply = cli("task", "teach", "one", "--sim", saved(TWO_CUPS, tmp_path / "two.yaml"))
    assert reply["goal"].startswith("this cup") and len(reply["steps"]) == 1
    assert agent.correct_task_goal("one", "cup", every=True).goal.startswith("every cup")


WORDS = ["place", "the", "cup", "tray", "near", "and", "not", "at", "none", "2", "@0.5,0", "(", "'"]
TYPED = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=6).map(" ".join)


@pytest.fixture(scope="module")
def proposed(schooled):
    agent = tutee.Agent(schooled)
    yield agent, agent.propose_mapping(open_sim(TWO_CUPS), "tidy")
    agent.memory.close()


@settings(max_examples=150)
@given(TYPED, TYPED)
def test_any_step_hint_or_goal_is_understood_or_refused(proposed, text, other):
    agent, transfer = proposed
    with suppress(TuteeError):
        assert {"near", "at"} & {*re.findall(r"\w+", agent.read_step(text)[1])}
    with suppress(TuteeError):
        assert len(agent.hint(transfer, text, other).hints) == 1
        assert not agent.retract_hint(transfer, text).hints
    with suppress(TuteeError):
        assert transfer.shown.with_goal(text, every=False).every == ()


def test_it_plans_again_when_someone_takes_a_cup_away(agent):
    cell = open_sim(TWO_CUPS)
    meddled = []

    def meddle(words):
        if words.startswith("1 to go") and not meddled:
            meddled.append("a" if holds(cell, "a", "near", "tray") else "b")
            carry(cell, meddled[0], 0.62, 0.27)

    agent.progress = meddle
    assert len(agent.do_task(cell, "tidy").done) == 3
    assert holds(cell, "a", "near", "tray") and holds(cell, "b", "near", "tray")


def elusive_cup(agent, cell, times):
    """Someone nudges cup b whenever the arm sets out for it."""
    number = agent.find_object(cell.look(), at(TWO_CUPS.objects[2])).id
    spots = [(0.55 - 0.04 * (1 - turn % 2), -0.26) for turn in range(times)]

    def nudge(words):
        if words.startswith(f"Picking up object {number}") and spots:
            carry(cell, "b", *spots.pop(0))

    agent.progress = nudge


def test_a_step_that_fails_is_planned_again(agent):
    cell = open_sim(TWO_CUPS)
    elusive_cup(agent, cell, cell.settings.attempts)
    assert "scene_changed" in agent.do_task(cell, "tidy").failures[0]
    assert holds(cell, "a", "near", "tray") and holds(cell, "b", "near", "tray")


def test_a_step_that_keeps_failing_does_not_hold_up_the_others(agent):
    cell = open_sim(TWO_CUPS)
    elusive_cup(agent, cell, 100)
    with pytest.raises(tutee.CannotDo) as failure:
        agent.do_task(cell, "tidy")
    assert failure.value.reason == "task_incomplete"
    assert len(failure.value.details["left"]) == 1 and holds(cell, "a", "near", "tray")


def test_a_stop_ends_the_whole_task(agent):
    cell = open_sim(TWO_CUPS)
    agent.progress = lambda words: words.startswith("2 to go") and cell.rig.stop()
    with pytest.raises(tutee.CannotDo) as failure:
        agent.do_task(cell, "tidy")
    assert failure.value.reason == "stopped"
    assert not holds(cell, "a", "near", "tray") and not holds(cell, "b", "near", "tray")


def teach(agent, name, scene, steps):
    """Steps name the scene's objects, which the robot is shown by pointing."""
    cell = open_sim(scene)
    numbers = numbers_in(agent, cell, scene)
    words = [" ".join(numbers.get(word, word) for word in step.split()) for step in steps]
    agent.teach_task(cell, name, words)
    return numbers


def numbers_in(agent, cell, scene):
    seen = cell.look()
    return {thing.name: str(agent.find_object(seen, at(thing)).id) for thing in scene.objects}


def transfer_by_hints(agent, name, taught, scene, truth):
    """Answers the robot's questions until it is sure, checking that it moves nothing before."""
    cell = open_sim(scene)
    here, start = numbers_in(agent, cell, scene), bodies(cell)
    answers = {taught[source]: here[target] for source, target in truth.items()}
    transfer = agent.propose_mapping(cell, name)
    assert not transfer.match.sure
    while not transfer.match.sure:
        with pytest.raises(tutee.CannotDo, match="Nothing was moved"):
            agent.carry_out_task(cell, transfer)
        agent.hint(transfer, transfer.match.question, answers[transfer.match.question])
    assert all(np.allclose(b.pose, start[n].pose, atol=1e-3) for n, b in bodies(cell).items())
    assert len(transfer.hints) < len(truth)
    agent.carry_out_task(cell, transfer)
    return cell


def test_sorting_by_colour_carries_over_to_other_objects(agent):
    source = table(
        entry("red", "apple", 0.36, -0.05, 0, RED),
        entry("blue", "apple", 0.38, 0.08, 2, BLUE),
        entry("red-bin", "can", 0.56, 0.25, 2, RED),
        entry("blue-bin", "can", 0.56, -0.25, 2, BLUE),
    )
    taught = teach(agent, "sort", source, ["red near red-bin", "blue near blue-bin"])
    target = table(
        entry("red", "candle", 0.38, 0.1, 7, RED),
        entry("blue", "candle", 0.38, -0.08, 7, BLUE),
        entry("red-bin", "bowl", 0.56, -0.24, 1, RED),
        entry("blue-bin", "bowl", 0.56, 0.26, 1, BLUE),
    )
    cell = transfer_by_hints(agent, "sort", taught, target, {name: name for name in taught})
    assert holds(cell, "red", "near", "red-bin") and holds(cell, "blue", "near", "blue-bin")


def test_stacking_by_size_carries_over_to_other_objects(agent):
    source = table(
        entry("base", "book", 0.5, 0.0, 7, BLUE),
        entry("middle", "can", 0.42, 0.22, 3, GREEN),
        entry("top", "apple", 0.45, -0.22, 0, RED),
    )
    taught = teach(agent, "stack", source, ["middle on base", "top on middle"])
    target = table(
        entry("base", "book", 0.48, 0.15, 2, YELLOW),
        entry("middle", "can", 0.42, -0.2, 3, RED),
        entry("top", "candle", 0.58, -0.12, 7, GREEN),
    )
    cell = transfer_by_hints(agent, "stack", taught, target, {name: name for name in taught})
    assert [cell.simulation.world.footing(name)[1] for name in ("middle", "top")] == [
        {"base"},
        {"middle"},
    ]


def test_a_place_setting_carries_over_after_a_step_by_hand(agent):
    agent.teach_region("mat", 0.5, 0.0, 0.2, 0.2)
    source = table(
        entry("dish", "bowl", 0.45, 0.27, 3, BLUE),
        entry("drink", "can", 0.4, -0.26, 0, RED),
        entry("fruit", "apple", 0.58, -0.25, 0, GREEN),
    )
    teach(agent, "lay", source, ["dish on mat", "drink near dish", "fruit near dish"])
    target = table(
        entry("dish", "bowl", 0.45, -0.27, 1, BLUE),
        entry("drink", "bottle", 0.4, 0.27, 4, RED),
        entry("fruit", "candle", 0.58, 0.26, 7, GREEN),
    )
    cell = open_sim(target)
    transfer = agent.propose_mapping(cell, "lay")
    assert not transfer.match.sure
    with pytest.raises(tutee.CannotDo, match="saw 0 objects move"):
        agent.watch_step(cell, transfer)
    carry(cell, "dish", 0.5, 0.0)
    assert agent.watch_step(cell, transfer).match.sure
    outcome = agent.carry_out_task(cell, transfer)
    assert len(outcome.done) == 2 and len(outcome.skipped) == 1
    assert holds(cell, "drink", "near", "dish") and holds(cell, "fruit", "near", "dish")


def test_hints_on_the_command_line(agent, cli, tmp_path, monkeypatch):
    others = table(
        entry("book", "book", 0.5, 0.0, 7, GREEN),
        entry("a", "apple", 0.42, 0.25, 0, RED),
        entry("b", "apple", 0.55, -0.26, 2, GREEN),
    )
    do = ("task", "do", "tidy", "--sim", saved(others, tmp_path / "others.yaml"), "--plan-only")
    unsure = cli(*do, status=1)
    assert unsure["reason"] == "needs_hint" and unsure["confidence"] < 0.95
    assert len(cli(*do, "--hint", "tray=@0.5,0")["steps"]) == 2
    clash = cli(*do, "--hint", "tray=@0.5,0", "--hint", "cup=@0.5,0", status=2)
    assert clash["reason"] == "contradictory_hint"
    assert cli(*do, "--hint", "tray", status=2)["reason"] == "bad_hint"
    monkeypatch.setattr("sys.stdin", io.StringIO("undo\n99\ntray=@0.5,0\n"))
    assert cli(*do, "--ask")["confidence"] >= 0.95


def test_traits_come_from_the_memory_and_from_a_file(agent, tmp_path):
    agent.set_object("cup", affordances=["pour"])
    (tmp_path / "traits.yaml").write_text('objects:\n  "@0.42,0.25": {properties: [Full]}\n')
    transfer = agent.propose_mapping(open_sim(TWO_CUPS), "tidy", traits=tmp_path / "traits.yaml")
    cups = {thing.properties: thing for thing in transfer.things if thing.category == "cup"}
    assert cups[("full",)].affordances == ("pour",)
    assert min(cups[("full",)].hue, 360 - cups[("full",)].hue) < 10
    assert abs(cups[()].hue - 130) < 10


def test_a_bad_step_is_refused_before_anything_moves(agent):
    cell = open_sim(TWO_CUPS)
    with pytest.raises(tutee.BadInput, match="Unknown concept 'nera'"):
        agent.teach_task(cell, "typo", ["place cup near tray", "place cup nera tray"])
    assert not holds(cell, "a", "near", "tray") and not holds(cell, "b", "near", "tray")
    assert [task.name for task in agent.list_tasks()] == ["tidy"]
