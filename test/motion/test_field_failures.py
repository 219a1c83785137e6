"""The closed loop. A placement follows: go, approach, grasp, lift, carry, lower, let go, leave."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from placing_tables import block, centre, harm, reason_of, table

import tutee
from tutee.agent.stages import LocalStages
from tutee.geometry.poses import make_pose
from tutee.goals.judging import FactJudge
from tutee.grasping.grasp import Grasp
from tutee.motion.handling import lift
from tutee.motion.plans import plan_lift
from tutee.motion.supervised_arm import Held
from tutee.motion.timing import along
from tutee.robot.limits import READY
from tutee.sim.physics import SIM_SETTINGS

START, SPOT = (0.5, 0.15), (0.5, -0.15)
APPROACH, CARRY, LOWER = ("approach", 1), ("carry", 1), ("lower", 1)
LET_GO = ("let_go", 1)


@pytest.fixture
def agent():
    return tutee.Agent()


@pytest.fixture
def setup():
    return table(block("cube", START), block("other", (0.35, 0.35)))


def place(agent, cell, **options):
    return agent.carry_out(cell, agent.plan_place(cell, "@0.5,0.15", "at", SPOT), **options)


def shove(world, name, x, y):
    return lambda *_: world.put(name, make_pose(position=(x, y, 0.03)))


def arrived(world):
    return np.allclose(centre(world, "cube"), (*SPOT, 0.03), atol=0.008)


def test_a_box_that_is_wider_than_estimated_is_held(agent):
    cell, world, arm = table(block("cube", START))
    scene = cell.look()
    grasps = [replace(grasp, width=0.033) for grasp in agent.grasps_for(scene, 1)]
    lift(cell.rig, plan_lift(scene, 1, grasps, cell.rig))
    assert arm.state().width == pytest.approx(0.04, abs=0.002)
    assert centre(world, "cube")[2] > 0.125


def test_empty_fingers_are_a_miss_and_the_retry_finds_the_object(agent, setup):
    cell, world, arm = setup
    arm.before["grasp", 1] = shove(world, "cube", 0.62, 0.22)
    assert place(agent, cell).picks == 2
    assert arrived(world)


def test_retries_are_bounded(agent):
    cell, world, arm = table(block("cube", START), settings=replace(SIM_SETTINGS, attempts=2))
    arm.before["grasp", 1] = shove(world, "cube", 0.62, 0.22)
    arm.before["grasp", 2] = shove(world, "cube", *START)
    assert reason_of(place, agent, cell) == "missed_grasp"
    assert arm.log.count("grasp") == 2
    assert cell.rig.held is None


def test_a_retry_with_the_object_in_hand_neither_regrasps_nor_forgets_it(agent, setup):
    cell, world, arm = setup
    arm.before[CARRY] = shove(world, "other", 0.5, -0.03)
    assert place(agent, cell).picks == 1
    assert arm.log.count("grasp") == 1
    assert arm.log.count("carry") > 1
    assert arrived(world)


def test_after_a_reflex_nothing_is_sent_until_recovery(agent, setup):
    cell, world, arm = setup

    def trip_soon(_):
        due = world.time + 0.3
        world.watchers.append(lambda: due < world.time < due + 0.02 and world.drive.trip())

    arm.before[CARRY] = trip_soon
    assert reason_of(place, agent, cell) == "reflex"
    sent, held = list(arm.log), cell.rig.held.thing.id
    assert sent[-1] == "carry"
    assert reason_of(agent.place, cell, held, "at", SPOT) == "robot_error"
    assert arm.log == sent and world.drive.gripping

    arm.recover()
    assert reason_of(agent.place, cell, "@0.35,0.35", "at", SPOT) == "hand_full"
    agent.place(cell, held, "at", SPOT)
    assert arm.log.count("grasp") == 1
    assert arrived(world)


def test_a_joint_that_stops_short_is_noticed_before_the_fingers_close(agent, setup):
    cell, world, arm = setup
    short = 0.1 * np.eye(7)[6]
    arm.before[APPROACH] = lambda way: replace(
        way, positions=way.positions + np.outer(way.times / way.duration, short)
    )
    place(agent, cell)
    assert arm.log.count("approach") == 2 and arm.log.count("grasp") == 1
    assert arrived(world)


@pytest.mark.parametrize("yaw_deg", [0, 45, 90])
def test_the_fingers_close_across_a_bar(agent, yaw_deg):
    cell, _, arm = table(block("bar", START, (0.12, 0.03, 0.03), yaw_deg))
    scene = cell.look()
    lift(cell.rig, plan_lift(scene, 1, agent.grasps_for(scene, 1), cell.rig))
    closing = cell.rig.kinematics.tcp(arm.state().joints)[:3, 1]
    assert abs(closing @ (np.cos(np.radians(yaw_deg)), np.sin(np.radians(yaw_deg)), 0)) < 0.2
    assert arm.state().width == pytest.approx(0.03, abs=0.002)


@pytest.mark.parametrize(("name", "to"), [("other", SPOT), ("cube", (0.52, 0.17))])
def test_a_scene_that_changed_since_planning_stops_the_motion(agent, setup, name, to):
    cell, world, arm = setup
    plan = agent.plan_place(cell, "@0.5,0.15", "at", SPOT)
    shove(world, name, *to)()
    assert reason_of(agent.carry_out, cell, plan, retry=False) == "scene_changed"
    assert not arm.log


def test_a_dropped_object_is_noticed_and_fetched(agent, setup):
    cell, world, arm = setup
    arm.before[CARRY] = shove(world, "cube", 0.6, 0.05)
    assert place(agent, cell).picks == 2
    assert arrived(world)


def test_an_object_that_falls_onto_its_goal_is_no_success(agent, setup):
    cell, world, arm = setup
    arm.before[CARRY] = shove(world, "cube", *SPOT)
    assert reason_of(place, agent, cell) == "dropped"
    assert arrived(world)


@pytest.mark.parametrize("slide", [-0.02, -0.008, 0.008])
def test_an_object_that_slid_in_the_hand_is_let_go_as_it_lands(agent, setup, slide):
    cell, world, arm = setup
    heights = []
    shift = make_pose(position=(0, 0, slide))
    arm.before[LOWER] = lambda _: world.put("cube", shift @ world.true_poses()["cube"])
    arm.before[LET_GO] = lambda: heights.append(centre(world, "cube")[2])
    place(agent, cell, retry=False)
    assert arrived(world)
    assert heights == [pytest.approx(0.03, abs=0.001)]


@pytest.mark.parametrize("height", [0.06, 0.13])
@pytest.mark.parametrize("x", [0.28, 0.3, 0.33])
def test_a_landing_near_the_base_stays_well_under_the_reflex(agent, x, height):
    cell, world, _ = table(block("cube", (0.45, 0.2), (0.04, 0.04, height)))
    forces = []
    world.watchers.append(lambda: forces.append(world.drive.state().force))
    agent.place(cell, "@0.45,0.2", "at", (x, 0))
    assert np.abs(forces).max() < 17


def test_a_finger_that_comes_down_on_the_object_backs_off_without_a_reflex():
    cell, world, arm = table(block("box", START, (0.07, 0.07, 0.06)))
    beside = make_pose(np.diag([1.0, -1.0, -1.0]), (0.5, 0.165, 0.04))
    plan = plan_lift(cell.look(), 1, [Grasp(beside, 0.07, 1.0)], cell.rig)
    assert reason_of(lift, cell.rig, plan) == "missed_grasp"
    assert "grasp" not in arm.log and not arm.state().error
    assert np.allclose(centre(world, "box"), (*START, 0.03), atol=0.003)


def test_an_object_that_swings_down_is_put_back(agent):
    class EndFirst(LocalStages):
        def grasps(self, scene, object_id):
            pose = make_pose(np.diag([1.0, -1.0, -1.0]), (0.405, 0.15, 0.02))
            return [Grasp(pose, 0.03, 1.0, True, 0.06), *super().grasps(scene, object_id)]

    once = replace(SIM_SETTINGS, attempts=1, grip_force=30)
    cell, world, _ = table(block("bar", START, (0.22, 0.03, 0.03), mass=1.4), settings=once)
    cell.stages = EndFirst(FactJudge(agent.relation), agent.grasps_for, cell.settings)
    assert reason_of(place, agent, cell, retry=False) == "pivoted"
    assert not world.drive.gripping
    assert np.allclose(centre(world, "bar"), (*START, 0.015), atol=0.015)


def test_an_object_with_another_on_it_is_left(agent):
    cell, _, arm = table(
        block("box", (0.47, 0.15), (0.2, 0.06, 0.04)), block("cube", (0.42, 0.15), (0.05,) * 3)
    )
    assert reason_of(place, agent, cell) == "object_covered"
    assert not arm.log


def test_no_success_is_reported_that_was_not_seen(agent, setup):
    cell, world, arm = setup

    cell.rig.settings = replace(cell.rig.settings, attempts=1)
    arm.before["go", 2] = shove(world, "cube", 0.5, -0.3)
    assert reason_of(place, agent, cell) == "not_achieved"


def test_another_thread_is_refused_and_can_stop_the_arm(agent, setup):
    cell, world, arm = setup
    reasons = []

    def interfere():
        reasons.append(reason_of(agent.place, cell, 1, "at", SPOT))
        cell.rig.stop()

    def in_mid_motion():
        if arm.log[-1:] == ["carry"] and abs(world.drive.velocities).max() > 0.3 and not reasons:
            other = threading.Thread(target=interfere)
            other.start()
            other.join()

    world.watchers.append(in_mid_motion)
    assert reason_of(place, agent, cell) == "stopped"
    assert reasons == ["busy"]
    world.step(0.3)
    assert abs(world.drive.velocities).max() < 0.01
    assert (
        world.drive.gripping and centre(world, "cube")[1] > 0.05 and centre(world, "cube")[2] > 0.1
    )


def test_a_grip_as_wide_as_the_hand_is_a_grip():
    cell, world, _ = table(block("wide", START, (0.05, 0.0796, 0.05)))
    pose = make_pose(np.diag([1.0, -1.0, -1.0]), (*START, 0.03))
    taken = Held(cell.look().entity(1), Grasp(pose, 0.079, 1.0))
    world.drive.put(cell.rig.kinematics.solutions(pose, np.array(READY))[0])
    assert cell.rig.close(taken)
    assert reason_of(cell.rig.require_empty_hand) == "hand_full"


def test_two_flush_boxes_are_not_dragged_along_as_one(agent):
    long, short, red = (0.04, 0.15, 0.15), (0.04, 0.09, 0.15), (0.8, 0.1, 0.1)
    cell, world, _ = table(
        block("a", (0.5, 0.1), long, color=red), block("b", (0.5, 0.2201), short, color=red)
    )
    assert reason_of(agent.place, cell, "@0.5,0.08", "at", (0.5, -0.25)) == "two_objects"
    assert np.allclose(centre(world, "b")[:2], (0.5, 0.22), atol=0.02)
    assert not harm(cell)


def test_any_planner_is_checked(agent, setup):
    class Reckless:
        def plan(self, start, goal, space):
            return along(np.array([start, goal]), replace(space.settings, speed=1.0))

    cell, _, arm = setup
    cell.rig.planner = Reckless()
    assert reason_of(place, agent, cell) == "unsafe_trajectory"
    assert "go" not in arm.log


def test_fingers_that_hold_something_unknown_are_not_opened(agent, setup):
    cell, world, arm = setup
    world.drive.put(arm.state().joints, 0.03)
    assert reason_of(place, agent, cell) == "hand_full"
    cell.rig.release()
    place(agent, cell)
    assert arrived(world)
