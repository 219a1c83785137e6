"""A request halts when whoever made it has ended."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager

from tutee.ros.runtime import Job, NodeRuntime

CLIENT = "tutee_client"  # the start of such a node's name
Gone = Callable[[], bool]


@contextmanager
def halting_when(runtime: NodeRuntime, gone: Gone, halt: Callable[[], None]) -> Iterator[None]:
    over = threading.Event()

    def watch() -> None:
        while not gone():
            if over.wait(0.02):
                return
        runtime.log.warning("The caller has ended, so the arm halts.")
        halt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()  # or it might halt the next request


def node_gone(runtime: NodeRuntime, name: str) -> Gone:
    def present() -> set[str]:
        nodes = runtime.node.get_node_names_and_namespaces()
        return {name} & {f"{namespace.rstrip('/')}/{node}" for node, namespace in nodes}

    return _all_gone(present)


def sender_gone(runtime: NodeRuntime, job: Job) -> Gone:
    """ROS does not say who sent a goal. It is one of those who then listened for feedback.

    tutee's own clients always listen, and name themselves in a goal, so they are not counted.
    """

    def present() -> set[bytes]:
        listeners = runtime.node.get_subscriptions_info_by_topic(f"{job.action}/_action/feedback")
        return {
            bytes(one.endpoint_gid)
            for one in listeners
            if not one.node_name.startswith(CLIENT) and one.node_name != "teacher"
        }

    return _all_gone(present)


def _all_gone(present: Callable[[], Set[object]]) -> Gone:
    """Those that were found first. Discovery may be slower than the request."""
    first: Set[object] = set()

    def gone() -> bool:
        nonlocal first
        now = present()
        first = first or now
        return bool(first and not first & now)

    return gone
