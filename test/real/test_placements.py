"""From the launch file to an object on its new place, as a lab's shell would ask for it."""

from shutil import which

import pytest
from real_cells import drivers
from real_nodes import LaunchedStack
from real_packages import CELLS, CONTROL, DRIVERS_ROBOT, has
from ros_graph import Up


@pytest.mark.skipif(not CONTROL, reason="it needs ros2_control")
@pytest.mark.parametrize(("robot", "planner"), CELLS)
def test_a_can_is_placed_and_put_back(cli, tmp_path, robot, planner):
    with drivers(robot, planner, tmp_path) as (profile, _, table):
        simulation = table.simulation
        if DRIVERS_ROBOT:  # it takes our stand-ins for the driver's messages to mean the simulator
            assert cli("doctor", "--robot", profile)["ok"]
        if has("ros2launch") and which("ros2"):
            stack = LaunchedStack(tmp_path, profile)
        else:
            stack = Up(tmp_path, "--robot", profile)
        with stack:
            stack.wait_until_ready()
            assert f"Planner: {planner}." in stack.log
            for start, end in (((0.5, -0.2), (0.5, 0.15)), ((0.5, 0.15), (0.4, -0.2))):
                cli("place", "@{},{}".format(*start), "at", "{},{}".format(*end), "--ros", "--yes")
                assert simulation.world.true_poses()["can"][:2, 3] == pytest.approx(end, abs=0.015)
            assert simulation.referee.ruling()["fall_mm"] < 6
            assert not simulation.world.drive.reflexes
