import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from placing_tables import block, centre, table

from tutee.errors import CannotDo
from tutee.geometry.poses import make_pose, transform
from tutee.motion.checks import check_trajectory
from tutee.motion.guarded import REACHING, creeping, feeling
from tutee.motion.planner import BuiltInPlanner
from tutee.motion.space import AMPLE, TIGHT, Space, within_bounds
from tutee.motion.timing import along, through
from tutee.robot.arm import ArmState, Trajectory
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import FR3, READY
from tutee.robot.settings import Box, Settings
from tutee.robot.surface import hits_itself, link_points
from tutee.sim.physics import SIM_SETTINGS
from tutee.world.terrain import Terrain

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
    router, before = cell.rig.router(cell.look()), centre(world, "wall")
    start, goal = over(0.55, -0.25, 0.08), over(0.55, 0.25, 0.08)
    world.drive.put(start)
    cell.rig.follow(router.travel(start, goal, router.space(0.08)))
    assert np.allclose(arm.state().joints, goal, atol=0.01)
    assert np.allclose(centre(world, "wall"), before, atol=1e-4)


def test_a_fixed_post_is_passed_by_tree_search_the_same_way_each_time():
    post = Box((0.5, -0.03, 0), (0.8, 0.03, 1.3))
    hood = Box((0.25, -0.05, 0.72), (0.8, 0.05, 0.8))
    cell, world, arm = table(settings=replace(SIM_SETTINGS, obstacles=(post, hood)))
    router = cell.rig.router(cell.look())
    start, goal = over(0.55, -0.3, 0.1), over(0.55, 0.3, 0.1)
    way, again = (router.travel(start, goal, router.space(0.08)) for _ in range(2))
    assert np.array_equal(way.positions, again.positions)
    world.drive.put(start)
    cell.rig.follow(way)
    assert np.allclose(arm.state().joints, goal, atol=0.01)


def test_a_program_that_searched_a_tree_ends_quietly():
    program = "import gc, tutee.motion.tree_search; gc.freeze()"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""


def test_the_fr3_slows_towards_the_end_of_a_joints_range():
    ends = np.array([HOME, HOME])
    ends[:, 1] = 0.0, -1.73
    fr3, state = Settings(limits=FR3, speed=1.0), ArmState(ends[0], 0.08)
    fr3 = replace(fr3, workspace=Box((-1, -1, -1), (1, 1, 2)))
    way = along(ends, fr3)
    check_trajectory(way, state, fr3)
    check_trajectory(way.reversed(), ArmState(ends[1], 0.08), fr3)
    heedless = along(ends, replace(fr3, limits=replace(FR3, braking=None)))
    with pytest.raises(CannotDo, match="near the end of the range of joint 2"):
        check_trajectory(heedless, state, fr3)


@given(st.integers(0, 10**6), st.floats(0.05, 1), st.sampled_from([1e-6, 0.02, 0.25]))
def test_rounded_corners_keep_the_limits_and_are_no_slower(seed, speed, stride):
    corners = HOME + np.random.default_rng(seed).uniform(-stride, stride, (4, 7))
    corners[0], settings = HOME, Settings(speed=speed)
    way = through(corners, settings, lambda _: True)
    check_trajectory(way, STATE, settings)
    assert np.allclose(way.positions[-1], corners[-1])
    assert way.duration <= through(corners, settings).duration + 1e-9


def test_a_corner_is_rounded_only_where_that_is_clear():
    corners = HOME + np.array([np.zeros(7), 0.5 * np.eye(7)[0], 0.5 * np.eye(7)[[0, 3]].sum(0)])
    asked = []
    halting = through(corners, SETTINGS, lambda path: asked.append(path))
    assert asked and np.abs(halting.positions - corners[1]).max(axis=1).min() < 1e-9
    rounded = through(corners, SETTINGS, lambda _: True)
    assert rounded.duration < halting.duration - 0.25
    assert np.linalg.norm(rounded.velocities[10:-10], axis=1).min() > 0.05


@given(st.integers(0, 10**6))
def test_skipping_what_is_far_from_everything_misses_no_collision(seed):
    rng = np.random.default_rng(seed)
    post = Box((0.3, 0.3, 0), (0.4, 0.4, 0.6))
    settings = Settings(workspace=Box((-0.5, -0.5, 0), (0.8, 0.8, 0.9)), obstacles=(post,))
    kinematics, load = Kinematics(settings), rng.uniform(-0.04, 0.08, (40, 3))
    terrain = Terrain({1: rng.uniform((0.3, -0.4, 0), (0.7, 0.2, 0.3), (12, 3))}, np.zeros(2))
    space = Space(terrain, settings, kinematics, 0.06, load)
    joints = over(0.5, 0, 0.25) + rng.uniform(-0.7, 0.7, (40, 7))
    links, tcp = kinematics.links(joints), kinematics.tcp(joints)
    arm = np.hstack([transform(links[:, link], link_points(link)) for link in range(2, 8)])
    end = transform(tcp, space.end_points())
    free = within_bounds(np.hstack([arm, end]), settings) & ~hits_itself(
        links, transform(tcp, load)
    )
    free &= (terrain.gaps(arm, 0.03, 0.015, 0.008) > 0).all(axis=1)
    free &= (terrain.gaps(end, *AMPLE) > 0).all(axis=1)
    assert free.any() and not free.all()
    assert np.array_equal(space.free(joints), free)


def test_a_straight_motion_that_swings_the_elbow_keeps_the_jerk_limit():
    settings = Settings(replace(FR3, jerk=(2000,) * 7), speed=0.5)
    kinematics, start = Kinematics(settings), np.array([2.08, 0.35, -1.19, -2.77, 0.62, 3.13, 1.13])
    path = kinematics.line(start, 0.11 * kinematics.tcp(start)[:3, 2])
    way = creeping(path, 0.035, REACHING, kinematics, settings)
    assert 1800 < np.abs(way.jerks()).max() <= 2000


@pytest.mark.parametrize("x", [0.25, 0.3, 0.5, 0.7])
def test_the_way_down_creeps_no_slower_than_its_touch_expects(x):
    kinematics = Kinematics(SETTINGS)
    path = kinematics.line(over(x, 0.1, 0.13), np.array([0, 0, -0.1]))
    way, touch = feeling(path, 0.04, REACHING, kinematics, SETTINGS)
    before, after = kinematics.tcp(way.at(way.duration - np.array([0.9, 0.7])))[:, 2, 3]
    assert (before - after) / 0.2 == pytest.approx(touch._slowest, rel=0.04)


def test_a_low_wall_is_crossed_in_one_arch():
    wall = np.random.default_rng(0).uniform((0.3, -0.02, 0), (0.7, 0.02, 0.17), (4000, 3))
    space = Space(Terrain({1: wall}, np.zeros(2)), SETTINGS, Kinematics(SETTINGS), 0.06)
    ends = np.array([over(0.5, -0.25, 0.14), over(0.5, 0.25, 0.14)])
    straight = along(ends, SETTINGS)
    assert not space.free(straight.positions, AMPLE).all()
    way = BuiltInPlanner().plan(*ends, space)
    check_trajectory(way, ArmState(ends[0], 0.06), SETTINGS)
    assert space.free(way.at(way.probes()), TIGHT).all() and np.allclose(way.positions[-1], ends[1])
    assert way.duration < 1.25 * straight.duration
