"""A request halts when whoever made it has ended."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress

from rclpy._rclpy_pybind11 import NodeNameNonExistentError

from tutee.ros.runtime import Job, NodeRuntime

CLIENT = "tutee_client"  # the start of such a node's name
# DDS finds a listener seconds before its node's name. If that is one of ours, it would seem to end.
_NAME_NOT_YET_HEARD = "_NODE_NAME_UNKNOWN_"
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
    return _all_gone(lambda: {name} & _nodes(runtime).keys())


def sender_gone(runtime: NodeRuntime, job: Job) -> Gone:
    """ROS does not say who sent a goal. It is one of those who then listened for feedback."""

    def present() -> set[bytes]:
        listeners = runtime.node.get_subscriptions_info_by_topic(f"{job.action}/_action/feedback")
        named = [one for one in listeners if one.node_name != _NAME_NOT_YET_HEARD]
        return {bytes(one.endpoint_gid) for one in named if not _ours(one.node_name)}

    return _all_gone(present)


def client_gone(runtime: NodeRuntime, service: str) -> Gone:
    """Nor does ROS say who called a service. It is one of those who then had a client for it."""
    service, clients = runtime.node.resolve_service_name(service), set()
    for name, node in _nodes(runtime).items():
        with suppress(NodeNameNonExistentError):
            if not _ours(node[0]) and service in dict(
                runtime.node.get_client_names_and_types_by_node(*node)
            ):
                clients.add(name)
    return lambda: bool(clients and not clients & _nodes(runtime).keys())


def _ours(node: str) -> bool:
    """These are clients all the time, and name themselves as the `caller` of a request."""
    return node.startswith(CLIENT) or node == "teacher"


def _nodes(runtime: NodeRuntime) -> dict[str, tuple[str, str]]:
    found = runtime.node.get_node_names_and_namespaces()
    return {f"{namespace.rstrip('/')}/{node}": (node, namespace) for node, namespace in found}


def _all_gone(present: Callable[[], Set[object]]) -> Gone:
    """Those that were found first. Discovery may be slower than the request."""
    first: Set[object] = set()

    def gone() -> bool:
        nonlocal first
        now = present()
        first = first or now
        return bool(first and not first & now)

    return gone
