"""The hand, through a GripperCommand action."""

from __future__ import annotations

import time
from typing import Any, Protocol

from control_msgs.action import GripperCommand

from tutee.errors import CannotDo
from tutee.ros.calls import ActionCaller
from tutee.ros.runtime import NodeRuntime

_LONGEST = 30.0  # seconds; the fingers' whole travel takes one or two


class Gripper(Protocol):
    peers: list[Any]

    def move(self, width: float) -> None: ...

    def grasp(self, force: float) -> None: ...


class CommandGripper:
    """A goal's position is half the opening. Its outcome is ignored: the width is measured."""

    def __init__(self, runtime: NodeRuntime) -> None:
        name = runtime.parameters["gripper.action"]
        self._action = ActionCaller(runtime, GripperCommand, name, "driver")
        self.peers = [self._action.peer]

    def move(self, width: float) -> None:
        self._command(width, 0.0)

    def grasp(self, force: float) -> None:
        self._command(0.0, force)

    def _command(self, width: float, force: float) -> None:
        goal = GripperCommand.Goal()
        goal.command.position, goal.command.max_effort = float(width) / 2, float(force)
        run_fingers(self._action, goal)


def run_fingers(action: ActionCaller, goal: Any) -> Any:
    """It takes no stop, since cancelling a goal makes the hand let go."""
    deadline = time.monotonic() + _LONGEST

    def watch() -> None:
        if time.monotonic() > deadline:
            raise CannotDo("gripper_stuck", "The fingers never came to rest. Check the hand.")

    outcome = action.run(goal, watch=watch)
    if outcome is None:
        raise CannotDo("gripper_refused", "The gripper refused to move. See its driver's log.")
    return outcome
