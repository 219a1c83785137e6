"""A rough cell at the speed of hardware, with people who reach in and move things."""

from dataclasses import replace

import numpy as np
import pytest
from placing_tables import block, centre, harm, reason_of, shaped, table

import tutee
from tutee.formats.scene_file import Rough
from tutee.robot.settings import Settings

CAN, BOX, SPOT = "@0.5,0.2", "@0.5,-0.15", (0.36, -0.02)


def rough_table(*events, **rough):
    props = shaped("can", (0.5, 0.2)), block("box", (0.5, -0.15), (0.14, 0.1, 0.07))
    return table(*props, settings=Settings(), rough=Rough(seed=4, **rough), events=events)


def confirmed(cell, *words):
    agent = tutee.Agent()
    return agent.carry_out(cell, agent.plan_place(cell, *words), retry=False)


def on_the_spot(world):
    return np.linalg.norm(centre(world, "can")[:2] - SPOT) < 0.012


@pytest.mark.parametrize("feels_force", [True, False])
@pytest.mark.parametrize("friction", [0, 2.5])
def test_a_soft_arm_lets_go_on_contact(friction, feels_force, monkeypatch):
    cell, world, arm = rough_table(friction=friction)
    if not feels_force:
        state = arm.state
        monkeypatch.setattr(arm, "state", lambda: replace(state(), force=None))
    assert confirmed(cell, CAN, "at", SPOT).picks == 1
    assert on_the_spot(world) and not harm(cell)


def test_a_calibration_that_is_a_centimetre_and_a_degree_off_is_corrected():
    cell, world, _ = rough_table(calibration_mm=10, calibration_deg=1, tilt_deg=1)
    assert confirmed(cell, CAN, "on", BOX).picks == 1
    assert world.footing("can")[1] == {"box"} and not harm(cell)


@pytest.mark.parametrize(
    ("when", "where"), [("reaching", "path"), ("carrying", "path"), ("lowering", "goal")]
)
def test_it_waits_for_a_hand_and_then_goes_on(when, where):
    cell, world, _ = rough_table({"when": when, "person": where})
    came = []
    world.watchers.append(lambda: came.append(world.person.pose is not None))
    assert confirmed(cell, CAN, "at", SPOT).picks == 1
    assert any(came) and on_the_spot(world) and not harm(cell)


def test_a_hand_that_stays_ends_the_request_with_the_load_held():
    cell, world, _ = rough_table({"when": "lowering", "person": "goal", "seconds": 60})
    assert reason_of(confirmed, cell, CAN, "at", SPOT) == "way_blocked"
    assert world.held() == "can" and not harm(cell)


def test_a_target_that_moves_is_planned_for_again():
    cell, world, _ = rough_table({"when": "reaching", "move": "can", "by": (0.0, 0.03)})
    confirmed(cell, CAN, "at", SPOT)
    assert on_the_spot(world) and not harm(cell)


def test_a_support_that_is_pulled_away_is_followed_but_not_beyond_what_was_confirmed():
    cell, world, _ = rough_table({"when": "lowering", "move": "box", "by": (0.0, -0.22)})
    asked = []
    cell.confirm = asked.append
    tutee.Agent().place(cell, CAN, "on", BOX)
    assert [plan.pick is None for plan in asked] == [False, True]
    assert world.footing("can")[1] == {"box"} and not harm(cell)


def test_the_hand_stays_shut_where_nothing_bears_the_load(monkeypatch):
    cell, world, arm = rough_table({"when": "lowering", "move": "box", "by": (0.0, -0.22)})
    monkeypatch.setattr("tutee.motion.lookout.contradicts", lambda *_: False)  # as if hidden
    cell.rig.settings = replace(cell.rig.settings, attempts=1)
    assert reason_of(confirmed, cell, CAN, "on", BOX) == "no_support"
    assert "let_go" not in arm.log and world.held() == "can"


def test_nothing_is_set_down_on_a_glass_that_gives_no_depth():
    glass = block("glass", (0.5, -0.2), (0.06, 0.06, 0.16), depth=False)
    cell, _, arm = table(shaped("can", (0.5, 0.2)), glass, rough=Rough(seed=1))
    assert reason_of(tutee.Agent().place, cell, CAN, "at", (0.5, -0.2)) == "no_reachable_goal"
    assert not arm.log
    tutee.Agent().place(cell, CAN, "at", (0.55, -0.36))
    assert not harm(cell)
