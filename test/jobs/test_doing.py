"""Whole jobs on the simulated arm, judged by the true poses."""

import numpy as np
import pytest
from job_tables import carry, cube, is_at, rests_on, table, where

import tutee

PAIR = cube("red", 0.45, -0.15), cube("green", 0.5, 0.15)
BOTH = "put the red one at 0.58,-0.1 and the green one at 0.4,0.05"


@pytest.fixture
def agent():
    return tutee.Agent()


def when(agent, beginning, action):
    """Once, as the agent says something that begins so."""
    waiting = [action]
    agent.progress = lambda words: words.startswith(beginning) and waiting and waiting.pop()()


def test_a_swap_goes_on_where_it_was_after_a_refused_confirmation(agent):
    cell, asked = table(*PAIR), []

    def confirm(plan):
        asked.append(plan)
        if len(asked) == 3:
            raise tutee.CannotDo("needs_confirmation", "Send it again.")

    cell.confirm = confirm
    job = agent.begin_job(cell, "swap the red one and the green one")
    with pytest.raises(tutee.CannotDo) as waiting:
        agent.carry_out_job(cell, job)
    assert len(waiting.value.details["done"]) == 2
    outcome = agent.carry_out_job(cell, job)
    assert [str(step).split()[0] for step in outcome.steps] == ["park", "place", "place"]
    assert is_at(cell, "red", 0.5, 0.15) and is_at(cell, "green", 0.45, -0.15)
    assert outcome.verdict == "The goal holds."


def test_a_spot_that_someone_takes_meanwhile_is_cleared_too(agent):
    cell = table(PAIR[0], cube("blue", 0.4, 0.3))
    when(agent, "Choosing", lambda: carry(cell, "blue", 0.55, 0.1))
    outcome = agent.do(cell, "put the red one at 0.55,0.1")
    assert is_at(cell, "red", 0.55, 0.1) and rests_on(cell, "red") is None
    assert rests_on(cell, "blue") is None and outcome.failures


def test_an_object_that_is_taken_away_is_no_success(agent):
    cell = table(*PAIR)
    when(agent, "2 to go", lambda: carry(cell, "green", -0.8, 0.6))
    with pytest.raises(tutee.CannotDo) as failure:
        agent.do(cell, BOTH)
    assert failure.value.reason == "task_incomplete" and len(failure.value.details["left"]) == 1
    assert "can no longer be seen" in failure.value.message and is_at(cell, "red", 0.58, -0.1)


def test_what_hides_an_object_is_moved_to_get_at_it(agent):
    cell = table(cube("red", 0.42, 0.0), cube("blue", 0.55, -0.3, size=(0.05, 0.14, 0.18)))
    job = agent.begin_job(cell, "put the red one at 0.5,0.25")
    carry(cell, "blue", 0.5, 0.01)
    assert not cell.look().entity(agent.find_object(job.world, "the red one").id).in_view
    outcome = agent.carry_out_job(cell, job)
    assert len(outcome.steps) == 2 and is_at(cell, "red", 0.5, 0.25)


def test_a_hidden_object_that_was_right_is_reported_as_unsure(agent):
    cell = table(cube("red", 0.42, 0.0), cube("blue", 0.55, -0.3, size=(0.05, 0.14, 0.18)))
    job = agent.begin_job(cell, "put the red one at 0.42,0")
    carry(cell, "blue", 0.5, 0.01)
    outcome = agent.carry_out_job(cell, job)
    assert "cannot see the red object" in outcome.verdict and "holds" not in outcome.verdict
    assert len(outcome.fields["unsure"]) == 1


def test_what_is_in_the_hand_is_put_down_before_another_is_taken(agent):
    cell = table(*PAIR)
    assert str(agent.do(cell, "pick up the red one").steps[0]).startswith("hold")
    assert cell.simulation.world.held() == "red"
    assert len(agent.do(cell, "put the green one at 0.4,0.05").steps) == 2
    assert rests_on(cell, "red") is None and is_at(cell, "green", 0.4, 0.05)


def test_one_that_is_right_but_in_the_way_moves_and_stays_right(agent):
    cell = table(*PAIR, cube("blue", 0.5, -0.3))
    sentence = "put the red one at 0.5,0.15 and the green one right of the blue one"
    assert len(agent.do(cell, sentence).steps) == 2
    assert is_at(cell, "red", 0.5, 0.15) and where(cell, "green")[1] > -0.25


def test_between_steps_the_arm_only_leaves_the_view_and_it_ends_at_home(agent):
    cell = table(cube("red", 0.6, -0.1), cube("blue", 0.6, 0.1))
    plans, home = [], np.array(cell.settings.look_joints)
    agent.do(cell, "swap the red one and the blue one", on_plan=plans.append)
    ends = [plan.put.leave.positions[-1] for plan in plans]
    assert [np.allclose(end, home) for end in ends] == [False, False, True]
    assert not any(plan.withdraw for plan in plans)
    np.testing.assert_allclose(plans[1].pick.travel.positions[0], ends[0], atol=0.15)
    assert all(len(plan.world.objects) == 2 for plan in plans)
    assert cell.rig.at_home() and is_at(cell, "red", 0.6, 0.1)
