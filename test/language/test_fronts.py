"""Sentences and descriptions through the commands, with names that were really taught."""

import os
import pty
import shlex
import sys

import numpy as np
import pytest
import yaml
from PIL import Image

import tutee
from tutee.cli.main import main

OBJECTS = [
    {"name": "red can", "category": "can", "at": [0.45, -0.22], "color": "red"},
    {"name": "blue can", "category": "can", "at": [0.45, 0.24], "color": "blue"},
    {"name": "bowl", "category": "bowl", "seed": 2, "at": [0.5, 0.0], "color": "white"},
]
SIM = ("--sim", "table.yaml")


@pytest.fixture
def table(tmp_path):
    """The agent, the world and each object's number."""
    (tmp_path / "table.yaml").write_text(yaml.safe_dump({"objects": OBJECTS}))
    agent, world = tutee.Agent(), tutee.open_sim("table.yaml").look()
    found = {one["name"]: agent.find_object(world, "@{},{}".format(*one["at"])) for one in OBJECTS}
    for name, thing in found.items():
        agent.teach_object("soup can" if "can" in name else name, thing.cloud)
    return agent, world, {name: thing.id for name, thing in found.items()}


def test_a_sentence_is_planned_and_then_done(cli, table):
    sentence = "Put the blue can in front of the bowl."
    plan = cli("do", sentence, "--plan-only", "--picture", "plan.png", *SIM)
    assert f"the blue soup can ({table[2]['blue can']}) in front of the bowl" in plan["understood"]
    assert len(plan["steps"]) == 1 and not plan["moved"]
    assert (np.array(Image.open("plan.png")) == (255, 214, 0)).all(axis=2).any()
    done = cli("do", *sentence.split(), *SIM)
    x, y = np.array(done["true_poses"]["blue can"])[:2, 3] - (0.5, 0)
    assert x > abs(y) and done["steps"] == plan["steps"] and not done["referee"]["toppled"]


def test_without_a_terminal_the_candidates_are_listed(cli, table):
    refusal = cli("do", "put the soup can in the bowl", *SIM, status=2)
    assert refusal["reason"] == "ambiguous_object" and "true_poses" in refusal
    assert set(refusal["candidates"]) == {table[2]["red can"], table[2]["blue can"]}


def test_at_a_terminal_the_user_is_asked(table, monkeypatch):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{table[2]['red can']}\n".encode())
    with (
        os.fdopen(terminal) as typed,
        os.fdopen(os.dup(terminal), "w") as shown,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stdin", typed)
        patch.setattr(sys, "stderr", shown)
        assert main(["do", "put the soup can behind the bowl", "--plan-only", *SIM]) == 0
        screen = b""
        while b"behind the bowl" not in screen:
            screen += os.read(keyboard, 4096)
    os.close(keyboard)
    assert b"Which is 'the soup can'?" in screen and b"Understood: Put the red soup can" in screen


def test_concept_ask_takes_descriptions(cli, table):
    agent, world, _ = table
    assert cli("concept", "ask", "the red one", "left", "of", "bowl", *SIM)["holds"]
    for words, holds in {
        "the leftmost soup can to the right of the bowl": False,
        "bowl between the red can and the blue can": True,
        'bowl between "the soup cans"': True,
        "bowl not upright": False,
        '"the can left of the bowl" left of the other one': True,
        "bowl on table": True,
    }.items():
        assert agent.ask_concept(world, *agent.read_step(shlex.split(words))).holds == holds, words


def test_steps_as_people_type_them(table):
    read_step = table[0].read_step
    for step, parts in {
        "place soup can near the bowl": ("soup can", "near", "bowl"),
        'PLACE 2 "Near and not behind" @0.5,-0.1': ("2", "near and not behind", "@0.5,-0.1"),
        "put bowl at 0.5, -0.1": ("bowl", "at", "0.5, -0.1"),
        ("bowl", "not", "upright"): ("bowl", "not upright", None),
        ("soup", "can", "upright"): ("soup can", "upright", None),
        ("1", "between", "2", "3"): ("1", "between", "2 and 3"),
        "put the red one beside the blue one": ("the red one", "next to", "the blue one"),
    }.items():
        assert read_step(step) == parts
    for step, reason in {
        "bowl nera bowl": "unknown_concept",
        "bowl near and nera bowl": "unknown_concept",
        "bowl near": "missing_anchor",
        "the can on the bowl near the bowl": "bad_step",
    }.items():
        with pytest.raises(tutee.BadInput) as refusal:
            read_step(step)
        assert refusal.value.reason == reason


def test_the_suggested_command_can_be_pasted_into_a_shell(table):
    agent, world, numbers = table
    name = "jo's $(mug)"
    agent.correct_object(name, world.entity(numbers["bowl"]).cloud)
    with pytest.raises(tutee.CannotDo) as refusal:
        agent.find_object(world.without(numbers["bowl"]), name)
    assert shlex.split(refusal.value.message.split("`")[1])[-1] == name
