"""The simulated robot behind each Franka driver's names, with the quirks of that driver."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import Vector3
from rcl_interfaces.msg import SetParametersResult
from rcl_interfaces.srv import SetParameters
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

from tutee.geometry.arrays import Floats
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.ros import convert
from tutee.ros.devices.controller_manager import GUIDING_CONTROLLER, PLUGINS, controller_name
from tutee.ros.devices.franka_mode import IDLE, MOVE, REFLEX, USER_STOPPED
from tutee.ros.devices.franka_types import STATE_TYPES, driver_type
from tutee.ros.runtime import NodeRuntime
from tutee.ros.sim.controllers import ArmController, serve_goals
from tutee.sim.physics import Physics

_POLL = 0.005
_ARRIVED = 0.002
_LURCH = 0.4  # seconds in which stiff gains pull the arm to a distant set point
_BUTTON = "user stop"


def _type(name: str) -> Any:
    return driver_type(name, imitated=True)


class FrankaHand:
    """As franka_gripper's `move` and `grasp`. A failure aborts the goal."""

    def __init__(self, runtime: NodeRuntime, world: Physics) -> None:
        self._runtime, self._world = runtime, world
        self._move, self._grasp = (
            driver_type(f"franka_msgs/action/{one}", imitated=runtime.parameters["arm.imitated"])
            for one in ("Move", "Grasp")
        )
        node = runtime.parameters["gripper.node"]
        serve_goals(runtime, self._move, f"{node}/move", self._serve_move)
        serve_goals(runtime, self._grasp, f"{node}/grasp", self._serve_grasp)

    def _serve_move(self, handle: Any) -> tuple[bool, Any]:
        width = handle.request.width
        done = 0 <= width <= MAX_WIDTH and abs(self._fingers(width, None) - width) < _ARRIVED
        return done, self._move.Result(success=done)

    def _serve_grasp(self, handle: Any) -> tuple[bool, Any]:
        goal = handle.request
        if self._world.drive.gripping:
            return False, self._grasp.Result(error="the hand is grasping already")
        miss = self._fingers(goal.width, goal.force) - goal.width
        held = -goal.epsilon.inner < miss < goal.epsilon.outer
        return held, self._grasp.Result(success=held)

    def _fingers(self, width: float, force: float | None) -> float:
        drive = self._world.drive
        with self._world.lock:
            drive.start_fingers(width, force)
        while drive.fingers_moving and not self._runtime.closing.wait(_POLL):
            pass
        return drive.state().width


class StatePublisher:
    """As franka_robot_state_broadcaster: the mode, and the force that the robot exerts."""

    def __init__(self, runtime: NodeRuntime) -> None:
        parameters = runtime.parameters
        name = STATE_TYPES[parameters["arm.driver"]]
        self._kind = driver_type(name, imitated=parameters["arm.imitated"])
        self._publisher = runtime.node.create_publisher(self._kind, parameters["arm.state"], 1)

    def publish(self, now: float, mode: int, felt: Floats | None) -> None:
        message = self._kind(header=convert.header("", now), robot_mode=mode)
        estimate, exerted = message.o_f_ext_hat_k, np.zeros(3) if felt is None else -felt
        if hasattr(estimate, "wrench"):
            estimate.wrench.force = convert.point_message(exerted, Vector3)
        else:
            estimate[:3] = exerted
        self._publisher.publish(message)


