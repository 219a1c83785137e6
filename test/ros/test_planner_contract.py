"""What execution relies on, whichever planner and driver it has."""

import threading
import time

import numpy as np
import pytest
from ros_cells import REAL_MOVEIT_PY, imitated
from ros_graph import eventually

from tutee.errors import CannotDo
from tutee.geometry.poses import make_pose
from tutee.motion.checks import check_trajectory
from tutee.motion.space import TIGHT
from tutee.robot.arm import ArmState

DOWN = np.diag([1.0, -1.0, -1.0])
CELLS = [("panda", "built_in"), ("fr3", "built_in"), ("fr3", "moveit_py"), ("panda", "move_group")]


@pytest.fixture(scope="module", params=CELLS, ids="-".join)
def opened(request, tmp_path_factory):
    with imitated(*request.param, tmp_path_factory.mktemp("cell")) as cell:
        cell.name = request.param[1]
        cell.world.put("can", make_pose(position=(0.3, 0, 0)) @ cell.world.true_poses()["can"])
        yield cell


@pytest.fixture
def cell(opened):
    return opened.reset()


def block(low, high):
    axes = (np.arange(a, b + 1e-9, 0.005) for a, b in zip(low, high, strict=True))
    return np.stack(np.meshgrid(*axes), -1).reshape(-1, 3)


def either_side(cell, height):
    poses = (make_pose(DOWN, (0.5, y, height)) for y in (-0.25, 0.25))
    return [cell.kinematics.solutions(pose, cell.home)[0] for pose in poses]


@pytest.mark.parametrize("laden", [False, True])
def test_it_goes_over_a_wall_within_the_limits_and_arrives(cell, laden):
    """The laden case's wall is too low to matter to the empty hand."""
    start, goal = either_side(cell, 0.24 if laden else 0.12)
    wall = block((0.3, -0.01, 0.17), (0.7, 0.01, 0.17))
    space = cell.space(wall, block((-0.01, -0.01, 0), (0.01, 0.01, 0.15)) if laden else None)
    assert not space.free(np.linspace(start, goal, 60), TIGHT).all()
    way = cell.planner.plan(start, goal, space)
    assert space.free(way.at(np.linspace(0, way.duration, 200)), TIGHT).all()
    check_trajectory(way, ArmState(start, space.opening), cell.settings, space.load)
    if laden:
        assert cell.planner.plan(start, goal, cell.space(wall)).duration < way.duration
    else:
        cell.put(start + 0.015)  # as a compliant arm sags
        cell.arm.follow(way)
        assert np.abs(cell.arm.state().joints - goal).max() < 0.01


def test_it_leaves_from_just_over_an_object(cell):
    """Where a driver's own model of the hand is fat enough to touch it."""
    start, goal = either_side(cell, 0.135)
    space = cell.space(block((0.47, -0.28, 0.1), (0.53, -0.22, 0.1)))
    way = cell.planner.plan(start, goal, space)
    assert space.free(way.at(np.linspace(0, way.duration, 200)), TIGHT).all()
    np.testing.assert_allclose(way.positions[[0, -1]], [start, goal], atol=1e-9)


def test_a_slow_watch_halts_it_in_time_however_fast_the_simulation_is(cell):
    seen = []

    def watch():
        time.sleep(0.03)
        seen.append(cell.arm.state())
        return seen[-1].joints[0] > 0.05

    cell.arm.follow(cell.sweep(8), watch=watch)
    assert np.diff([state.stamp for state in seen if state.joints[0] > 0.001]).max() < 0.11
    assert not cell.world.drive.trajectory and np.abs(cell.world.drive.velocities).max() < 0.02
    assert 0.05 < cell.joints()[0] < 0.08


def test_what_a_watch_raises_halts_it_and_a_stop_does_not_wait_for_one(cell):
    def fail():
        if cell.joints()[0] > 0.01:
            raise CannotDo("scene_changed", "")

    with pytest.raises(CannotDo) as failure:
        cell.arm.follow(cell.sweep(8), watch=fail)
    assert failure.value.reason == "scene_changed" and not cell.world.drive.trajectory

    def block_until_halted():
        if cell.world.drive.trajectory:
            stop.set()
            eventually(lambda: not cell.world.drive.trajectory, patience=30)

    cell.reset()
    with pytest.raises(CannotDo, match="stopped"):
        cell.arm.follow(cell.sweep(1000), stop := threading.Event(), block_until_halted)


def test_a_blocked_goal_has_no_plan(cell):
    start, goal = either_side(cell, 0.12)
    assert (
        cell.planner.plan(start, goal, cell.space(block((0.45, 0.2, 0.3), (0.55, 0.3, 0.3))))
        is None
    )


def test_a_stop_halts_it(cell):
    stop = threading.Event()
    assert cell.interrupted(stop.set, stop) == "stopped"
    assert cell.is_still()
    assert not cell.arm.state().error


def test_a_reflex_stays_until_recovery_which_moves_nothing(cell):
    cell.arm.grasp(40)
    assert cell.interrupted(cell.world.drive.trip) == "reflex"
    assert cell.is_still()
    assert cell.world.drive.error and "recover" in cell.arm.problem()
    assert cell.arm.state().error
    before = cell.joints()
    cell.arm.recover()
    assert cell.is_still() and cell.world.drive.gripping
    assert np.abs(cell.joints() - before).max() < 0.002
    way = cell.planner.plan(cell.arm.state().joints, cell.home, cell.space())
    cell.arm.follow(way)
    assert np.abs(cell.arm.state().joints - cell.home).max() < 0.01


def test_moveit_may_fail_or_crash_and_the_next_request_works(cell):
    if cell.name == "built_in" or (cell.name == "moveit_py" and REAL_MOVEIT_PY):
        pytest.skip("only a double of MoveIt can be told to fail")
    asked = (*either_side(cell, 0.2), cell.space())
    for fault, reason in (("-15", "moveit_invalid_group"), ("crash", "moveit_crashed")):
        cell.fault.write_text(fault)
        with pytest.raises(CannotDo) as failure:
            cell.planner.plan(*asked)
        assert failure.value.reason == reason
    assert cell.planner.plan(*asked)
    assert cell.interrupted(cell.planner._worker._process.kill) == "moveit_crashed"
    assert cell.is_still()
