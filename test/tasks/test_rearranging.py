"""Taught tasks on tables that start in the way."""

import pytest
from job_tables import cube, is_at, rests_on, table, where

import tutee
from tutee.memory.records import Payload

RED, GREEN = cube("red", 0.45, -0.15), cube("green", 0.5, 0.15)


@pytest.fixture
def agent():
    return tutee.Agent()


def teach(agent, *steps, props=(RED, GREEN)):
    return agent.teach_task(table(*props), "job", [f"put the {step}" for step in steps])


def store(agent, *moves):
    """As memory format 1 has a lesson with the two cubes."""
    as_seen = [0.051, 0.044, 0.045]
    things = [
        {"id": n, "category": None, "hue": hue, "size": as_seen, "position": at}
        for n, hue, at in (("1", 0.0, [0.45, -0.15]), ("2", 129.0, [0.5, 0.15]))
    ]
    steps = [dict(zip(("moving", "relation", "anchor", "lasts"), m, strict=True)) for m in moves]
    data = {"things": things, "moves": steps, "arguments": [], "every": [], "needs": []}
    with agent.memory.change("teaching") as change:
        change.add("task", "job", "demonstration", Payload(data))


def test_a_swap_of_format_1_swaps_the_objects_where_they_stand_now(agent):
    store(
        agent,
        ("1", "at", "0.6,0", False),
        ("2", "at", "0.45,-0.15", True),
        ("1", "at", "0.5,0.15", True),
    )
    cell = table(cube("red", 0.6, 0.0), cube("green", 0.4, 0.25))
    assert len(agent.do_task(cell, "job").done) == 3
    assert is_at(cell, "red", 0.4, 0.25) and is_at(cell, "green", 0.6, 0.0)


def test_a_taught_spot_that_is_taken_is_cleared(agent):
    store(agent, ("1", "at", "0.6,0", True))
    cell = table(RED, cube("blue", 0.6, 0.0))
    assert len(agent.do_task(cell, "job").done) == 2
    assert is_at(cell, "red", 0.6, 0.0) and rests_on(cell, "red") is rests_on(cell, "blue") is None


def test_a_stack_that_is_the_wrong_way_up_is_rearranged(agent):
    store(agent, ("1", "on", "2", True))
    cell = table(cube("red", 0.5, 0.0), cube("green", 0.5, 0.0, 0.042))
    assert len(agent.do_task(cell, "job").done) == 2
    assert rests_on(cell, "red") == "green" and rests_on(cell, "green") is None


def test_there_and_back_is_done_as_taught(agent):
    store(agent, ("1", "next to", "2", False), ("1", "at", "0.45,-0.15", True))
    cell, visited = table(RED, GREEN), []
    agent.progress = lambda _: visited.append(where(cell, "red")[1])
    assert len(agent.do_task(cell, "job").done) == 2
    assert max(visited) > 0 and is_at(cell, "red", 0.45, -0.15)


def test_the_goal_is_what_held_at_the_end_and_a_new_lesson_replaces_it(agent):
    store(agent, ("1", "at", "0.6,0", True))
    taught = teach(agent, "red one next to the green one", "green one at 0.5,-0.3")
    assert taught.goal.endswith("at 0.5,-0.3") and "next to" not in taught.goal

    def planned():
        steps = agent.do_task(table(RED, GREEN), "job", plan_only=True).done
        return [str(step).split(maxsplit=2)[2] for step in steps]

    assert planned() == ["next to 2", "at 0.5,-0.3"]
    assert [task.schemata for task in agent.list_tasks()] == [1]
    agent.undo()
    assert planned() == ["at 0.6,0"]


@pytest.mark.parametrize("reason", ["object_covered", "pivoted"])
def test_a_step_that_fails_so_is_tried_again_after_the_others(agent, reason):
    store(agent, ("1", "at", "0.58,-0.1", True), ("2", "at", "0.4,0.05", True))
    cell, moved = table(RED, GREEN), []

    def fail_at_first(plan):
        moved.append(plan.step.moving)
        if len(moved) == 1:
            raise tutee.CannotDo(reason, "It went wrong.")

    cell.confirm = fail_at_first
    outcome = agent.do_task(cell, "job")
    assert reason in outcome.failures[0] and moved[0] == moved[2] != moved[1]
    assert is_at(cell, "red", 0.58, -0.1) and is_at(cell, "green", 0.4, 0.05)