class Imitation(ArmController):
    """The arm's joints, the fingers' and the robot's mode each have their own topic."""

    def __init__(self, runtime: NodeRuntime, world: Physics) -> None:
        parameters, node = runtime.parameters, runtime.node
        self._controller = controller_name(parameters["arm.action"])
        self._running = {
            "joint_state_broadcaster",
            "franka_robot_state_broadcaster",
            self._controller,
        }
        self._loaded = {*self._running}
        self._claiming = {self._controller}  # as of the last switch, whatever a reflex has done
        self._unconfigured: set[str] = set()
        self._plugins: dict[str, str] = {}  # the manager's parameters
        self._pressed = False
        super().__init__(runtime, world)
        FrankaHand(runtime, world)
        for kind, name, serve in (
            ("ListControllers", "list_controllers", self._list),
            ("SwitchController", "switch_controller", self._switch),
            ("LoadController", "load_controller", self._load),
            ("ConfigureController", "configure_controller", self._configure),
        ):
            service = _type(f"controller_manager_msgs/srv/{kind}")
            node.create_service(service, f"controller_manager/{name}", serve)
        node.create_service(SetParameters, "controller_manager/set_parameters", self._declare)
        node.create_service(SetBool, "~/stop_button", self._press)
        topics, finger = parameters["arm.joint_states"], parameters["gripper.joint"]
        self._finger_names = [finger, f"{finger.removesuffix('1')}2"]
        self._arm, self._hand = (node.create_publisher(JointState, topics[at], 5) for at in (0, -1))
        self._merged = node.create_publisher(JointState, "joint_states", 5)  # for MoveIt
        self._states = StatePublisher(runtime)

    def publish_joints(self, now: float) -> None:
        with self._world.lock:
            state = self._world.drive.state()
        arm = dict(zip(self._names, state.joints.tolist(), strict=True))
        hand = dict.fromkeys(self._finger_names, state.width / 2)

        def publish(publisher: Any, joints: dict[str, float]) -> None:
            stamp, positions = convert.header("", now), list(joints.values())
            publisher.publish(JointState(header=stamp, name=list(joints), position=positions))

        if self._runs("franka_robot_state_broadcaster"):
            self._states.publish(now, self._mode(), state.force)
        publish(self._hand, hand)
        if self._merged.get_subscription_count():
            publish(self._merged, arm | hand)
        if self._runs("joint_state_broadcaster"):
            publish(self._arm, arm)

    def _mode(self) -> int:
        """Once the button is up again, nothing shows that control has ended but IDLE."""
        if error := self._world.drive.error:
            return USER_STOPPED if self._pressed else IDLE if error == _BUTTON else REFLEX
        return MOVE if self._running & {self._controller, GUIDING_CONTROLLER} else IDLE

    def _runs(self, controller: str) -> bool:
        return controller in self._running

    def _active(self) -> bool:
        return self._runs(self._controller)

    def _press(self, request: Any, reply: Any) -> Any:
        with self._world.lock:
            self._pressed = reply.success = request.data
            if request.data:
                self._world.drive.trip(_BUTTON)
        return reply

    def _list(self, _: Any, reply: Any) -> Any:
        efforts = [f"{joint}/effort" for joint in self._names]
        reply.controller = [
            _type("controller_manager_msgs/msg/ControllerState")(
                name=name,
                state="active" if self._runs(name) else "inactive",
                claimed_interfaces=efforts * (name in self._claiming),
            )
            for name in sorted(self._loaded)
        ]
        reply.controller += [
            _type("controller_manager_msgs/msg/ControllerState")(name=name, state="unconfigured")
            for name in sorted(self._unconfigured)
        ]
        return reply

    def _declare(self, request: Any, reply: Any) -> Any:
        self._plugins |= {one.name: one.value.string_value for one in request.parameters}
        reply.results = [SetParametersResult(successful=True) for _ in request.parameters]
        return reply

    def _load(self, request: Any, reply: Any) -> Any:
        """Only what has a type, which the drivers' MoveIt launch files do not give."""
        known = self._plugins.get(f"{request.name}.type") in PLUGINS.values()
        reply.ok = known and request.name not in self._loaded | self._unconfigured
        if reply.ok:
            self._unconfigured.add(request.name)
        return reply

    def _configure(self, request: Any, reply: Any) -> Any:
        reply.ok = request.name in self._unconfigured
        if reply.ok:
            self._unconfigured.remove(request.name)
            self._loaded.add(request.name)
        return reply

    def _switch(self, request: Any, reply: Any) -> Any:
        running = self._running - {*request.deactivate_controllers}
        running |= self._loaded & {*request.activate_controllers}
        reply.ok = not running >= {self._controller, GUIDING_CONTROLLER}  # one has the joints
        if reply.ok:
            self._running = running
            self._claiming = running & {self._controller, GUIDING_CONTROLLER}
        return reply


