"""The planner's contract, and what else only the real packages can show."""

import numpy as np
import pytest
from planner_contract import Contract
from real_cells import real
from real_packages import CELLS, CONTROL, PLANNERS
from ros_cells import imitated

from tutee.ros.devices.transforms import Transforms


def test_the_shell_has_real_packages():
    assert CELLS, (
        "This shell has neither MoveIt nor ros2_control, so nothing real was tested. Install them "
        "as docs/real-arm.md shows, source ROS and the driver's workspace, and run `make ros`."
    )


@pytest.mark.skipif("moveit_py" not in PLANNERS, reason="it needs moveit_py")
def test_moveit_py_moves_the_simulators_fr3_by_simulated_time(tmp_path):
    with imitated("fr3", "moveit_py", tmp_path, real_moveit=True) as cell:
        goal = cell.reset().home + np.array([0, 0, 0, 0, 0, 2.4, 0])  # beyond a Panda's range
        cell.arm.follow(cell.planner.plan(cell.home, goal, cell.space()))
        assert np.abs(cell.arm.state().joints - goal).max() < 0.01


@pytest.fixture(scope="module", params=CELLS, ids="-".join)
def opened(request, tmp_path_factory):
    with real(*request.param, tmp_path_factory.mktemp("cell")) as cell:
        yield cell


class TestReal(Contract):
    @pytest.mark.skipif(not CONTROL, reason="it needs robot_state_publisher")
    def test_the_description_puts_the_hand_where_tutee_does(self, cell):
        frames = Transforms(cell.runtime)
        cell.put(cell.home + 0.2)
        assert cell.is_still()  # tf is slower than the joints, and is interpolated
        seen = frames.base_from(frames.base.replace("link0", "hand"), cell.runtime.now(), 60)
        expected = cell.kinematics.links(cell.arm.state().joints)[-1]
        np.testing.assert_allclose(seen, expected, atol=1e-4)
