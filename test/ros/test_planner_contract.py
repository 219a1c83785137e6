"""The planner's contract against our imitations, and what only they can be made to do."""

import threading
import time

import numpy as np
import pytest
from planner_contract import Contract, either_side
from ros_cells import imitated
from ros_graph import eventually

from tutee.errors import CannotDo

CELLS = [("panda", "built_in"), ("fr3", "built_in"), ("fr3", "moveit_py"), ("panda", "move_group")]


@pytest.fixture(scope="module", params=CELLS, ids="-".join)
def opened(request, tmp_path_factory):
    with imitated(*request.param, tmp_path_factory.mktemp("cell")) as cell:
        yield cell


class TestImitated(Contract):
    def test_a_slow_watch_halts_it_in_time_however_fast_the_simulation_is(self, cell):
        seen = []

        def watch():
            time.sleep(0.03)
            seen.append(cell.arm.state())
            return seen[-1].joints[0] > 0.05

        cell.arm.follow(cell.sweep(8), watch=watch)
        assert np.diff([state.stamp for state in seen if state.joints[0] > 0.001]).max() < 0.11
        assert not cell.world.drive.trajectory and np.abs(cell.world.drive.velocities).max() < 0.02
        assert 0.05 < cell.joints()[0] < 0.08

    def test_what_a_watch_raises_halts_it_and_a_stop_does_not_wait_for_one(self, cell):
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

    def test_a_start_that_moveit_refuses_at_a_joints_limit_is_named(self, cell):
        if cell.name != "move_group":
            pytest.skip("once is enough")
        start = np.array([*cell.home[:6], cell.settings.limits.upper[6] - 0.015])
        cell.fault.write_text("-26")
        with pytest.raises(CannotDo, match="outside its limits"):
            cell.planner.plan(start, cell.home, cell.space())

    def test_a_path_that_moveit_itself_rejects_is_asked_for_again(self, cell):
        if cell.name != "move_group":
            pytest.skip("once is enough")
        cell.fault.write_text("-2 " * 6)  # as many as there are margins and heights to try
        assert cell.planner.plan(*either_side(cell, 0.2), cell.space())

    def test_moveit_may_fail_or_crash_and_the_next_request_works(self, cell):
        """It comes last: on a busy machine, joint states can pause after the crash."""
        if cell.name == "built_in":
            pytest.skip("only a double of MoveIt can be told to fail")
        asked = (*either_side(cell, 0.2), cell.space())
        for fault, reason in (("-15", "moveit_invalid_group"), ("crash", "moveit_crashed")):
            cell.fault.write_text(fault)
            with pytest.raises(CannotDo) as failure:
                cell.planner.plan(*asked)
            assert failure.value.reason == reason
        assert cell.planner.plan(*asked)
