"""What execution relies on, whichever planner and driver it has, real or imitated."""

import threading

import numpy as np
import pytest

from tutee.errors import CannotDo
from tutee.geometry.poses import make_pose
from tutee.motion.checks import check_trajectory
from tutee.motion.space import TIGHT
from tutee.robot.arm import ArmState

DOWN = np.diag([1.0, -1.0, -1.0])


def block(low, high):
    axes = (np.arange(a, b + 1e-9, 0.005) for a, b in zip(low, high, strict=True))
    return np.stack(np.meshgrid(*axes), -1).reshape(-1, 3)


def either_side(cell, height):
    poses = (make_pose(DOWN, (0.5, y, height)) for y in (-0.25, 0.25))
    return [cell.kinematics.solutions(pose, cell.home)[0] for pose in poses]


class Contract:
    """It needs a fixture `opened`, which is a `ros_cells.Cell`."""

    @pytest.fixture
    def cell(self, opened):
        can = opened.world.true_poses()["can"]
        can[0, 3] = 0.8  # out of the way
        opened.world.put("can", can)
        return opened.reset()

    @pytest.mark.parametrize("laden", [False, True])
    def test_it_goes_over_a_wall_within_the_limits_and_arrives(self, cell, laden):
        """The laden case's wall is too low to matter to the empty hand, even a driver's fat one."""
        start, goal = either_side(cell, 0.32 if laden else 0.12)
        wall = block((0.3, -0.01, 0.17), (0.7, 0.01, 0.17))
        space = cell.space(wall, block((-0.01, -0.01, 0), (0.01, 0.01, 0.23)) if laden else None)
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

    def test_it_leaves_from_just_over_an_object(self, cell):
        """Where a driver's own model of the hand is fat enough to touch it."""
        start, goal = either_side(cell, 0.135)
        space = cell.space(block((0.47, -0.28, 0.1), (0.53, -0.22, 0.1)))
        way = cell.planner.plan(start, goal, space)
        assert space.free(way.at(np.linspace(0, way.duration, 200)), TIGHT).all()
        np.testing.assert_allclose(way.positions[[0, -1]], [start, goal], atol=1e-9)

    def test_a_blocked_goal_has_no_plan(self, cell):
        start, goal = either_side(cell, 0.12)
        assert (
            cell.planner.plan(start, goal, cell.space(block((0.45, 0.2, 0.3), (0.55, 0.3, 0.3))))
            is None
        )

    def test_a_stop_halts_it(self, cell):
        stop = threading.Event()
        assert cell.interrupted(stop.set, stop) == "stopped"
        assert cell.is_still()
        assert not cell.arm.state().error

    def test_a_reflex_stays_until_recovery_which_moves_nothing(self, cell):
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

    def test_a_watch_halts_it_and_it_goes_on_from_there(self, cell):
        cell.arm.follow(cell.sweep(8), watch=lambda: cell.arm.state().joints[0] > 0.02)
        assert cell.is_still() and 0.02 < cell.joints()[0] < 0.5
        cell.arm.follow(cell.planner.plan(cell.arm.state().joints, cell.home, cell.space()))
        assert np.abs(cell.arm.state().joints - cell.home).max() < 0.01

    def test_if_moveit_dies_the_arm_halts_and_the_next_request_works(self, cell):
        if cell.name == "built_in":
            pytest.skip("it has no process of its own")
        assert cell.planner.plan(*either_side(cell, 0.2), cell.space())
        assert cell.interrupted(cell.planner._worker._process.kill) == "moveit_crashed"
        assert cell.is_still()
        cell.arm.follow(cell.planner.plan(cell.arm.state().joints, cell.home, cell.space()))

    def test_an_inactive_controller_is_named_and_recovery_cures_it(self, cell):
        manager = cell.arm._manager
        assert manager._switch.send(deactivate_controllers=[manager.name], strictness=2)().ok
        for attempt in (cell.arm.require_controller, lambda: cell.arm.follow(cell.sweep(1))):
            with pytest.raises(CannotDo) as failure:
                attempt()
            assert failure.value.reason == "controller_inactive"
        cell.arm.recover()
        cell.arm.follow(cell.sweep(1))
