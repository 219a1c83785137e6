"""Whether a real cell offers all that its profile names. It only listens, and commands nothing."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from rclpy._rclpy_pybind11 import NodeNameNonExistentError

from tutee.agent.health import Finding, examine
from tutee.errors import CannotDo, TuteeError
from tutee.geometry.camera import Frame
from tutee.perception.calibration.agreement import SeenTable, check_arm_in_view
from tutee.perception.calibration.figure import Sighting
from tutee.ros.calls import PATIENCE
from tutee.ros.cell import settings_from
from tutee.ros.devices.controller_manager import ControllerManager, controller_name
from tutee.ros.devices.franka_mode import RobotMode
from tutee.ros.devices.franka_types import driver_type
from tutee.ros.moveit.installed import require_plugins, resolve_planner
from tutee.ros.sensors import Sensors

_START_DRIVER = "Start the robot's driver as docs/real-arm.md shows, or correct {} in the profile."


class Checkup:
    """The checks wait side by side from the moment that this is made, against one deadline."""

    def __init__(self, sensors: Sensors) -> None:
        self._sensors, self._node = sensors, sensors.runtime.node
        self._deadline = time.monotonic() + PATIENCE
        names = ("action", "recovery", "state", "driver", "max_age")
        self._arm = {name: sensors.runtime.parameters[f"arm.{name}"] for name in names}
        self._gripper, self._planner = (
            sensors.runtime.parameters[name] for name in ("gripper.node", "planner")
        )
        probes: dict[str, Callable[[], str]] = {
            "camera": self._camera,
            "joint states": self._joints,
            "robot state": self._mode,
            "controller": self._controller,
            "gripper": self._hand,
            "recovery": self._recovery,
            "planner": self._moveit,
            "camera pose": self._pose,
            "table": self._table,
            "arm in view": self._arm_in_view,
        }
        pool = ThreadPoolExecutor(len(probes) + 4)
        self._driver = pool.submit(sensors.find_driver)
        self._image, self._state = (
            pool.submit(sensors.camera.read),
            pool.submit(sensors.joints.state),
        )
        self._frame = pool.submit(self._located)
        self._findings = [pool.submit(examine, *probe) for probe in probes.items()]
        pool.shutdown(wait=False)

    def findings(self) -> list[Finding]:
        """Without those that only another's failure kept from running."""
        findings = [finding.result() for finding in self._findings]
        return [finding for finding in findings if finding.reason != "unchecked"]

    def _camera(self) -> str:
        frame, optical = self._image.result()
        share = float((frame.depth > 0).mean())
        if share < 0.2:
            raise CannotDo(
                "no_depth",
                f"Only {share:.0%} of the pixels have a depth. Uncover the camera, and put it 0.5 "
                "to 1.5 m from the table.",
            )
        size = f"{frame.intrinsics.width} x {frame.intrinsics.height}"
        return f"{size} in {optical}, {share:.0%} with depth, fresh by this machine's clock."

    def _joints(self) -> str:
        state = self._state.result()
        angles = ", ".join(f"{angle:.3f}" for angle in state.joints)
        return (
            f"[{angles}], fingers {1000 * state.width:.0f} mm apart, fresh by this machine's clock."
        )

    def _mode(self) -> str:
        imitated, offered = self._driver.result()
        driver_type("franka_msgs/action/Grasp", imitated=imitated)
        mode = RobotMode(self._sensors.runtime, imitated=imitated)
        if error := mode.error(patience=max(self._left(), 1.0) if offered else 0.0):
            raise CannotDo(
                "robot_error",
                f"The robot cannot move: {error}. Release its stop button, unlock it in Desk, and "
                "run `tutee recover --robot PROFILE`.",
            )
        return "It may move." + (" This is the simulator." if imitated else "")

    def _controller(self) -> str:
        name = controller_name(self._arm["action"])
        imitated, offered = _given(self._driver)
        if offered:
            self._service("controller_manager/list_controllers", "the robot")
            ControllerManager(self._sensors.runtime, imitated=imitated).require_active()
        return f"{name} is active, and offers {self._action(self._arm['action'], 'arm.action')}."

    def _action(self, name: str, key: str) -> str:
        name = self._node.resolve_topic_name(name)
        if not self._await(lambda: self._node.count_publishers(f"{name}/_action/status")):
            raise CannotDo("driver_missing", f"Nothing offers {name}. {_START_DRIVER.format(key)}")
        return name

    def _service(self, name: str, key: str) -> str:
        name = self._node.resolve_service_name(name)

        def offered() -> bool:  # by node, since the graph's own list has clients too
            for node in self._node.get_node_names_and_namespaces():
                with suppress(NodeNameNonExistentError):
                    if name in dict(self._node.get_service_names_and_types_by_node(*node)):
                        return True
            return False

        if not self._await(offered):
            raise CannotDo("driver_missing", f"Nothing offers {name}. {_START_DRIVER.format(key)}")
        return name

    def _hand(self) -> str:
        names = (f"{self._gripper}/{name}" for name in ("move", "grasp"))
        return ", ".join(self._action(name, "gripper.node") for name in names)

    def _recovery(self) -> str:
        if self._arm["driver"] == "multipanda_ros2":
            return self._service(self._arm["recovery"], "arm.recovery")
        found = [self._action(self._arm["recovery"], "arm.recovery")]
        for name in ("set_hardware_component_state", "switch_controller"):
            found.append(self._service(f"controller_manager/{name}", "the robot"))
        return ", ".join(found)

    def _moveit(self) -> str:
        name = resolve_planner(self._planner)
        if name != "built_in":
            require_plugins()
        if name == "move_group":
            self._action("execute_trajectory", "planner")
            self._service("plan_kinematic_path", "planner")
        if name == "moveit_py":
            for topic in map(self._node.resolve_topic_name, ("robot_description", "joint_states")):
                if not self._await(partial(self._node.count_publishers, topic)):
                    fix = _START_DRIVER.format("planner")
                    raise CannotDo("driver_missing", f"Nothing publishes {topic}. {fix}")
        return name

    def _located(self) -> Frame:
        frame, optical = _given(self._image)
        pose = self._sensors.camera.mount.world_from(optical, frame.stamp, max(self._left(), 0.5))
        located: Frame = replace(frame, world_from_camera=pose)
        return located

    def _pose(self) -> str:
        x, y, z = np.asarray(self._frame.result().world_from_camera)[:3, 3]
        return f"At {x:.3f}, {y:.3f}, {z:.3f}."

    def _table(self) -> str:
        table = SeenTable.of(_given(self._frame))
        if not table.in_place:
            level = self._sensors.runtime.parameters["table_height"] + table.height
            other = f", or if that is right, set table_height: {level:.3f}" if table.level else ""
            raise CannotDo("bad_calibration", f"{table} Run `tutee setup --calibrate`{other}.")
        return str(table)

    def _arm_in_view(self) -> str:
        sighting = Sighting(_given(self._frame), _given(self._state))
        return check_arm_in_view(sighting, settings_from(self._sensors.runtime.parameters))

    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def _await(self, look: Callable[[], Any]) -> Any:
        while not (found := look()) and self._left() > 0:
            time.sleep(0.05)
        return found


def _given(outcome: Future[Any]) -> Any:
    try:
        return outcome.result()
    except TuteeError as error:
        raise CannotDo("unchecked", "") from error
