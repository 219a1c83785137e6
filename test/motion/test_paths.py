import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from placing_tables import block, centre, table

from tutee.errors import CannotDo
from tutee.geometry.poses import make_pose
from tutee.motion.checks import check_trajectory
from tutee.motion.timing import along, through
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import READY
from tutee.robot.settings import Box, Settings
from tutee.sim.physics import SIM_SETTINGS

HOME, SETTINGS = np.array(READY), Settings()
STATE = ArmState(HOME, 0.08)


def swing(joint, angle, settings=SETTINGS):
    return along(np.array([HOME, HOME + angle * np.eye(7)[joint]]), settings)


def over(x, y, z):
    pose = make_pose(np.diag([1.0, -1.0, -1.0]), (x, y, z))
    return Kinematics(SETTINGS).solutions(pose, HOME)[0]


@given(st.integers(0, 10**6), st.floats(0.05, 1), st.sampled_from([1e-6, 0.02, 0.25]))
def test_timed_paths_keep_the_limits(seed, speed, stride):
    corners = HOME + np.random.default_rng(seed).uniform(-stride, stride, (3, 7)) * [[0], [1], [1]]
    settings = Settings(speed=speed)
    trajectory = through(corners, settings)
    check_trajectory(trajectory, STATE, settings)
    assert np.allclose(trajectory.positions[-1], corners[-1])


def hurried(trajectory, factor):
    return Trajectory(
        trajectory.times / factor, trajectory.positions, trajectory.velocities * factor
    )


def lurch():
    """Within the acceleration limit, which it reaches at once."""
    return Trajectory(np.array([0, 0.3]), swing(1, 0.1).positions[[0, -1]], np.zeros((2, 7)))


@pytest.mark.parametrize(
    ("trajectory", "settings", "words"),
    [
        (swing(6, 2.2), SETTINGS, "range of joint 7"),
        (hurried(swing(0, 1.0), 1.2), SETTINGS, "velocity of joint 1"),
        (hurried(swing(1, 0.02), 2), SETTINGS, "acceleration of joint 2"),
        (swing(0, 1.0, SIM_SETTINGS), SETTINGS, "velocity"),
        (
            Trajectory(np.array([0, 2.2]), swing(0, 1).positions[[0, -1]], np.zeros((2, 7))),
            SETTINGS,
            "velocity",
        ),
        (lurch(), Settings(speed=1), "jerk of joint 2"),
        (swing(1, 1.6), SETTINGS, "table"),
        (swing(0, 1.5), Settings(workspace=Box((-1, -0.3, 0), (1, 0.3, 2))), "workspace"),
        (swing(0, 2.0), Settings(obstacles=(Box((0.1, 0.25, 0), (0.11, 0.4, 0.7)),)), "obstacle"),
        (replace(swing(0, 1), positions=np.full((41, 7), np.nan)), SETTINGS, "malformed"),
        (replace(swing(0, 1), velocities=np.full((41, 7), 0.1)), SETTINGS, "at rest"),
        (swing(0, 1).reversed(), SETTINGS, "not where the plan starts"),
    ],
)
def test_a_bad_trajectory_is_refused(trajectory, settings, words):
    with pytest.raises(CannotDo, match=words):
        check_trajectory(trajectory, STATE, settings)


def test_the_arm_goes_over_a_wall_without_touching_it():
    cell, world, arm = table(block("wall", (0.55, 0), (0.3, 0.03, 0.3), mass=0.05))
    router, before = cell.rig.router(cell.look().terrain), centre(world, "wall")
    start, goal = over(0.55, -0.25, 0.08), over(0.55, 0.25, 0.08)
    world.drive.put(start)
    cell.rig.follow(router.travel(start, goal, router.space(0.08)))
    assert np.allclose(arm.state().joints, goal, atol=0.01)
    assert np.allclose(centre(world, "wall"), before, atol=1e-4)


def test_a_fixed_post_is_passed_by_tree_search_the_same_way_each_time():
    post = Box((0.5, -0.03, 0), (0.8, 0.03, 1.3))
    hood = Box((0.25, -0.05, 0.72), (0.8, 0.05, 0.8))
    cell, world, arm = table(settings=replace(SIM_SETTINGS, obstacles=(post, hood)))
    router = cell.rig.router(cell.look().terrain)
    start, goal = over(0.55, -0.3, 0.1), over(0.55, 0.3, 0.1)
    way, again = (router.travel(start, goal, router.space(0.08)) for _ in range(2))
    assert np.array_equal(way.positions, again.positions)
    world.drive.put(start)
    cell.rig.follow(way)
    assert np.allclose(arm.state().joints, goal, atol=0.01)


def test_a_program_that_searched_a_tree_ends_quietly():
    program = "import gc, tutee.motion.tree_search; gc.freeze()"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""
