"""What either driver says of the force, the robot's mode and its controllers."""

from contextlib import suppress

import numpy as np
import pytest
from geometry_msgs.msg import WrenchStamped
from ros_cells import arguments_for, imitated, started
from ros_graph import eventually
from std_srvs.srv import SetBool
from tutee_ros.srv import Command

from tutee.errors import CannotDo
from tutee.geometry.poses import make_pose
from tutee.motion.timing import along
from tutee.ros.calls import Caller
from tutee.ros.cell import settings_from
from tutee.ros.devices.franka_mode import _force_on_hand
from tutee.ros.parameters import defaults
from tutee.ros.runtime import ALIVE
from tutee.ros.sensors import open_sensors


@pytest.fixture(scope="module", params=["panda", "fr3"])
def either(request, tmp_path_factory):
    with imitated(request.param, "built_in", tmp_path_factory.mktemp("cell")) as cell:
        yield cell


def switch_to_guiding(cell):
    cell.arm._manager.guide()


def press(cell, down):
    Caller(cell.runtime, SetBool, "simulator/stop_button").send(data=down)()
    cell.is_still()  # by when the driver has told of it


def test_the_table_pushes_a_guarded_descent_up_and_trips_no_reflex(either):
    cell = either.reset()
    over = cell.kinematics.solutions(make_pose(np.diag([1.0, -1, -1]), (0.5, 0.1, 0.03)), cell.home)
    cell.put(over[0])
    down = along(
        cell.kinematics.line(over[0], np.array([0, 0, -0.06])), cell.settings, least_duration=6
    )
    baseline, felt = cell.arm.state().force, []

    def touches():
        felt.append(cell.arm.state().force - baseline)
        return np.linalg.norm(felt[-1]) > 4

    cell.arm.follow(down, watch=touches)
    assert felt[-1][2] > 3 and not cell.arm.state().error
    assert cell.arm.state().stamp == pytest.approx(cell.world.time, abs=2)


def test_the_force_is_the_opposite_of_libfrankas_and_unknown_at_a_singularity():
    assert list(_force_on_hand(np.array([1.0, 0, -5, 0, 0, 0]))) == [-1, 0, 5]
    assert _force_on_hand(WrenchStamped()) is None


def test_a_controller_left_inactive_after_guiding_is_named_and_recovery_cures_it(either):
    cell = either.reset()
    switch_to_guiding(cell)
    with pytest.raises(CannotDo, match="gravity_compensation") as failure:
        cell.arm.require_controller()
    assert failure.value.reason == "controller_inactive" and "inactive" in cell.arm.problem()
    with pytest.raises(CannotDo, match="inactive"):
        cell.arm.follow(cell.sweep(1))
    cell.arm.recover()
    assert not cell.arm.problem()
    cell.arm.follow(cell.sweep(1))


def test_a_reflex_while_it_is_guided_is_recovered_from(either):
    cell = either.reset()
    switch_to_guiding(cell)
    cell.world.drive.trip()
    cell.is_still()  # by when the driver has told of it
    cell.arm.recover()
    cell.arm.follow(cell.sweep(1))


def test_recovery_is_refused_while_the_stop_button_is_down_and_needed_after_it(either):
    cell = either.reset()
    press(cell, True)
    with pytest.raises(CannotDo, match="did not recover"):
        cell.arm.recover()
    press(cell, False)
    with suppress(CannotDo):  # franka_ros2 is silent
        assert "does not control it" in cell.arm.state().error
    cell.arm.recover()
    cell.arm.follow(cell.sweep(1))


def test_a_recovery_at_the_driver_reaches_a_stack_that_runs(tmp_path):
    asked = []

    def execution(runtime):
        runtime.serve(Command, "~/recover", lambda _: asked.append(True) or {})
        runtime.announce()

    with (
        imitated("fr3", "built_in", tmp_path),
        started("execution", arguments_for("fr3", tmp_path), execution),
        open_sensors("fr3") as sensors,
    ):
        eventually(lambda: sensors.runtime.node.count_publishers(f"execution/{ALIVE}"))
        sensors.recover()
    assert asked


def test_a_franka_is_kept_slow_enough_to_halt_without_swinging_up():
    fast = defaults() | {"speed": 1.0}
    assert settings_from(fast).speed == 1
    assert settings_from(fast | {"arm.driver": "franka_ros2"}).speed == 0.6


def test_a_silent_broadcaster_is_restarted_and_control_goes_on(either):
    cell, manager = either.reset(), either.arm._manager
    if not cell.arm._controllers:
        pytest.skip("under multipanda_ros2, `tutee recover --robot` starts it")
    assert manager._switch.send(deactivate_controllers=["franka_robot_state_broadcaster"])().ok
    cell.is_still()  # by when its last message has come
    cell.arm.recover()  # the imitation refuses a recovery during control
    assert not cell.arm.problem()
