"""A program's way into a running stack. It imports little, so that `tutee stop` is quick."""

from __future__ import annotations

import json
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.action import get_action_names_and_types
from tutee_ros import srv

from tutee.errors import CannotDo
from tutee.ros.callers import CLIENT
from tutee.ros.calls import PATIENCE, Caller, Canceller, checked
from tutee.ros.cell import FAILED, settings_from, state_file
from tutee.ros.hotline import stop_at_once
from tutee.ros.inbox import Inbox
from tutee.ros.runtime import ALIVE, LATCHED, NodeRuntime
from tutee.ros.workspace import NODES, SIMULATOR, namespace_from

if TYPE_CHECKING:
    from collections.abc import Callable

    from tutee.agent.agent import Agent
    from tutee.geometry.arrays import Floats
    from tutee.ros.remote import RemoteCell

_CONTROLLER = "control_msgs/action/FollowJointTrajectory"
_DISCOVERY = 2.0  # seconds in which a node usually names the controller


@contextmanager
def connect(namespace: str = "") -> Iterator[Stack]:
    runtime = NodeRuntime(f"{CLIENT}_{os.getpid()}", namespace=namespace_from(namespace))
    try:
        stack = Stack(runtime)
        runtime.start()
        yield stack
    finally:
        runtime.close()


class Stack:
    def __init__(self, runtime: NodeRuntime) -> None:
        self.runtime = runtime
        self._inboxes = {
            name: Inbox(runtime, DiagnosticStatus, f"{name}/{ALIVE}", LATCHED) for name in NODES
        }
        self._facts: dict[str, dict[str, Any]] = {}

    def known(self) -> dict[str, dict[str, Any]]:
        """The parameters and the host of each node that has been heard of."""
        for name, inbox in self._inboxes.items():
            for status in inbox.take():
                self._facts[name] = {one.key: json.loads(one.value) for one in status.values}
        return self._facts

    def facts(self, node: str = "teacher") -> dict[str, Any]:
        deadline = time.monotonic() + 2 * PATIENCE
        while node not in self.known():
            if time.monotonic() > deadline - PATIENCE * (not self._facts):
                raise CannotDo(
                    "node_missing",
                    f"No {node} node runs under {self.runtime.node.get_namespace()}. Start the "
                    "stack with `tutee up`, and use the same namespace and ROS_DOMAIN_ID.",
                )
            time.sleep(0.005)
        return self._facts[node]

    @property
    def memory(self) -> Path:
        facts = self.facts()
        if facts["host"] != socket.gethostname():
            raise CannotDo(
                "other_host",
                f"The stack's memory is on {facts['host']}. Run this there, or call the services.",
            )
        return Path(facts["memory"])

    @cached_property
    def cell(self) -> RemoteCell:
        from tutee.ros.remote import RemoteCell

        failed = None
        if (facts := self.facts())["host"] == socket.gethostname():
            failed = state_file(self.memory, self.runtime.node.get_namespace(), FAILED)
        return RemoteCell(self.runtime, settings_from(facts), failed)

    def agent(self, progress: Callable[[str], None] = lambda _: None) -> Agent:
        """On the stack's memory. Its verbs take `cell`."""
        from tutee.agent.agent import Agent

        return Agent(self.memory, progress=progress)

    def command(self, name: str) -> Any:
        """One of execution's services."""
        return Caller(self.runtime, srv.Command, f"execution/{name}")()

    def referee(self) -> dict[str, Any]:
        """In simulation, the reply's field with the ruling on all since the last call."""
        if SIMULATOR not in self.known():
            return {}
        with suppress(CannotDo):
            return {"referee": json.loads(self._referee.send()(PATIENCE).message)}
        return {}

    @cached_property
    def _referee(self) -> Caller:
        from std_srvs.srv import Trigger

        return Caller(self.runtime, Trigger, f"{SIMULATOR}/referee")

    def true_poses(self) -> dict[str, dict[str, Floats]]:
        """The field that a reply has in simulation, and nothing elsewhere."""
        if SIMULATOR not in self.known():
            return {}
        from tf2_msgs.msg import TFMessage

        from tutee.formats.messages import pose_of

        inbox = Inbox(self.runtime, TFMessage, f"{SIMULATOR}/true_poses", 1)
        deadline = time.monotonic() + PATIENCE
        while not (heard := inbox.take()) and time.monotonic() < deadline:
            time.sleep(0.01)
        inbox.close()
        poses = {
            link.child_frame_id: pose_of(link.transform) for one in heard for link in one.transforms
        }
        return {"true_poses": poses} if heard else {}

    def stop(self) -> str:
        """Asks execution and the controller, each as soon as it is found.

        Between two motions the controller has nothing to cancel, and an execution that has not
        heard would go on. So execution is waited for, and each motion is cancelled meanwhile.
        """
        if words := stop_at_once(self.runtime.node.get_namespace()):
            return words
        began = time.monotonic()
        execution, asked = Caller(self.runtime, srv.Command, "execution/stop"), None
        cancellers: dict[str, Canceller] = {}
        while (waited := time.monotonic() - began) < 2 * PATIENCE:
            if not asked and execution.peer.ready():
                asked = execution.send()
            for name in self._controllers(guess=waited > _DISCOVERY) - cancellers.keys():
                cancellers[name] = Canceller(self.runtime, name)
            counts = [count for one in cancellers.values() for count in one.again()]
            with suppress(CannotDo):
                if asked:
                    return str(checked(asked(timeout=0.0)).message)
            # A cancelled motion ends execution's request too.
            if waited > PATIENCE and (any(counts) or (counts and not self._runs(execution))):
                return "Stopped at the controller; execution did not answer. The hand is as it was."
            time.sleep(0.005)
        raise CannotDo(
            "not_stopped",
            "Execution did not answer, and no motion was cancelled. The arm may move, or be about "
            "to: press its stop button.",
        )

    def _runs(self, execution: Caller) -> bool:
        """By either sign, as discovery may bring one long before the other."""
        publishers = self.runtime.node.count_publishers(f"execution/{ALIVE}")
        return execution.peer.ready() or publishers > 0

    def _controllers(self, guess: bool) -> set[str]:
        """The one that the nodes name; with no node left, all in this namespace."""
        named = {facts["arm.action"] for facts in self.known().values()}
        if named or not guess:
            return named
        node = self.runtime.node
        prefix = node.get_namespace().rstrip("/") + "/"
        actions = get_action_names_and_types(node)
        return {name for name, kinds in actions if _CONTROLLER in kinds and name.startswith(prefix)}
