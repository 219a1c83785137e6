"""Blocking calls to other nodes. A server that dies fails the call; nothing waits for ever."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient

from tutee.errors import BadInput, CannotDo
from tutee.ros.runtime import ALIVE, NodeRuntime

PATIENCE = 5.0  # seconds that a missing server or sensor is waited for
_LOOK_EVERY = 0.2  # seconds


def checked(reply: Any) -> Any:
    """One of our own replies; its failure is raised as it was in the other node."""
    if reply.ok:
        return reply
    details = json.loads(getattr(reply, "details", "") or "{}")
    kind = BadInput if details.pop("bad_input", False) else CannotDo
    raise kind(reply.reason, reply.message, **details)


class _Peer:
    """A server, known by a topic that it publishes. A restarted one is another server."""

    def __init__(
        self, runtime: NodeRuntime, name: str, topic: str, ready: Callable[[], bool], kind: str
    ) -> None:
        self._runtime, self.name, self.ready, self._kind = runtime, name, ready, kind
        self._topic = runtime.node.resolve_topic_name(topic)
        self._met = False

    def reach(self, patience: float = PATIENCE) -> set[bytes]:
        deadline = time.monotonic() + patience
        if not self._met:
            deadline = max(deadline, self._runtime.patient_until)
        while not self.ready():
            if time.monotonic() > deadline or self._runtime.closing.wait(0.005):
                raise CannotDo(f"{self._kind}_missing", self.absence())
        self._met = True
        return self._incarnations()

    def absence(self) -> str:
        advice = {
            "node": "Start the stack with `tutee up`, or check its log.",
            "driver": "Start the robot's driver, or correct that name in the parameters.",
        }
        return f"Nothing offers {self.name}. {advice[self._kind]}"

    def outcome(
        self, answer: Future[Any], known: set[bytes], tick: Callable[[], None] = lambda: None
    ) -> Any:
        next_look = time.monotonic() + _LOOK_EVERY
        while not wait([answer], 0.01).done:
            tick()
            if time.monotonic() < next_look:
                continue
            next_look = time.monotonic() + _LOOK_EVERY
            present = self._incarnations()
            known = known or present
            if not self.ready() or (known and not known & present):
                raise CannotDo(
                    f"{self._kind}_lost",
                    f"The server of {self.name} ended before it answered. Check its log, look at "
                    "the arm, and try again.",
                )
        return answer.result()

    def _incarnations(self) -> set[bytes]:
        publishers = self._runtime.node.get_publishers_info_by_topic(self._topic)
        return {bytes(publisher.endpoint_gid) for publisher in publishers}


class Caller:
    """`server` is "node" for one of ours and "driver" for another's, as in `driver_lost`."""

    def __init__(self, runtime: NodeRuntime, kind: Any, name: str, server: str = "node") -> None:
        self._runtime, self._kind = runtime, kind
        self._client = runtime.node.create_client(kind, name, callback_group=runtime.group)
        name = runtime.node.resolve_service_name(name)
        alive = f"{name.rpartition('/')[0]}/{ALIVE}"
        self.peer = _Peer(runtime, name, alive, self._client.service_is_ready, server)

    def post(self, **fields: Any) -> Future[Any]:
        """To a server that is there. If that dies, the answer never comes."""
        request = self._kind.Request(**fields)
        return self._runtime.ask(lambda: self._client.call_async(request))

    def send(self, **fields: Any) -> Callable[..., Any]:
        """Returns what waits for the reply; that takes a `timeout` and a `stop` event."""
        known, answer = self.peer.reach(), self.post(**fields)

        def reply(timeout: float = 300.0, stop: Event | None = None) -> Any:
            deadline = time.monotonic() + timeout

            def tick() -> None:
                if (stop and stop.is_set()) or self._runtime.closing.is_set():
                    raise stopped()
                if time.monotonic() > deadline:
                    raise _no_answer(self.peer.name)

            return self.peer.outcome(answer, known, tick)

        return reply

    def __call__(self, **fields: Any) -> Any:
        return checked(self.send(**fields)())


class ActionCaller:
    def __init__(self, runtime: NodeRuntime, kind: Any, name: str, server: str = "node") -> None:
        self._runtime = runtime
        self._client = ActionClient(runtime.node, kind, name, callback_group=runtime.group)
        name = runtime.node.resolve_topic_name(name, only_expand=True)
        ready = self._client.server_is_ready
        self.peer = _Peer(runtime, name, f"{name}/_action/status", ready, server)

    def run(
        self,
        goal: Any,
        stop: Event | None = None,
        *,
        feedback: Callable[[Any], None] | None = None,
        watch: Callable[[], None] = lambda: None,
    ) -> Any:
        """The `status` and `result`, or None if the goal was rejected.

        `stop` cancels the goal, and so does anything that `watch` or a signal raises.
        """
        known, runtime = self.peer.reach(), self._runtime
        if stop and stop.is_set():
            raise stopped()
        hear = feedback and (lambda message: feedback(message.feedback))
        accepted = runtime.ask(lambda: self._client.send_goal_async(goal, hear))
        cancelled: Future[Any] = Future()
        deadline = time.monotonic() + 4 * PATIENCE

        def withdraw(_: object) -> None:
            if (handle := accepted.result()).accepted:
                runtime.ask(handle.cancel_goal_async).add_done_callback(cancelled.set_result)

        asked: list[bool] = []

        def cancel() -> None:
            nonlocal deadline
            if not asked:
                asked.append(True)
                deadline = time.monotonic() + 2 * PATIENCE
                accepted.add_done_callback(withdraw)  # even if it is accepted only later

        def tick() -> None:
            if (stop and stop.is_set()) or runtime.closing.is_set():
                cancel()
            if time.monotonic() > deadline:
                raise _no_answer(self.peer.name)
            watch()

        try:
            handle = self.peer.outcome(accepted, known, tick)
            if not handle.accepted:
                return None
            deadline = deadline if asked else math.inf
            return self.peer.outcome(runtime.ask(handle.get_result_async), known, tick)
        except BaseException:
            cancel()
            wait([cancelled], 1.0)
            raise


class Canceller:
    """Cancels every goal of an action, whoever sent it."""

    def __init__(self, runtime: NodeRuntime, action: str) -> None:
        self._call = Caller(runtime, CancelGoal, f"{action}/_action/cancel_goal", "driver")
        self.peer = self._call.peer
        self._replies: list[Future[Any]] = []
        self._due = 0.0

    def __call__(self) -> int:
        """How many there were."""
        return len(self._call.send()(timeout=PATIENCE).goals_canceling)

    def again(self) -> list[int]:
        """Asks once more if it is time, and waits for nothing. The counts that have come so far."""
        if time.monotonic() > self._due and self.peer.ready():
            self._due = time.monotonic() + _LOOK_EVERY
            self._replies.append(self._call.post())
        return [len(reply.result().goals_canceling) for reply in self._replies if reply.done()]


def published_twice(runtime: NodeRuntime, topic: str, stop: Event) -> bool:
    """A killed publisher takes a moment to fade, so a second one is first waited out."""
    deadline = time.monotonic() + PATIENCE
    while runtime.node.count_publishers(topic) > 1:
        if time.monotonic() > deadline or stop.wait(0.05):
            return True
    return False


def stopped() -> CannotDo:
    return CannotDo("stopped", "The arm was stopped.")


def _no_answer(name: str) -> CannotDo:
    return CannotDo("no_answer", f"{name} did not answer in time. Check its node's log.")
