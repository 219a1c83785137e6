"""An arm that is slow or reports no force, and a container that is narrower than the hand."""

from dataclasses import replace

import numpy as np
import pytest
from placing_tables import block, centre, reason_of, table

import tutee
from tutee.formats.scene_file import FixtureEntry
from tutee.motion.guarded import LANDING, creeping
from tutee.motion.intent import intent
from tutee.motion.touch import Touch
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import PANDA, READY
from tutee.sim.fixtures import fixture_from_entry
from tutee.sim.physics import SIM_SETTINGS
from tutee.sim.props import make_prop

SLOW = replace(SIM_SETTINGS, limits=replace(PANDA, velocity=(0.15,) * 7), speed=1.0)
KINEMATICS = Kinematics(SLOW)
DOWN = KINEMATICS.line(np.array(READY), np.array([0, 0, -0.1]))


def test_a_slow_arm_still_creeps_at_the_speed_that_touch_expects():
    way = creeping(DOWN, 0.04, LANDING, KINEMATICS, SLOW)
    heights = KINEMATICS.tcp(way.at(way.duration - np.array([2.0, 1.0])))[:, 2, 3]
    assert heights[0] - heights[1] == pytest.approx(LANDING, rel=0.1)


@pytest.mark.parametrize(("pried", "steered"), [(0, 0), (0.002, 0), (0, 0.01)])
def test_without_force_a_load_that_gives_way_is_felt(pried, steered):
    way = creeping(DOWN, 0.04, LANDING, KINEMATICS, SLOW)
    touch, lands = Touch(way, KINEMATICS, 0.04, LANDING), way.duration - 1.5
    for time in np.arange(0, way.duration, 0.05):
        joints = way.at(time) + (time > lands) * steered * np.eye(7)[0]
        if touch(ArmState(joints, 0.005 + pried * (time > lands), stamp=time)):
            break
    assert touch.felt == bool(pried or steered) and time > lands


def test_a_flat_thing_is_dropped_into_a_narrow_container_only_if_that_is_allowed():
    entry = FixtureEntry(name="bin", kind="bin", at=(0, 0), size=(0.16, 0.16, 0.11))
    basket = make_prop("basket", fixture_from_entry(entry).mesh(), (0.5, -0.15))
    props = block("bar", (0.5, 0.2), (0.06, 0.035, 0.025), color=(0.85, 0.1, 0.1)), basket
    agent, sentence = tutee.Agent(), "put the red one in the biggest thing"
    cell, _, _ = table(*props)
    assert reason_of(agent.plan_place, cell, "@0.5,0.2", "in", "@0.5,-0.15") == "no_reachable_goal"

    cell, world, _ = table(*props, settings=replace(SIM_SETTINGS, longest_drop=0.1))
    plans = []
    agent.do(cell, sentence, on_plan=plans.append)
    assert "after a fall of" in intent(plans[0])
    assert np.abs(centre(world, "bar") - (0.5, -0.15, 0.02)).max() < 0.05
    assert cell.simulation.referee.ruling()["fall_mm"] < 1000 * plans[0].drop + 15
