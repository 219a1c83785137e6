"""Which controller has the arm. An inactive trajectory controller still offers its action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from tutee.errors import CannotDo
from tutee.ros.calls import PATIENCE, Caller
from tutee.ros.devices.franka_types import driver_type
from tutee.ros.runtime import NodeRuntime

GUIDING_CONTROLLER = "gravity_compensation_example_controller"
STATE_BROADCASTER = "franka_robot_state_broadcaster"
# Both drivers have these, and their MoveIt launch files may not declare them.
PLUGINS = {
    GUIDING_CONTROLLER: "franka_example_controllers/GravityCompensationExampleController",
    STATE_BROADCASTER: "franka_robot_state_broadcaster/FrankaRobotStateBroadcaster",
}
_STRICT = 2  # of SwitchController: all of a switch, or none of it


def controller_name(action: str) -> str:
    return action.rpartition("/")[0].rpartition("/")[2]


class ControllerManager:
    def __init__(self, runtime: NodeRuntime, *, imitated: bool) -> None:
        listing, self._switching = (
            driver_type(f"controller_manager_msgs/srv/{name}", imitated=imitated)
            for name in ("ListControllers", "SwitchController")
        )
        self._list = Caller(runtime, listing, "controller_manager/list_controllers", "driver")
        self._switch = Caller(
            runtime, self._switching, "controller_manager/switch_controller", "driver"
        )
        self._runtime, self._imitated = runtime, imitated
        self.name = controller_name(runtime.parameters["arm.action"])
        self._joints = set(runtime.parameters["arm.joints"])

    def require_active(self) -> None:
        controllers = self._controllers()
        if self.name not in controllers:
            raise CannotDo(
                "controller_missing",
                f"The driver has not loaded {self.name}. Install ros-$ROS_DISTRO-joint-trajectory-"
                "controller and start the driver again, or correct arm.action in the profile.",
            )
        if (state := controllers[self.name].state) != "active":
            rivals = " and ".join(self._rivals(controllers))
            raise CannotDo(
                "controller_inactive",
                f"{self.name} is {state}{rivals and f', and {rivals} has the arm'}. Let go of the "
                "arm, then `tutee recover` switches to it.",
            )

    def activate(self, others: Sequence[str] = ()) -> bool:
        """The arm's controller, in place of any that has its joints. It then holds them still."""
        controllers = self._controllers()
        active = {name for name, one in controllers.items() if one.state == "active"}
        wanted = [name for name in dict.fromkeys([*others, self.name]) if name not in active]
        if not wanted:
            return True
        switch = self._switch.send(
            activate_controllers=wanted,
            deactivate_controllers=self._rivals(controllers),
            strictness=self._switching.Request.BEST_EFFORT,
        )
        return bool(switch(6 * PATIENCE).ok)

    def in_control(self) -> bool:
        """Whether any controller has the arm's joints."""
        controllers = self._controllers()
        own = controllers.get(self.name)
        return bool(self._rivals(controllers) or (own and own.state == "active"))

    def guide(self) -> None:
        """Gravity compensation takes the arm, until `activate`."""
        self._start(GUIDING_CONTROLLER, in_place_of=[self.name])

    def start_broadcaster(self) -> None:
        """multipanda_ros2's launch file omits it, and without it a reflex cannot be seen."""
        self._start(STATE_BROADCASTER)

    def _start(self, name: str, in_place_of: Sequence[str] = ()) -> None:
        states = {known: one.state for known, one in self._controllers().items()}
        if states.get(name) == "active":
            return
        if name not in states:
            kind = Parameter(f"{name}.type", value=PLUGINS[name]).to_parameter_msg()
            self._ask(SetParameters, "set_parameters", parameters=[kind])
        steps = {None: ("load", "configure"), "unconfigured": ("configure",)}
        for step in steps.get(states.get(name), ()):
            service = f"controller_manager_msgs/srv/{step.title()}Controller"
            asked = driver_type(service, imitated=self._imitated)
            if not self._ask(asked, f"{step}_controller", name=name).ok:
                raise CannotDo(
                    "controller_missing",
                    f"The driver could not {step} {name}. Build {PLUGINS[name].partition('/')[0]} "
                    "in its workspace, and see its log.",
                )
        switch = self._switch.send(
            activate_controllers=[name],
            deactivate_controllers=[one for one in in_place_of if states.get(one) == "active"],
            strictness=_STRICT,
        )
        if not switch(6 * PATIENCE).ok:
            raise CannotDo("controller_inactive", f"The driver did not start {name}. See its log.")

    def _ask(self, kind: Any, service: str, **fields: Any) -> Any:
        caller = Caller(self._runtime, kind, f"controller_manager/{service}", "driver")
        return caller.send(**fields)(6 * PATIENCE)

    def _controllers(self) -> dict[str, Any]:
        return {one.name: one for one in self._list.send()(2 * PATIENCE).controller}

    def _rivals(self, controllers: dict[str, Any]) -> list[str]:
        """One that a reflex has deactivated is still listed with its claims."""
        return [
            name
            for name, one in controllers.items()
            if name != self.name
            and one.state == "active"
            and any(claim.partition("/")[0] in self._joints for claim in one.claimed_interfaces)
        ]
