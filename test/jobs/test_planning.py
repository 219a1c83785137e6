"""Plans for whole jobs, from one look. Nothing moves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from job_tables import cube, table, thing

import tutee
from tutee.geometry.poses import transform
from tutee.goals.facts import Fact, Goal, Spot
from tutee.jobs.footprints import Footprint
from tutee.language.meaning import Meaning


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    return tutee.Agent(tmp_path_factory.mktemp("memory"))


def plan(agent, cell, sentence):
    """Each step's colour, and where it puts that object's centre."""
    job = agent.begin_job(cell, sentence)
    steps = agent.carry_out_job(cell, job, plan_only=True, world=job.world).steps
    moved = [job.world.entity(each.step.moving) for each in steps]
    ends = [transform(s.goal, one.shape.centre) for s, one in zip(steps, moved, strict=True)]
    return [one.color for one in moved], ends


def refusal(agent, cell, sentence):
    with pytest.raises(tutee.CannotDo) as failure:
        agent.do(cell, sentence)
    assert not failure.value.details["moved"] and cell.simulation.referee.ruling()["seconds"] < 1
    return failure.value


ROW = cube("red", 0.45, -0.2), cube("green", 0.5, 0.0), cube("blue", 0.45, 0.2)


@pytest.fixture(scope="module")
def row():
    return table(*ROW)


def test_a_taken_spot_is_cleared_first(agent, row):
    colors, (aside, end) = plan(agent, row, "put the red one at 0.5,0")
    assert colors == ["green", "red"]
    assert np.linalg.norm(aside - end) > 0.08 and np.allclose(end[:2], (0.5, 0), atol=0.008)


def test_what_holds_already_is_left_alone(agent, row):
    assert plan(agent, row, "put the red one left of the green one")[0] == []
    sentence = "put the red one left of the green one and the blue one behind the green one"
    assert plan(agent, row, sentence)[0] == ["blue"]


def test_one_place_meets_all_of_an_objects_facts(agent, row):
    sentence = "put the blue one next to the red one and in front of the red one"
    colors, ((x, y, _),) = plan(agent, row, sentence)
    assert colors == ["blue"] and 0.05 < x - 0.45 < 0.15 and abs(y + 0.2) < x - 0.45


def test_an_anchor_moves_so_that_what_holds_still_does(agent, row):
    sentence = "put the green one behind the blue one and the red one left of the green one"
    assert plan(agent, row, sentence)[0] == ["green"]


def test_an_object_on_anothers_spot_goes_straight_to_its_own_place(agent, row):
    sentence = "put the blue one at 0.5,0 and the green one in front of the blue one"
    colors, (green, _) = plan(agent, row, sentence)
    assert colors == ["green", "blue"] and green[0] > 0.55


def test_an_anchor_that_will_stand_where_a_cup_does_is_not_taken_to_be_in_it(agent):
    cell = table(thing("red", "cup", 0.5, -0.1), cube("blue", 0.45, 0.25, size=(0.03, 0.03, 0.12)))
    sentence = "put the blue one at 0.5,-0.1 and the red one right of the blue one"
    colors, ((x, y, _), _) = plan(agent, cell, sentence)
    assert colors == ["red", "blue"] and abs(x - 0.5) < 0.6 * (y + 0.1)


def test_a_tower_is_built_from_the_bottom_whatever_the_sentences_order(agent, row):
    sentence = "put the red one on the green one and the green one on the blue one"
    colors, ends = plan(agent, row, sentence)
    assert colors == ["green", "red"]
    assert np.allclose(ends, [(0.45, 0.2, 0.063), (0.45, 0.2, 0.105)], atol=0.012)


def test_a_stack_is_taken_apart_from_the_top(agent):
    sizes = [(0.07 - 0.015 * level,) * 2 + (0.04,) for level in range(3)]
    names = "red", "green", "blue"
    cell = table(*(cube(n, 0.5, 0, 0.04 * z, size=sizes[z]) for z, n in enumerate(names)))
    colors, ends = plan(agent, cell, "put the red one on the blue one")
    assert colors == ["blue", "green", "red"]
    assert np.allclose(ends[0][:2], ends[2][:2], atol=0.012)


def test_the_first_leaves_the_second_room_in_a_tray(agent):
    size = (0.06, 0.06, 0.04)
    blocks = cube("red", 0.5, 0.15, size=size), cube("green", 0.5, 0.28, size=size)
    cell = table(thing("blue", "tray", 0.5, -0.1, seed=7), *blocks)  # 20 by 13 cm
    colors, ends = plan(agent, cell, "put everything in the blue one")
    assert sorted(colors) == ["green", "red"] and np.linalg.norm(ends[0] - ends[1]) > 0.07
    assert (np.abs(np.array(ends)[:, :2] - (0.5, -0.1)) < (0.07, 0.035)).all()


def test_low_things_go_in_before_tall_ones_can_bar_the_hand(agent):
    tall, low = cube("red", 0.5, 0.15, size=(0.05, 0.05, 0.16)), cube("green", 0.5, 0.3)
    cell = table(thing("blue", "tray", 0.5, -0.1, seed=7), tall, low)
    assert plan(agent, cell, "put everything in the blue one")[0] == ["green", "red"]


def test_a_cup_is_sorted_into_the_tray_of_its_colour(agent):
    cell = table(thing("blue", "tray", 0.5, -0.1, seed=7), thing("blue2", "cup", 0.5, 0.2))
    _, (end,) = plan(agent, cell, "sort everything by colour")
    assert np.allclose(end[:2], (0.5, -0.1), atol=0.07)


def test_the_hand_has_room_beside_a_tall_neighbour(agent):
    cell = table(cube("red", 0.45, -0.25), cube("blue", 0.5, 0.1, size=(0.05, 0.05, 0.2)))
    job = agent.begin_job(cell, "put the red one next to the blue one")
    (planned,) = agent.carry_out_job(cell, job, plan_only=True).steps
    entity = job.world.entity(planned.step.moving)
    assert np.linalg.norm(transform(planned.goal, entity.shape.centre)[:2] - (0.5, 0.1)) > 0.07


@pytest.mark.parametrize(
    ("sentence", "reason", "words"),
    [
        ("put the red one at 0.5,0.1 and the blue one at 0.5,0.145", "no_room", "because of the"),
        ("put the blue one at 0.55,0.2, then put the red one at 1.2,0", "no_reachable_goal", "red"),
    ],
)
def test_an_impossible_goal_is_refused_before_anything_moves(agent, row, sentence, reason, words):
    error = refusal(agent, row, sentence)
    assert error.reason == reason and words in error.message


def job_for(agent, cell, world, facts):
    return agent.jobs.job_for(cell, world, Meaning("", (lambda _: Goal(tuple(facts)),), {}))


def test_a_goal_that_goes_round_in_a_circle_is_refused(agent, row):
    job = job_for(agent, row, row.look(), [Fact("on", n, (n % 3 + 1,)) for n in (1, 2, 3)])
    with pytest.raises(tutee.CannotDo, match="round in a circle"):
        agent.carry_out_job(row, job)
    assert not job.done


def test_a_container_that_is_too_full_is_said_to_be(agent):
    names, size = ("red", "green", "yellow", "purple"), (0.065, 0.065, 0.04)
    blocks = [cube(name, 0.34 + 0.11 * n, 0.25, size=size) for n, name in enumerate(names)]
    cell = table(thing("blue", "tray", 0.5, -0.1, seed=7), *blocks)
    error = refusal(agent, cell, "put everything in the blue one")
    assert error.reason == "container_full" and "blue object" in error.message


def test_an_object_that_the_hand_cannot_take_is_named_first(agent):
    cell = table(*ROW[:2], cube("blue", 0.45, 0.25, size=(0.12, 0.12, 0.06)))
    error = refusal(agent, cell, "put the red one at 0.6,-0.2 and the blue one at 0.6,0.1")
    assert error.reason == "no_grasp" and error.message.startswith("The blue object")
    error = refusal(agent, cell, "put the red one at 0.45,0.25")
    assert error.reason == "no_room" and "because of the blue object" in error.message


GRID = [(x, y) for x in (0.42, 0.56) for y in (-0.21, -0.07, 0.07, 0.21)]


@pytest.fixture(scope="module")
def grid():
    colors = "red", "green", "blue", "yellow", "purple", "orange"
    cell = table(*(cube(color, *at) for color, at in zip(colors, GRID, strict=False)))
    return cell, cell.look()


@settings(max_examples=12)
@given(st.permutations(GRID), st.integers(1, 6))
def test_any_shuffle_is_planned_with_no_step_onto_another_object(agent, grid, spots, count):
    cell, start = grid
    facts = [Fact("at", number, (Spot(*spots[number]),)) for number in range(1, count + 1)]
    job = job_for(agent, cell, start, facts)
    shapes = {number: entity.shape for number, entity in start.entities.items()}
    steps = agent.carry_out_job(cell, job, plan_only=True, world=start).steps
    for planned in steps:
        number = planned.step.moving
        shapes[number] = start.entity(number).shape.moved(planned.goal)
        others = [Footprint.of(shape.corners) for n, shape in shapes.items() if n != number]
        assert Footprint.of(shapes[number].corners).gaps(Footprint.stacked(others)).min() > 0.01
    assert all(np.allclose(shapes[n].centre[:2], spots[n], atol=0.01) for n in range(1, count + 1))
    assert len(steps) <= 1.5 * len({planned.step.moving for planned in steps})
