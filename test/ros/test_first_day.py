"""`tutee setup`, from running drivers to a touch, with a person who guides the arm."""

import io
from pathlib import Path

import numpy as np
import pytest
from ros_cells import apart, arguments_for, started

from tutee.errors import CannotDo
from tutee.formats.handeye import read_mounting
from tutee.formats.profile import read_profile
from tutee.ros import graph
from tutee.ros.devices.controller_manager import GUIDING_CONTROLLER, STATE_BROADCASTER
from tutee.ros.moveit.installed import require_plugins
from tutee.ros.nodes.simulator import Simulator
from tutee.ros.workspace import GLIMPSES
from tutee.sim.calibration import posed_sightings
from tutee.sim.simulation import Simulation

CAMERA, PLATE = (1.1, -0.45, 0.95), 0.02
SCENE = f"""
objects: [{{name: can, category: can, at: [0.5, -0.05]}}]
camera: {{at: {list(CAMERA)}, look_at: [0.42, 0, 0.15], width: 320, height: 240}}
"""
SETUP = "setup", "--views", 5, "--rest", 0.1


def test_it_goes_on_after_a_reflex_and_a_refusal_and_measures_the_error(cli, tmp_path, monkeypatch):
    Path("truth.yaml").write_text(f"robot: panda\ntable_height: {-PLATE}\n")
    quick = {"use_sim_time": True, "camera.glimpse": GLIMPSES, "planner": "built_in"}

    def describe(nodes, parameters, **rest):
        return graph.describe(nodes, parameters=parameters | quick, **rest)

    monkeypatch.setattr("tutee.ros.sensors.describe", describe)
    with apart("built_in", tmp_path):
        arguments = arguments_for("truth.yaml", tmp_path, **quick, **{"simulator.pace": 5.0})
        Path("scene.yaml").write_text(SCENE)
        poses = [one.state.joints for one in posed_sightings(Simulation.load("scene.yaml"), 12)]
        with started("simulator", arguments, Simulator) as simulator:
            world, driver, said = simulator._world, simulator._publish_joints.__self__, []
            driver._running.remove(STATE_BROADCASTER)  # as this driver's launch file leaves it
            driver._loaded.remove(STATE_BROADCASTER)

            def person(words):
                said.append(words)
                if "View 2 of" in words:
                    world.drive.trip()
                elif ("is taken" in words or "further" in words) and not world.drive.error:
                    assert GUIDING_CONTROLLER in driver._running
                    with world.lock:
                        world.drive.put(poses.pop())

            monkeypatch.setattr("tutee.cli.setup.progress", person)
            monkeypatch.setattr("sys.stdin", io.StringIO("yes\nyes\nno\n"))
            assert "(reflex). The views are kept" in cli(*SETUP, status=1)["message"]
            assert GUIDING_CONTROLLER not in driver._running and world.drive.error
            assert cli(*SETUP, "--plan-only")["steps"] == ["calibrate", "check", "touch the table"]

            done = cli(*SETUP, "--yes")
            assert "2 views are kept from before." in said
            assert abs(done["height_error"]) < 0.004 and world.drive.reflexes == 1
    assert read_profile("cell.yaml").table_height == pytest.approx(-PLATE, abs=0.003)
    found = read_mounting(Path("cell.calib")).parent_from_child[:3, 3]
    assert np.linalg.norm(found + np.array([0, 0, PLATE]) - CAMERA) < 0.005


def test_a_missing_moveit_plugin_is_named_with_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    (index := tmp_path / "share/ament_index/resource_index/packages").mkdir(parents=True)
    require_plugins()  # MoveIt may be on another machine
    for package in ("moveit_ros_planning", "moveit_planners_ompl"):
        (index / package).touch()
    with pytest.raises(
        CannotDo, match=r"install ros-\$ROS_DISTRO-moveit-simple-controller-manager`"
    ):
        require_plugins()
