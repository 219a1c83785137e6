"""A node with a thread that spins it. Handlers run in threads of their own, so they may block."""

from __future__ import annotations

import json
import os
import socket
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future as ThreadFuture
from contextlib import contextmanager
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.ros.parameters import Parameters
from tutee.ros.workspace import discovery_environment

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ALIVE = "alive"  # under each node: who it is. Its publisher vanishes when the process does.

Fields = Mapping[str, Any]
Problem = Callable[[], str]  # what is wrong now, or nothing


class Job:
    """One goal of an action, as its handler sees it."""

    def __init__(self, action: str, handle: Any, feedback_type: Any) -> None:
        self.action, self.goal = action, handle.request
        self._cancelled = threading.Event()
        self._halt: Callable[[], None] | None = None
        self._handle, self._feedback_type = handle, feedback_type

    def progress(self, words: str) -> None:
        self._handle.publish_feedback(self._feedback_type(progress=words))

    def cancel(self) -> None:
        self._cancelled.set()
        if halt := self._halt:
            halt()

    @contextmanager
    def heeded(self, halt: Callable[[], None]) -> Iterator[None]:
        """Cancelling calls `halt` only in here, so a goal that was refused stops no other."""
        self._halt = halt
        try:
            if self._cancelled.is_set():
                halt()
            yield
        finally:
            self._halt = None