class Multipanda(Imitation):
    """Its controller knows nothing of a reflex, and recovery resumes at that one's set point."""

    def _offer_recovery(self) -> None:
        self._set_point = self._world.drive.state().joints
        kind, name = (
            _type("franka_msgs/srv/ErrorRecovery"),
            self._runtime.parameters["arm.recovery"],
        )
        self._runtime.node.create_service(kind, name, self._recover)

    def _follow(self, handle: Any) -> tuple[bool, Any]:
        path, drive = self._from_here(handle.request.trajectory), self._world.drive
        end = time.monotonic() + path.duration
        outcome = super()._follow(handle)
        if drive.error:
            while time.monotonic() < end and not handle.is_cancel_requested:
                if self._runtime.closing.wait(_POLL):
                    break
            outcome = not handle.is_cancel_requested, FollowJointTrajectory.Result()
        self._set_point = path.positions[-1] if outcome[0] else drive.state().joints
        return outcome

    def _recover(self, _: Any, reply: Any) -> Any:
        if self._pressed:  # the driver does not catch the robot's refusal, and dies of it
            self._running, self._loaded = set(), set()
            return reply
        with self._world.lock:
            drive = self._world.drive
            reply.success, reply.error = bool(drive.error), "" if drive.error else "No errors"
            drive.error = ""
            if reply.success and self._active():  # gravity compensation has no set point
                ends = np.array([drive.state().joints, self._set_point])
                drive.start(Trajectory(np.array([0, _LURCH]), ends, np.zeros((2, 7))))
        return reply


class FrankaRos2(Imitation):
    """A reflex deactivates everything, and the three steps of recovery must come in order."""

    def _offer_recovery(self) -> None:
        runtime, parameters = self._runtime, self._runtime.parameters
        self._hardware, self._hardware_active = parameters["arm.hardware"], True
        self._clearing = _type("franka_msgs/action/ErrorRecovery")
        serve_goals(runtime, self._clearing, parameters["arm.recovery"], self._clear)
        kind = _type("controller_manager_msgs/srv/SetHardwareComponentState")
        name = "controller_manager/set_hardware_component_state"
        runtime.node.create_service(kind, name, self._set)

    def _runs(self, controller: str) -> bool:
        with self._world.lock:
            if self._world.drive.error:
                self._hardware_active, self._running = False, set()
            return controller in self._running

    def _follow(self, handle: Any) -> tuple[bool, Any]:
        succeeded, result = super()._follow(handle)
        if not self._active():  # the controller knows of that, and not of the reflex
            result.error_code = result.INVALID_GOAL
            result.error_string = "its controller was deactivated"
        return succeeded, result

    def _clear(self, _: Any) -> tuple[bool, Any]:
        with self._world.lock:
            refused = self._active() or self._runs(GUIDING_CONTROLLER) or self._pressed
            if not refused:
                self._world.drive.error = ""
        return not refused, self._clearing.Result()

    def _set(self, request: Any, reply: Any) -> Any:
        asked = request.name == self._hardware and request.target_state.id == 3
        reply.ok = asked and not self._world.drive.error
        self._hardware_active |= reply.ok
        return reply

    def _switch(self, request: Any, reply: Any) -> Any:
        return super()._switch(request, reply) if self._hardware_active else reply


IMITATIONS: dict[str, type[Imitation]] = {"multipanda_ros2": Multipanda, "franka_ros2": FrankaRos2}
