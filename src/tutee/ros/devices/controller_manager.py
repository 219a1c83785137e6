"""Whether the arm's trajectory controller is active. An inactive one still offers its action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tutee.errors import CannotDo
from tutee.ros.calls import PATIENCE, Caller
from tutee.ros.devices.franka_types import driver_type
from tutee.ros.runtime import NodeRuntime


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

    def _controllers(self) -> dict[str, Any]:
        return {one.name: one for one in self._list.send()(2 * PATIENCE).controller}

    def _rivals(self, controllers: dict[str, Any]) -> list[str]:
        return [
            name
            for name, one in controllers.items()
            if name != self.name
            and any(claim.partition("/")[0] in self._joints for claim in one.claimed_interfaces)
        ]
