from dataclasses import replace

import frankik
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from placing_tables import block

from tutee.errors import BadInput
from tutee.geometry.poses import make_pose, rotation_from_vector
from tutee.robot.hand import TIP_REACH, Hand
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import FR3, READY
from tutee.robot.mask import robot_mask
from tutee.robot.model import MODELS
from tutee.robot.settings import Box, Settings
from tutee.robot.surface import hits_itself
from tutee.shapes.render import render
from tutee.sim.devices import SimCamera
from tutee.sim.physics import Physics

KINEMATICS = Kinematics(Settings())
WORKING = np.array([0.0, 0.2, 0.0, -2.1, 0.0, 2.3, 0.8])
postures = st.lists(st.floats(-0.5, 0.5), min_size=7, max_size=7).map(WORKING.__add__)


@given(postures)
def test_the_tcp_agrees_with_an_independent_model(joints):
    assert np.allclose(KINEMATICS.tcp(joints), frankik.fk(joints), atol=1e-3)


@pytest.mark.parametrize("settings", [Settings(), Settings(limits=FR3, finger_extension=0.03)])
@given(joints=postures)
def test_every_solution_reaches_the_pose_within_the_limits(settings, joints):
    kinematics = Kinematics(settings)
    solutions = kinematics.solutions(kinematics.tcp(joints), np.array(READY))
    assert len(solutions)
    assert np.allclose(kinematics.tcp(solutions), kinematics.tcp(joints), atol=2e-3)
    assert ((solutions > settings.limits.lower) & (solutions < settings.limits.upper)).all()


def test_a_line_is_straight_and_one_out_of_reach_is_refused():
    shift = np.array([0.05, -0.08, 0.1])
    poses = KINEMATICS.tcp(KINEMATICS.line(WORKING, shift))
    assert np.allclose(
        poses[:, :3, 3] - poses[0, :3, 3], np.linspace(0, shift, len(poses)), atol=2e-4
    )
    assert np.allclose(poses[:, :3, :3], poses[0, :3, :3], atol=1e-3)
    assert KINEMATICS.line(WORKING, np.array([0.6, 0, 0])) is None


def test_a_folded_arm_hits_itself():
    folded = [0, 0.3, 0, -3.05, 0, 1.6, 0.8]
    assert hits_itself(KINEMATICS.links(np.array([READY, folded]))).tolist() == [False, True]


def test_the_mask_covers_the_robot_and_spares_what_stands_in_front():
    world = Physics([block("tall", (0.66, 0.04), (0.05, 0.05, 0.35))])
    world.drive.put(WORKING - (0, 0.15, 0, 0.3, 0, 0, 0), 0.06)
    world.step()
    camera = SimCamera(world)
    ids = render(world.items(), camera.intrinsics, camera.world_from_camera).ids
    frame = camera.capture()
    mask = robot_mask(frame, KINEMATICS, world.drive.state())
    assert mask[(ids > 1) & (frame.depth > 0)].mean() > 0.995
    assert mask[ids == 0].mean() < 0.02


@pytest.mark.parametrize(
    "make",
    [
        lambda: Settings(speed=0),
        lambda: Settings(speed=float("nan")),
        lambda: Settings(grip_force=500),
        lambda: Settings(look_joints=(0,) * 7),
        lambda: Box((0, 0, 0), (1, -1, 1)),
    ],
)
def test_unsafe_settings_are_refused(make):
    with pytest.raises(BadInput):
        make()


@pytest.mark.parametrize("changed", [{5: 4.1}, {3: -2.95}, {0: 2.6}])
def test_the_fr3_is_solved_where_either_of_the_solvers_ranges_ends(changed):
    kinematics, rng = Kinematics(Settings(limits=FR3)), np.random.default_rng(0)
    for joints in WORKING + rng.uniform(-0.3, 0.3, (20, 7)):
        joints[list(changed)] = list(changed.values())
        assert len(kinematics.solutions(kinematics.tcp(joints), joints))


def test_an_arms_limits_choose_its_model():
    gentle = replace(FR3, velocity=(1.0,) * 7)
    model = Settings(limits=gentle, finger_extension=0.02).model
    assert (model.name, model.limits, model.hand.finger_extension) == ("fr3", gentle, 0.02)
    assert Settings().model == MODELS["panda"]


@given(postures)
def test_a_mounted_base_carries_the_arm_with_it(joints):
    base = make_pose(rotation_from_vector([0.01, -0.015, 0.02]), (0.004, -0.003, 0.002))
    mounted = Kinematics(Settings(base_height=0.1).mounted(base))
    assert np.allclose(mounted.tcp(joints), base @ KINEMATICS.tcp(joints))
    reached = mounted.tcp(mounted.solutions(mounted.tcp(joints), joints)[0])
    assert np.allclose(reached, mounted.tcp(joints), atol=2e-3)


@pytest.mark.parametrize("extension", [-0.01, 0.0, 0.03])
def test_fingers_of_any_length_end_just_past_the_point_between_their_tips(extension):
    assert Hand(extension).fingers(0.04)[..., 2].max() == pytest.approx(TIP_REACH)