class NodeRuntime:
    def __init__(
        self, name: str, arguments: Sequence[str] = (), namespace: str | None = None
    ) -> None:
        os.environ.update(discovery_environment())
        self._context = Context()
        rclpy.init(
            args=[name, *arguments],
            context=self._context,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node = rclpy.create_node(name, namespace=namespace, context=self._context)
        self.parameters = Parameters(self.node)
        self.log = self.node.get_logger()
        self.group = ReentrantCallbackGroup()
        self.closing = threading.Event()
        self.checks: list[Problem] = []
        self.each_second: list[Callable[[], None]] = []
        self.on_close: list[Callable[[], object]] = []
        self.patient_until = 0.0  # till then, a missing node may only be slower to start
        self._workers: set[threading.Thread] = set()
        self._last_failure = ""
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closed = False
        self._spinner = threading.Thread(target=self._spin, name="spinner", daemon=True)

    def start(self) -> None:
        self._spinner.start()

    def announce(self) -> None:
        """Publish what clients need to know of this node, and its health once a second."""
        self.parameters["arm.action"]  # so that any node can tell `tutee stop` the controller
        facts = {**self.parameters.declared, "host": socket.gethostname()}
        values = [KeyValue(key=key, value=json.dumps(value)) for key, value in facts.items()]
        alive = self.node.create_publisher(DiagnosticStatus, f"~/{ALIVE}", LATCHED)
        alive.publish(DiagnosticStatus(name=self.node.get_name(), values=values))
        health = self.node.create_publisher(DiagnosticArray, "/diagnostics", 10)

        def report() -> None:
            # On the wall's clock, since a frozen simulation clock is just what it should report.
            while not self.closing.wait(1.0):
                for chore in self.each_second:
                    chore()
                if health.get_subscription_count():
                    health.publish(self._health())

        self.spawn(report)

    def say(self, words: str) -> None:
        self.log.info(words)

    def now(self) -> float:
        return float(self.node.get_clock().now().nanoseconds * 1e-9)

    def spawn(self, work: Callable[[], object]) -> None:
        """In a thread that `close` waits for."""

        def run() -> None:
            try:
                work()
            finally:
                self._workers.discard(thread)

        thread = threading.Thread(target=run, daemon=True)
        self._workers.add(thread)
        thread.start()

    def ask(self, send: Callable[[], Any]) -> ThreadFuture[Any]:
        """The answer to a request that `send` makes. rclpy's clients are not thread-safe."""
        answer: ThreadFuture[Any] = ThreadFuture()

        def begin() -> None:
            try:
                send().add_done_callback(lambda future: answer.set_result(future.result()))
            except Exception as error:
                answer.set_exception(error)

        self._executor.create_task(begin)
        return answer

    def serve(self, kind: Any, name: str, handler: Callable[[Any], Fields]) -> None:
        """The handler returns the reply's fields, or raises a `TuteeError`."""

        async def respond(request: Any, _: Any) -> Any:
            return await self.in_thread(lambda: self._reply(kind.Response, handler, request))

        self.node.create_service(kind, name, respond, callback_group=self.group)

    def serve_action(self, kind: Any, name: str, handler: Callable[[Job], Fields]) -> None:
        """Every goal is accepted, since a rejection could not say why."""
        jobs: dict[bytes, Job] = {}

        async def execute(handle: Any) -> Any:
            key = bytes(handle.goal_id.uuid)
            job = jobs[key] = Job(self.node.resolve_topic_name(name), handle, kind.Feedback)
            if handle.is_cancel_requested:
                job.cancel()
            result = await self.in_thread(lambda: self._reply(kind.Result, handler, job))
            del jobs[key]
            failed = handle.canceled if handle.is_cancel_requested else handle.abort
            (handle.succeed if result.ok else failed)()
            return result

        def cancel(handle: Any) -> Any:
            if job := jobs.get(bytes(handle.goal_id.uuid)):
                job.cancel()
            return CancelResponse.ACCEPT

        ActionServer(
            self.node, kind, name, execute, cancel_callback=cancel, callback_group=self.group
        )

    def in_thread(self, work: Callable[[], Any]) -> Any:
        """For a callback to await."""
        future = Future(executor=self._executor)

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            self._executor.wake()

        self.spawn(run)
        return future

    def close(self, patience: float = 3.0) -> bool:
        """Requests under way are told to end, and get their replies. False if one would not."""
        self.closing.set()
        for step in self.on_close:
            step()
        deadline = time.monotonic() + patience
        for worker in list(self._workers):
            worker.join(max(deadline - time.monotonic(), 0))
        time.sleep(0.05)  # for the last replies to leave
        self._closed = True
        self._executor.create_task(lambda: None)  # a mere wake would not end spin_once
        if self._spinner.is_alive():
            self._spinner.join(patience)
        if self._workers:
            return False
        self._executor.shutdown(0)
        self.node.destroy_node()
        self._context.shutdown()
        return True

    def _spin(self) -> None:
        while not self._closed:
            try:
                self._executor.spin_once()
            except Exception:  # such as a reply to a caller that has gone
                self.log.error(traceback.format_exc())

    def _reply(self, kind: Any, handler: Callable[[Any], Fields], request: Any) -> Any:
        try:
            return kind(ok=True, **handler(request))
        except TuteeError as error:
            failure = error
        except Exception as error:
            self.log.error(traceback.format_exc())
            failure = CannotDo("internal_error", f"{error!r}. See the log of this node.")
        self._last_failure = failure.reason
        # A detail with the name of one of the reply's fields fills it, unless it is an array.
        details = {**failure.details, "bad_input": isinstance(failure, BadInput)}
        names = kind.get_fields_and_field_types()
        fields = {k: v for k, v in details.items() if k in names and not hasattr(v, "ndim")}
        if "details" in names:
            plain = {key: one for key, one in details.items() if key not in ("plan", "goal")}
            fields["details"] = json.dumps(plain, default=_listed)
        return kind(**fields, reason=failure.reason, message=failure.message)

    def _health(self) -> Any:
        problems = [problem for check in self.checks if (problem := check())]
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if problems else DiagnosticStatus.OK,
            name=f"tutee: {self.node.get_fully_qualified_name()}",
            message=" ".join(problems) or "Ready.",
            hardware_id=socket.gethostname(),
            values=[KeyValue(key="last failure", value=self._last_failure)],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.node.get_clock().now().to_msg()
        return report


def _listed(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
