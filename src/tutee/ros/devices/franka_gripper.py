"""The Franka Hand, through franka_gripper's own actions.

Its GripperCommand action will not do: that takes every narrowing for a grasp, and fails a grasp
that ends over 5 mm from the given width.
"""

from __future__ import annotations

import time
from typing import Any

from tutee.errors import CannotDo
from tutee.robot.hand import GRASP_SPEED, MAX_WIDTH, MOVE_SPEED
from tutee.ros.calls import ActionCaller
from tutee.ros.devices.franka_types import driver_type
from tutee.ros.devices.gripper import run_fingers
from tutee.ros.runtime import NodeRuntime

_REPORT_DELAY = 0.2  # the driver polls the width, so it trails the end of a command


class FrankaGripper:
    def __init__(self, runtime: NodeRuntime) -> None:
        node, imitated = runtime.parameters["gripper.node"], runtime.parameters["arm.imitated"]
        self._types = {
            name: driver_type(f"franka_msgs/action/{name}", imitated=imitated)
            for name in ("Move", "Grasp")
        }
        self._actions = {
            name: ActionCaller(runtime, kind, f"{node}/{name.lower()}", "driver")
            for name, kind in self._types.items()
        }
        self.peers = [action.peer for action in self._actions.values()]

    def move(self, width: float) -> None:
        self._run("Move", self._types["Move"].Goal(width=float(width), speed=MOVE_SPEED))

    def grasp(self, force: float) -> None:
        """Any width counts, empty fingers too. The caller measures it."""
        goal = self._types["Grasp"].Goal(width=0.0, speed=GRASP_SPEED, force=float(force))
        goal.epsilon.inner = goal.epsilon.outer = 1.1 * MAX_WIDTH
        self._run("Grasp", goal)

    def _run(self, name: str, goal: Any) -> None:
        result = run_fingers(self._actions[name], goal).result
        if not result.success:
            raise CannotDo(
                "gripper_refused",
                f"The hand's {name.lower()} failed ({result.error or 'it gave no cause'}). Free "
                "its fingers, then `tutee release`.",
            )
        time.sleep(_REPORT_DELAY)
